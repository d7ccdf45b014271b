#include "import/samples.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <sstream>

namespace rubble::samples {
namespace {

std::string vertex_lines(const std::string& start, int x = 0) {
  std::ostringstream text;
  for (size_t at = 0; at < kPositions.size(); at += 3) {
    text << start << kPositions[at] + x << ".0 " << kPositions[at + 1] << ".0 " << kPositions[at + 2] << ".0\n";
  }
  return text.str();
}

std::string quad_lines(const std::string& start, int offset = 0, int first = 0, int last = 5) {
  std::string text;
  for (int quad = first; quad <= last; ++quad) {
    text += start;
    for (const int corner : kQuads[quad]) text += " " + std::to_string(corner + offset);
    text += "\n";
  }
  return text;
}

std::string ply_header(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n"
         "element face 6\nproperty list uchar int vertex_indices\nend_header\n";
}

std::string word(size_t value) { return bytes_of<uint32_t>({static_cast<uint32_t>(value)}); }

struct FbxEncoder {
  template <class Number>
  std::string number(Number value) const {
    std::string bytes = bytes_of<Number>({value});
    if (big_endian) std::ranges::reverse(bytes);
    return bytes;
  }
  std::string word(size_t value) const { return number(static_cast<uint32_t>(value)); }

  std::string value(const std::string& field, char number_type) const {
    if (field.starts_with('"')) {
      std::string text = field.substr(1, field.rfind('"') - 1);
      const size_t colons = text.find("::");
      if (colons != std::string::npos) text = text.substr(colons + 2) + std::string("\0\1", 2) + text.substr(0, colons);
      return 'S' + word(text.size()) + text;
    }
    if (number_type == 'D') return 'D' + number(std::stod(field));
    return number_type == 'L' ? 'L' + number<int64_t>(std::stol(field)) : 'I' + word(std::stoi(field));
  }

  std::string array(const std::string& list, bool doubles) const {
    std::istringstream fields(list);
    std::string data;
    for (std::string field; std::getline(fields, field, ',');) data += value(field, doubles ? 'D' : 'I').substr(1);
    return (doubles ? 'd' : 'i') + word(data.size() / (doubles ? 8 : 4)) + word(0) + word(data.size()) + data;
  }

  bool big_endian;
};

std::string fbx_positions() {
  std::ostringstream text;
  for (size_t at = 0; at < kPositions.size(); ++at) text << (at > 0 ? "," : "") << kPositions[at];
  return text.str();
}

std::string fbx_corners() {
  std::ostringstream text;
  for (const auto& [a, b, c, d] : kQuads) text << (a + b == 2 ? "" : ",") << a << "," << b << "," << c << "," << ~d;
  return text.str();
}

}  // namespace

std::vector<uint32_t> corners() {
  std::vector<uint32_t> list;
  for (const auto& quad : kQuads) {
    for (const int corner : {0, 1, 2, 0, 2, 3}) list.push_back(quad[corner]);
  }
  return list;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string as_utf16(const std::string& ascii) {
  std::string text = "\xff\xfe";
  for (const char c : ascii) text.append({c, '\0'});
  return text;
}

std::string png(const Pixels& pixels) { return bytes_of(encode_png(pixels)); }

std::string obj_vertices(int x) { return vertex_lines("v ", x); }
std::string obj_faces(int first, int last) { return quad_lines("f", -8, first, last); }
std::string obj() { return "o Wall_B_M050\n" + obj_vertices() + quad_lines("f", 1); }

std::string text_ply() { return ply_header("ascii") + vertex_lines("") + quad_lines("4"); }

std::string binary_ply(bool big_endian) {
  const auto ordered = [&](std::string words) {
    for (auto word = words.begin(); big_endian && word != words.end(); word += 4) std::reverse(word, word + 4);
    return words;
  };
  std::string file =
      ply_header(big_endian ? "binary_big_endian" : "binary_little_endian") + ordered(bytes_of(kPositions));
  for (const auto& quad : kQuads) file += '\4' + ordered(bytes_of(std::vector<int32_t>(quad.begin(), quad.end())));
  return file;
}

std::string text_stl(const std::string& name) {
  std::ostringstream text;
  text << "solid " << name << "\n";
  int count = 0;
  for (const uint32_t corner : corners()) {
    if (count % 3 == 0) text << "facet normal 0 0 0\nouter loop\n";
    text << "vertex " << kPositions[3 * corner] << ".0 " << kPositions[3 * corner + 1] << " "
         << kPositions[3 * corner + 2] << "\n";
    if (++count % 3 == 0) text << "endloop\nendfacet\n";
  }
  return text.str() + "endsolid\n";
}

std::string binary_stl(const std::string& header) {
  std::string file = header + std::string(80 - header.size(), ' ') + bytes_of<uint32_t>({12});
  int count = 0;
  for (const uint32_t corner : corners()) {
    if (count % 3 == 0) file.append(12, '\0');
    file += bytes_of(kPositions).substr(12 * corner, 12);
    if (++count % 3 == 0) file.append(2, '\0');
  }
  return file;
}

std::string off() { return "OFF\n8 6 0\n" + vertex_lines("") + quad_lines("4"); }

std::string collada(const std::string& asset) {
  return R"(<?xml version="1.0"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>)" +
         asset + R"(</asset>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
<diffuse><color> 0.5 0.25 0.125 1 </color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="Old Brick"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="24">)" +
         vertex_lines("") + R"(</float_array>
<technique_common><accessor source="#a" count="8" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist material="s" count="6"><input semantic="VERTEX" source="#v" offset="0"/><vcount>4 4 4 4 4 4</vcount>
<p>)" + quad_lines("") +
         R"(</p></polylist></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="Scene" name="Scene"><node id="node-1" name="Wall_B_M050">
<instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="s" target="#m"/>
</technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#Scene"/></scene></COLLADA>
)";
}

