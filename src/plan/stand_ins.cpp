#include "plan/stand_ins.h"

#include <charconv>

#include "plan/letters.h"
#include "plan/tags.h"

namespace rubble {
namespace {

/// Godot takes a suffix in any letter case: after `$` anywhere, and after `-` or `_` where only a copy's number
/// follows.
bool has_godot_suffix(std::string_view name, const std::string& suffix) {
  std::string lower = in_lower_case(name);
  lower.erase(lower.find_last_not_of("0123456789._ ") + 1);
  return lower.find('$' + suffix) != std::string::npos || lower.ends_with('-' + suffix) ||
         lower.ends_with('_' + suffix);
}

/// `Clod1` has no word that starts at its `l`, and `RockLod1` has.
bool starts_word(std::string_view name, size_t at) {
  return at == 0 || (!is_capital(name[at - 1]) && (is_capital(name[at]) || !is_small_letter(name[at - 1])));
}

}  // namespace

std::optional<uint32_t> detail_level(std::string_view name) {
  constexpr std::string_view kMark = "lod";
  const std::string lower = in_lower_case(name);
  for (size_t at = lower.find(kMark); at != std::string::npos; at = lower.find(kMark, at + 1)) {
    size_t digits = at + kMark.size();
    if (lower[digits] == '_' || lower[digits] == '-' || lower[digits] == ' ') ++digits;
    uint32_t level = 0;
    const auto [end, fault] = std::from_chars(lower.data() + digits, lower.data() + lower.size(), level);
    if (fault == std::errc() && starts_word(name, at) && !is_small_letter(*end)) return level;
  }
  return std::nullopt;
}

bool is_collision_stand_in(std::string_view name) {
  for (const std::string_view prefix : {"UCX_", "UBX_", "USP_", "UCP_"}) {
    if (name.starts_with(prefix)) return true;
  }
  const std::string lower = in_lower_case(name);
  for (const std::string suffix : {"colonly", "convcolonly"}) {
    // Tags may follow it.
    const size_t at = lower.rfind('-' + suffix);
    if (has_godot_suffix(name, suffix) || (at != std::string::npos && ends_tag(lower, at + 1 + suffix.size())))
      return true;
  }
  return false;
}

bool is_helper_mesh(std::string_view name) {
  return has_godot_suffix(name, "navmesh") || has_godot_suffix(name, "occonly");
}

bool is_never_imported(std::string_view name) { return has_godot_suffix(name, "noimp"); }

}  // namespace rubble
