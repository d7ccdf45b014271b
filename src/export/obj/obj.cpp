#include "export/obj/obj.h"

#include <charconv>
#include <map>

#include "export/collider_shape.h"
#include "export/faces.h"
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

  void add_mesh(const std::string& name, const Faces& faces, const Vec3& centre) {
    text_ += "o " + name + "\n";
    const std::vector<size_t> positions = add_positions(faces, centre);
    for (const Faces::Run& run : faces.runs) add_run(faces.mesh, run, positions);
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
  std::vector<size_t> add_positions(const Faces& faces, const Vec3& centre) {
    const rubble_mesh& mesh = faces.mesh;
    std::vector<bool> is_used(mesh.vertices.count);
    for (const Faces::Run& run : faces.runs) {
      for (const auto& [a, b, c] : run.triangles) is_used[a] = is_used[b] = is_used[c] = true;
    }
    std::vector<size_t> numbers(mesh.vertices.count);
    std::map<std::array<float, 6>, size_t> written;
    for (uint32_t vertex = mesh.vertices.first; vertex < mesh.vertices.first + mesh.vertices.count; ++vertex) {
      if (!is_used[vertex - mesh.vertices.first]) continue;
      const auto& position = row<rubble_float3>(bundle_.positions, vertex).v;
      std::array<float, 6> key{position[0], position[1], position[2]};
      if (mesh.colour_sets > 0) std::copy_n(row<rubble_float4>(bundle_.colours[0], vertex).v, 3, &key[3]);
      const auto [entry, is_new] = written.try_emplace(key, position_count_ + 1);
      numbers[vertex - mesh.vertices.first] = entry->second;
      if (!is_new) continue;
      start_position(centre + vec3_of(position));
      for (size_t channel = 3; mesh.colour_sets > 0 && channel < 6; ++channel) {
        append_number(text_, static_cast<float>(to_srgb(key[channel])));
      }
      text_ += '\n';
    }
    return numbers;
  }

  /// Writes a `vt` or `vn` line unless this run already has it, and returns its number.
  size_t add_line(const char* keyword, std::initializer_list<float> values, size_t& count) {
    std::string line = keyword;
    for (const float value : values) append_number(line, value);
    const auto [entry, is_new] = run_lines_.try_emplace(line, count + 1);
    if (is_new) {
      text_ += line + "\n";
      ++count;
    }
    return entry->second;
  }

  void add_run(const rubble_mesh& mesh, const Faces::Run& run, const std::vector<size_t>& positions) {
    ObjMaterial& material = materials_[first_alike_[run.material]];
    material.used = true;
    run_lines_.clear();
    std::string faces = "usemtl " + material.name + "\n";
    for (const Triangle& triangle : run.triangles) {
      faces += 'f';
      for (const uint32_t corner : triangle) {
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
  std::map<std::string, size_t> run_lines_;
  size_t position_count_ = 0, uv_count_ = 0, normal_count_ = 0;
};

}  // namespace

void append_number(std::string& text, float value) { append_shortest(text, value); }

std::vector<OutputFile> write_obj(const rubble_bundle& bundle, const std::filesystem::path& output,
                                  const ExportOptions& options) {
  ObjWriter writer(bundle);
  const bool is_for_unreal = options.physics == PhysicsFormat::unreal;
  const ObjectNames names = name_objects(bundle);
  for (uint32_t index = 0; index < bundle.chunks.count; ++index) {
    const auto& chunk = row<rubble_chunk>(bundle.chunks, index);
    const Vec3 centre = placed_centre(bundle, chunk.body);
    const std::vector<Faces> chips = options.chip_nodes ? faces_of_chips(bundle, index) : std::vector<Faces>();
    for (uint32_t place = 0; place < chips.size(); ++place)
      writer.add_mesh(chip_name(names.chunks[index], place), chips[place], centre);
    if (chips.empty()) writer.add_mesh(names.chunks[index], outer_faces(bundle, index), centre);
    if (is_for_unreal) writer.add_unreal_colliders(names.chunks[index], chunk.colliders, centre);
  }
  for (uint32_t index = 0; options.intact && index < bundle.parts.count; ++index) {
    const auto& part = row<rubble_part>(bundle.parts, index);
    const Vec3 centre = placed_centre(bundle, part.body);
    writer.add_mesh(names.parts[index], all_faces(bundle, row<rubble_mesh>(bundle.meshes, part.mesh)), centre);
    if (is_for_unreal) writer.add_unreal_colliders(names.parts[index], rubble_part_colliders(&bundle, index), centre);
  }

  std::vector<OutputFile> files = write_mtl(bundle, output, options, writer.materials());
  const std::string head = "# Made by Rubble. Metres, Y up.\nmtllib " + files[0].path.filename().string() + "\n";
  OutputFile obj{output, {head.begin(), head.end()}};
  obj.bytes.insert(obj.bytes.end(), writer.text().begin(), writer.text().end());
  files.insert(files.begin(), std::move(obj));
  return files;
}

}  // namespace rubble
