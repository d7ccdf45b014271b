#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "import/reading/source_files.h"

namespace rubble::import {

/// The model's file as a ZIP archive. Names are compared in any letter case.
class Archive {
 public:
  /// Refuses a file that is no archive.
  explicit Archive(SourceFiles& files);

  /// None if it has no such file. Refuses one that is damaged.
  std::optional<std::string> read(std::string_view name);

  /// Empty if no name ends so.
  std::string name_ending(std::string_view ending) const;

 private:
  SourceFiles& files_;
  std::unique_ptr<void, int (*)(void*)> zip_;
  std::map<std::string, uint64_t> offsets_;
};

}  // namespace rubble::import
