#include "export/obj/obj.h"

#include <charconv>
#include <map>

#include "export/collider_shape.h"
#include "export/names.h"
#include "export/rows.h"
#include "geometry/srgb.h"

namespace rubble {
namespace {

template <class Number>
void append_shortest(std::string& text, Number value) {
  char digits[32];
  text += ' ';
  text.append(digits, std::to_chars(std::begin(digits), std::end(digits), value + Number{0}).ptr);  // No "-0".
}

/// A material's name runs to the end of its line, so it can keep its dots. Many readers stop at a space.
std::string obj_material_name(std::string_view name) {
  std::string plain = plain_name(name, "Material");
  for (size_t i = 0; i < name.size(); ++i) plain[i] = name[i] == '.' ? '.' : plain[i];
  return plain;
}

class ObjWriter {
 public:
  explicit ObjWriter(const rubble_bundle& bundle) : bundle_(bundle), first_alike_(first_alike_materials(bundle)) {
    UniqueNames names;
    for (const MaterialLook& look : material_looks(bundle)) {
      const auto index = static_cast<uint32_t>(materials_.size());
      const std::string name = obj_material_name(name_of<rubble_material>(bundle, bundle.materials, index));
      materials_.push_back({first_alike_[index] == index ? names.claim(name) : name, look});
    }
  }

  void add_mesh(const std::string& name, const rubble_mesh& mesh, const Vec3& centre) {
    text_ += "o " + name + "\n";
    const std::vector<size_t> positions = add_positions(mesh, centre);
    for (const rubble_range& range : Rows<rubble_range>(bundle_.ranges, mesh.ranges)) {
      if (range.count > 0) add_range(mesh, range, positions);
    }
  }

  void add_unreal_colliders(const std::string& name, rubble_span span, const Vec3& centre) {
    const Rows<rubble_collider> colliders(bundle_.colliders, span);
    for (uint32_t index = 0; index < colliders.size(); ++index) {
      const Shape shape = collider_shape(bundle_, colliders[index]);
      text_ += "o " + unreal_collider_name(name, colliders[index], index) + "\n";
      const size_t first = position_count_ + 1;
      for (const Vec3& point : shape.points) {
        start_position(centre + point);
        text_ += '\n';
      }
      for (const Triangle& triangle : shape.triangles) {
        text_ += 'f';
        for (const uint32_t corner : triangle) append_shortest(text_, first + corner);
        text_ += '\n';
      }
    }
  }

  const std::string& text() const { return text_; }
  const std::vector<ObjMaterial>& materials() const { return materials_; }

 private:
  /// OBJ has no transforms. Rounding the sum to a float could join two vertices, so it is written in full.
  void start_position(const Vec3& point) {
    text_ += 'v';
    for (int axis = 0; axis < 3; ++axis) append_shortest(text_, point[axis]);
    ++position_count_;
  }

  /// Writes each distinct position once, so that a chunk arrives as a closed mesh. Returns each vertex's number.
  std::vector<size_t> add_positions(const rubble_mesh& mesh, const Vec3& centre) {
    std::vector<size_t> numbers;
    std::map<std::array<float, 6>, size_t> written;
    for (uint32_t vertex = mesh.vertices.first; vertex < mesh.vertices.first + mesh.vertices.count; ++vertex) {
      const auto& position = row<rubble_float3>(bundle_.positions, vertex).v;
      std::array<float, 6> key{position[0], position[1], position[2]};
      if (mesh.colour_sets > 0) std::copy_n(row<rubble_float4>(bundle_.colours[0], vertex).v, 3, &key[3]);
      const auto [entry, is_new] = written.try_emplace(key, position_count_ + 1);
      numbers.push_back(entry->second);
      if (!is_new) continue;
      start_position(centre + vec3_of(position));
      for (size_t channel = 3; mesh.colour_sets > 0 && channel < 6; ++channel) {
        append_number(text_, static_cast<float>(to_srgb(key[channel])));
      }
      text_ += '\n';
    }
    return numbers;
  }

  /// Writes a `vt` or `vn` line unless this range already has it, and returns its number.
  size_t add_line(const char* keyword, std::initializer_list<float> values, size_t& count) {
    std::string line = keyword;
    for (const float value : values) append_number(line, value);
    const auto [entry, is_new] = range_lines_.try_emplace(line, count + 1);
    if (is_new) {
      text_ += line + "\n";
      ++count;
    }
    return entry->second;
  }

  void add_range(const rubble_mesh& mesh, const rubble_range& range, const std::vector<size_t>& positions) {
    ObjMaterial& material = materials_[first_alike_[range.material]];
    material.used = true;
    range_lines_.clear();
    std::string faces = "usemtl " + material.name + "\n";
    for (const rubble_triangle& triangle : triangles_of(bundle_, mesh, range)) {
      faces += 'f';
      for (const uint32_t corner : triangle.corners) {
        const uint32_t vertex = mesh.vertices.first + corner;
        faces += " " + std::to_string(positions[corner]) + "/";
        if (mesh.uv_sets > 0) {
          const Vec2 uv = material.look.colour_map.at(bundle_, mesh, vertex);
          faces += std::to_string(add_line("vt", {static_cast<float>(uv.x), static_cast<float>(1 - uv.y)}, uv_count_));
        }
        const auto& normal = row<rubble_float3>(bundle_.normals, vertex).v;
        faces += "/" + std::to_string(add_line("vn", {normal[0], normal[1], normal[2]}, normal_count_));
      }
      faces += '\n';
    }
    text_ += faces;
  }

  const rubble_bundle& bundle_;
  std::vector<uint32_t> first_alike_;
  std::vector<ObjMaterial> materials_;
  std::string text_;
  std::map<std::string, size_t> range_lines_;
  size_t position_count_ = 0, uv_count_ = 0, normal_count_ = 0;
};

}  // namespace

void append_number(std::string& text, float value) { append_shortest(text, value); }

std::vector<OutputFile> write_obj(const rubble_bundle& bundle, const std::filesystem::path& output,
                                  const ExportOptions& options) {
  ObjWriter writer(bundle);
  const auto add_body = [&](const std::string& name, const auto& source, rubble_span colliders) {
    const Vec3 centre = placed_centre(bundle, source.body);
    writer.add_mesh(name, row<rubble_mesh>(bundle.meshes, source.mesh), centre);
    if (options.physics == PhysicsFormat::unreal) writer.add_unreal_colliders(name, colliders, centre);
  };
  const ObjectNames names = name_objects(bundle);
  for (uint32_t index = 0; index < bundle.chunks.count; ++index) {
    const auto& chunk = row<rubble_chunk>(bundle.chunks, index);
    add_body(names.chunks[index], chunk, chunk.colliders);
  }
  for (uint32_t index = 0; options.intact && index < bundle.parts.count; ++index) {
    const auto& part = row<rubble_part>(bundle.parts, index);
    add_body(names.parts[index], part, rubble_part_colliders(&bundle, index));
  }

  std::vector<OutputFile> files = write_mtl(bundle, output, options, writer.materials());
  const std::string head = "# Made by Rubble. Metres, Y up.\nmtllib " + files[0].path.filename().string() + "\n";
  OutputFile obj{output, {head.begin(), head.end()}};
  obj.bytes.insert(obj.bytes.end(), writer.text().begin(), writer.text().end());
  files.insert(files.begin(), std::move(obj));
  return files;
}

}  // namespace rubble
