#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <string>
#include <type_traits>
#include <vector>

#include "import/import.h"
#include "platform/paths.h"

// What a worker sends to its parent. Both are one executable, so plain structs travel as their bytes.
namespace rubble::import {

inline constexpr const char* kWorkerFlag = "--import-worker";

/// The stream ended or made no sense.
struct BrokenWire {};

class Wire {
 public:
  enum class Direction { send, receive };

  Wire(std::FILE* stream, Direction direction) : stream_(stream), direction_(direction) {}

  /// Sends the values or fills them, so that one list of fields serves both ends.
  template <class... Values>
  void operator()(Values&... values) {
    (carry(values), ...);
  }
  void flush() { std::fflush(stream_); }

 private:
  static constexpr uint64_t kMostArrayBytes = uint64_t{4} << 30;

  void carry_bytes(void* data, size_t size) {
    if (size == 0) return;
    if (direction_ == Direction::send) {
      if (std::fwrite(data, 1, size, stream_) != size) throw BrokenWire{};
      return;
    }
    for (size_t done = 0; (done += std::fread(static_cast<char*>(data) + done, 1, size - done, stream_)) < size;) {
      if (std::feof(stream_) || errno != EINTR) throw BrokenWire{};
      std::clearerr(stream_);
    }
  }

  template <class Rows>
  void carry_rows(Rows& rows) {
    using Row = typename Rows::value_type;
    uint64_t count = rows.size();
    carry(count);
    if (count > kMostArrayBytes / sizeof(Row)) throw BrokenWire{};
    rows.resize(count);
    if constexpr (std::is_trivially_copyable_v<Row>) {
      carry_bytes(rows.data(), count * sizeof(Row));
    } else {
      for (Row& row : rows) carry(row);
    }
  }

  template <class Plain>
  requires std::is_trivially_copyable_v<Plain>
  void carry(Plain& value) { carry_bytes(&value, sizeof value); }
  template <class Row>
  void carry(std::vector<Row>& rows) {
    carry_rows(rows);
  }
  void carry(std::string& text) { carry_rows(text); }
  void carry(FileRead& file) {
    std::string path = path_text(file.path);
    (*this)(path, file.hash, file.use, file.is_barred);
    file.path = path;
  }
  void carry(Message& message) { (*this)(message.code, message.text); }
  void carry(Diagnostics& diagnostics) { (*this)(diagnostics.warnings, diagnostics.notes); }
  void carry(Image& image) { (*this)(image.name, image.mime_type, image.path, image.bytes); }
  void carry(Material& material) { (*this)(material.name, material.gltf); }
  void carry(Part& part) { (*this)(part.lineage, part.parent, part.mesh, part.transform, part.hidden); }
  void carry(Mesh& mesh) {
    (*this)(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.colours, mesh.triangles, mesh.submeshes);
  }
  void carry(Scene& scene) { (*this)(scene.parts, scene.meshes, scene.materials, scene.textures, scene.images); }

  std::FILE* stream_;
  Direction direction_;
};

}  // namespace rubble::import
