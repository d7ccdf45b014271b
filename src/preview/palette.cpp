#include "preview/palette.h"

#include <bitset>
#include <set>
#include <tuple>

#include "export/rows.h"
#include "geometry/bounds_tree.h"
#include "geometry/srgb.h"

namespace rubble {
namespace {

/// Nine hues, then paler ones. None is a darker shade of another, as that is what shadows and cut faces are.
constexpr uint32_t kPalette[] = {0x3f7fe8, 0xf28c28, 0x2fab55, 0xe0403c, 0xf2dc30, 0x9155dc, 0x2cc9cf,
                                 0xee6bbd, 0x9ad02c, 0xa5cdfa, 0xfac3a0, 0x9ff0c0, 0xdcb0f5};
using PaletteSet = std::bitset<std::size(kPalette)>;

/// Colours this far apart in the sRGB cube are told apart at a glance, so more is no better.
constexpr double kAmpleContrast = 0.6;

/// The share of its size by which a chunk may miss another and still seem to touch it.
constexpr double kNearShare = 0.01;

Vec3 srgb_channels(uint32_t srgb) { return {(srgb >> 16) / 255.0, (srgb >> 8 & 255) / 255.0, (srgb & 255) / 255.0}; }

double contrast_with(const PaletteSet& others, size_t colour) {
  double least = kAmpleContrast;
  for (size_t other = 0; other < others.size(); ++other) {
    if (!others[other]) continue;
    least = std::min(least, length(srgb_channels(kPalette[colour]) - srgb_channels(kPalette[other])));
  }
  return least;
}

std::vector<Bounds> chunk_surroundings(const rubble_bundle& bundle) {
  std::vector<Bounds> boxes;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) {
    const auto& mesh = row<rubble_mesh>(bundle.meshes, chunk.mesh);
    const Vec3 centre = vec3_of(chunk.body.centre);
    const Bounds box{centre + vec3_of(mesh.bounds_min), centre + vec3_of(mesh.bounds_max)};
    boxes.push_back(box.grown(kNearShare * box.diagonal()));
  }
  return boxes;
}

/// The chunks that have one number.
struct Territory {
  std::vector<uint32_t> chunks;
  std::set<uint32_t> bonded;  ///< Other numbers.
  PaletteSet colour;          ///< Empty until it has one.
};

}  // namespace

Vec3 linear_colour(uint32_t srgb) {
  const Vec3 encoded = srgb_channels(srgb);
  return {from_srgb(encoded.x), from_srgb(encoded.y), from_srgb(encoded.z)};
}

std::map<uint32_t, Vec3> contrasting_colours(const rubble_bundle& bundle, const std::vector<uint32_t>& numbers) {
  std::map<uint32_t, Territory> territories;
  for (uint32_t chunk = 0; chunk < numbers.size(); ++chunk) territories[numbers[chunk]].chunks.push_back(chunk);
  for (const rubble_bond& bond : Rows<rubble_bond>(bundle.bonds)) {
    const uint32_t one = numbers[bond.chunks[0]], other = numbers[bond.chunks[1]];
    if (one == other) continue;
    territories[one].bonded.insert(other);
    territories[other].bonded.insert(one);
  }
  // Those with the most neighbours choose first, while they still have a choice.
  std::vector<uint32_t> order;
  for (const auto& entry : territories) {
    if (entry.first != RUBBLE_NONE) order.push_back(entry.first);
  }
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t number) { return territories[number].bonded.size(); });

  // Chunks with no bond can touch too, at an edge or as loose parts. Their boxes then overlap.
  const std::vector<Bounds> boxes = chunk_surroundings(bundle);
  const BoundsTree tree(boxes);
  std::vector<PaletteSet> colour_of_chunk(numbers.size());
  std::array<int, std::size(kPalette)> uses{};
  std::map<uint32_t, Vec3> colours;
  for (const uint32_t number : order) {
    Territory& territory = territories[number];
    PaletteSet bonded, nearby;
    for (const uint32_t other : territory.bonded) bonded |= territories[other].colour;
    for (const uint32_t chunk : territory.chunks) {
      tree.for_each_overlap(boxes[chunk], [&](uint32_t other) { nearby |= colour_of_chunk[other]; });
    }
    const auto merit = [&](size_t colour) {
      return std::tuple(contrast_with(bonded, colour), contrast_with(nearby, colour), -uses[colour]);
    };
    size_t best = 0;
    for (size_t colour = 1; colour < uses.size(); ++colour) {
      if (merit(colour) > merit(best)) best = colour;
    }
    ++uses[best];
    territory.colour.set(best);
    for (const uint32_t chunk : territory.chunks) colour_of_chunk[chunk] = territory.colour;
    colours[number] = linear_colour(kPalette[best]);
  }
  return colours;
}

std::vector<Vec3> shades_of_chips(const rubble_bundle& bundle, const std::vector<Vec3>& chunk_colours) {
  // Towards black below 0, and towards white above it. The furthest apart come first.
  constexpr double kShades[] = {0, -0.6, 0.3, -0.35, 0.12, -0.75, 0.5};
  std::vector<size_t> shades;
  std::vector<Vec3> colours;
  for (const rubble_chip& chip : Rows<rubble_chip>(bundle.chips)) {
    std::array<int, std::size(kShades)> beside{};
    for (const uint32_t other : Rows<uint32_t>(bundle.chip_links, chip.links)) {
      if (other < shades.size() && row<rubble_chip>(bundle.chips, other).chunk == chip.chunk) ++beside[shades[other]];
    }
    const double shade = kShades[shades.emplace_back(std::ranges::min_element(beside) - beside.begin())];
    colours.push_back(lerp(chunk_colours[chip.chunk], shade > 0 ? Vec3{1, 1, 1} : Vec3{0, 0, 0}, std::abs(shade)));
  }
  return colours;
}

}  // namespace rubble
