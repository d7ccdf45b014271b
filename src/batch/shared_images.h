#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "platform/writing.h"

namespace rubble {

/// The files that `--textures shared` keeps in an output folder. Their names tell what they must hold, so jobs, shards
/// and runs need no agreement on who writes them. Safe to use from several threads.
class SharedImages {
 public:
  /// Whether the file holds what its name says. It is read again only once it has changed.
  bool is_intact(const std::filesystem::path& file);

  /// Leaves an intact file alone, date and all, or every bundle that uses it would seem stale. Throws Error.
  void write(const OutputFile& file, Flush flush);

 private:
  std::mutex stamps_mutex_, writing_mutex_;
  std::map<std::filesystem::path, std::string> stamps_when_intact_;
};

}  // namespace rubble
