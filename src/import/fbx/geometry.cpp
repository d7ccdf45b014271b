#include "import/fbx/geometry.h"

#include <algorithm>
#include <numeric>

#include "import/fbx/blend_shapes.h"
#include "import/reading/attributes.h"
#include "import/reading/limits.h"
#include "import/reading/polygon.h"
#include "import/reading/vertices.h"
#include "platform/text.h"

namespace rubble::import {
namespace {

struct FbxLayerKind {
  const char* record;
  std::array<const char*, 2> values;  ///< Writers differ on the plural.
  std::array<const char*, 2> indices;
  size_t width;
  const char* in_words;
};

constexpr FbxLayerKind kFbxNormals{
    "LayerElementNormal", {"Normals", "Normal"}, {"NormalsIndex", "NormalIndex"}, 3, "normals"};
constexpr FbxLayerKind kFbxTangents{
    "LayerElementTangent", {"Tangents", "Tangent"}, {"TangentsIndex", "TangentIndex"}, 3, "tangents"};
constexpr FbxLayerKind kFbxBinormals{
    "LayerElementBinormal", {"Binormals", "Binormal"}, {"BinormalsIndex", "BinormalIndex"}, 3, "binormals"};
constexpr FbxLayerKind kFbxUvs{"LayerElementUV", {"UV", "UVs"}, {"UVIndex", "UVsIndex"}, 2, "UVs"};
constexpr FbxLayerKind kFbxColours{
    "LayerElementColor", {"Colors", "Color"}, {"ColorIndex", "ColorsIndex"}, 4, "vertex colours"};

/// What a layer has a row for.
enum class FbxMapping { corner, vertex, polygon, mesh };

/// One attribute, which a file may give for each corner, vertex or polygon, directly or through indices.
struct FbxLayer {
  std::string_view name;
  FbxMapping mapping;
  size_t width;
  std::vector<float> values;
  std::vector<int32_t> indices;  ///< Empty if it is direct. A negative one stands for no value.

  size_t rows() const { return indices.empty() ? values.size() / width : indices.size(); }
};

/// "DiffuseColor" for `LayerElementTexture`, and "Bump" for `LayerElementBumpTextures`. Empty for any other record.
std::string textured_property(std::string_view record) {
  constexpr std::string_view kStart = "LayerElement", kEnd = "Textures";
  if (record == "LayerElementTexture") return "DiffuseColor";
  if (!record.starts_with(kStart) || !record.ends_with(kEnd)) return "";
  const std::string name(trimmed(record.substr(kStart.size(), record.size() - kStart.size() - kEnd.size()), "_"));
  constexpr std::array kColours{"Diffuse", "Emissive", "Ambient", "Specular", "Transparent", "Reflection"};
  return std::ranges::find(kColours, name) == kColours.end() ? name : name + "Color";
}

class FbxGeometryReader {
 public:
  FbxGeometryReader(const FbxObject& geometry, const std::optional<FbxSkin>& skin, Unpacking& unpacking,
                    Skipped& skipped)
      : record_(geometry.record), unpacking_(unpacking), skipped_(skipped) {
    read_polygons();
    // The file's normals are those of the shape before it was blended.
    if (!apply_blend_shapes(geometry, positions_, unpacking)) {
      normals_ = layers(kFbxNormals, 1);
      tangents_ = layers(kFbxTangents, normals_.size());
      binormals_ = layers(kFbxBinormals, tangents_.size());
    }
    if (skin) moves_ = skin->pose(positions_.size(), unpacking);
    uvs_ = layers(kFbxUvs, kMostAttributeSets);
    colours_ = layers(kFbxColours, kMostAttributeSets);
  }

  FbxGeometry read() {
    for (const FbxLayer& set : uvs_) made_.uv_names.emplace_back(set.name);
    const std::vector<int32_t> slots = picks(record_.child("LayerElementMaterial"), "Materials");
    const std::vector<std::vector<int32_t>> textures = texture_picks();
    std::map<FbxLook, size_t> primitive_of;
    FbxLook look{0, std::vector<int32_t>(textures.size())};
    for (uint32_t polygon = 0; polygon < polygon_count(); ++polygon) {
      const auto own = [&](const std::vector<int32_t>& all) { return all[std::min<size_t>(polygon, all.size() - 1)]; };
      look.slot = own(slots);
      std::ranges::transform(textures, look.textures.begin(), own);
      const auto [known, is_new] = primitive_of.try_emplace(look, made_.primitives.size());
      if (is_new) made_.primitives.emplace_back(look, Mesh{});
      add_polygon(polygon, made_.primitives[known->second].second);
    }
    for (auto& primitive : made_.primitives) share_identical_vertices(primitive.second);
    return std::move(made_);
  }

