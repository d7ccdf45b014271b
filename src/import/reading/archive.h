#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "import/reading/unpacking.h"

namespace rubble::import {

/// The model's file as a ZIP archive. Names are compared in any letter case.
class Archive {
 public:
  /// Refuses a file that is no archive.
  explicit Archive(SourceFiles& files);

  /// None if it has no such file. Refuses one that is damaged, or takes the model past a limit.
  std::optional<std::string> read(std::string_view name);

  /// Refuses what read() would of any file. For an archive that a library will unpack.
  void check_all();

  /// Empty if no name ends so.
  std::string name_ending(std::string_view ending) const;

 private:
  struct Entry {
    uint64_t offset;
    uint64_t size;  ///< As the archive states it. minizip unpacks no more than this.
  };

  std::string read(const std::string& name, const Entry& entry);

  std::unique_ptr<void, int (*)(void*)> zip_;
  uint64_t packed_bytes_;
  Unpacking unpacking_;
  uint64_t marks_ = 0;
  std::multimap<std::string, Entry> entries_;
};

}  // namespace rubble::import
