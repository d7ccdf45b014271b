#include "export/names.h"

#include <unordered_map>

#include "export/rows.h"
#include "platform/text.h"

namespace rubble {
namespace {

/// Blender cuts names at 63 bytes, and the longest that we make from a stem adds 19.
constexpr size_t kLongestStem = 44;
constexpr size_t kIdDigits = 8;

bool is_plain(char32_t code) {
  if (code >= 0x80) return code > U'\u00a0' && code != U'\u2028' && code != U'\u2029' && code < kStrayByte;
  return ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') || (code >= '0' && code <= '9') || code == '-' || code == '_';
}

std::string with_id(std::string stem, uint32_t id) {
  stem.resize(shortened(stem, kLongestStem - kIdDigits - 1).size());
  stem += '_';
  for (size_t digit = kIdDigits; digit-- > 0;) stem += "0123456789abcdef"[id >> 4 * digit & 15];
  return stem;
}

}  // namespace

std::string plain_name(std::string_view name, std::string_view if_empty) {
  std::string plain;
  while (!name.empty()) {
    const std::string_view before = name;
    const bool is_kept = is_plain(take_character(name));
    const size_t size = before.size() - name.size();
    plain += is_kept ? std::string(before.substr(0, size)) : std::string(size, '_');
  }
  return plain.empty() ? std::string(if_empty) : plain;
}

std::string UniqueNames::claim(const std::string& wanted) {
  std::string name = wanted;
  for (int copy = 2; !taken_.insert(lower_case(name)).second; ++copy) name = wanted + "_" + std::to_string(copy);
  return name;
}

ObjectNames name_objects(const rubble_bundle& bundle) {
  const Rows<rubble_part> parts(bundle.parts);
  std::vector<std::string> stems;
  std::unordered_map<std::string, uint32_t> uses;
  for (const rubble_part& part : parts) {
    stems.push_back(plain_name(rubble_text(&bundle, part.name), "Part"));
    ++uses[lower_case(stems.back())];
  }

  // Each name ends in a word of ours, because Godot takes endings such as `_col` and `_wheel` as orders.
  ObjectNames names;
  UniqueNames unique;
  for (uint32_t index = 0; index < parts.size(); ++index) {
    std::string& stem = stems[index];
    if (uses[lower_case(stem)] > 1 || stem.size() > kLongestStem) stem = with_id(stem, parts[index].id);
    stem = unique.claim(stem);
    names.parts.push_back(stem + "_intact");
  }
  std::vector<uint32_t> named(parts.size());
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) {
    names.chunks.push_back(stems[chunk.part] + "_chunk_" + padded(named[chunk.part]++, 3));
  }
  return names;
}

std::string chip_name(const std::string& chunk, uint32_t place) { return chunk + "_chip_" + padded(place, 2); }

std::string padded(uint32_t number, size_t digits) {
  const std::string text = std::to_string(number);
  return std::string(digits - std::min(digits, text.size()), '0') + text;
}

std::string unreal_collider_name(const std::string& mesh, const rubble_collider& collider, uint32_t index) {
  return (collider.type == RUBBLE_COLLIDER_BOX ? "UBX_" : "UCX_") + mesh + "_" + padded(index + 1, 2);
}

std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

}  // namespace rubble