 private:
  size_t polygon_count() const { return starts_.size() - 1; }

  void read_polygons() {
    const std::vector<double> coordinates = record_.child("Vertices").array<double>(unpacking_);
    for (size_t at = 2; at < coordinates.size(); at += 3) {
      positions_.push_back({coordinates[at - 2], coordinates[at - 1], coordinates[at]});
    }
    corners_ = record_.child("PolygonVertexIndex").array<int32_t>(unpacking_);
    check_limit(corners_.size(), kMostVertices, "vertices");
    for (uint32_t corner = 0; corner < corners_.size(); ++corner) {
      // A polygon's last corner has its bits inverted.
      int32_t& vertex = corners_[corner];
      if (vertex < 0 || corner + 1 == corners_.size()) starts_.push_back(corner + 1);
      if (vertex < 0) vertex = ~vertex;
      if (static_cast<size_t>(vertex) >= positions_.size()) {
        refuse("the file is damaged: a face uses a vertex that it does not have");
      }
    }
    if (corners_.empty()) skipped_.points += positions_.size();
  }

  size_t rows_for(FbxMapping mapping) const {
    if (mapping == FbxMapping::corner) return corners_.size();
    return mapping == FbxMapping::vertex ? positions_.size() : mapping == FbxMapping::polygon ? polygon_count() : 1;
  }

  /// Where the file does not say, the count of rows does.
  std::optional<FbxMapping> mapping_of(const FbxRecord& layer, size_t rows) const {
    const std::string_view stated = layer.child("MappingInformationType").text();
    if (stated == "ByPolygonVertex") return FbxMapping::corner;
    if (stated == "ByVertex" || stated == "ByVertice" || stated == "ByControlPoint") return FbxMapping::vertex;
    // Some old writers say this of a layer with a row for each corner.
    if (stated == "ByPolygon") return rows == corners_.size() ? FbxMapping::corner : FbxMapping::polygon;
    if (stated == "AllSame") return FbxMapping::mesh;
    for (const FbxMapping mapping : {FbxMapping::corner, FbxMapping::vertex, FbxMapping::polygon, FbxMapping::mesh}) {
      if (rows_for(mapping) == rows) return mapping;
    }
    return std::nullopt;
  }

  std::optional<FbxLayer> layer_of(const FbxRecord& record, const FbxLayerKind& kind) {
    const auto either = [&](const std::array<const char*, 2>& names) -> const FbxRecord& {
      return record.child(names[record.child(names[0]).name.empty() ? 1 : 0]);
    };
    FbxLayer layer{record.child("Name").text(), FbxMapping::mesh, kind.width,
                   either(kind.values).array<float>(unpacking_)};
    if (layer.values.size() < kind.width || corners_.empty()) return std::nullopt;
    if (record.child("ReferenceInformationType").text() != "Direct") {
      layer.indices = either(kind.indices).array<int32_t>(unpacking_);
    }
    const std::optional<FbxMapping> mapping = mapping_of(record, layer.rows());
    const auto rows = static_cast<int64_t>(layer.values.size() / kind.width);
    if (!mapping || layer.rows() < rows_for(*mapping) ||
        std::ranges::any_of(layer.indices, [&](int32_t index) { return index >= rows; })) {
      made_.damaged.emplace_back(kind.in_words);
      return std::nullopt;
    }
    layer.mapping = *mapping;
    return layer;
  }

  std::vector<FbxLayer> layers(const FbxLayerKind& kind, size_t most) {
    std::multimap<int64_t, const FbxRecord*> by_number;
    for (const FbxRecord& record : record_.children) {
      if (record.name == kind.record) by_number.emplace(record.value().integer(), &record);
    }
    std::vector<FbxLayer> found;
    for (const auto& [number, record] : by_number) {
      if (found.size() == most) break;
      if (std::optional<FbxLayer> layer = layer_of(*record, kind)) found.push_back(std::move(*layer));
    }
    return found;
  }

