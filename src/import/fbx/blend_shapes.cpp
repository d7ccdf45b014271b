#include "import/fbx/blend_shapes.h"

#include <algorithm>

#include "import/reading/reading.h"
#include "platform/text.h"

namespace rubble::import {
namespace {

constexpr double kFullPercent = 100;

class ShapeBlender {
 public:
  ShapeBlender(std::span<Vec3> positions, Unpacking& unpacking) : positions_(positions), unpacking_(unpacking) {}

  bool moved() const { return moved_; }

  /// `percents` is empty, or scales each offset.
  void add_shape(const FbxRecord& shape, double weight, std::span<const double> percents = {}) {
    if (weight == 0) return;
    const std::vector<int32_t> vertices = shape.child("Indexes").array<int32_t>(unpacking_);
    const std::vector<double> offsets = shape.child("Vertices").array<double>(unpacking_);
    if (offsets.size() < 3 * vertices.size()) refuse("the file is damaged: a blend shape has too few offsets");
    for (size_t row = 0; row < vertices.size(); ++row) {
      // A shape outlives vertices that were deleted after it was made.
      if (static_cast<uint32_t>(vertices[row]) >= positions_.size()) continue;
      const double share = percents.size() == vertices.size() ? weight * percents[row] / kFullPercent : weight;
      const Vec3 offset = Vec3{offsets[3 * row], offsets[3 * row + 1], offsets[3 * row + 2]} * share;
      positions_[vertices[row]] += offset;
      moved_ = moved_ || offset != Vec3{};
    }
  }

  /// A channel passes through its shapes in turn, and reaches each at its full weight.
  void add_channel(const FbxObject& channel) {
    const double percent =
        channel.properties().number("deformpercent").value_or(channel.record.child("DeformPercent").value().real());
    const FbxObjects shapes = channel.sources_of("Geometry");
    if (percent == 0 || shapes.empty()) return;
    const std::vector<double> full = channel.record.child("FullWeights").array<double>(unpacking_);
    if (full.size() != shapes.size()) {
      // Blender keeps a weight for each vertex there.
      return add_shape(shapes.back()->record, percent / kFullPercent, full);
    }
    const FbxRecord base;
    std::map<double, const FbxRecord*> stops{{0, &base}};
    for (size_t at = 0; at < shapes.size(); ++at) stops.try_emplace(full[at], &shapes[at]->record);
    if (stops.size() < 2) return;
    auto after = stops.lower_bound(percent);
    if (after == stops.begin()) ++after;
    if (after == stops.end()) --after;
    const auto before = std::prev(after);
    const double share = (percent - before->first) / (after->first - before->first);
    add_shape(*before->second, 1 - share);
    add_shape(*after->second, share);
  }

 private:
  std::span<Vec3> positions_;
  Unpacking& unpacking_;
  bool moved_ = false;
};

}  // namespace

bool apply_blend_shapes(const FbxObject& geometry, std::span<Vec3> positions, Unpacking& unpacking) {
  ShapeBlender blender(positions, unpacking);
  for (const FbxObject* deformer : geometry.sources_of("Deformer")) {
    if (deformer->type != "BlendShape") continue;
    for (const FbxObject* channel : deformer->sources_of("Deformer")) blender.add_channel(*channel);
  }
  // FBX 2011 and earlier keep a shape inside its geometry, with its weight in a property of the same name. ZBrush
  // writes each shape twice.
  std::map<std::string_view, const FbxRecord*> shapes;
  for (const FbxRecord& shape : geometry.record.children) {
    if (shape.name == "Shape") shapes[shape.text()] = &shape;
  }
  const FbxProperties weights = geometry.properties();
  for (const auto& [name, shape] : shapes) {
    blender.add_shape(*shape, weights.number(lower_case(name)).value_or(0) / kFullPercent);
  }
  return blender.moved();
}

}  // namespace rubble::import
