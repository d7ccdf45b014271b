#include "import/stl/reader.h"

#include <cmath>
#include <utility>

#include "import/reading/attributes.h"
#include "import/reading/bytes.h"
#include "import/reading/limits.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

constexpr size_t kStlHeaderBytes = 84;
constexpr size_t kStlFacetBytes = 50;

uint64_t stl_bytes(uint64_t facets) { return kStlHeaderBytes + facets * kStlFacetBytes; }

/// A binary header may begin with "solid" too, but the count that follows it is never text.
bool is_text_stl(std::string_view bytes) {
  if (bytes.size() >= kStlHeaderBytes && stl_bytes(load<uint32_t>(bytes.data() + 80)) == bytes.size()) return false;
  const std::string start = decode_text(std::string(bytes.substr(0, 512)));
  return lower_case(trimmed(start)).starts_with("solid") && start.find('\0') == std::string::npos;
}

uint64_t count_facets(std::string_view bytes) {
  if (bytes.size() < kStlHeaderBytes) refuse("the file is cut short inside its header, or is not STL");
  uint64_t facets = load<uint32_t>(bytes.data() + 80);
  const uint64_t held = (bytes.size() - kStlHeaderBytes) / kStlFacetBytes;
  // A program that streams its output cannot go back to fill in the count.
  if (facets == 0 && stl_bytes(held) == bytes.size()) facets = held;
  if (facets > held) refuse_cut_short(held, facets, "triangles");
  if (facets == 0) refuse("it has no faces to fracture");
  if (held > facets && bytes.find_first_not_of(bytes.back(), stl_bytes(facets)) != std::string::npos) {
    refuse("the file is damaged: it holds more than the " + counted(facets, "triangle") + " that its header counts");
  }
  check_limit(facets, kMostTriangles, "triangles");
  return facets;
}

struct StlSolid {
  std::string name;
  Mesh mesh;  ///< Three positions for each facet, and no triangles yet.
};

/// A facet ends in five bits each of blue, green and red, which count if the top bit is set. Materialise's programs
/// reverse both the order and that bit, and put the other facets' colour in the header. Empty if no facet has one.
std::vector<Float4> corner_colours(std::string_view bytes, uint64_t facets) {
  constexpr std::string_view kKey = "COLOR=";
  constexpr uint16_t kTopBit = 0x8000;
  const size_t key = bytes.substr(0, 80).find(kKey);
  const bool materialise = key != std::string_view::npos;
  const auto bits_of = [&](uint64_t facet) { return load<uint16_t>(bytes.data() + stl_bytes(facet + 1) - 2); };
  // Programs that know nothing of colours leave every facet at 0, whatever header they pass on.
  const auto says_something = [&](uint64_t facet) { return bits_of(facet) >= (materialise ? 1 : kTopBit); };
  uint64_t first = 0;
  while (first < facets && !says_something(first)) ++first;
  if (first == facets) return {};

  std::vector<Float4> colours;
  for (uint64_t facet = 0; facet < facets; ++facet) {
    const uint16_t bits = bits_of(facet);
    Float4 colour = kWhite;
    for (size_t channel = 0; channel < 3; ++channel) {
      if ((bits >= kTopBit) != materialise) {
        colour[channel] = static_cast<float>(bits >> 5 * (materialise ? channel : 2 - channel) & 31) / 31;
      } else if (materialise) {
        colour[channel] = static_cast<float>(load<uint8_t>(&bytes[key + kKey.size() + channel])) / 255;
      }
    }
    colours.insert(colours.end(), 3, linear_from_srgb(colour));
  }
  return colours;
}

StlSolid binary_solid(std::string_view bytes) {
  const uint64_t facets = count_facets(bytes);
  Mesh mesh;
  mesh.positions.reserve(3 * facets);
  for (uint64_t facet = 0; facet < facets; ++facet) {
    for (size_t corner = 1; corner <= 3; ++corner) {
      mesh.positions.push_back(widened(load<Float3>(bytes.data() + stl_bytes(facet) + corner * sizeof(Float3))));
    }
  }
  if (std::vector<Float4> colours = corner_colours(bytes, facets); !colours.empty()) {
    mesh.colours.push_back(std::move(colours));
  }
  return {"", std::move(mesh)};
}

std::vector<StlSolid> text_solids(std::string_view text) {
  std::vector<StlSolid> solids;
  bool open = false;
  uint64_t corners = 0;
  for (uint64_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    const auto fail = [&](const std::string& cause) {
      refuse((trimmed(text).empty() ? "the file is cut short: line " : "line ") + std::to_string(number) + " " + cause);
    };
    for (std::string word; !(word = lower_case(take_word(line))).empty() && word.front() != '#';) {
      if (word == "solid") {
        if (corners % 3 != 0) fail("starts a solid inside a facet");
        solids.push_back({std::string(trimmed(line.substr(0, line.find(" facet "))))});
        line.remove_prefix(std::min(line.find(" facet "), line.size()));
        open = true;
        corners = 0;
      } else if (word == "vertex") {
        if (!open) fail("has a vertex outside any solid");
        ++corners;
        Vec3& position = solids.back().mesh.positions.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
          const std::string_view value = take_word(line);
          const std::optional<double> parsed = parse_number(value);
          if (!parsed) fail("has " + (value.empty() ? "nothing" : in_quotes(value)) + " where a number should be");
          if (!std::isfinite(*parsed)) fail("has a vertex that is not finite: " + in_quotes(value));
          position[axis] = *parsed;
        }
      } else if (word == "endloop" || word == "endfacet" || word == "facet") {
        if (corners % 3 != 0) fail("ends a facet that is not a triangle");
      } else if (word == "endsolid" || (word == "end" && lower_case(trimmed(line)).starts_with("solid"))) {
        open = false;
        line = {};
      }
    }
  }
  if (open || corners % 3 != 0) refuse("the file is cut short: it has no \"endsolid\"");
  std::erase_if(solids, [](const StlSolid& solid) { return solid.mesh.positions.empty(); });
  if (solids.empty()) refuse("it has no faces to fracture");
  return solids;
}

}  // namespace

void read_stl(std::string bytes, Reading& reading) {
  std::vector<StlSolid> solids(1);
  if (is_text_stl(bytes)) {
    solids = text_solids(decode_text(std::move(bytes)));
  } else {
    solids[0] = binary_solid(std::exchange(bytes, {}));
  }
  for (auto& [name, mesh] : solids) {
    check_limit(mesh.positions.size() / 3, kMostTriangles, "triangles");
    for (uint32_t first = 0; first < mesh.positions.size(); first += 3)
      mesh.triangles.push_back({first, first + 1, first + 2});
    for (Vec3& position : mesh.positions) position += Vec3{};  // Makes -0 the same as 0.
    share_identical_vertices(mesh);
    mesh.submeshes = {{0, static_cast<uint32_t>(mesh.triangles.size()), kNone}};

    // The file's name is the only one that a binary file has, so it gives tags to a text file too.
    std::vector<std::string> lineage = {reading.model_name()};
    if (!is_made_up(name) && (solids.size() > 1 || name != lineage[0])) lineage.push_back(name);
    reading.add_part({lineage, kNone, reading.add_mesh(std::move(mesh))});
  }
  reading.add_materials(0, {});
}

}  // namespace rubble::import
