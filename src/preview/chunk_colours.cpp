#include "preview/chunk_colours.h"

#include <charconv>
#include <numeric>

#include "export/json_text.h"
#include "export/rows.h"
#include "geometry/disjoint_sets.h"
#include "platform/decimal.h"
#include "platform/text.h"
#include "preview/loads.h"
#include "preview/palette.h"

namespace rubble {
namespace {

constexpr uint32_t kGrey = 0xb4b4b4;

/// From blue to yellow, rising in lightness, so that it reads without colour vision.
Vec3 ramp_colour(double share) {
  constexpr uint32_t kStops[] = {0x3d4fa8, 0x2f8fb0, 0x46bd8c, 0xa9d653, 0xfbe346};
  const double place = std::clamp(share, 0.0, 1.0) * 4;
  const size_t stop = std::min<size_t>(static_cast<size_t>(place), 3);
  return lerp(linear_colour(kStops[stop]), linear_colour(kStops[stop + 1]), place - static_cast<double>(stop));
}

/// Four significant digits, as in a picked chunk's row, and no exponent for a house.
std::string kilograms(double mass) {
  char digits[32];
  char* end = std::to_chars(std::begin(digits), std::end(digits), mass, std::chars_format::general, 4).ptr;
  if (mass >= 1e3 && mass < 1e15) {
    number_from_chars(digits, end, mass);
    end = std::to_chars(std::begin(digits), std::end(digits), mass, std::chars_format::fixed).ptr;
  }
  return std::string(std::begin(digits), end) + " kg";
}

/// The legend shows the masses of real chunks: those nearest to five even steps along the ramp.
ChunkColours colour_on_ramp(const std::vector<double>& masses) {
  std::vector<double> logs;
  logs.reserve(masses.size());
  for (const double mass : masses) logs.push_back(std::log(std::max(mass, 1e-30)));
  if (logs.empty()) return {};
  const double least = std::ranges::min(logs), spread = std::ranges::max(logs) - least;
  ChunkColours colours;
  // Rounding alone must not spread equal masses over the whole ramp.
  constexpr double kLeastSpread = 1e-3;
  for (const double value : logs)
    colours.chunks.push_back(ramp_colour((value - least) / std::max(spread, kLeastSpread)));
  for (int step = 0; step <= 4; ++step) {
    const auto miss = [&](double value) { return std::abs(value - least - spread * step / 4); };
    const auto chunk = static_cast<uint32_t>(std::ranges::min_element(logs, {}, miss) - logs.begin());
    const std::string label = kilograms(masses[chunk]);
    if (step == 0 || label != colours.legend.back().label) colours.legend.push_back({label, colours.chunks[chunk]});
  }
  return colours;
}

ChunkColours colour_by_mass(const rubble_bundle& bundle) {
  std::vector<double> masses;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) masses.push_back(chunk.body.mass);
  ChunkColours colours = colour_on_ramp(masses);
  colours.caption = "Each chunk's own mass, from blue for the least to yellow for the most.";
  return colours;
}

/// For each chunk, whether bonds lead from it to an anchor.
std::vector<bool> held_by_anchors(const rubble_bundle& bundle) {
  const uint32_t world = bundle.chunks.count;
  DisjointSets islands(world + 1);
  for (const rubble_bond& bond : Rows<rubble_bond>(bundle.bonds)) islands.join(bond.chunks[0], bond.chunks[1]);
  for (uint32_t chunk = 0; chunk < world; ++chunk) {
    if ((row<rubble_chunk>(bundle.chunks, chunk).flags & RUBBLE_ANCHORED) != 0) islands.join(chunk, world);
  }
  std::vector<bool> held(world);
  for (uint32_t chunk = 0; chunk < world; ++chunk) held[chunk] = islands.root(chunk) == islands.root(world);
  return held;
}

/// Weight flows to the anchors, so a chunk that none holds has no load.
ChunkColours colour_by_load(const rubble_bundle& bundle) {
  const std::vector<bool> held = held_by_anchors(bundle);
  const std::vector<double> carried = carried_masses(bundle);
  std::vector<double> loads;
  for (size_t chunk = 0; chunk < held.size(); ++chunk) {
    if (held[chunk]) loads.push_back(carried[chunk]);
  }
  const ChunkColours ramp = colour_on_ramp(loads);
  ChunkColours colours{.legend = ramp.legend};
  size_t next = 0;
  for (const bool is_held : held) colours.chunks.push_back(is_held ? ramp.chunks[next++] : linear_colour(kGrey));
  if (loads.size() < held.size()) colours.legend.push_back({"No anchor holds it", linear_colour(kGrey)});
  colours.caption = loads.empty()
                        ? "Nothing is anchored, so no chunk carries a load. Bake with --anchor base to see loads."
                        : "The mass that each chunk carries to the anchors, its own included. Yellow is the most.";
  return colours;
}

/// `numbers` has each chunk's group or cluster, and `meaning` says what one is.
ChunkColours colour_by_number(const rubble_bundle& bundle, const std::vector<uint32_t>& numbers,
                              const std::string& noun, const std::string& meaning) {
  constexpr size_t kMostSpeltOut = 8;  // A longer legend has only the numbers.
  std::map<uint32_t, Vec3> used = contrasting_colours(bundle, numbers);
  ChunkColours colours;
  colours.caption = used.empty() ? "This model has no " + lower_case(noun) + "s."
                                 : std::to_string(used.size()) + " " + lower_case(noun) +
                                       (used.size() == 1 ? ": " : "s: ") + meaning + ".";
  const std::string prefix = used.size() <= kMostSpeltOut ? noun + " " : "";
  for (const auto& [number, colour] : used) colours.legend.push_back({prefix + std::to_string(number), colour});
  if (std::ranges::count(numbers, RUBBLE_NONE) > 0) {
    colours.legend.push_back({"No " + lower_case(noun), used[RUBBLE_NONE] = linear_colour(kGrey)});
  }
  for (const uint32_t number : numbers) colours.chunks.push_back(used[number]);
  return colours;
}

ChunkColours colour_by_collider(const rubble_bundle& bundle) {
  ChunkColours colours{.caption = "The shape that each chunk collides as."};
  colours.legend = {
      {"Box", linear_colour(0xf0a23c)}, {"Hull", linear_colour(0x5aa2e8)}, {"Several hulls", linear_colour(0xd873b8)}};
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) {
    const bool box = row<rubble_collider>(bundle.colliders, chunk.colliders.first).type == RUBBLE_COLLIDER_BOX;
    colours.chunks.push_back(colours.legend[box ? 0 : chunk.colliders.count == 1 ? 1 : 2].colour);
  }
  return colours;
}

}  // namespace

