// SPDX-License-Identifier: MIT
#include "cues.h"

#include <tuple>

#include "opened_bundle.h"
#include "transforms.h"

namespace rubble_godot {
namespace {

using namespace godot;

/// Of bullets, and as many of the other kinds together.
constexpr size_t kMostCues = 32;
/// In metres: events of one kind that are nearer each other than this make one cue.
constexpr float kMergingDistance = 0.9F;
/// In metres: a bullet that landed further from the visible surface has knocked that away.
constexpr float kMarkingDistance = 0.02F;
/// A body of more chunks raises no more dust.
constexpr int kMostChunksWeighed = 32;

/// Cut faces have the colour of their own solid, even where the outside is one texture for a whole kit. A chunk
/// that has not been decoded goes by its part.
uint32_t dust_material(const rubble_bundle& bundle, uint32_t chunk, uint32_t surface) {
  const auto& own = row<rubble_chunk>(bundle.chunks, chunk);
  rubble_span ranges = row<rubble_mesh>(bundle.meshes, own.mesh).ranges;
  if (ranges.count == 0) ranges = row<rubble_mesh>(bundle.meshes, row<rubble_part>(bundle.parts, own.part).mesh).ranges;
  std::tuple<bool, bool, uint32_t, uint32_t> best{false, false, 0, RUBBLE_NONE};
  for (uint32_t i = 0; i < ranges.count; ++i) {
    const rubble_range& range = row<rubble_range>(bundle.ranges, ranges.first + i);
    const rubble_material& material = row<rubble_material>(bundle.materials, range.material);
    const bool is_interior = material.flags & RUBBLE_MATERIAL_INTERIOR;
    best = std::max(best, {material.surface == surface, is_interior, range.count, range.material});
  }
  return std::get<3>(best);
}

/// Of the loose body that a chunk is in, or of the chunk alone while it stands. Not scaled.
float volume_around(const rubble_bundle& bundle, const rubble_instance* instance, uint32_t chunk) {
  rubble_chunk_state state{};
  rubble_get_chunk(instance, chunk, &state);
  if (state.body >= RUBBLE_STANDING) return row<rubble_chunk>(bundle.chunks, chunk).body.volume;
  float volume = 0;
  chunk = state.body;
  for (int i = 0; i < kMostChunksWeighed && rubble_get_chunk(instance, chunk, &state) == RUBBLE_OK; ++i) {
    volume += row<rubble_chunk>(bundle.chunks, chunk).body.volume;
    chunk = state.next;
  }
  return volume;
}

}  // namespace

std::optional<Cues::Kind> Cues::kind_of(const rubble_event& event) {
  if (event.type == RUBBLE_EVENT_SOUND) return event.material == RUBBLE_NONE ? Kind::kImpact : Kind::kBullet;
  if (event.type == RUBBLE_EVENT_BREAK || event.type == RUBBLE_EVENT_SHATTER) return Kind::kBreak;
  if (event.type == RUBBLE_EVENT_FALL) return Kind::kFall;
  if (event.type == RUBBLE_EVENT_CHIP) return Kind::kChip;
  return std::nullopt;
}

void Cues::note(int64_t node, const rubble_bundle& bundle, const Vector3& scale, const rubble_event& event) {
  // What follows a reset or a load tells of old damage.
  if (event.type == RUBBLE_EVENT_CLEAR) rebuilt_node_ = node;
  const bool is_sound = event.type == RUBBLE_EVENT_SOUND;
  const std::optional<Kind> kind = kind_of(event);
  if (!kind || (!is_sound && node == rebuilt_node_)) return;

  const uint32_t chunk = event.chunk == RUBBLE_NONE ? event.body : event.chunk;
  const bool is_bullet = kind == Kind::kBullet;
  Cue cue{.kind = *kind,
          .node = node,
          .surface_row = is_bullet ? row<rubble_material>(bundle.materials, event.material).surface
                                   : row<rubble_chunk>(bundle.chunks, chunk).surface,
          .position = event.motion.pose.position,
          .velocity = event.motion.velocity,
          .volume = event.mass.volume,
          .loudness = *event.clip ? event.loudness : 0,
          .clip = String(event.clip),
          .surface = String()};
  if (is_sound) {
    cue.volume = volume_around(bundle, event.instance, chunk) * std::abs(scale.v[0] * scale.v[1] * scale.v[2]);
  } else if (event.mass.mass > 0) {
    cue.velocity = cue.velocity + event.impulse * (1 / event.mass.mass);
  }

  if (is_bullet ? bullet_count_ == kMostCues : merge(cue)) return;
  cue.surface = String(rubble_text(&bundle, row<rubble_surface>(bundle.surfaces, cue.surface_row).name));
  cue.material = dust_material(bundle, chunk, cue.surface_row);
  if (is_bullet) find_spot(event, cue);
  bullet_count_ += is_bullet;
  cues_.push_back(cue);
}

/// Returns false if the cue needs a place of its own, and there is one. Without one it joins the nearest of its kind.
bool Cues::merge(const Cue& cue) {
  const bool is_full = cues_.size() - bullet_count_ == kMostCues;
  Cue* nearest = nullptr;
  float least_distance = is_full ? INFINITY : kMergingDistance;
  for (Cue& other : cues_) {
    if (other.kind != cue.kind || other.node != cue.node || other.surface_row != cue.surface_row) continue;
    const float distance = length(other.position - cue.position);
    if (distance >= least_distance) continue;
    least_distance = distance;
    nearest = &other;
  }
  if (!nearest) return is_full;
  nearest->volume += cue.volume;
  const float share = nearest->volume > 0 ? cue.volume / nearest->volume : 0;
  nearest->position = nearest->position + (cue.position - nearest->position) * share;
  nearest->velocity = nearest->velocity + (cue.velocity - nearest->velocity) * share;
  if (cue.loudness > nearest->loudness) std::tie(nearest->loudness, nearest->clip) = std::tie(cue.loudness, cue.clip);
  return true;
}

void Cues::find_spot(const rubble_event& event, Cue& cue) const {
  rubble_spot spot;
  rubble_chunk_state state;
  if (rubble_find_chunk(event.instance, RUBBLE_NONE, cue.position, &spot) != RUBBLE_OK ||
      rubble_get_chunk(event.instance, spot.chunk, &state) != RUBBLE_OK)
    return;
  cue.normal = spot.normal;
  // Sounds are the last events, so this bullet's chips are known. Their crater needs no mark.
  const bool has_crater = std::ranges::any_of(cues_, [&](const Cue& other) {
    return other.kind == Kind::kChip && length(other.position - cue.position) < kMergingDistance;
  });
  if (has_crater || state.broken || std::abs(spot.distance) > kMarkingDistance) return;
  cue.position = spot.position;
  cue.marked_chunk = spot.chunk;
}

Array Cues::take() {
  static constexpr const char* kKinds[] = {"bullet", "impact", "break", "fall", "chip"};
  Array taken(cues_.size());
  int64_t index = 0;
  for (const Cue& cue : cues_)
    taken.set(index++, Dictionary()
                           .with("kind", kKinds[int(cue.kind)])
                           .with("node", cue.node)
                           .with("position", cue.position)
                           .with("velocity", cue.velocity)
                           .with("volume", cue.volume)
                           .with("loudness", cue.loudness)
                           .with("clip", cue.clip)
                           .with("surface", cue.surface)
                           .with("material", cue.material)
                           .with("normal", cue.normal)
                           .with("marked_chunk", cue.marked_chunk));
  *this = {};
  return taken;
}

}  // namespace rubble_godot