std::string fbx_vector(const std::string& name, const std::string& values) {
  return "P: \"" + name + R"(", "Vector3D", "Vector", "", )" + values + "\n";
}

std::string fbx_setting(const std::string& name, int value) {
  return "P: \"" + name +
         (name == "UnitScaleFactor" ? R"(", "double", "Number", "", )" : R"(", "int", "Integer", "", )") +
         std::to_string(value) + "\n";
}

std::string fbx(const std::vector<FbxNode>& nodes, const std::string& settings, const std::string& texture) {
  std::ostringstream text;
  text << "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n"
       << "GlobalSettings: {\nVersion: 1000\nProperties70: {\n"
       << settings << "}\n}\nObjects: {\n"
       << "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *24 {\na: " << fbx_positions()
       << "\n}\nPolygonVertexIndex: *24 {\na: " << fbx_corners();
  text << "\n}\nLayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: "
          "\"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
          "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
          "Material: 2, \"Material::Old Brick\", \"\" {\nShadingModel: \"lambert\"\n}\n"
       << "Texture: 3, \"Texture::t\", \"\" {\nRelativeFilename: \"" << texture << "\"\n}\n";
  std::ostringstream links;
  for (size_t node = 0; node < nodes.size(); ++node) {
    const size_t id = 100 + node;
    text << "Model: " << id << ", \"Model::" << nodes[node].name << "\", \"Mesh\" {\nProperties70: {\n"
         << nodes[node].properties << "}\n}\n";
    links << "C: \"OO\"," << id << "," << (nodes[node].parent < 0 ? 0 : 100 + nodes[node].parent) << "\n";
    if (nodes[node].has_box) links << "C: \"OO\",1," << id << "\nC: \"OO\",2," << id << "\n";
  }
  if (!texture.empty()) links << "C: \"OP\",3,2,\"DiffuseColor\"\n";
  return text.str() + "}\nConnections: {\n" + links.str() + "}\n";
}

std::string fbx_with(const std::string& text, const std::string& objects, const std::string& connections) {
  return replaced(text, "}\nConnections: {\n", objects + "}\nConnections: {\n" + connections);
}

std::string fbx6(const std::string& objects, const std::string& connections) {
  return "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\nObjects: {\n" + objects +
         "GlobalSettings: {\nProperties60: {\n" + fbx6_property("UnitScaleFactor", "100") +
         "}\n}\n}\nConnections: {\n" + connections + "}\n";
}