void require_colour_scheme(const std::string& scheme) {
  std::string choices;
  for (const char* choice : kColourSchemes) {
    if (scheme == choice) return;
    choices.append(choices.empty() ? "" : ", ").append(choice);
  }
  throw Error(Fault::usage, "cannot colour by " + in_quotes(scheme) + "; the choices are " + choices);
}

ChunkColours colour_chunks(const rubble_bundle& bundle, const std::string& scheme) {
  require_colour_scheme(scheme);
  if (scheme == "material") return {};
  if (scheme == "load") return colour_by_load(bundle);
  if (scheme == "mass") return colour_by_mass(bundle);
  if (scheme == "collider") return colour_by_collider(bundle);
  std::vector<uint32_t> numbers(bundle.chunks.count);
  std::iota(numbers.begin(), numbers.end(), 0U);
  if (scheme == "group") {
    for (uint32_t& number : numbers) number = row<rubble_chunk>(bundle.chunks, number).group;
    return colour_by_number(bundle, numbers, "Group", "chunks that break off together");
  }
  if (scheme == "cluster") {
    for (uint32_t& number : numbers) number = cluster_of(bundle, number);
    return colour_by_number(bundle, numbers, "Cluster", "chunks that first come apart as one slab");
  }
  ChunkColours colours{.caption = "Each patch of colour is one chunk. Its cut faces are darker."};
  for (const auto& entry : contrasting_colours(bundle, numbers)) colours.chunks.push_back(entry.second);
  if (scheme == "chip") {
    colours.chips = shades_of_chips(bundle, colours.chunks);
    colours.caption = colours.chips.empty() ? "This model has no chips, so each patch of colour is one chunk."
                                            : "Each hue is one chunk, and each shade of it one of its chips.";
  }
  return colours;
}

}  // namespace rubble
