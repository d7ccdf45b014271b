#include "bundle/pack/styles.h"

#include <bit>
#include <utility>

namespace rubble {
namespace {

/// By this share of the model's extent, the UVs of a covered face may slide. The baker moves a raised cap's points by
/// nearly as much, and leaves their UVs. Any other face may have an outer texture, and must fit to within two steps.
constexpr double kSlideShare = 6e-4;
/// How far rounding a normal may turn a texture. Any more, and it has passed to another way of choosing the axes.
constexpr double kMostTurn = 2e-3;
constexpr uint32_t kStylesTried = 6;

}  // namespace

[[gnu::flatten]] bool StylePacker::fits(const pk_style& style, const rubble_mesh& mesh, const PackedPolygon& face,
                                        const float normal[3]) {
  const pk_frame frame = pk_frame_of(&style, packing_.tables.normals[face.vertices[0]].v);
  if (!(length(vec_at(pk_frame_of(&style, normal).right) - vec_at(frame.right)) < kMostTurn)) return false;
  const bool is_covered = face.cover.chunk != RUBBLE_NONE;
  const auto slide = static_cast<float>(is_covered ? kSlideShare * packing_.extent / packing_.grid.step : 2);
  for (size_t i = 0; i < face.corners.size(); ++i) {
    pk_shade_styled(&style, &frame, packing_.at(face.corners[i].point), &mesh, trial_.shades(), 0);
    for (uint32_t set = 0; set < pk_set_count(&mesh); ++set) {
      const float slack = set < mesh.uv_sets ? slide * style.repeats[set > 0 ? 1 : 0] : 0;
      if (!trial_.has_channels_of(packing_.shades, mesh, face.vertices[i], set, slack)) return false;
    }
    if (mesh.has_tangents != 0 && !trial_.has_tangent_of(packing_.shades, face.vertices[i])) return false;
  }
  return true;
}

/// The baker knows the origin and the grain. How often the texture repeats is the best fit to the face's UVs.
pk_style StylePacker::style_from(const CutMapping& mapping, uint32_t chunk, const PackedPolygon& face) const {
  const BundleTables& tables = packing_.tables;
  const pk_grid& grid = packing_.grid;
  pk_style style{};
  for (int axis = 0; axis < 3; ++axis) {
    style.origin[axis] = static_cast<float>(mapping.origin.v[axis] / grid.step - grid.base[axis]);
    style.grain[axis] = mapping.grain.v[axis];
  }
  const pk_frame frame = pk_frame_of(&style, tables.normals[face.vertices[0]].v);
  const Vec3 shift = vec_at(tables.chunks[chunk].body.centre) - vec_at(mapping.origin.v);
  for (uint32_t set = 0; set < pk_least(2, packing_.mesh_of(chunk).uv_sets); ++set) {
    double products = 0, squares = 0;
    for (const uint32_t vertex : face.vertices) {
      const Vec3 offset = (vec_at(tables.positions[vertex].v) + shift) / grid.step;
      const double u = dot(offset, vec_at(frame.right)), v = dot(offset, vec_at(frame.down));
      products += u * tables.uvs[set][vertex].v[0] + v * tables.uvs[set][vertex].v[1];
      squares += u * u + v * v;
    }
    style.repeats[set] = squares > 0 ? static_cast<float>(products / squares) : 0;
  }
  return style;
}

uint32_t StylePacker::find_name(uint32_t chunk, const PackedPolygon& face, const float normal[3], uint32_t habit) {
  const rubble_mesh& mesh = packing_.mesh_of(chunk);
  if (habit > 0 && fits(styles_[habit - 1], mesh, face, normal)) return habit;
  for (uint32_t name = styles_.size(); name > 0 && name + kStylesTried > styles_.size(); --name) {
    if (name != habit && fits(styles_[name - 1], mesh, face, normal)) return name;
  }
  // A style is dearer than a few vertices, and only the faces that the baker made inside have one to share.
  const BundleTables& tables = packing_.tables;
  const bool is_cut = face.cover.chunk != RUBBLE_NONE;
  const uint32_t material = tables.ranges[mesh.ranges.first + face.range].material;
  if (!is_cut && (tables.materials[material].flags & RUBBLE_MATERIAL_INTERIOR) == 0) return 0;
  const CutMapping of_lining{};
  for (const CutMapping& mapping : {tables.cut_mappings.empty() ? of_lining : tables.cut_mappings[chunk], of_lining}) {
    pk_style style = style_from(mapping, chunk, face);
    for (const float tangent_is_u : {1.0F, 0.0F}) {
      style.tangent_is_u = tangent_is_u;
      if (!fits(style, mesh, face, normal)) continue;
      styles_.push_back(style);
      return styles_.size();
    }
  }
  return 0;
}

bool StylePacker::pack(pk_face_odds& odds, uint32_t chunk, const PackedPolygon& face, const float normal[3],
                       bool is_mirror, uint32_t& name) {
  StreamWriter& out = packing_.streams[PK_FACES];
  const uint32_t habit = std::exchange(name, find_name(chunk, face, normal, name));
  if (out.bit(odds.same_style[is_mirror ? 1 : 0], name == habit)) return name > 0;
  const bool is_new = styles_.size() > packing_.used.styles;
  out.number(odds.style, name == 0 ? 0 : is_new ? 1 : styles_.size() - name + 2);
  if (is_new) {
    for (const uint32_t word : std::bit_cast<std::array<uint32_t, PK_STYLE_FLOATS>>(styles_.back())) out.bits(word, 32);
    ++packing_.used.styles;
  }
  return name > 0;
}

}  // namespace rubble
