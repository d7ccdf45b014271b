#include "plan/stand_ins.h"

#include <charconv>

#include "plan/letters.h"
#include "plan/tags.h"

namespace rubble {

std::optional<uint32_t> detail_level(std::string_view name) {
  constexpr std::string_view kMark = "_lod";
  const std::string lower = in_lower_case(name);
  for (size_t at = lower.find(kMark); at != std::string::npos; at = lower.find(kMark, at + 1)) {
    uint32_t level = 0;
    const auto [end, fault] = std::from_chars(lower.data() + at + kMark.size(), lower.data() + lower.size(), level);
    if (fault == std::errc() && ends_tag(lower, end - lower.data())) return level;
  }
  return std::nullopt;
}

bool is_collision_stand_in(std::string_view name) {
  for (const std::string_view prefix : {"UCX_", "UBX_", "USP_", "UCP_"}) {
    if (name.starts_with(prefix)) return true;
  }
  const std::string lower = in_lower_case(name);
  for (const std::string_view suffix : {"-colonly", "-convcolonly"}) {
    const size_t at = lower.rfind(suffix);
    if (at != std::string::npos && ends_tag(lower, at + suffix.size())) return true;
  }
  return false;
}

}  // namespace rubble
