#include "settings/glob.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "platform/text.h"

namespace rubble {
namespace {

/// `set` is what stands between the brackets.
bool set_holds(std::string_view set, char32_t character) {
  const bool negated = set.size() > 1 && (set[0] == '!' || set[0] == '^');
  if (negated) set.remove_prefix(1);
  while (!set.empty()) {
    const char32_t low = take_character(set);
    char32_t high = low;
    if (set.size() > 1 && set[0] == '-') {
      set.remove_prefix(1);
      high = take_character(set);
    }
    if (low <= character && character <= high) return !negated;
  }
  return negated;
}

}  // namespace

bool glob_matches(std::string_view pattern, std::string_view text) {
  if (pattern == text) return true;
  if (pattern.find_first_of("*?[") == std::string_view::npos) return false;

  std::vector<char32_t> characters;
  while (!text.empty()) characters.push_back(take_character(text));
  const size_t count = characters.size();

  // reached[i]: the pattern so far fits the first i characters. Backtracking would be exponential in the stars.
  std::vector<uint8_t> reached(count + 1, 0);
  reached[0] = 1;
  const auto step = [&](const auto& accepts) {
    for (size_t i = count; i > 0; --i) reached[i] = reached[i - 1] && accepts(characters[i - 1]);
    reached[0] = 0;
  };
  while (!pattern.empty()) {
    const size_t stars = std::min(pattern.find_first_not_of('*'), pattern.size());
    const size_t set_end = pattern[0] == '[' ? pattern.find(']', 2) : std::string_view::npos;
    if (stars > 1 && pattern.substr(stars).starts_with('/')) {
      bool started = false;
      for (size_t i = 0; i < count; ++i) {
        started = started || reached[i];
        if (started && characters[i] == '/') reached[i + 1] = 1;
      }
      pattern.remove_prefix(stars + 1);
    } else if (stars > 0) {
      for (size_t i = 0; i < count; ++i) {
        if (reached[i] && (stars > 1 || characters[i] != '/')) reached[i + 1] = 1;
      }
      pattern.remove_prefix(stars);
    } else if (set_end != std::string_view::npos) {
      step([set = pattern.substr(1, set_end - 1)](char32_t other) { return other != '/' && set_holds(set, other); });
      pattern.remove_prefix(set_end + 1);
    } else {
      step([own = take_character(pattern)](char32_t other) { return own == '?' ? other != '/' : own == other; });
    }
  }
  return reached[count] != 0;
}

std::vector<std::string_view> plain_runs(std::string_view pattern) {
  std::vector<std::string_view> runs;
  while (!pattern.empty()) {
    const size_t plain = std::min(pattern.find_first_of("*?["), pattern.size());
    const size_t set_end = pattern[0] == '[' ? pattern.find(']', 2) : std::string_view::npos;
    if (plain > 0) runs.push_back(pattern.substr(0, plain));
    const size_t wild = set_end != std::string_view::npos ? set_end + 1 : pattern.starts_with("**/") ? 3 : 1;
    pattern.remove_prefix(plain > 0 ? plain : wild);
  }
  return runs;
}

bool path_matches(std::string_view pattern, std::string_view path) {
  if (pattern.ends_with('/')) pattern.remove_suffix(1);
  const bool any_depth = pattern.find('/') == std::string_view::npos;
  if (pattern.starts_with("./")) pattern.remove_prefix(1);
  if (pattern.starts_with('/')) pattern.remove_prefix(1);

  for (size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    const std::string stretch(any_depth ? path.substr(start, end - start) : path.substr(0, end));
    if (glob_matches(pattern, stretch)) return true;
    if (end < path.size()) continue;
    const size_t dot = std::min(stretch.rfind('.'), stretch.size());
    return glob_matches(pattern, stretch.substr(0, dot) + lower_case(stretch.substr(dot)));
  }
  return false;
}

}  // namespace rubble
