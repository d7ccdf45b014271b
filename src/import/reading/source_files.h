#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "import/import.h"

namespace rubble::import {

class ReadObserver {
 public:
  virtual ~ReadObserver() = default;
  /// Called for a file that is there, before it is opened.
  virtual void about_to_read(const std::filesystem::path& /*file*/) {}
  /// Called once for each path, before its content is used, and again if an image is then read as data.
  virtual void looked_at(FileRead file) = 0;
  /// Work lies ahead that is as heavy as reading a file of this size. Never call it for what a file only claims.
  virtual void expect_work(uint64_t bytes) = 0;
  /// Pixels that are within the limits will be decoded or encoded. Returns once the memory for that may be used.
  virtual void expect_pixels(uint64_t /*count*/, uint64_t /*held_bytes*/) {}
  virtual std::optional<std::string> entry_like(const std::filesystem::path& folder, const std::string& name) {
    return FolderIndex().entry_like(folder, name);
  }
};

struct FoundFile {
  std::filesystem::path path;
  std::string bytes;
};

/// The only way to the disk during an import, so that every path that could change the result is reported.
class SourceFiles {
 public:
  SourceFiles(std::filesystem::path model, ReadObserver& observer) : model_(std::move(model)), observer_(observer) {}

  const std::filesystem::path& model() const { return model_; }
  std::filesystem::path folder() const { return model_.parent_path(); }
  void expect_work(uint64_t bytes) { observer_.expect_work(bytes); }
  void expect_pixels(uint64_t count, uint64_t held_bytes) { observer_.expect_pixels(count, held_bytes); }

  /// None unless it is a regular file. Throws Error if it is too large or cannot be read.
  std::optional<std::string> read(const std::filesystem::path& path) { return read(path, Use::data); }

  /// Finds a file by the name that another file in `folder` gives it, perhaps on another machine and in another case.
  std::optional<FoundFile> find(std::string_view name, const std::filesystem::path& folder) {
    return find(name, folder, Use::data);
  }

  /// The same, also in the folders where textures are usually kept.
  std::optional<FoundFile> find_texture(std::string_view name, const std::filesystem::path& folder);

 private:
  enum class Use { data, image };

  std::optional<std::string> read(const std::filesystem::path& path, Use use);
  std::optional<FoundFile> find(std::string_view name, const std::filesystem::path& folder, Use use);
  std::optional<FoundFile> read_in_any_case(const std::filesystem::path& folder, const std::filesystem::path& relative,
                                            Use use);
  std::optional<std::filesystem::path> entry_in_any_case(const std::filesystem::path& folder, const std::string& name);

  std::filesystem::path model_;
  ReadObserver& observer_;
  std::map<std::filesystem::path, Use> reported_;
};

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// A path from a model file, with `/` between its names and without quotes or `file://`.
std::filesystem::path portable_path(std::string_view name);

}  // namespace rubble::import
