#include <nlohmann/json.hpp>

#include "export/collider_shape.h"
#include "export/gltf/document.h"
#include "export/names.h"
#include "export/rows.h"

namespace rubble {
namespace {

constexpr const char* kOmiBody = "OMI_physics_body";
constexpr const char* kOmiShape = "OMI_physics_shape";
constexpr const char* kKhrBody = "KHR_physics_rigid_bodies";
constexpr const char* kKhrShapes = "KHR_implicit_shapes";

ExportJson& node_extension(GltfDocument& document, uint32_t node, const char* name) {
  document.extensions_used.insert(name);
  return document.root["nodes"][node]["extensions"][name];
}

uint32_t append_to_extension(GltfDocument& document, const char* name, const char* list, ExportJson item) {
  document.extensions_used.insert(name);
  return append_item(document.root["extensions"][name][list], std::move(item));
}

/// Puts the node where the box is, and returns the box's shape, which both families write alike.
ExportJson place_box(GltfDocument& document, uint32_t node, const rubble_collider& box) {
  document.root["nodes"][node]["translation"] = short_numbers(box.centre);
  document.root["nodes"][node]["rotation"] = short_numbers(box.rotation);
  ExportJson shape;
  shape["type"] = "box";
  for (const float half : box.half_extents) shape["box"]["size"].push_back(short_number(2 * half));
  return shape;
}

/// A collider on a node of its own: a box, or else a mesh of the file.
struct ColliderNode {
  uint32_t node;
  const rubble_collider* box = nullptr;
  uint32_t mesh = kNone;
  bool convex = true;
};

std::vector<ColliderNode> add_collider_nodes(GltfDocument& document, const GltfRigidBody& body,
                                             const std::string& name) {
  if (body.exact_mesh != kNone && !document.options.dynamic) {
    return {{add_child(document, body.node, name + "_shape_01"), nullptr, body.exact_mesh, false}};
  }
  std::vector<ColliderNode> nodes;
  for (const auto& collider : Rows<rubble_collider>(document.bundle.colliders, body.colliders)) {
    const std::string shape_name = name + "_shape_" + padded(static_cast<uint32_t>(nodes.size()) + 1, 2);
    ColliderNode& added = nodes.emplace_back(ColliderNode{add_child(document, body.node, shape_name)});
    if (collider.type == RUBBLE_COLLIDER_BOX) {
      added.box = &collider;
    } else {
      added.mesh = add_collider_mesh(document, shape_name, collider_shape(document.bundle, collider));
    }
  }
  return nodes;
}

void add_omi_body(GltfDocument& document, const GltfRigidBody& body, const std::string& name) {
  // No inertia: Godot would drop its orientation, and does better by working it out from the shapes.
  ExportJson motion;
  motion["type"] = document.options.dynamic ? "dynamic" : "static";
  motion["mass"] = short_number(body.masses.mass);
  node_extension(document, body.node, kOmiBody)["motion"] = std::move(motion);

  // Godot makes one object of each node, and a rigid body wins over a mesh, so a child has to show the mesh.
  if (const uint32_t mesh = document.root["nodes"][body.node].value("mesh", kNone); mesh != kNone) {
    const uint32_t child = add_child(document, body.node, name + "_mesh");
    document.root["nodes"][child]["mesh"] = mesh;
  }

  for (const ColliderNode& collider : add_collider_nodes(document, body, name)) {
    ExportJson shape;
    if (collider.box != nullptr) {
      shape = place_box(document, collider.node, *collider.box);
    } else {
      const char* type = collider.convex ? "convex" : "trimesh";
      shape["type"] = type;
      shape[type]["mesh"] = collider.mesh;
    }
    const uint32_t index = append_to_extension(document, kOmiShape, "shapes", std::move(shape));
    node_extension(document, collider.node, kOmiBody)["collider"]["shape"] = index;
  }
}

uint32_t use_physics_material(GltfDocument& document, uint32_t index) {
  const auto known = document.physics_materials.find(index);
  if (known != document.physics_materials.end()) return known->second;
  const auto& surface = row<rubble_surface>(document.bundle.surfaces, index);
  ExportJson material;
  material["staticFriction"] = short_number(surface.friction);
  material["dynamicFriction"] = short_number(surface.friction);
  material["restitution"] = short_number(surface.restitution);
  return document.physics_materials[index] =
             append_to_extension(document, kKhrBody, "physicsMaterials", std::move(material));
}

void add_khr_body(GltfDocument& document, const GltfRigidBody& body, const std::string& name) {
  // A node without motion would stand still too, but would lose its mass, and its colliders would not be one rigid
  // body.
  ExportJson motion;
  if (!document.options.dynamic) motion["isKinematic"] = true;
  motion["mass"] = short_number(body.masses.mass);
  motion["centerOfMass"] = std::vector<double>(3);
  if (std::all_of(body.masses.inertia, body.masses.inertia + 3, [](float moment) { return moment > 0; })) {
    motion["inertiaDiagonal"] = short_numbers(body.masses.inertia);
    motion["inertiaOrientation"] = short_numbers(body.masses.inertia_rotation);
  }
  node_extension(document, body.node, kKhrBody)["motion"] = std::move(motion);

  for (const ColliderNode& collider : add_collider_nodes(document, body, name)) {
    ExportJson json;
    if (collider.box != nullptr) {
      json["geometry"]["shape"] =
          append_to_extension(document, kKhrShapes, "shapes", place_box(document, collider.node, *collider.box));
    } else {
      json["geometry"]["mesh"] = collider.mesh;
      json["geometry"]["convexHull"] = collider.convex;
    }
    json["physicsMaterial"] = use_physics_material(document, body.surface);
    node_extension(document, collider.node, kKhrBody)["collider"] = std::move(json);
  }
}

void add_unreal_colliders(GltfDocument& document, const GltfRigidBody& body, const std::string& name) {
  const Rows<rubble_collider> colliders(document.bundle.colliders, body.colliders);
  for (uint32_t index = 0; index < colliders.size(); ++index) {
    const std::string collider_name = unreal_collider_name(name, colliders[index], index);
    const uint32_t mesh = add_collider_mesh(document, collider_name, collider_shape(document.bundle, colliders[index]));
    const uint32_t node = add_child(document, body.node, collider_name);
    document.root["nodes"][node]["mesh"] = mesh;
  }
}

}  // namespace

void add_physics(GltfDocument& document, const GltfRigidBody& body) {
  const auto name = document.root["nodes"][body.node]["name"].get<std::string>();
  switch (document.options.physics) {
    case PhysicsFormat::none:
      return;
    case PhysicsFormat::omi:
      return add_omi_body(document, body, name);
    case PhysicsFormat::khr:
      return add_khr_body(document, body, name);
    case PhysicsFormat::unreal:
      return add_unreal_colliders(document, body, name);
  }
}

}  // namespace rubble
