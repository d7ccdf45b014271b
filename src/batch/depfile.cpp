#include "batch/depfile.h"

#include <set>

namespace rubble {
namespace {

std::string make_word(const std::string& path) {
  std::string word;
  for (const char letter : path) {
    // Make would take these for syntax, and no escape suits both it and Ninja. A wildcard still finds the file for
    // Make, and Ninja, finding none, runs the command.
    const bool has_no_escape =
        static_cast<unsigned char>(letter) < ' ' || std::string_view(";=|\\").find(letter) != std::string_view::npos;
    if (letter == ' ' || letter == '#' || letter == ':') word += '\\';
    if (letter == '$') word += '$';
    word += has_no_escape ? '?' : letter;
  }
  return word;
}

}  // namespace

std::string depfile_text(std::span<const Job> jobs, std::span<const Outcome> outcomes) {
  std::string text;
  std::set<std::string> optional_sources;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (outcomes[i].status == Status::failed) continue;
    text += make_word(jobs[i].output.string()) + ":";
    std::set<std::string> listed;
    for (const std::string& source : outcomes[i].sources) {
      // A file that is not there would make the output stale for ever.
      if (!identity_of(source) || !listed.insert(source).second) continue;
      text += " \\\n  " + make_word(source);
      if (source != jobs[i].input.native()) optional_sources.insert(source);
    }
    text += "\n";
  }
  // An empty rule lets Make go on once a texture is deleted.
  for (const std::string& source : optional_sources) text += make_word(source) + ":\n";
  return text;
}

}  // namespace rubble
