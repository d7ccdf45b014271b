// SPDX-License-Identifier: MIT
// RubbleWorld: the step, blasts, collisions and messages of one world.
#include <rubble/network.h>

#include "classes.h"
#include "contacts.h"

namespace rubble_godot {
namespace {

using WorldClass = ScriptClass<WorldHandle>;

void register_constants(WorldClass& world) {
#define RUBBLE_EXPORT_EVENT(name) world.constant("EVENT_" #name, RUBBLE_EVENT_##name)
  RUBBLE_EXPORT_EVENT(CLEAR);
  RUBBLE_EXPORT_EVENT(CRACK);
  RUBBLE_EXPORT_EVENT(DAMAGE);
  RUBBLE_EXPORT_EVENT(BREAK);
  RUBBLE_EXPORT_EVENT(FALL);
  RUBBLE_EXPORT_EVENT(SOUND);
  RUBBLE_EXPORT_EVENT(CHIP);
#undef RUBBLE_EXPORT_EVENT
  world.constant("EVENT_SETTLED", kSettledNotice);
  world.constant("STANDING", for_script(RUBBLE_STANDING));
}

void register_steps(WorldClass& world) {
  world.method("create",
               [](WorldHandle& self, Rid space, bool is_jolt, int64_t peer, int64_t peer_count, const Callable& touches,
                  const Callable& shields, const Callable& mass_of, int64_t ray_query) {
                 self.world->is_jolt = is_jolt;
                 self.world->level = {space, touches, shields, mass_of, ray_query};
                 return code(self.world->create(peer, peer_count));
               });
  world.method("configure", [](WorldHandle& self, const Vector3& gravity, int64_t most_debris) {
    return code(self.world->configure(gravity, std::clamp<int64_t>(most_debris, 0, INT32_MAX)));
  });
  world.method("step", [](WorldHandle& self, double seconds) { self.world->step(seconds); });
  world.method("apply_events", [](WorldHandle& self) { self.world->apply_events({}); });
  // Must be followed by apply_events before the engine's next step.
  world.method("take_events", [](WorldHandle& self) { self.world->take_events({}); });
  // Each is the instance id of a Destructible3D, one of the events above, and the arguments of that event's signal.
  world.method("take_notices", [](WorldHandle& self) { return self.world->take_notices(); });
  world.method("take_cues", [](WorldHandle& self) { return self.world->cues.take(); });
  world.method("take_changed_nodes", [](WorldHandle& self) { return self.world->take_changed_nodes(); });
  world.method("take_vacated", [](WorldHandle& self) { return self.world->take_vacated(); });
  // Takes the instance id of any node that has gone or moved.
  world.method("wake", [](WorldHandle& self, int64_t node) { self.world->wake(node); });
  world.method("count_debris", [](WorldHandle& self) {
    rubble_status status{};
    rubble_get_status(self.world->runtime, nullptr, &status);
    return status.debris;
  });
  // Empty, or an invariant that does not hold.
  world.method("check", [](WorldHandle& self) {
    const char* fault = rubble_check_world(self.world->runtime);
    return fault ? fault : "";
  });
  world.method("describe", [](WorldHandle&, int64_t result) { return rubble_result_text(rubble_result(result)); });
}

void register_collisions(WorldClass& world) {
  world.method("explode", [](WorldHandle& self, const Vector3& centre, double force, double radius) {
    const rubble_blast blast{centre, float(force), float(radius), nullptr};
    return code(rubble_explode(self.world->runtime, &blast));
  });
  world.method("has_body", [](WorldHandle& self, Rid rid) { return self.world->find_body(rid) != nullptr; });
  // As report_strike, with a result that is not finite for none. `thing`, `mass` and the box are of the game's body.
  world.method("strike", [](WorldHandle& self, Rid striker, Rid struck, int64_t shape, const Vector3& point,
                            const Vector3& travel, const Vector3& normal, double speed, bool is_remote, int64_t thing,
                            double mass, const Transform3D& box, const Vector3& half_extents) {
    const rubble_contact contact{.speed = float(speed),
                                 .is_remote = is_remote,
                                 .other = uint64_t(thing),
                                 .other_mass = float(mass),
                                 .other_box = {pose_of(box), half_extents}};
    return report_strike(*self.world, {striker, struck, shape, point, travel, normal, contact})
        .value_or(Vector3{{INFINITY, INFINITY, INFINITY}});
  });
}

void register_messages(WorldClass& world) {
  // Empty when there is nothing to send.
  world.method("write_damage", [](WorldHandle& self) {
    uint8_t bytes[kPacketBytes];
    size_t size = 0;
    if (rubble_write_damage(self.world->runtime, bytes, sizeof bytes, &size) != RUBBLE_OK) size = 0;
    return PackedByteArray({bytes, size});
  });
  // Empty if the message is malformed.
  world.method("read_header", [](WorldHandle&, const PackedByteArray& message) {
    rubble_message_header header;
    if (rubble_read_header(bytes_of(message).data(), message.size(), &header) != RUBBLE_OK) return Dictionary();
    return Dictionary().with("sender", header.sender).with("instance", int64_t(header.instance));
  });
  // Empty if the message cannot be used.
  world.method("preview", [](WorldHandle& self, const PackedByteArray& message) {
    rubble_claim claim;
    if (rubble_preview(self.world->runtime, bytes_of(message).data(), message.size(), &claim) != RUBBLE_OK)
      return Dictionary();
    return Dictionary()
        .with("resets", claim.resets != 0)
        .with("damaged", claim.damaged)
        .with("released", claim.released)
        .with("energy", claim.energy);
  });
  world.method("refuse", [](WorldHandle& self, const PackedByteArray& message) {
    return code(rubble_refuse(self.world->runtime, bytes_of(message).data(), message.size()));
  });
  world.method("receive", [](WorldHandle& self, const PackedByteArray& message) {
    return code(rubble_receive(self.world->runtime, bytes_of(message).data(), message.size(), 0));
  });
}

}  // namespace

void register_world() {
  WorldClass world;
  for (const auto add : {register_constants, register_steps, register_collisions, register_messages}) add(world);
}

}  // namespace rubble_godot
