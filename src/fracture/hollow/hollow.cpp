#include "fracture/hollow/hollow.h"

#include "diagnostics/invariant.h"
#include "fracture/hollow/carve.h"
#include "fracture/hollow/floors.h"
#include "fracture/hollow/rooms.h"
#include "fracture/messages.h"
#include "fracture/structures.h"
#include "geometry/contact.h"
#include "geometry/oriented_box.h"
#include "geometry/parallel.h"
#include "geometry/roots.h"
#include "solid/bodies.h"

namespace rubble {
namespace {

/// One body of a node that is to be hollow.
struct Member {
  const NodeRecipe* recipe;
  uint32_t node;
  const Body* body;
  double reach;                              ///< That of its node.
  std::optional<std::vector<Body>> remains;  ///< Set if it was carved.
};

/// What a body's size is compared with.
struct Company {
  double scale = 0;    ///< The model's.
  double largest = 0;  ///< The diagonal of the largest body that may be hollowed.
  double storey = 0;   ///< The usual height of one, at the scale that the model is drawn to.
};

bool stays_solid(const Member& member) { return member.body->is_ground && member.recipe->hollow.is_word; }

/// Bodies that touch and have the same setting share their rooms, so that a house of many parts has one inside.
std::vector<std::vector<Member*>> group_members(std::span<Member> members, double reach) {
  std::vector<TriangleSet> sets;
  sets.reserve(members.size());
  for (const Member& member : members) sets.emplace_back(member.body->points, member.body->triangles);
  DisjointSets groups(members.size());
  for_each_near_pair(sets, reach, [&](uint32_t a, uint32_t b) {
    const NodeRecipe &first = *members[a].recipe, &second = *members[b].recipe;
    if (&first == &second || first.hollow != second.hollow || first.movable || second.movable) return;
    if (stays_solid(members[a]) || stays_solid(members[b])) return;
    if (groups.root(a) != groups.root(b) && in_contact(sets[a], sets[b], reach)) groups.join(a, b);
  });
  std::vector<uint32_t> group_of;
  std::vector<std::vector<Member*>> gathered(groups.label(group_of));
  for (size_t i = 0; i < members.size(); ++i) gathered[group_of[i]].push_back(&members[i]);
  return gathered;
}

/// All the bodies as one, without their faces.
Body heap_of(std::span<Member* const> group) {
  Shape shape;
  Body heap;
  for (const Member* member : group) {
    for (const Solid& solid : member->body->solids) heap.solids.emplace_back(solid).first += shape.triangles.size();
    shape.append(member->body->points, member->body->triangles);
    heap.bounds.add(member->body->bounds);
    heap.volume += member->body->volume;
    heap.area += member->body->area;
  }
  heap.points = std::move(shape.points);
  heap.triangles = std::move(shape.triangles);
  return heap;
}

/// `auto` goes by the volume, since a long, low shed has the walls of a shed and not those of a castle.
double thickness_for(std::span<Member* const> group, const Body& heap) {
  if (!group[0]->recipe->hollow.is_word) return group[0]->recipe->hollow.number;
  double share = 0;
  for (const Member* member : group) {
    for (const Solid& solid : member->body->solids)
      share += member->recipe->made_of(solid.material).wall_share * solid.extent.volume / heap.volume;
  }
  return std::max(share * cube_root(heap.volume), kThinnestWallShare * heap.bounds.diagonal());
}

/// Whatever only the core held would hang in mid-air. All the rest is joined by the outer wall.
void drop_floating(std::span<Member* const> group, double reach) {
  std::vector<TriangleSet> sets;
  const auto for_each_body = [&](const auto& visit) {
    for (Member* member : group) {
      if (!member->remains) visit(*member->body);
      for (const Body& body : member->remains ? std::span<const Body>(*member->remains) : std::span<const Body>())
        visit(body);
    }
  };
  for_each_body([&](const Body& body) { sets.emplace_back(body.points, body.triangles); });
  if (sets.size() < 2) return;
  DisjointSets islands(sets.size());
  join_in_contact(sets, reach, islands);
  std::vector<Bounds> boxes(sets.size());
  for (uint32_t i = 0; i < sets.size(); ++i) boxes[islands.root(i)].add(sets[i].bounds());
  const Bounds inside = std::ranges::max(boxes, {}, &Bounds::diagonal).grown(-reach);
  uint32_t next = 0;
  for (Member* member : group) {
    if (!member->remains) {
      ++next;
      continue;
    }
    std::vector<Body> held;
    for (Body& body : *member->remains) {
      if (!inside.contains(boxes[islands.root(next++)])) held.push_back(std::move(body));
    }
    member->remains = std::move(held);
  }
}

/// Whether a core this wide would be room enough for a person, however thin the thing is for its size.
bool is_roomy(double width, double thickness) {
  constexpr double kHeadroomMetres = 2;
  return width - 2 * thickness >= kHeadroomMetres;
}

/// `auto` leaves rods, plates and the small things among larger ones solid, as they are in life.
bool is_slight(const Body& heap, double thickness, const Company& company) {
  constexpr double kSlenderness = 8, kTwigMetres = 0.05, kTwigShare = 0.25, kStoneMetres = 1, kStoneShare = 0.1;
  const Vec3 size = bounding_box(heap.points, spread_axes(heap.points)).size();
  const auto [width, span] = std::minmax({size.x, size.y, size.z});
  return (span > kSlenderness * width && !is_roomy(width, thickness)) ||
         (width < kTwigMetres && span < kTwigShare * company.scale) ||
         (width < kStoneMetres && span < kStoneShare * company.largest);
}

/// The same for what is thin everywhere but spreads in all directions, such as the four walls of a kit's house.
bool is_shallow(const Bulk& bulk) {
  constexpr double kLeastDepth = 2.5;  // In thicknesses.
  const double depth = bulk.core().empty() ? 0 : bulk.core()[0].depth;
  return depth < kLeastDepth * bulk.thickness() && !is_roomy(2 * depth, bulk.thickness());
}

bool wants_floors(std::span<Member* const> group) {
  return std::ranges::all_of(group, [](const Member* member) { return member->recipe->floors; }) &&
         std::ranges::any_of(group, [](const Member* member) { return !member->body->is_ground; });
}

Facade facade_of(std::span<Member* const> group, double storey) {
  Facade facade{storey};
  for (const Member* member : group) facade.add(*member->body, *member->recipe);
  return facade;
}

/// A file is drawn to one scale, which its largest building shows best. A barrel beside a house is no small house.
double storey_of(std::span<const std::vector<Member*>> groups) {
  std::span<Member* const> largest;
  double most = 0;
  for (const std::vector<Member*>& group : groups) {
    double volume = 0;
    for (const Member* member : group) volume += member->body->is_ground ? 0 : member->body->volume;
    if (volume <= most) continue;
    most = volume;
    largest = group;
  }
  const double small = storey_in_proportion(most);
  return small < kStoreyMetres && is_miniature(facade_of(largest, small)) ? small : kStoreyMetres;
}

void hollow_group(std::span<Member* const> group, const Company& company) {
  if (stays_solid(*group[0])) return;
  const Body heap = heap_of(group);
  const double thickness = thickness_for(group, heap);
  const Vec3 size = heap.bounds.size();
  if (std::min({size.x, size.y, size.z}) <= 2 * thickness) return;
  const bool is_auto = group[0]->recipe->hollow.is_word;
  if (is_auto && is_slight(heap, thickness, company)) return;
  const Bulk bulk(heap, thickness);
  if (is_auto && is_shallow(bulk)) return;
  const std::vector<Room> rooms = find_rooms(bulk);
  std::optional<Facade> facade;
  if (wants_floors(group)) facade = facade_of(group, company.storey);
  const std::vector<std::vector<Cell>> cells = cells_of_rooms(rooms, heap.bounds, thickness, facade);

  for_each_index(group.size(), [&](size_t i) {
    const Body& body = *group[i]->body;
    // No floor is made of what lies wholly in a room.
    const auto holds_body = [&](const Room& room) {
      return std::ranges::all_of(body.points, [&](const Vec3& point) { return room.holds(point, 0); });
    };
    if (std::ranges::any_of(rooms, holds_body)) {
      group[i]->remains.emplace();
    } else if (std::optional<Body> left = carve(body, cells)) {
      group[i]->remains = separate_bodies(std::move(*left), group[i]->reach);
    }
  });
  drop_floating(group, reach_at(company.scale));
}

}  // namespace

void hollow(const Recipe& recipe, std::span<RepairedNode> nodes, Diagnostics& diagnostics) {
  std::vector<Member> members;
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    if (recipe.nodes[i].hollow == WallThickness{}) continue;
    for (const Body& body : nodes[i].bodies) {
      refuse_too_thin_walls(recipe.nodes[i], body.bounds);
      members.push_back({&recipe.nodes[i], i, &body, nodes[i].reach});
    }
  }
  if (members.empty()) return;
  Company company{scale_of(nodes)};
  for (const Member& member : members) {
    if (!stays_solid(member)) company.largest = std::max(company.largest, member.body->bounds.diagonal());
  }
  const std::vector<std::vector<Member*>> groups = group_members(members, reach_at(company.scale));
  if (std::ranges::any_of(recipe.nodes, &NodeRecipe::floors)) company.storey = storey_of(groups);
  for_each_index(groups.size(), [&](size_t i) { hollow_group(groups[i], company); });

  if (std::ranges::none_of(members, [](const Member& member) { return member.remains.has_value(); })) {
    diagnostics.note("no-core", "the model stays solid, since it is ground, or too thin for a core between such walls");
    return;
  }
  for (auto member = members.begin(); member != members.end();) {
    const uint32_t node = member->node;
    std::vector<Body> bodies;
    for (; member != members.end() && member->node == node; ++member) {
      if (!member->remains) bodies.push_back(*member->body);
      if (member->remains) std::ranges::move(*member->remains, std::back_inserter(bodies));
    }
    // A part that lay wholly in the core stays, as furniture does in a room.
    if (!bodies.empty()) nodes[node].bodies = std::move(bodies);
  }
}

}  // namespace rubble
