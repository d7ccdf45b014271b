#include "import/fbx/blend_shapes.h"

#include <algorithm>

#include "import/reading/reading.h"
#include "platform/text.h"

namespace rubble::import {
namespace {

constexpr float kFullPercent = 100;

class ShapeBlender {
 public:
  ShapeBlender(std::span<Vec3> positions, SourceFiles& files) : positions_(positions), files_(files) {}

  bool moved() const { return moved_; }

  /// `percents` is empty, or scales each offset.
  void add_shape(const FbxRecord& shape, double weight, std::span<const float> percents = {}) {
    if (weight == 0) return;
    const std::vector<int32_t> vertices = shape.child("Indexes").integers(files_);
    const std::vector<float> offsets = shape.child("Vertices").reals(files_);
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
    const float percent =
        channel.properties().number("deformpercent").value_or(channel.record.child("DeformPercent").value().real());
    const std::vector<const FbxObject*> shapes = channel.sources_of("Geometry");
    if (percent == 0 || shapes.empty()) return;
    const std::vector<float> full = channel.record.child("FullWeights").reals(files_);
    if (full.size() != shapes.size()) {
      // Blender keeps a weight for each vertex there.
      return add_shape(shapes.back()->record, percent / kFullPercent, full);
    }
    const FbxRecord base;
    std::map<float, const FbxRecord*> stops{{0, &base}};
    for (size_t at = 0; at < shapes.size(); ++at) stops.try_emplace(full[at], &shapes[at]->record);
    if (stops.size() < 2) return;
    auto after = stops.lower_bound(percent);
    if (after == stops.begin()) ++after;
    if (after == stops.end()) --after;
    const auto before = std::prev(after);
    const double share = (double{percent} - before->first) / (double{after->first} - before->first);
    add_shape(*before->second, 1 - share);
    add_shape(*after->second, share);
  }

 private:
  std::span<Vec3> positions_;
  SourceFiles& files_;
  bool moved_ = false;
};

}  // namespace

bool apply_blend_shapes(const FbxObject& geometry, std::span<Vec3> positions, SourceFiles& files) {
  ShapeBlender blender(positions, files);
  for (const FbxObject* deformer : geometry.sources_of("Deformer")) {
    if (deformer->type() != "BlendShape") continue;
    for (const FbxObject* channel : deformer->sources_of("Deformer")) blender.add_channel(*channel);
  }
  // FBX 2011 keeps a shape inside its geometry, with its weight in a property of the same name.
  const FbxProperties weights = geometry.properties();
  for (const FbxRecord& shape : geometry.record.children) {
    if (shape.name == "Shape")
      blender.add_shape(shape, weights.number(lower_case(shape.text())).value_or(0) / kFullPercent);
  }
  return blender.moved();
}

}  // namespace rubble::import
