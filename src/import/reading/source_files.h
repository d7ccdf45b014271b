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
  /// Called once for each path and use, before its content is used.
  virtual void looked_at(FileRead file) = 0;
  /// Work lies ahead that is as heavy as reading a file of this size. Never call it for what a file only claims.
  virtual void expect_work(uint64_t bytes) = 0;
  /// Pixels that are within the limits will be decoded or encoded. Returns once the memory for that may be used.
  virtual void expect_pixels(uint64_t /*count*/, uint64_t /*held_bytes*/) {}
  virtual std::optional<std::string> entry_like(const std::filesystem::path& folder, const std::string& name) {
    return FolderIndex().entry_like(folder, name);
  }
  /// What `make` gives, unless another import has made it under this key. `make` may call only expect_work().
  virtual ImageMemo::Bytes recall(const std::string& /*key*/, const std::function<ImageMemo::Bytes()>& make) {
    return make();
  }
};

struct FoundFile {
  std::filesystem::path path;
  std::string bytes;
};

/// The only way to the disk during an import, so that every path is judged by the scope before the system sees it, and
/// every one that could change the result is reported.
class SourceFiles {
 public:
  SourceFiles(std::filesystem::path model, ReadScope scope, ReadObserver& observer)
      : model_(std::move(model)), scope_(std::move(scope)), observer_(observer) {}

  const std::filesystem::path& model() const { return model_; }
  std::filesystem::path folder() const { return model_.parent_path(); }
  void expect_work(uint64_t bytes) { observer_.expect_work(bytes); }
  void expect_pixels(uint64_t count, uint64_t held_bytes) { observer_.expect_pixels(count, held_bytes); }
  ImageMemo::Bytes recall(const std::string& key, const std::function<ImageMemo::Bytes()>& make) {
    return observer_.recall(key, make);
  }

  /// None unless it is a regular file. Throws Error if it is too large or cannot be read.
  std::optional<std::string> read_model_file() { return read(model_, FileUse::data); }

  /// Finds a file by the name that another file in `folder` gives it, perhaps on another machine and in another case.
  /// None for one outside the scope, which refuse_barred_data() then tells.
  std::optional<FoundFile> find(std::string_view name, const std::filesystem::path& folder);

  /// The same for an image, which is also looked for where textures are usually kept, and is never more than missing.
  std::optional<FoundFile> find_texture(std::string_view name, const std::filesystem::path& folder);

  /// How often a path has been outside the scope.
  size_t barred_count() const { return barred_count_; }

  /// Throws Error if find() was asked for a file outside the scope.
  void refuse_barred_data() const;

 private:
  /// Reports it if not.
  bool may_read(const std::filesystem::path& path, FileUse use);
  void report(const FileRead& file);
  std::optional<std::string> read(const std::filesystem::path& path, FileUse use);
  std::optional<FoundFile> find(std::string_view name, const std::filesystem::path& folder, FileUse use);
  std::optional<FoundFile> read_in_any_case(const std::filesystem::path& folder, const std::filesystem::path& relative,
                                            FileUse use);
  std::optional<std::filesystem::path> entry_in_any_case(const std::filesystem::path& folder, const std::string& name);

  std::filesystem::path model_;
  ReadScope scope_;
  ReadObserver& observer_;
  std::set<std::pair<std::filesystem::path, FileUse>> reported_;
  size_t barred_count_ = 0;
  std::optional<std::string> barred_data_;  ///< The first such name.
};

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// A path from a model file, with `/` between its names and without quotes or `file://`.
std::filesystem::path portable_path(std::string_view name);

}  // namespace rubble::import
