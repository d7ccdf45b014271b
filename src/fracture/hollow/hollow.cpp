#include "fracture/hollow/hollow.h"

#include "diagnostics/invariant.h"
#include "fracture/cells/voronoi.h"
#include "fracture/hollow/carve.h"
#include "fracture/hollow/remains.h"
#include "fracture/hollow/rooms.h"
#include "fracture/messages.h"
#include "fracture/structures.h"
#include "geometry/buckets.h"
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
};

bool stays_solid(const Member& member) { return member.body->is_ground && member.recipe->hollow.is_word; }

/// Bodies that touch and have the same setting share their rooms, so that a house of many parts has one inside.
Buckets<uint32_t> group_members(std::span<const Member> members, double reach) {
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
  const uint32_t count = groups.label(group_of);
  return members_by_label(group_of, count);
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
  std::vector<Cell> cells;
  for (const Room& room : find_rooms(bulk)) {
    RUBBLE_ASSERT(std::ranges::all_of(room.walls, [&](const Plane& wall) { return wall.distance(room.centre) < 0; }));
    cells.push_back(convex_cell(room.centre, room.walls, heap.bounds));
  }

  for_each_index(group.size(), [&](size_t i) {
    Body body = *group[i]->body;
    bool changed = false;
    for (const Cell& cell : cells) changed = carve(body, cell) || changed;
    if (changed) group[i]->remains = separate_bodies(tidy_remains(body), group[i]->reach);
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
  const Buckets<uint32_t> groups = group_members(members, reach_at(company.scale));
  for_each_index(groups.size(), [&](size_t index) {
    std::vector<Member*> group;
    for (const uint32_t member : groups[index]) group.push_back(&members[member]);
    hollow_group(group, company);
  });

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