  /// A material or texture for each polygon. The last one counts for the rest.
  std::vector<int32_t> picks(const FbxRecord& layer, const char* array) {
    std::vector<int32_t> picked = layer.child(array).array<int32_t>(unpacking_);
    if (picked.empty() || layer.child("MappingInformationType").text() == "AllSame") picked.resize(1);
    if (picked.size() > 1 && picked.size() < polygon_count()) made_.damaged.emplace_back("materials");
    return picked;
  }

  std::vector<std::vector<int32_t>> texture_picks() {
    constexpr size_t kMostLayers = 32;
    std::vector<std::vector<int32_t>> textures;
    for (const FbxRecord& layer : record_.children) {
      std::string property = textured_property(layer.name);
      if (property.empty() || layer.child("MappingInformationType").text() == "NoMappingInformation") continue;
      check_limit(textures.size() + 1, kMostLayers, "texture layers on one mesh");
      made_.textured_properties.push_back(std::move(property));
      textures.push_back(picks(layer, "TextureId"));
    }
    return textures;
  }

  template <size_t Width>
  std::array<float, Width> value_at(const FbxLayer& layer, uint32_t polygon, uint32_t corner,
                                    std::array<float, Width> value = {}) const {
    int64_t row = layer.mapping == FbxMapping::corner    ? corner
                  : layer.mapping == FbxMapping::vertex  ? static_cast<uint32_t>(corners_[corner])
                  : layer.mapping == FbxMapping::polygon ? polygon
                                                         : 0;
    if (!layer.indices.empty()) row = layer.indices[row];
    if (row >= 0) std::copy_n(&layer.values[row * Width], Width, value.begin());
    return value;
  }

  void add_corner(uint32_t polygon, uint32_t corner, Mesh& mesh) const {
    mesh.positions.push_back(positions_[corners_[corner]]);
    if (!normals_.empty()) mesh.normals.push_back(value_at<3>(normals_[0], polygon, corner));
    if (!tangents_.empty()) {
      const Float3 tangent = value_at<3>(tangents_[0], polygon, corner);
      const Vec3 binormal = binormals_.empty() ? Vec3{} : widened(value_at<3>(binormals_[0], polygon, corner));
      const bool left = dot(cross(widened(mesh.normals.back()), widened(tangent)), binormal) < 0;
      mesh.tangents.push_back({tangent[0], tangent[1], tangent[2], left ? -1.0F : 1.0F});
    }
    for (size_t set = 0; set < uvs_.size(); ++set) {
      const auto [u, v] = value_at<2>(uvs_[set], polygon, corner);
      mesh.uvs[set].push_back({u, 1 - v});
    }
    for (size_t set = 0; set < colours_.size(); ++set) {
      mesh.colours[set].push_back(linear_from_srgb(value_at(colours_[set], polygon, corner, kWhite)));
    }
    if (!moves_.empty()) transform_vertex(mesh, mesh.positions.size() - 1, moves_[corners_[corner]]);
  }

  void add_polygon(uint32_t polygon, Mesh& mesh) {
    mesh.uvs.resize(uvs_.size());
    mesh.colours.resize(colours_.size());
    vertices_.resize(starts_[polygon + 1] - starts_[polygon]);
    if (vertices_.size() < 3) ++(vertices_.size() == 2 ? skipped_.lines : skipped_.points);
    std::iota(vertices_.begin(), vertices_.end(), static_cast<uint32_t>(mesh.positions.size()));
    for (uint32_t corner = starts_[polygon]; corner < starts_[polygon + 1]; ++corner) add_corner(polygon, corner, mesh);
    triangulate_polygon(mesh.positions, vertices_, mesh.triangles);
  }

  const FbxRecord& record_;
  Unpacking& unpacking_;
  Skipped& skipped_;
  std::vector<Vec3> positions_;
  std::vector<Transform> moves_;  ///< Of each position by the skin, or empty.
  std::vector<int32_t> corners_;
  std::vector<uint32_t> starts_{0};  ///< Each polygon's first corner, and the end of the last.
  std::vector<FbxLayer> normals_, tangents_, binormals_, uvs_, colours_;
  std::vector<uint32_t> vertices_;
  FbxGeometry made_;
};

}  // namespace

FbxGeometry read_fbx_geometry(const FbxObject& geometry, const std::optional<FbxSkin>& skin, Unpacking& unpacking,
                              Skipped& skipped) {
  return FbxGeometryReader(geometry, skin, unpacking, skipped).read();
}

}  // namespace rubble::import
