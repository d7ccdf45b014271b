// SPDX-License-Identifier: MIT
// RubbleInstance: one piece, from `create` until `destroy`. Outside that time its methods do nothing, and give zero.
#include <rubble/network.h>

#include "classes.h"
#include "faces.h"
#include "skeleton.h"

namespace rubble_godot {
namespace {

/// In m/s: what a blow that is given as an impulse is taken to move at, as the head of a swung hammer does.
constexpr float kBlowSpeed = 20;

struct Instance {
  static constexpr const char* kName = "RubbleInstance";

  std::shared_ptr<World> world;
  std::unique_ptr<Piece> piece;
};

using Point = const Vector3&;

struct InstanceClass : ScriptClass<Instance> {
  /// `Lambda` takes the Piece.
  template <class Lambda>
  void piece_method(const char* name, Lambda) {
    add<Lambda>(name, &Lambda::operator());
  }

 private:
  template <class Lambda, class Result, class... Arguments>
  void add(const char* name, Result (Lambda::*)(Piece&, Arguments...) const) {
    method(name, [](Instance& self, Arguments... arguments) {
      return self.piece ? Lambda()(*self.piece, arguments...) : Result();
    });
  }
};

void register_life(InstanceClass& instance) {
  // `world`, `tables` and `node` are instance ids. An `id` of -1 is the next that is free.
  instance.method("create", [](Instance& self, int64_t world, int64_t tables, int64_t node, Rid carrier, int64_t id,
                               const Transform3D& pose, Point scale) {
    const WorldHandle* handle = ScriptClass<WorldHandle>::find(world);
    const Tables* rows = ScriptClass<Tables>::find(tables);
    if (!handle || !rows || self.piece) return code(RUBBLE_ERROR_ARGUMENT);
    rubble_settings settings = rubble_default_settings();
    settings.id = id;
    settings.pose = pose_of(pose);
    settings.scale = scale;
    rubble_result result;
    self.world = handle->world;
    self.piece = std::make_unique<Piece>(*self.world, rows->opened, node, carrier, settings, result);
    if (result != RUBBLE_OK) self.piece.reset();
    return code(result);
  });
  instance.method("destroy", [](Instance& self) { self.piece.reset(); });
  instance.piece_method("configure",
                        [](Piece& piece, double toughness, double sturdiness, double lifetime_scale, bool joins,
                           bool landings, int64_t layer, int64_t debris_layer, int64_t mask, int64_t debris_mask) {
                          piece.has_landings = landings;
                          piece.set_layers({layer, debris_layer, mask, debris_mask});
                          rubble_settings settings = rubble_default_settings();
                          settings.user = &piece;
                          settings.toughness = toughness;
                          settings.sturdiness = sturdiness;
                          settings.lifetime_scale = lifetime_scale;
                          settings.joins = joins;
                          return code(rubble_set_settings(piece.instance, &settings));
                        });
  instance.piece_method("place", [](Piece& piece, const Transform3D& pose, Point velocity, Point spin, bool is_smooth,
                                    const Transform3D& ahead) {
    return code(piece.place({pose_of(pose), velocity, spin, false}, is_smooth ? std::optional(ahead) : std::nullopt));
  });
  // For when the level round it has changed.
  instance.piece_method("place_again", [](Piece& piece) { rubble_place(piece.instance, &piece.motion); });
  instance.piece_method("reset", [](Piece& piece) { return code(rubble_reset(piece.instance)); });
  // Returns false once there is no such shape left to make.
  instance.piece_method("warm_up", [](Piece& piece, bool with_debris) {
    return piece.shapes->warm_up(piece.bundle(), with_debris, piece.world.level.space);
  });
  instance.piece_method("is_touched", [](Piece& piece) { return piece.is_touched; });
  instance.piece_method("is_at_rest", [](Piece& piece) { return piece.is_at_rest(); });
  instance.piece_method("count_standing", [](Piece& piece) { return piece.status().standing; });
}

/// A blow has no body, so it is one that would stop with this impulse, and needs the hole that its energy can make.
rubble_result blow(Piece& piece, uint32_t chunk, Point point, Point impulse) {
  static uint64_t blows = 0;
  if (!(length(impulse) > 0)) return RUBBLE_OK;
  const float half_width = std::sqrt(length(impulse) * kBlowSpeed / 2 / piece.surface_of(chunk).toughness) / 2;
  const rubble_contact contact{.instance = piece.instance,
                               .chunk = chunk,
                               .other_chunk = RUBBLE_NONE,
                               .point = point,
                               .normal = unit(impulse),
                               .speed = kBlowSpeed,
                               .other = ++blows,
                               .other_mass = length(impulse) / kBlowSpeed,
                               .other_box = {{point, {{0, 0, 0, 1}}}, Vector3{{1, 1, 1}} * half_width}};
  return rubble_collide(piece.world.runtime, &contact, 1, nullptr);
}

void register_damage(InstanceClass& instance) {
  instance.piece_method("shoot", [](Piece& piece, int64_t chunk, Point point, Point impulse, double energy) {
    const rubble_bullet bullet{uint32_t(chunk), point, impulse, float(energy)};
    return code(rubble_shoot(piece.instance, &bullet));
  });
  instance.piece_method("explode", [](Piece& piece, Point centre, double force, double radius) {
    const rubble_blast blast{centre, float(force), float(radius), piece.instance};
    return code(rubble_explode(piece.world.runtime, &blast));
  });
  instance.piece_method("strike", [](Piece& piece, int64_t chunk, Point point, Point impulse) {
    return code(blow(piece, chunk, point, impulse));
  });
  instance.piece_method("damage", [](Piece& piece, int64_t chunk, double energy) {
    return code(rubble_damage(piece.instance, chunk, energy));
  });
  instance.piece_method("set_load", [](Piece& piece, int64_t chunk, Point point, Point force) {
    return code(rubble_set_load(piece.instance, chunk, point, force));
  });
}

void register_props(InstanceClass& instance) {
  // Whether a prop has come or gone since the last call.
  instance.piece_method("take_new_props", [](Piece& piece) { return std::exchange(piece.has_new_props, false); });
  // Those that have no node yet.
  instance.piece_method("describe_new_props", [](Piece& piece) {
    std::vector<Dictionary> props;
    for (const auto& [id, body] : piece.bodies)
      if (body->is_prop && !body->engine) props.push_back(body->describe_prop());
    return Array::of(props);
  });
  instance.piece_method("start_prop", [](Piece& piece, int64_t body, Rid rid) {
    if (LooseBody* prop = piece.find_body(body)) prop->start_prop(rid);
  });
  instance.piece_method("has_prop", [](Piece& piece, Rid rid) { return piece.world.find_body(rid) != nullptr; });
  instance.piece_method("discard_prop", [](Piece& piece, Rid rid) {
    if (const EngineBody* prop = piece.world.find_body(rid); prop && prop->loose)
      prop->piece.discard_prop(*prop->loose);
  });
}

void register_queries(InstanceClass& instance) {
  instance.piece_method("get_body", [](Piece& piece, int64_t chunk) { return piece.state_of(chunk).body; });
  instance.piece_method("get_pose",
                        [](Piece& piece, int64_t chunk) { return transform_of(piece.state_of(chunk).pose); });
  instance.piece_method("get_material_at", [](Piece& piece, int64_t chunk, Point point) {
    piece.open_rest();
    rubble_hit hit{.material = RUBBLE_NONE};
    rubble_point_hit(piece.instance, chunk, point, &hit);
    return hit.material;
  });
  // With the body and shape that a query met there, if it is known.
  instance.piece_method("find_chunk", [](Piece& piece, Point point, Rid rid, int64_t shape) {
    const EngineBody* body = piece.world.find_body(rid);
    piece.open_rest();
    return body && &body->piece == &piece ? body->chunk_at(shape, point) : piece.find_chunk(RUBBLE_NONE, point);
  });
  instance.piece_method("is_fading", [](Piece& piece, int64_t chunk) {
    const LooseBody* body = piece.find_body(piece.state_of(chunk).body);
    return body && body->fades_at.has_value();
  });
  // `point` is from the chunk's pose.
  instance.piece_method("is_chipped_at", [](Piece& piece, int64_t chunk, Point point) {
    const Vector3 unscale{{1 / piece.scale.v[0], 1 / piece.scale.v[1], 1 / piece.scale.v[2]}};
    return piece.chips.have_left(piece.bundle(), chunk, point * unscale);
  });
  instance.piece_method("get_solid_faces", [](Piece& piece) { return PackedVector3Array(piece.list_solid_faces()); });
  instance.piece_method("closest_point", [](Piece& piece, int64_t chunk, Point point) {
    piece.open_rest();
    rubble_spot spot;
    if (rubble_closest_point(piece.instance, chunk, point, &spot) != RUBBLE_OK) return Dictionary();
    return Dictionary().with("position", spot.position).with("normal", spot.normal).with("distance", spot.distance);
  });
}

Faces* list_visible(const Piece& piece, int64_t faces) {
  const std::shared_ptr<Tier> tier = piece.tier_to_draw();
  Faces* listed = tier ? ScriptClass<Faces>::find(faces) : nullptr;
  if (listed) listed->list_visible(tier, piece.instance, piece.stretch());
  return listed;
}

void register_drawing(InstanceClass& instance) {
  // Whether the faces that can be seen may have changed since the last call.
  instance.piece_method("take_new_faces", [](Piece& piece) { return std::exchange(piece.has_new_faces, false); });
  // False after a hit, until the rest of the bundle has been decoded.
  instance.piece_method("can_list_faces", [](Piece& piece) { return piece.tier_to_draw() != nullptr; });
  // Each of these takes the instance id of a RubbleFaces.
  instance.piece_method("list_moving", [](Piece& piece, int64_t faces) {
    if (Faces* listed = list_visible(piece, faces)) listed->bones = list_bones(piece);
  });
  instance.piece_method("list_still", [](Piece& piece, int64_t faces, const Transform3D& from_world, double grid) {
    Faces* listed = list_visible(piece, faces);
    if (!listed) return;
    std::vector<rubble_matrix> poses(listed->poses.size());
    rubble_write_poses(piece.instance, poses.data(), poses.size());
    for (size_t i = 0; i < poses.size(); ++i) listed->poses[i] = from_world * transform_of(poses[i]);
    listed->grid = grid;
  });
  instance.piece_method("is_whole", [](Piece& piece) { return piece.is_whole(); });
  instance.piece_method("has_bodies", [](Piece& piece) { return !piece.bodies.empty(); });
  // From model space to the world, for the first of its bodies.
  instance.piece_method("get_body_transform", [](Piece& piece) {
    if (piece.bodies.empty()) return translation({});
    const LooseBody& body = *piece.bodies.begin()->second;
    return body.to_world(body.motion.pose) * scaling(piece.scale);
  });
  // Returns the bounds of what is drawn.
  instance.piece_method("pose_skeleton", [](Piece& piece, Rid skeleton, const Transform3D& from_world, double share) {
    const Posing last = std::exchange(piece.last_posing, {skeleton, from_world, piece.world.time});
    const bool is_as_before = last.skeleton.id == skeleton.id && is_near(last.from_world, from_world, 0);
    const PosedBones posed = pose_bones(piece, from_world, share, is_as_before ? last.time : 0);
    for (const auto& [index, bone] : posed.bones) rendering::skeleton_bone_set_transform(skeleton, index, bone);
    return posed.bounds.aabb();
  });
  // For tests, since a headless renderer keeps no skeleton.
  instance.piece_method("get_bones", [](Piece& piece, const Transform3D& from_world, double share) {
    Array bones(count_bones(piece.bundle()));
    for (const auto& [index, bone] : pose_bones(piece, from_world, share, 0).bones) bones.set(index, bone);
    return bones;
  });
  instance.piece_method("count_bones", [](Piece& piece) { return count_bones(piece.bundle()); });
}

void register_saving(InstanceClass& instance) {
  instance.piece_method("write_snapshot", [](Piece& piece) {
    size_t size = 0;
    rubble_write_snapshot(piece.instance, nullptr, 0, &size);
    std::vector<uint8_t> bytes(size);
    rubble_write_snapshot(piece.instance, bytes.data(), bytes.size(), &size);
    return PackedByteArray({bytes.data(), size});
  });
  instance.piece_method("write_snapshot_packets", [](Piece& piece) {
    std::vector<PackedByteArray> packets;
    uint8_t bytes[kPacketBytes];
    size_t size = 0;
    uint32_t cursor = 0;
    while (rubble_write_packet(piece.instance, RUBBLE_MESSAGE_SNAPSHOT, &cursor, bytes, sizeof bytes, &size) ==
               RUBBLE_OK &&
           size > 0)
      packets.push_back(PackedByteArray({bytes, size}));
    return Array::of(packets);
  });
  instance.piece_method("load", [](Piece& piece, const PackedByteArray& snapshot) {
    const rubble_result result = rubble_load(piece.instance, bytes_of(snapshot).data(), snapshot.size());
    piece.is_touched = piece.is_touched || result == RUBBLE_OK;
    return code(result);
  });
}

}  // namespace

void register_instance() {
  InstanceClass instance;
  for (const auto add :
       {register_life, register_damage, register_props, register_queries, register_drawing, register_saving})
    add(instance);
}

}  // namespace rubble_godot
