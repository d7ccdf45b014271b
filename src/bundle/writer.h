#pragma once

#include <rubble/bundle.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace rubble {

/// How the cut faces of a chunk were given their UVs, in model space.
struct CutMapping {
  rubble_float3 origin;
  rubble_float3 grain;  ///< Zero if there is none.
};

/// A bundle's rows before they are written.
struct BundleTables {
  rubble_model model{};
  std::vector<rubble_part> parts;
  std::vector<rubble_tag> tags;
  std::vector<rubble_chunk> chunks;
  std::vector<rubble_mesh> meshes;
  std::vector<rubble_range> ranges;
  std::vector<rubble_collider> colliders;
  std::vector<rubble_float3> hull_points;
  std::vector<rubble_hull_face> hull_faces;
  std::vector<rubble_material> materials;
  std::vector<rubble_texture> textures;
  std::vector<rubble_image> images;
  std::vector<uint8_t> image_bytes;
  std::vector<rubble_surface> surfaces;
  std::vector<rubble_sound> sounds;
  std::vector<rubble_bond> bonds;
  std::vector<rubble_overlap> overlaps;
  std::vector<rubble_triangle> triangles;
  std::vector<rubble_float3> positions, normals;
  std::vector<rubble_float4> tangents;
  std::vector<std::vector<rubble_float2>> uvs;
  std::vector<std::vector<rubble_float4>> colours;
  // Each of these four is empty or whole. rubble_section says what their rows mean.
  std::vector<uint32_t> chunk_clusters;
  std::vector<uint32_t> triangle_neighbours;
  std::vector<rubble_span> standing_colliders, part_colliders;
  std::vector<rubble_chip> chips;
  std::vector<rubble_span> chunk_chips;
  std::vector<uint32_t> chip_links, triangle_chips;
  /// For each chunk, or empty. It is not stored, but a packed bundle is much smaller for it.
  std::vector<CutMapping> cut_mappings;
  std::string strings = std::string(1, '\0');
  std::unordered_map<std::string, rubble_string> string_offsets;

  /// Stores each distinct text once.
  rubble_string add_string(std::string_view text);
};

enum class BundleForm : uint8_t { plain, packed };

/// Works out `chunk_bonds`, each chunk's `bonds`, each mesh's bounds, the layout hash and the checksum.
/// Throws Error past 4 GiB.
std::vector<uint8_t> write_bundle(BundleTables tables, BundleForm form = BundleForm::plain);

/// Of what write_bundle() gave, which is plain if packing could not keep it.
BundleForm form_of(std::span<const uint8_t> bundle);

}  // namespace rubble