std::string fbx6_node(const std::string& name, const std::string& type, const std::string& properties,
                      const std::string& records) {
  return "Model: \"Model::" + name + "\", \"" + type + "\" {\nProperties60: {\n" + properties + "}\n" + records + "}\n";
}

std::string fbx6_mesh() { return "Vertices: " + fbx_positions() + "\nPolygonVertexIndex: " + fbx_corners() + "\n"; }

std::string fbx6_property(const std::string& name, const std::string& values) {
  return "Property: \"" + name + R"(", "double", "",)" + values + "\n";
}

std::string fbx6_link(const std::string& source, const std::string& target) {
  return R"(Connect: "OO", ")" + source + "\", \"" + target + "\"\n";
}

std::string binary_fbx(const std::string& text, bool big_endian) {
  const FbxEncoder encode{big_endian};
  const std::set<std::string> of_doubles{"P", "Property", "Vertices", "UV", "Weights", "Transform"};
  constexpr size_t kEndMarkBytes = 13;
  std::string file = std::string("Kaydara FBX Binary  \0\x1a", 22) + static_cast<char>(big_endian) +
                     encode.word(text.starts_with("; FBX 6") ? 6100 : 7400);
  std::vector<size_t> open;
  const auto close = [&] {
    file.replace(open.back(), 4, encode.word(file.size()));
    open.pop_back();
  };
  std::istringstream lines(text.substr(text.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    if (line == "}") {
      file.append(kEndMarkBytes, '\0');
      close();
      continue;
    }
    const std::string name = line.substr(0, line.find(':'));
    std::vector<std::string> values;
    if (line.find('*') != std::string::npos) {
      std::getline(lines, line);
      values.push_back(encode.array(line.substr(3), of_doubles.contains(name)));
      lines.ignore(2);
    } else {
      std::istringstream fields(replaced(line.substr(name.size() + 1), "{", ""));
      for (std::string field; std::getline(fields >> std::ws, field, ',');) {
        const bool is_id = name == "C" || (open.size() == 1 && line.find("::") != std::string::npos);
        values.push_back(encode.value(field, is_id ? 'L' : of_doubles.contains(name) ? 'D' : 'I'));
      }
    }
    const std::string properties = std::accumulate(values.begin(), values.end(), std::string());
    open.push_back(file.size());
    file.append(word(0)).append(encode.word(values.size())).append(encode.word(properties.size()));
    file.append(1, static_cast<char>(name.size())).append(name).append(properties);
    if (!line.ends_with('{')) close();
  }
  return file.append(kEndMarkBytes + 160, '\0');
}

Gltf::Gltf() {
  json = nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                                   "nodes": [{"name": "Wall_B_M050", "mesh": 0}]})");
  const size_t positions = add_floats(kPositions, "VEC3", 3);
  const size_t indices = add_accessor(bytes_of(corners()), 5125, "SCALAR", 36);
  primitive() = {{"attributes", {{"POSITION", positions}}}, {"indices", indices}};
}

size_t Gltf::add_view(const std::string& bytes) {
  json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
  buffer += bytes;
  buffer.resize((buffer.size() + 3) / 4 * 4);
  json["buffers"][0]["byteLength"] = buffer.size();
  return json["bufferViews"].size() - 1;
}

size_t Gltf::add_accessor(const std::string& bytes, int component_type, const std::string& type, size_t count) {
  const size_t view = add_view(bytes);
  json["accessors"].push_back(
      {{"bufferView", view}, {"componentType", component_type}, {"type", type}, {"count", count}});
  return json["accessors"].size() - 1;
}

size_t Gltf::add_floats(const std::vector<float>& values, const std::string& type, size_t width) {
  return add_accessor(bytes_of(values), 5126, type, values.size() / width);
}

std::string Gltf::glb() const {
  std::string text = json.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const std::string chunks = word(text.size()) + "JSON" + text + word(buffer.size()) + "BIN" + '\0' + buffer;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::string Gltf::text(const std::string& uri) const {
  nlohmann::json copy = json;
  copy["buffers"][0]["uri"] = uri;
  return copy.dump(1);
}

}  // namespace rubble::samples
