#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rubble {

enum class FileUse { data, image };

/// The files that may be read on the word of a file that is not trusted. It starts with none.
/// The folders that it is given are trusted, with any links that lead to them.
class ReadScope {
 public:
  /// What a folder opens up. The values are letters, for words().
  enum class Reach : char {
    everything = 'e',     ///< Every file below it.
    visible = 'v',        ///< Every file below it that is in no hidden folder.
    images_beside = 'i',  ///< Images that are visible below a `textures` or `materials` folder beside it.
    shared_images = 's',  ///< What `--textures shared` wrote for an output folder that is this one or holds it.
    links = 'l',          ///< No file, but links in it are followed.
  };

  ReadScope() = default;
  /// Undoes words().
  explicit ReadScope(std::span<char* const> words);

  /// The file's own folder, and images beside that.
  static ReadScope around(const std::filesystem::path& file);
  /// Only what lies below `root`, for paths that start at the folder of `file`.
  static ReadScope within(const std::filesystem::path& root, Reach reach, const std::filesystem::path& file);

  void add(const std::filesystem::path& folder, Reach reach);

  /// Whether the path leads to a place in the scope, be there a file or not. It goes one name at a time, and asks the
  /// system nothing about a place outside: on Windows, merely asking about \\server would send it the user's login.
  bool allows(const std::filesystem::path& file, FileUse use) const;

  /// For the command line of another process with the same working folder.
  std::vector<std::string> words() const;

 private:
  struct Area {
    std::filesystem::path named, real;  ///< Both absolute.
    Reach reach;
  };
  enum class Step { through, onto, read };

  bool permits(const std::filesystem::path& place, Step step, FileUse use) const;
  /// Takes from `path` the longest start that it shares with an area, and gives where that really is.
  std::optional<std::filesystem::path> take_trusted_start(std::filesystem::path& path) const;

  std::vector<Area> areas_;
};

/// Whether it is `textures` or `materials`, in any letter case.
bool is_image_folder(const std::filesystem::path& name);

/// The end of a message about a file that a scope does not allow.
inline constexpr const char* kOutsideScope = "lies or leads outside the folders that may be read (see --root)";

}  // namespace rubble
