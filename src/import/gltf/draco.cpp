#include "import/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/draco_version.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "import/reading/limits.h"
#include "import/reading/reading.h"

namespace rubble::import {
namespace {

struct DracoCounts {
  uint32_t faces = 0;
  uint32_t points = 0;
};

/// Draco allocates for what its header claims, and has no call that only tells. 0 where the header is damaged.
DracoCounts claimed_counts(draco::DecoderBuffer buffer) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return {};
  const int version = 10 * header.version_major + header.version_minor;
  buffer.set_bitstream_version(static_cast<uint16_t>(header.version_major << 8 | header.version_minor));
  draco::GeometryMetadata metadata;
  if (version >= 13 && (header.flags & METADATA_FLAG_MASK) != 0) {
    draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
  }
  const bool is_sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
  const auto next = [&] {
    uint32_t count = 0;
    const bool has_varints = version >= (is_sequential ? 22 : 20);
    return (has_varints ? draco::DecodeVarint(&count, &buffer) : buffer.Decode(&count)) ? count : 0;
  };
  if (is_sequential) return {next(), next()};
  uint8_t traversal = 0;
  buffer.Decode(&traversal);
  if (version < 22) next();
  const uint32_t points = next();
  return {next(), points};
}

Accessor unpack(const draco::PointAttribute& attribute, size_t count) {
  const draco::DataType type = attribute.data_type();
  const bool integer = type >= draco::DT_INT8 && type <= draco::DT_UINT32;
  if (!integer && type != draco::DT_FLOAT32) refuse("its Draco-compressed data has a type that glTF does not allow");
  Accessor accessor{.count = count,
                    .width = attribute.num_components(),
                    .type = integer ? static_cast<NumberType>(type - draco::DT_INT8) : NumberType::float32};
  char* rows = accessor.allocate();
  for (uint32_t point = 0; point < count; ++point) {
    std::memcpy(rows + point * accessor.stride, attribute.GetAddressOfMappedIndex(draco::PointIndex(point)),
                accessor.stride);
  }
  return accessor;
}

}  // namespace

DracoMesh decode_draco(std::string_view bytes, Unpacking& unpacking) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const DracoCounts claimed = claimed_counts(buffer);
  check_limit(claimed.faces, kMostTriangles, "triangles");
  check_limit(claimed.points, kMostVertices, "vertices");
  unpacking.admit(bytes.data(), claimed.faces * sizeof(Triangle) + claimed.points * sizeof(Float3));
  draco::Mesh mesh;
  const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
  if (!status.ok()) refuse("its Draco-compressed data is damaged: " + status.error_msg_string());

  DracoMesh decoded;
  decoded.corners.reserve(size_t{3} * mesh.num_faces());
  for (uint32_t face = 0; face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(draco::FaceIndex(face))) decoded.corners.push_back(corner.value());
  }
  for (int index = 0; index < mesh.num_attributes(); ++index) {
    decoded.attributes[mesh.attribute(index)->unique_id()] = unpack(*mesh.attribute(index), mesh.num_points());
  }
  return decoded;
}

std::string draco_version() { return draco::kDracoVersion; }

}  // namespace rubble::import
