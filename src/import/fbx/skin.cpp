#include "import/fbx/skin.h"

#include <algorithm>
#include <cmath>

#include "import/reading/reading.h"

namespace rubble::import {
namespace {

/// Writers keep bones in single precision, so one at rest is this far off, as a share of its distance from the origin.
constexpr double kBoneNoise = 2e-6;

struct Bone {
  Transform move;  ///< From where the mesh was bound to where the bone now puts it.
  std::vector<int32_t> vertices;
  std::vector<double> weights;
};

/// By columns, of four rows each.
std::optional<Transform> fbx_matrix(const FbxRecord& record, Unpacking& unpacking) {
  const std::vector<double> m = record.array<double>(unpacking);
  if (m.size() < 16 || m[15] == 0) return std::nullopt;
  return Transform{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

Transform mixed(const Transform& a, double a_share, const Transform& b, double b_share) {
  return {a.linear * a_share + b.linear * b_share, a.translation * a_share + b.translation * b_share};
}

bool is_at_rest(const Transform& move, double reach) {
  const Mat3 change = move.linear + Mat3{} * -1;
  return std::max({length(change.x), length(change.y), length(change.z)}) <= kBoneNoise &&
         length(move.translation) <= kBoneNoise * reach;
}

/// Each takes bones with their weights, and gives a vertex's move for the sum of those weights.
class LinearBlend {
 public:
  void add(const Transform& move, double weight) { sum_ = mixed(sum_, 1, move, weight); }
  Transform result(double total) const { return mixed(sum_, 1 / total, sum_, 0); }

 private:
  Transform sum_{kZeroMatrix};
};

/// Blends rotations as such, so that a bent or twisted joint keeps its volume.
class DualQuaternionBlend {
 public:
  void add(const Transform& move, double weight) {
    const Mat3& axes = move.linear;
    const Vec3 first = unit(axes.x, {1, 0, 0});
    const Vec3 third = unit(cross(first, axes.y), perpendicular(first));
    const Mat3 rotation{first, cross(third, first), third};
    stretch_ = stretch_ + transposed(rotation) * axes * weight;
    const auto [x, y, z, w] = to_quaternion(rotation);
    const Vec3 axis{x, y, z};
    // A quaternion and its negative are one rotation, and only the nearer blends the short way round.
    if (dot(axis, axis_) + w * w_ < 0) weight = -weight;
    axis_ += axis * weight;
    w_ += w * weight;
    dual_axis_ += (move.translation * w + cross(move.translation, axis)) * weight;
    dual_w_ -= dot(move.translation, axis) * weight;
  }

  Transform result(double total) const {
    const double squared = length_squared(axis_) + w_ * w_;
    const double size = std::sqrt(squared);
    return {to_matrix({axis_.x / size, axis_.y / size, axis_.z / size, w_ / size}) * stretch_ * (1 / total),
            (dual_axis_ * w_ - axis_ * dual_w_ + cross(axis_, dual_axis_)) / squared};
  }

 private:
  Mat3 stretch_ = kZeroMatrix;
  Vec3 axis_{}, dual_axis_{};
  double w_ = 0, dual_w_ = 0;
};

/// A vertex with no weight stays with its node.
template <class Blend>
std::vector<Transform> blended_moves(const std::vector<Bone>& bones, size_t vertex_count) {
  std::vector<Blend> blends(vertex_count);
  std::vector<double> totals(vertex_count);
  for (const Bone& bone : bones) {
    for (size_t row = 0; row < bone.vertices.size(); ++row) {
      // A skin outlives vertices that were deleted after it was bound.
      const auto vertex = static_cast<uint32_t>(bone.vertices[row]);
      if (vertex >= vertex_count || !(bone.weights[row] > 0)) continue;
      blends[vertex].add(bone.move, bone.weights[row]);
      totals[vertex] += bone.weights[row];
    }
  }
  std::vector<Transform> moves(vertex_count);
  for (size_t vertex = 0; vertex < vertex_count; ++vertex) {
    if (totals[vertex] > 0) moves[vertex] = blends[vertex].result(totals[vertex]);
  }
  return moves;
}

}  // namespace

std::vector<Transform> FbxSkin::pose(size_t vertex_count, Unpacking& unpacking) const {
  const std::optional<Transform> from_world = inverse_of(node_.mesh);
  if (!from_world) return {};
  std::vector<Bone> bones;
  bool has_moved = false;
  for (const FbxObject* cluster : skin_.sources_of("Deformer")) {
    const FbxObjects links = cluster->sources_of("Model");
    const auto link = links.empty() ? placements_.end() : placements_.find(links.front());
    // Despite its name, this leads from the mesh's node to the bone, as they were when they were bound.
    const std::optional<Transform> to_bone = fbx_matrix(cluster->record.child("Transform"), unpacking);
    if (link == placements_.end() || !to_bone) continue;
    Bone bone{*from_world * link->second.node * *to_bone * node_.geometric,
              cluster->record.child("Indexes").array<int32_t>(unpacking),
              cluster->record.child("Weights").array<double>(unpacking)};
    if (bone.weights.size() < bone.vertices.size()) refuse("the file is damaged: a skin has too few weights");
    const double reach = length(from_world->translation) + length(from_world->linear * link->second.node.translation);
    has_moved = has_moved || (!bone.vertices.empty() && !is_at_rest(bone.move, reach));
    bones.push_back(std::move(bone));
  }
  if (!has_moved) return {};

  const std::string_view method = skin_.record.child("SkinningType").text();
  if (method == "DualQuaternion") return blended_moves<DualQuaternionBlend>(bones, vertex_count);
  std::vector<Transform> moves = blended_moves<LinearBlend>(bones, vertex_count);
  if (method != "Blend") return moves;
  const std::vector<Transform> dual = blended_moves<DualQuaternionBlend>(bones, vertex_count);
  const std::vector<int32_t> vertices = skin_.record.child("Indexes").array<int32_t>(unpacking);
  const std::vector<double> shares = skin_.record.child("BlendWeights").array<double>(unpacking);
  for (size_t row = 0; row < std::min(vertices.size(), shares.size()); ++row) {
    const auto vertex = static_cast<uint32_t>(vertices[row]);
    if (vertex < vertex_count) moves[vertex] = mixed(moves[vertex], 1 - shares[row], dual[vertex], shares[row]);
  }
  return moves;
}

const FbxObject* skin_of(const FbxObject& owner) {
  const FbxObjects deformers = owner.sources_of("Deformer");
  const auto found = std::ranges::find(deformers, "Skin", &FbxObject::type);
  return found == deformers.end() ? nullptr : *found;
}

}  // namespace rubble::import
