// SPDX-License-Identifier: MIT
// The methods of Godot's that the extension calls. Each is named with the hash of its signature, from the output of
// `godot --dump-extension-api`. Later versions of Godot keep every signature.
#pragma once

#include "values.h"

namespace godot {

template <class Signature>
class Method;

template <class Result, class... Arguments>
class Method<Result(Arguments...)> {
 public:
  constexpr Method(const char* owner, const char* name, int64_t hash) : owner_(owner), name_(name), hash_(hash) {}

  Result on(GDExtensionObjectPtr object, const Arguments&... arguments) {
    if (!bind_) {
      const StringName owner(owner_), name(name_);
      bind_ = GODOT_FUNCTION(ClassdbGetMethodBind, "classdb_get_method_bind")(&owner, &name, hash_);
    }
    const void* pointers[] = {&arguments..., nullptr};
    const auto call = GODOT_FUNCTION(ObjectMethodBindPtrcall, "object_method_bind_ptrcall");
    if constexpr (std::is_void_v<Result>) {
      call(bind_, object, pointers, nullptr);
    } else {
      Result result{};
      call(bind_, object, pointers, static_cast<void*>(&result));
      return result;
    }
  }

  /// On the singleton of its class.
  Result operator()(const Arguments&... arguments) {
    if (!singleton_) {
      const StringName owner(owner_);
      singleton_ = GODOT_FUNCTION(GlobalGetSingleton, "global_get_singleton")(&owner);
    }
    return on(singleton_, arguments...);
  }

 private:
  const char *owner_, *name_;
  int64_t hash_;
  GDExtensionMethodBindPtr bind_ = nullptr;
  GDExtensionObjectPtr singleton_ = nullptr;
};

#define GODOT_METHOD(name, hash, ...) \
  inline constinit Method<__VA_ARGS__> name { kClass, #name, hash }

namespace physics {

inline constexpr const char* kClass = "PhysicsServer3D";
inline constexpr int64_t kStaticMode = 0, kKinematicMode = 1;
inline constexpr int64_t kBounce = 0, kFriction = 1, kMass = 2, kInertia = 3, kCentreOfMass = 4, kLinearDamp = 8,
                         kAngularDamp = 9;
inline constexpr int64_t kTransform = 0, kVelocity = 1, kSpin = 2, kSleeping = 3, kCanSleep = 4;

GODOT_METHOD(box_shape_create, 529393457, Rid());
GODOT_METHOD(convex_polygon_shape_create, 529393457, Rid());
GODOT_METHOD(concave_polygon_shape_create, 529393457, Rid());
GODOT_METHOD(shape_set_data, 3175752987, void(Rid, Variant));
GODOT_METHOD(body_create, 529393457, Rid());
GODOT_METHOD(body_set_space, 395945892, void(Rid, Rid));
GODOT_METHOD(body_set_mode, 606803466, void(Rid, int64_t));
GODOT_METHOD(body_set_collision_layer, 3411492887, void(Rid, int64_t));
GODOT_METHOD(body_set_collision_mask, 3411492887, void(Rid, int64_t));
GODOT_METHOD(body_add_shape, 3711419014, void(Rid, Rid, Transform3D, bool));
GODOT_METHOD(body_set_shape_transform, 675327471, void(Rid, int64_t, Transform3D));
GODOT_METHOD(body_set_shape_disabled, 2658558584, void(Rid, int64_t, bool));
GODOT_METHOD(body_attach_object_instance_id, 3411492887, void(Rid, int64_t));
GODOT_METHOD(body_set_param, 910941953, void(Rid, int64_t, Variant));
GODOT_METHOD(body_set_state, 599977762, void(Rid, int64_t, Variant));
GODOT_METHOD(body_add_collision_exception, 395945892, void(Rid, Rid));
GODOT_METHOD(body_remove_collision_exception, 395945892, void(Rid, Rid));
GODOT_METHOD(body_set_max_contacts_reported, 3411492887, void(Rid, int64_t));
GODOT_METHOD(body_get_direct_state, 3029727957, GDExtensionObjectPtr(Rid));
GODOT_METHOD(space_get_direct_state, 2048616813, GDExtensionObjectPtr(Rid));
GODOT_METHOD(free_rid, 2722037293, void(Rid));

}  // namespace physics

namespace body_state {

inline constexpr const char* kClass = "PhysicsDirectBodyState3D";

GODOT_METHOD(get_transform, 3229777777, Transform3D());
GODOT_METHOD(get_linear_velocity, 3360562783, Vector3());
GODOT_METHOD(get_angular_velocity, 3360562783, Vector3());
GODOT_METHOD(is_sleeping, 36873697, bool());
GODOT_METHOD(get_contact_count, 3905245786, int64_t());
GODOT_METHOD(get_contact_local_position, 711720468, Vector3(int64_t));
GODOT_METHOD(get_contact_local_normal, 711720468, Vector3(int64_t));
GODOT_METHOD(get_contact_local_shape, 923996154, int64_t(int64_t));
GODOT_METHOD(get_contact_collider, 495598643, Rid(int64_t));
GODOT_METHOD(get_contact_collider_id, 923996154, int64_t(int64_t));
GODOT_METHOD(get_contact_collider_shape, 923996154, int64_t(int64_t));
GODOT_METHOD(get_contact_collider_position, 711720468, Vector3(int64_t));
GODOT_METHOD(get_contact_collider_velocity_at_position, 711720468, Vector3(int64_t));

}  // namespace body_state

namespace space_state {

inline constexpr const char* kClass = "PhysicsDirectSpaceState3D";

GODOT_METHOD(intersect_ray, 3957970750, Dictionary(GDExtensionObjectPtr));

}  // namespace space_state

namespace ray_query {

inline constexpr const char* kClass = "PhysicsRayQueryParameters3D";

GODOT_METHOD(set_from, 3460891852, void(Vector3));
GODOT_METHOD(set_to, 3460891852, void(Vector3));
GODOT_METHOD(set_exclude, 381264803, void(Array));
GODOT_METHOD(set_collision_mask, 1286410249, void(int64_t));

}  // namespace ray_query

namespace rendering {

inline constexpr const char* kClass = "RenderingServer";

GODOT_METHOD(skeleton_bone_set_transform, 675327471, void(Rid, int64_t, Transform3D));

}  // namespace rendering

#undef GODOT_METHOD

}  // namespace godot
