#include "preview/chunk_colours.h"

#include <charconv>
#include <map>

#include "export/json_text.h"
#include "export/rows.h"
#include "images/srgb.h"
#include "platform/decimal.h"
#include "platform/text.h"
#include "preview/loads.h"

namespace rubble {
namespace {

constexpr uint32_t kGrey = 0xb4b4b4;

Vec3 linear_colour(uint32_t srgb) {
  return {from_srgb((srgb >> 16) / 255.0), from_srgb((srgb >> 8 & 255) / 255.0), from_srgb((srgb & 255) / 255.0)};
}

/// Steps round the hues by the golden angle, so that near numbers get far colours.
Vec3 distinct_colour(uint32_t number) {
  const double hue = std::fmod(0.58 + number * 0.381966, 1) * 6;
  const double value = 0.88 - 0.09 * (number % 3);
  const auto channel = [&](double shift) {
    const double k = std::fmod(hue + shift, 6);
    return from_srgb(value * (1 - 0.55 * std::clamp(std::min(k, 4 - k), 0.0, 1.0)));
  };
  return {channel(5), channel(3), channel(1)};
}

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
ChunkColours colour_by_mass(const std::vector<double>& masses) {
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

/// `number_of` gives a chunk's group or cluster.
ChunkColours colour_by_number(uint32_t chunk_count, const std::string& noun, const auto& number_of) {
  constexpr size_t kLongestLegend = 16;
  ChunkColours colours;
  std::map<uint32_t, Vec3> used;
  for (uint32_t chunk = 0; chunk < chunk_count; ++chunk) {
    const uint32_t number = number_of(chunk);
    used[number] = colours.chunks.emplace_back(number == RUBBLE_NONE ? linear_colour(kGrey) : distinct_colour(number));
  }
  for (const auto& [number, colour] : used) {
    if (number == RUBBLE_NONE) {
      colours.legend.push_back({"No " + lower_case(noun), colour});
    } else if (used.size() <= kLongestLegend) {
      colours.legend.push_back({noun + " " + std::to_string(number), colour});
    }
  }
  return colours;
}

ChunkColours colour_by_collider(const rubble_bundle& bundle) {
  ChunkColours colours;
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
  const Rows<rubble_chunk> chunks(bundle.chunks);
  if (scheme == "material") return {};
  if (scheme == "load") return colour_by_mass(carried_masses(bundle));
  if (scheme == "mass") {
    std::vector<double> masses;
    for (const rubble_chunk& chunk : chunks) masses.push_back(chunk.body.mass);
    return colour_by_mass(masses);
  }
  if (scheme == "group") {
    return colour_by_number(chunks.size(), "Group", [&](uint32_t chunk) { return chunks[chunk].group; });
  }
  if (scheme == "cluster") {
    return colour_by_number(chunks.size(), "Cluster", [&](uint32_t chunk) { return cluster_of(bundle, chunk); });
  }
  if (scheme == "collider") return colour_by_collider(bundle);
  ChunkColours colours;
  for (uint32_t chunk = 0; chunk < chunks.size(); ++chunk) colours.chunks.push_back(distinct_colour(chunk));
  return colours;
}

}  // namespace rubble
