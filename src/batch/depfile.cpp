// Make and Ninja read the same file, and agree on no escape for most punctuation: Ninja ends a name at ' or &, and Make
// takes % and [ for patterns. Both follow symbolic links, so a link with a plain name stands in for such a source.
#include "batch/depfile.h"

#include <set>

#include "platform/paths.h"
#include "platform/text.h"
#include "platform/writing.h"

namespace rubble {
namespace {

enum class RuleSide { target, source };

/// As Make reads it. A wildcard stands for what has no escape, and Ninja, finding no such file, runs the command.
std::string make_word(std::string_view path, RuleSide side) {
  // On Windows, both tools know the colon of a drive.
  std::string word = path_text(path_from_text(path).root_name());
  path.remove_prefix(word.size());
  while (!path.empty()) {
    const char* start = path.data();
    const char32_t character = take_character(path);
    if (is_control(character) || std::u32string_view(U";=|\\").find(character) != std::u32string_view::npos) {
      word += path.data() == start + 1 ? '?' : '*';
      continue;
    }
    if (character == ' ' || character == '#' || character == ':') word += '\\';
    if (character == '%' && side == RuleSide::target) word += '\\';
    if (character == '$') word += '$';
    word.append(start, path.data());
  }
  return word;
}

/// Whether both tools read make_word() of it as this very path.
bool is_plain_path(std::string_view path) {
  // To Make these are a home folder and a member of an archive. Both tools lose a last space or colon.
  if (path.starts_with('~') || path.ends_with(')') || path.ends_with(' ') || path.ends_with(':')) return false;
  while (!path.empty()) {
    const char32_t character = take_character(path);
    if (is_control(character)) return false;
    if (std::u32string_view(U"\"%&'*;<=>?[\\^`|").find(character) != std::u32string_view::npos) return false;
  }
  return true;
}

/// Beside the depfile, or as near to it as a plain path from the current folder leads.
std::filesystem::path folder_of_links(const std::filesystem::path& depfile) {
  std::filesystem::path folder = is_stream(depfile) ? "" : depfile.parent_path();
  while (folder.is_relative() && !is_plain_path(path_text(folder / ""))) folder = folder.parent_path();
  return folder / ".rubble-cache" / "links";
}

/// The source itself, unless it needs a link and one can be made.
std::string stand_in(const std::filesystem::path& source, const std::filesystem::path& links) {
  if (is_plain_path(path_text(source))) return path_text(source);
  const std::filesystem::path target = path_between(links, source.parent_path()) / source.filename();
  const std::filesystem::path link = links / std::to_string(content_hash(bytes_of(path_text(target))));
  return path_text(make_link(link, target) ? link : source);
}

}  // namespace

std::string depfile_text(const std::filesystem::path& depfile, std::span<const Job> jobs,
                         std::span<const Outcome> outcomes) {
  const std::filesystem::path links = folder_of_links(depfile);
  std::string text;
  std::set<std::string> optional_sources;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (outcomes[i].status == Status::failed) continue;
    text += make_word(path_text(jobs[i].output), RuleSide::target) + ":";
    std::set<std::string> listed;
    // A shared image counts as a source, so that the rule runs once it is deleted or changed.
    std::vector<std::string> sources = outcomes[i].sources;
    for (const std::filesystem::path& image : outcomes[i].shared_images) sources.push_back(path_text(image));
    for (const std::string& source : sources) {
      // A file that is not there would make the output stale for ever.
      if ((!identity_of(source) && source != outcomes[i].listed_folder) || !listed.insert(source).second) continue;
      const std::string name = stand_in(source, links);
      text += " \\\n  " + make_word(name, RuleSide::source);
      if (name != path_text(jobs[i].input)) optional_sources.insert(name);
    }
    text += "\n";
  }
  // An empty rule lets Make go on once a texture or a link is deleted.
  for (const std::string& source : optional_sources) text += make_word(source, RuleSide::target) + ":\n";
  return text;
}

}  // namespace rubble
