#include "import/gltf/accessor.h"

#include "import/reading/limits.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

NumberType component_type(const Json& description) {
  constexpr uint64_t kGlByte = 5120;  // OpenGL numbers its types from here, in NumberType's order.
  const uint64_t type = whole_number(description, "componentType") - kGlByte;
  if (type > static_cast<uint64_t>(NumberType::float32)) refuse("the file is damaged: an unknown \"componentType\"");
  return static_cast<NumberType>(type);
}

size_t width_of(const std::string& type) {
  for (const auto& [name, width] : {std::pair{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}) {
    if (type == name) return width;
  }
  refuse("the file is damaged: a mesh uses an accessor of type " + in_quotes(type));
}

/// Points the accessor at the buffer view that `place` names.
void attach(Accessor& accessor, GltfDocument& document, const Json& place) {
  const Json& index = member(place, "bufferView");
  const std::string_view view = document.buffer_view(index);
  const size_t row_bytes = accessor.width * size_of(accessor.type);
  const uint64_t stride = whole_number(document.row("bufferViews", index), "byteStride", 0);
  const uint64_t offset = whole_number(place, "byteOffset", 0);
  accessor.stride = stride == 0 ? row_bytes : stride;
  if (accessor.count == 0) return;
  if (accessor.stride < row_bytes || offset + (accessor.count - 1) * accessor.stride + row_bytes > view.size()) {
    refuse("the file is damaged: an accessor runs past the end of its buffer view");
  }
  accessor.bytes = view.substr(offset);
}

void apply_sparse(Accessor& accessor, GltfDocument& document, const Json& sparse) {
  const Accessor dense = accessor;
  char* rows = accessor.allocate();
  for (size_t row = 0; row < dense.count; ++row) {
    std::memcpy(rows + row * accessor.stride, dense.bytes.data() + row * dense.stride, accessor.stride);
  }
  Accessor places{.count = whole_number(sparse, "count"), .width = 1, .type = component_type(sparse.at("indices"))};
  Accessor values{.count = places.count, .width = dense.width, .type = dense.type};
  attach(places, document, sparse.at("indices"));
  attach(values, document, sparse.at("values"));
  for (size_t change = 0; change < places.count; ++change) {
    const double row = places.at(change, 0);
    if (!(row >= 0 && row < dense.count)) refuse("the file is damaged: a sparse accessor has an index out of range");
    std::memcpy(rows + static_cast<size_t>(row) * accessor.stride, values.bytes.data() + change * values.stride,
                accessor.stride);
  }
}

}  // namespace

char* Accessor::allocate() {
  stride = width * size_of(type);
  storage = std::make_shared<std::string>(count * stride, '\0');
  bytes = *storage;
  return storage->data();
}

Accessor read_accessor(GltfDocument& document, const Json& index) {
  const Json& description = document.row("accessors", index);
  Accessor accessor{.count = whole_number(description, "count"),
                    .width = width_of(description.value("type", "")),
                    .type = component_type(description)};
  if (accessor.count > kMostVertices) {
    refuse("an accessor has more rows than the limit of " + std::to_string(kMostTriangles) + " triangles allows");
  }
  accessor.normalized = description.value("normalized", false) && accessor.type != NumberType::float32;
  if (description.contains("bufferView")) {
    attach(accessor, document, description);
  } else {
    document.unpacking().admit(&description, accessor.count * accessor.width * size_of(accessor.type));
    accessor.allocate();
  }
  if (description.contains("sparse")) apply_sparse(accessor, document, description.at("sparse"));
  return accessor;
}

void check_shape(const Accessor& accessor, size_t count, size_t width, const std::string& use) {
  if (accessor.count < count || accessor.width < width) {
    refuse("the file is damaged: its " + in_quotes(use) + " data is too short or of the wrong type");
  }
}

}  // namespace rubble::import
