#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "geometry/scene.h"
#include "images/texel_reader.h"
#include "import/folder_index.h"
#include "import/image_memo.h"
#include "platform/read_scope.h"
#include "platform/worker_process.h"

namespace rubble {

struct ImportOptions {
  double scale = 1;                ///< Applied after the file's own units.
  std::optional<bool> z_up;        ///< For formats that do not say.
  std::optional<bool> own_z_up;    ///< Said of this model alone, so it overrules what the file states.
  std::optional<ReadScope> scope;  ///< The files that it may name. ReadScope::around() the model if there is none.
};

/// A file that the import read, or looked for and missed.
struct FileRead {
  std::filesystem::path path;
  std::optional<uint64_t> hash;  ///< XXH3, 64 bits, of the bytes that were read. None if the file was not there.
  FileUse use = FileUse::data;
  bool is_barred = false;  ///< It is outside the scope, so nothing is known of it.
};

/// What an import shares with the others of its batch.
struct ImportHost {
  FolderIndex& folders;
  /// Returns once this much more memory may be used for an image, or throws Error.
  std::function<void(uint64_t bytes)> make_room = [](uint64_t) {};
  ImageMemo* images = nullptr;
};

/// Reads a model and decodes its images in a spawned copy of this executable, under limits on time and memory. Several
/// may run at once. All of it throws Error, and is then of no further use.
class GuardedImport {
 public:
  GuardedImport(const std::filesystem::path& model, const ImportOptions& options, ImportHost host);

  /// Call it once. `files` is filled as far as the import got, even when it throws.
  Scene scene(std::vector<FileRead>& files, Diagnostics& diagnostics);

  /// A TexelReader for the images of that scene.
  std::optional<std::vector<Texel>> read_texels(const Image& image, std::span<const TexelPlace> places);
  /// Lets the process that reads the model end. No texels can be read afterwards.
  void dismiss() { worker_.dismiss(); }

 private:
  void answer_recall(const std::string& key);
  /// Four bytes for each place, or with no places for the whole image. Empty if it is damaged.
  std::vector<uint8_t> decode(const Image& image, std::span<const TexelPlace> places);

  ImportHost host_;
  WorkerProcess worker_;
};

/// The scene of a GuardedImport that is part of no batch.
Scene import_model(const std::filesystem::path& model, const ImportOptions& options, std::vector<FileRead>& files,
                   Diagnostics& diagnostics);

/// Call first in main(). In a spawned copy it does the import and gives the exit status.
std::optional<int> run_import_worker(int argc, char** argv);

/// In lower case, with their dots.
std::span<const char* const> model_extensions();

/// Whether a search of a folder should take this file for a model, going by its extension.
bool is_model_file(const std::filesystem::path& file);

/// The versions of the libraries that decide what an import gives, for the cache.
std::string import_library_versions();

}  // namespace rubble
