#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rubble {

struct Tags {
  bool bullet = false;
  std::optional<double> mass;  ///< Kilograms for each chunk.
  std::optional<uint32_t> group;
  std::map<char, uint32_t> custom;

  friend bool operator==(const Tags&, const Tags&) = default;
};

/// A sentence about something in a name that is, or looks like, the tag `letter`.
struct TagRemark {
  char letter;
  std::string text;
};

struct TagReading {
  Tags tags;
  std::vector<TagRemark> errors;
  std::vector<TagRemark> lookalikes;
};

TagReading read_tags(std::string_view name);

/// `lineage` holds names from the top of the scene down. The nearest value of each tag wins.
TagReading read_inherited_tags(std::span<const std::string> lineage);

/// Where the letter of a `_B` stands in a name that has no other tag. `_b` and `_B2` count too, as kits use them alike.
std::optional<size_t> variant_letter(std::string_view name);

/// The name with `A` for that letter: `hut_A_red` for `hut_B_red`. If there is such a thing, `name` is its variant.
std::optional<std::string> variant_twin(std::string_view name);

/// Whether a tag, or a mark such as `-colonly`, may end just before `at`.
bool ends_tag(std::string_view name, size_t at);

}  // namespace rubble
