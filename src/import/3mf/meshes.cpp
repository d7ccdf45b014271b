#include "import/3mf/meshes.h"

#include <charconv>

#include "import/reading/attributes.h"
#include "import/reading/classic_material.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"
#include "platform/paths.h"

namespace rubble::import {
namespace {

/// From `#RRGGBB` or `#RRGGBBAA`, still in sRGB.
Float4 package_colour(std::string_view text) {
  Float4 colour = kWhite;
  text = trimmed(text, " #");
  for (size_t channel = 0; channel < colour.size() && 2 * channel + 2 <= text.size(); ++channel) {
    uint8_t value = 255;
    std::from_chars(text.data() + 2 * channel, text.data() + 2 * channel + 2, value, 16);
    colour[channel] = static_cast<float>(value) / 255;
  }
  return colour;
}

uint32_t package_wrap(std::string_view style) {
  return style == "mirror" ? kMirroredRepeat : style == "clamp" || style == "none" ? kClampToEdge : Texture{}.wrap_s;
}

ClassicMaterial package_texture(const pugi::xml_node& texture, Package& package, Reading& reading) {
  const std::filesystem::path path = texture.attribute("path").value();
  ClassicMaterial material{path.stem().string()};
  const std::optional<std::string> bytes = package.archive().read(path_text(path));
  if (!bytes) {
    reading.diagnostics.warn("texture-missing", "the texture " + in_quotes(path_text(path)) + " is not in the file");
  } else if (const auto image = reading.textures.image_from_bytes(path.filename().string(), *bytes)) {
    material.colour_map = {
        reading.textures.texture({*image, 0, 0, package_wrap(texture.attribute("tilestyleu").value()),
                                  package_wrap(texture.attribute("tilestylev").value())})};
  }
  return material;
}

}  // namespace

const PackageMeshes::Group& PackageMeshes::group(const PackageModel& model, std::string_view id) {
  const auto resource_with = [&](std::string_view wanted) {
    const auto found = model.resources.find(trimmed(wanted));
    return found == model.resources.end() || wanted.empty() ? pugi::xml_node() : found->second;
  };
  const pugi::xml_node resource = resource_with(id);
  const auto [known, is_new] = groups_.try_emplace(resource);
  Group& made = known->second;
  if (!is_new || !resource) return made;
  made.resource = resource;
  made.rows.assign(resource.begin(), resource.end());
  const std::string_view name = resource.name();
  if (name == "basematerials") {
    made.kind = Group::Kind::materials;
    made.first_material = materials_.size();
    materials_.insert(materials_.end(), made.rows.begin(), made.rows.end());
  } else if (name == "texture2dgroup") {
    made.kind = Group::Kind::uvs;
    made.first_material = materials_.size();
    materials_.push_back(resource_with(resource.attribute("texid").value()));
  } else if (name == "colorgroup") {
    made.kind = Group::Kind::colours;
  } else {
    made.kind = name == "multiproperties" ? Group::Kind::layers : Group::Kind::unread;
    reading_.diagnostics.note("material-simplified",
                              made.kind == Group::Kind::layers
                                  ? "all but the first layer of a material was left out"
                                  : "a material of the kind " + in_quotes(name) + " was left out");
  }
  return made;
}

const std::vector<Vec3>& PackageMeshes::positions(const pugi::xml_node& object) {
  if (object == latest_object_) return latest_positions_;
  latest_object_ = object;
  latest_positions_.clear();
  for (const pugi::xml_node& vertex : object.child("mesh").child("vertices").children("vertex")) {
    const auto along = [&](const char* axis) { return package_number(vertex.attribute(axis).value()); };
    latest_positions_.push_back({along("x"), along("y"), along("z")});
  }
  return latest_positions_;
}

void PackageMeshes::add_triangle(const PackageModel& model, const pugi::xml_node& object,
                                 const pugi::xml_node& triangle, std::map<uint32_t, Mesh>& by_material) {
  const pugi::xml_attribute own_id = triangle.attribute("pid");
  const Group* from = &group(model, (own_id.empty() ? object.attribute("pid") : own_id).value());
  const uint32_t first = triangle.attribute("p1").as_uint(object.attribute("pindex").as_uint());
  std::array<uint32_t, 3> rows{first, triangle.attribute("p2").as_uint(first), triangle.attribute("p3").as_uint(first)};
  const auto row_of = [&](uint32_t row) { return row < from->rows.size() ? from->rows[row] : pugi::xml_node(); };
  if (from->kind == Group::Kind::layers) {
    for (uint32_t& row : rows) row = row_of(row).attribute("pindices").as_uint();
    std::string_view ids = from->resource.attribute("pids").value();
    from = &group(model, take_word(ids));
  }
  const Group::Kind kind = row_of(rows[0]).empty() ? Group::Kind::unread : from->kind;
  Mesh& mesh = by_material[kind == Group::Kind::materials ? from->first_material + rows[0]
                           : kind == Group::Kind::uvs     ? from->first_material
                                                          : kNone];
  const auto start = static_cast<uint32_t>(mesh.positions.size());
  mesh.triangles.push_back({start, start + 1, start + 2});
  const std::vector<Vec3>& points = positions(object);
  for (const char* corner : {"v1", "v2", "v3"}) {
    const uint32_t vertex = package_index(triangle.attribute(corner));
    if (vertex >= points.size()) refuse("the file is damaged: a face uses a vertex that it does not have");
    mesh.positions.push_back(points[vertex]);
  }
  if (kind == Group::Kind::colours) {
    mesh.colours.resize(1);
    mesh.colours[0].resize(start, kWhite);
    for (const uint32_t row : rows) {
      mesh.colours[0].push_back(linear_from_srgb(package_colour(row_of(row).attribute("color").value())));
    }
  } else if (kind == Group::Kind::uvs) {
    mesh.uvs.resize(1);
    for (const uint32_t row : rows) {
      mesh.uvs[0].push_back({row_of(row).attribute("u").as_float(), 1 - row_of(row).attribute("v").as_float()});
    }
  }
}

Mesh PackageMeshes::make(const PackageModel& model, const pugi::xml_node& object,
                         std::span<const pugi::xml_node> triangles) {
  std::map<uint32_t, Mesh> by_material;
  for (const pugi::xml_node& triangle : triangles) add_triangle(model, object, triangle, by_material);
  Mesh mesh;
  for (auto& [material, primitive] : by_material) {
    for (std::vector<Float4>& set : primitive.colours) set.resize(primitive.positions.size(), kWhite);
    share_identical_vertices(primitive);
    append_submesh(mesh, std::move(primitive), material);
  }
  return mesh;
}

void PackageMeshes::add_materials() {
  reading_.add_materials(materials_.size(), [&](uint32_t index) {
    const pugi::xml_node& source = materials_[index];
    if (std::string_view(source.name()) != "base") {
      return to_gltf_material(package_texture(source, package_, reading_), reading_);
    }
    const auto [red, green, blue, alpha] = linear_from_srgb(package_colour(source.attribute("displaycolor").value()));
    // Release 1 put the group's id before the name, and configurations match on that.
    const std::string name =
        "id" + std::string(source.parent().attribute("id").value()) + "_" + source.attribute("name").value();
    return to_gltf_material({.name = name, .colour = {red, green, blue}, .opacity = alpha}, reading_);
  });
}

}  // namespace rubble::import
