// SPDX-License-Identifier: MIT
// RubbleInstance: the runtime's calls, one for one. A call that can fail returns its rubble_result.
#include <rubble/network.h>

#include <vector>

#include "opened_bundle.h"
#include "script_class.h"
#include "transforms.h"

namespace rubble_godot {
namespace {

constexpr size_t kPacketBytes = 1200;

struct Instance {
  static constexpr const char* kName = "RubbleInstance";

  const rubble_bundle& bundle() const { return opened->bundle; }

  std::shared_ptr<OpenedBundle> opened = std::make_shared<OpenedBundle>();
  rubble_options options{sizeof(rubble_options)};
  std::vector<uint64_t> memory;
  rubble_instance* runtime = nullptr;  ///< The runtime refuses null, so a call before `create` is harmless.
  rubble_event event{.clip = ""};
  std::vector<rubble_contact> contacts;
};

using Class = ScriptClass<Instance>;
using Point = const Vector3&;

uint32_t code(rubble_result result) { return result; }

rubble_result prepare_structure(OpenedBundle& opened) {
  if (opened.structure) return RUBBLE_OK;
  const size_t size = rubble_structure_size(&opened.bundle);
  opened.structure_memory.resize(size / sizeof(uint64_t) + 1);
  return rubble_create_structure(&opened.structure, &opened.bundle, opened.structure_memory.data(), size);
}

rubble_result create(Instance& self, const Tables* tables, const rubble_settings& settings, float scale,
                     bool is_played) {
  self = {};
  if (!tables) return RUBBLE_ERROR_ARGUMENT;
  self.opened = tables->opened;
  rubble_default_options(&self.options);
  self.options.scale = scale;
  if (!is_played)
    self.options.features = 0;
  else if (const rubble_result result = prepare_structure(*self.opened); result != RUBBLE_OK)
    return result;
  self.options.structure = self.opened->structure;
  const size_t size = rubble_instance_size_with(&self.bundle(), &settings, &self.options);
  self.memory.resize(size / sizeof(uint64_t) + 1);
  return rubble_create_with(&self.runtime, &self.bundle(), &settings, &self.options, self.memory.data(), size);
}

rubble_status status_of(const Instance& self) {
  rubble_status status{sizeof status};
  rubble_get_status(self.runtime, &status);
  return status;
}

std::vector<rubble_instance*> runtimes_of(const PackedInt64Array& ids) {
  std::vector<rubble_instance*> runtimes;
  for (size_t i = 0; i < ids.size(); ++i)
    if (const Instance* instance = Class::find(element_of(ids, i))) runtimes.push_back(instance->runtime);
  return runtimes;
}

void register_life(Class& instance) {
  // `tables` is the instance id of a RubbleTables.
  instance.method("create", [](Instance& self, int64_t tables, const Transform3D& pose, double scale, Point up,
                               int64_t id, int64_t peer, int64_t peer_count) {
    rubble_settings settings = rubble_default_settings();
    settings.pose = pose_of(pose);
    settings.up = up;
    settings.id = id;
    settings.peer = peer;
    settings.peer_count = peer_count;
    return code(create(self, ScriptClass<Tables>::find(tables), settings, scale, true));
  });
  instance.method("create_for_drawing", [](Instance& self, int64_t tables) {
    return code(create(self, ScriptClass<Tables>::find(tables), rubble_default_settings(), 1, false));
  });
  instance.method("set_options", [](Instance& self, bool loads, bool landings, double sturdiness, double gravity,
                                    double lifetime_scale) {
    self.options.features = RUBBLE_HOLES | (loads ? RUBBLE_LOADS : 0) | (landings ? RUBBLE_LANDINGS : 0);
    self.options.sturdiness = sturdiness;
    self.options.gravity = gravity;
    self.options.lifetime_scale = lifetime_scale;
    return code(rubble_set_options(self.runtime, &self.options));
  });
  instance.method("place", [](Instance& self, const Transform3D& transform) {
    const rubble_pose pose = pose_of(transform);
    return code(rubble_place(self.runtime, &pose));
  });
  instance.method("describe", [](Instance&, int64_t result) { return rubble_result_text(rubble_result(result)); });
  instance.method("reset", [](Instance& self) { return code(rubble_reset(self.runtime)); });
  instance.method("advance",
                  [](Instance& self, double seconds) { return code(rubble_advance(self.runtime, seconds)); });
  instance.method("is_idle", [](Instance& self) { return status_of(self).is_idle != 0; });
  instance.method("is_settling", [](Instance& self) { return status_of(self).is_settling != 0; });
  instance.method("count_standing", [](Instance& self) { return status_of(self).standing; });
}

/// An event names the sound of a chunk, and the triangle that was hit may be of another material.
const char* clip_of(const Instance& self) {
  const rubble_event& event = self.event;
  rubble_hit hit;
  if (event.type != RUBBLE_EVENT_SOUND ||
      rubble_point_hit(self.runtime, event.chunk, event.motion.pose.position, &hit) != RUBBLE_OK)
    return event.clip;
  const rubble_bundle& bundle = self.bundle();
  const bool is_bullet = event.clip == rubble_text(&bundle, row<rubble_sound>(bundle.sounds, event.sound).bullet);
  const auto& sound = row<rubble_sound>(bundle.sounds, hit.sound);
  return rubble_text(&bundle, is_bullet ? sound.bullet : sound.impact);
}

void register_events(Class& instance) {
  // The event's type, or -1 if there is none. The other methods read that event.
  instance.method("next_event", [](Instance& self) -> uint32_t {
    return rubble_next_event(self.runtime, &self.event) ? uint32_t{self.event.type} : RUBBLE_NONE;
  });
  instance.method("event_changes_faces", [](Instance& self) { return rubble_changes_indices(&self.event) != 0; });
  instance.method("event_part", [](Instance& self) { return self.event.part; });
  instance.method("event_chunk", [](Instance& self) { return self.event.chunk; });
  instance.method("event_body", [](Instance& self) { return self.event.body; });
  instance.method("event_pose", [](Instance& self) { return transform_of(self.event.motion.pose); });
  instance.method("event_velocity", [](Instance& self) { return self.event.motion.velocity; });
  instance.method("event_spin", [](Instance& self) { return self.event.motion.spin; });
  instance.method("event_mass", [](Instance& self) { return self.event.mass.mass; });
  instance.method("event_inertia", [](Instance& self) { return for_script(self.event.mass.inertia); });
  instance.method("event_inertia_axes", [](Instance& self) {
    return transform_of({0, 0, 0}, self.event.mass.inertia_rotation);
  });
  instance.method("event_impulse", [](Instance& self) { return self.event.impulse; });
  instance.method("event_angular_impulse", [](Instance& self) { return self.event.angular_impulse; });
  instance.method("event_clip", [](Instance& self) { return clip_of(self); });
  instance.method("event_volume", [](Instance& self) { return self.event.volume; });
}

void register_damage(Class& instance) {
  instance.method("shoot", [](Instance& self, int64_t chunk, Point point, Point impulse, double energy) {
    const rubble_bullet bullet{uint32_t(chunk), point, impulse, float(energy)};
    return code(rubble_shoot(self.runtime, &bullet));
  });
  // `ids` are the instance ids of all that the blast is for.
  instance.method("detonate", [](Instance&, const PackedInt64Array& ids, Point centre, double force, double radius) {
    const rubble_blast blast{centre, float(force), float(radius)};
    const std::vector<rubble_instance*> runtimes = runtimes_of(ids);
    return code(rubble_detonate(runtimes.data(), runtimes.size(), &blast));
  });
  instance.method("set_load", [](Instance& self, int64_t chunk, Point point, Point force) {
    return code(rubble_set_load(self.runtime, chunk, point, force));
  });
  instance.method("damage", [](Instance& self, int64_t chunk, double energy) {
    return code(rubble_damage(self.runtime, chunk, energy));
  });
  // Empty unless the other body passes through.
  instance.method("strike", [](Instance& self, int64_t chunk, int64_t cause, Point point, Point impulse, double radius,
                               Point velocity, Point spin) {
    const rubble_impact impact{uint32_t(chunk), rubble_cause(cause), point, impulse, float(radius), velocity, spin};
    rubble_outcome outcome{};
    rubble_strike(self.runtime, &impact, &outcome);
    if (!outcome.passes_through) return Dictionary();
    return Dictionary().with("velocity", outcome.velocity).with("spin", outcome.spin);
  });
}

void register_bodies(Class& instance) {
  instance.method("move", [](Instance& self, int64_t body, const Transform3D& pose, Point velocity, Point spin) {
    const rubble_motion motion{pose_of(pose), velocity, spin};
    rubble_move(self.runtime, body, &motion);
  });
  // The runtime takes any sudden stop for a landing, and one that touched nothing is the game's doing, such as a catch.
  instance.method("move_untouched",
                  [](Instance& self, int64_t body, const Transform3D& pose, Point velocity, Point spin) {
                    rubble_options without_landings = self.options;
                    without_landings.features &= ~RUBBLE_LANDINGS;
                    rubble_set_options(self.runtime, &without_landings);
                    const rubble_motion motion{pose_of(pose), velocity, spin};
                    rubble_move(self.runtime, body, &motion);
                    rubble_set_options(self.runtime, &self.options);
                  });
  instance.method("add_contact",
                  [](Instance& self, Point point, Point normal, double depth, int64_t chunk, int64_t other) {
                    self.contacts.push_back({point, normal, float(depth), uint32_t(chunk), uint64_t(other)});
                  });
  // With the contacts added since the last call.
  instance.method("touch", [](Instance& self, int64_t body) {
    rubble_touch(self.runtime, body, self.contacts.data(), self.contacts.size());
    self.contacts.clear();
  });
  instance.method("wake", [](Instance& self, int64_t other) { rubble_wake(self.runtime, other); });
  instance.method("limit_debris", [](Instance&, const PackedInt64Array& ids, int64_t most) {
    const std::vector<rubble_instance*> runtimes = runtimes_of(ids);
    rubble_limit_debris(runtimes.data(), runtimes.size(), most);
  });
  instance.method("discard", [](Instance& self, int64_t body) { rubble_discard(self.runtime, body); });
}

rubble_chunk_state state_of(const Instance& self, int64_t chunk) {
  rubble_chunk_state state{.body = RUBBLE_NONE, .next = RUBBLE_NONE, .pose = {.rotation = {{0, 0, 0, 1}}}};
  rubble_get_chunk(self.runtime, chunk, &state);
  return state;
}

void register_queries(Class& instance) {
  instance.method("get_body", [](Instance& self, int64_t chunk) { return state_of(self, chunk).body; });
  instance.method("get_health", [](Instance& self, int64_t chunk) { return state_of(self, chunk).health; });
  instance.method("get_pose", [](Instance& self, int64_t chunk) { return transform_of(state_of(self, chunk).pose); });
  instance.method("get_chunks_of", [](Instance& self, int64_t body) {
    std::vector<int32_t> chunks;
    for (uint32_t chunk = body; chunk != RUBBLE_NONE; chunk = state_of(self, chunk).next) chunks.push_back(chunk);
    return PackedInt32Array(chunks);
  });
  instance.method("get_material_at", [](Instance& self, int64_t chunk, Point point) {
    rubble_hit hit{.material = RUBBLE_NONE};
    rubble_point_hit(self.runtime, chunk, point, &hit);
    return hit.material;
  });
  instance.method("find_chunk", [](Instance& self, int64_t part, Point point) {
    rubble_spot spot{.chunk = RUBBLE_NONE};
    rubble_find_chunk(self.runtime, part, point, &spot);
    return spot.chunk;
  });
  instance.method("closest_point", [](Instance& self, int64_t chunk, Point point) {
    rubble_spot spot;
    if (rubble_closest_point(self.runtime, chunk, point, &spot) != RUBBLE_OK) return Dictionary();
    return Dictionary().with("position", spot.position).with("normal", spot.normal).with("distance", spot.distance);
  });
}

void register_drawing(Class& instance) {
  instance.method("list_faces", [](Instance& self) { return self.opened->surfaces.list_faces(self.runtime); });
  instance.method("get_index_buffer", [](Instance& self, int64_t material, int64_t index_bytes) {
    return self.opened->surfaces.index_buffer(material, index_bytes);
  });
  instance.method("get_still_arrays", [](Instance& self, int64_t material, const Transform3D& from_world, double grid) {
    return self.opened->surfaces.still_arrays(self.runtime, material, from_world, grid);
  });
  // Pairs of a chunk and a collider.
  instance.method("get_standing_shape", [](Instance& self) {
    size_t count = 0;
    rubble_write_standing_shape(self.runtime, nullptr, 0, &count);
    std::vector<rubble_child_shape> children(count);
    rubble_write_standing_shape(self.runtime, children.data(), children.size(), &count);
    std::vector<int32_t> pairs;
    for (const rubble_child_shape& child : children) pairs.insert(pairs.end(), {int(child.chunk), int(child.collider)});
    return PackedInt32Array(pairs);
  });
}

void register_network(Class& instance) {
  // Empty when there is nothing to send.
  instance.method("write_damage", [](Instance& self) {
    uint8_t bytes[kPacketBytes];
    size_t size = 0;
    if (rubble_write_damage(self.runtime, bytes, sizeof bytes, &size) != RUBBLE_OK) size = 0;
    return PackedByteArray({bytes, size});
  });
  instance.method("write_snapshot", [](Instance& self) {
    size_t size = 0;
    rubble_write_snapshot(self.runtime, nullptr, 0, &size);
    std::vector<uint8_t> bytes(size);
    rubble_write_snapshot(self.runtime, bytes.data(), bytes.size(), &size);
    return PackedByteArray(bytes);
  });
  instance.method("write_snapshot_packets", [](Instance& self) {
    std::vector<PackedByteArray> packets;
    uint8_t bytes[kPacketBytes];
    size_t size = 0;
    uint32_t cursor = 0;
    while (rubble_write_packet(self.runtime, RUBBLE_MESSAGE_SNAPSHOT, &cursor, bytes, sizeof bytes, &size) ==
               RUBBLE_OK &&
           size > 0)
      packets.push_back(PackedByteArray({bytes, size}));
    Array array(packets.size());
    for (size_t i = 0; i < packets.size(); ++i) array.set(i, packets[i]);
    return array;
  });
  // Empty if the message cannot be used.
  instance.method("preview", [](Instance& self, const PackedByteArray& message) {
    rubble_claim claim{sizeof claim};
    if (rubble_preview(self.runtime, bytes_of(message).data(), message.size(), &claim) != RUBBLE_OK)
      return Dictionary();
    return Dictionary().with("resets", claim.resets != 0).with("damaged", claim.damaged).with("energy", claim.energy);
  });
  instance.method("refuse", [](Instance& self, const PackedByteArray& message) {
    return code(rubble_refuse(self.runtime, bytes_of(message).data(), message.size()));
  });
  // Empty if the message is malformed.
  instance.method("read_header", [](Instance&, const PackedByteArray& message) {
    rubble_message_header header;
    if (rubble_read_header(bytes_of(message).data(), message.size(), &header) != RUBBLE_OK) return Dictionary();
    return Dictionary().with("sender", header.sender).with("instance", int64_t(header.instance));
  });
  instance.method("receive", [](Instance& self, const PackedByteArray& message, double delay) {
    return code(rubble_receive(self.runtime, bytes_of(message).data(), message.size(), delay));
  });
  instance.method("load", [](Instance& self, const PackedByteArray& snapshot) {
    return code(rubble_load(self.runtime, bytes_of(snapshot).data(), snapshot.size()));
  });
}

}  // namespace

void register_instance() {
  Class instance;
  for (const auto register_methods : {register_life, register_events, register_damage, register_bodies,
                                      register_queries, register_drawing, register_network})
    register_methods(instance);
}

}  // namespace rubble_godot
