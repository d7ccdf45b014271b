#include <rubble/collapse.h>
#include <rubble/drawing.h>
#include <rubble/network.h>
#include <xxhash.h>

#include <array>
#include <cstring>
#include <fstream>
#include <iterator>
#include <vector>

#include "fuzz/targets.h"

namespace rubble::fuzz {
namespace {

using Memory = std::vector<uint8_t>;

/// An instance with a checked bundle, and options if it is given a structure.
class Session {
 public:
  Session(const rubble_bundle& bundle, const rubble_structure* structure, uint32_t peer) : bundle_(bundle) {
    rubble_settings settings = rubble_default_settings();
    settings.id = 40;  // That of the fixtures' messages.
    settings.peer = peer;
    settings.peer_count = 4;
    rubble_options options{sizeof options};
    rubble_default_options(&options);
    options.structure = structure;
    memory_.resize(structure != nullptr ? rubble_instance_size_with(&bundle, &settings, &options)
                                        : rubble_instance_size(&bundle, &settings));
    if (structure != nullptr) {
      rubble_create_with(&instance, &bundle, &settings, &options, memory_.data(), memory_.size());
    } else {
      rubble_create(&instance, &bundle, &settings, memory_.data(), memory_.size());
    }
  }

  /// A few steps of all that a game does.
  void play() const {
    if (instance == nullptr) return;
    std::vector<uint32_t> indices(3 * size_t{bundle_.triangles.count});
    std::vector<rubble_span> lists(bundle_.materials.count);
    std::vector<rubble_matrix> poses(size_t{bundle_.chunks.count} + bundle_.parts.count);
    for (uint32_t step = 0; step < 3; ++step) {
      take_events();
      const rubble_float3 point{{1, static_cast<float>(step), 0.5F}};
      rubble_spot spot{};
      rubble_hit hit;
      rubble_find_chunk(instance, RUBBLE_NONE, point, &spot);
      rubble_point_hit(instance, spot.chunk, point, &hit);
      const rubble_impact impact{spot.chunk, RUBBLE_CAUSE_STRUCK, point, {{0, 0, -3000}}, 0.1F};
      const rubble_blast blast{point, 9000, 1.5F};
      step == 1 ? rubble_detonate(&instance, 1, &blast) : rubble_strike(instance, &impact, nullptr);
      take_events();
      const rubble_motion motion{{point, {{0, 0, 0, 1}}}, {{0, step == 1 ? -9.0F : 0.0F, 0}}};
      for (uint32_t body = 0; body < bundle_.chunks.count; ++body) rubble_move(instance, body, &motion);
      rubble_advance(instance, 0.4F);
    }
    rubble_limit_debris(&instance, 1, 2);
    take_events();
    rubble_write_indices(instance, indices.data(), indices.size(), lists.data(), lists.size());
    rubble_write_poses(instance, poses.data(), poses.size());
    std::array<uint8_t, RUBBLE_LEAST_CAPACITY> packet{};
    for (size_t size = 1;
         size > 0 && rubble_write_damage(instance, packet.data(), packet.size(), &size) == RUBBLE_OK;) {
    }
    const Memory saved = snapshot();
    require(rubble_load(instance, saved.data(), saved.size()) == RUBBLE_OK, "an instance loads its own snapshot");
  }

  Memory snapshot() const {
    size_t size = 0;
    rubble_write_snapshot(instance, nullptr, 0, &size);
    Memory bytes(size);
    rubble_write_snapshot(instance, bytes.data(), bytes.size(), &size);
    bytes.resize(size);
    return bytes;
  }

  rubble_instance* instance = nullptr;

 private:
  void take_events() const {
    for (rubble_event event; rubble_next_event(instance, &event) != 0;) {
      require(event.body == RUBBLE_NONE || event.body == RUBBLE_STANDING || event.body < bundle_.chunks.count,
              "an event's body exists");
      require(event.clip != nullptr, "an event has a clip");
    }
  }

  const rubble_bundle& bundle_;
  Memory memory_;
};

struct Opened {
  explicit Opened(Memory file) : bytes(std::move(file)) {
    is_open = rubble_open(&bundle, bytes.data(), bytes.size()) == RUBBLE_OK;
    if (!is_open) return;
    structure_memory.resize(rubble_structure_size(&bundle));
    rubble_create_structure(&structure, &bundle, structure_memory.data(), structure_memory.size());
  }

  Memory bytes, structure_memory;
  rubble_bundle bundle{};
  rubble_structure* structure = nullptr;
  bool is_open = false;
};

Memory fixture_house() {
  std::ifstream file(RUBBLE_SOURCE_DIR "/tests/fixtures/v2/house.rubble", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

bool open_as_bundle(std::string_view bytes) {
  constexpr size_t kChecksumAt = 8, kCheckedFrom = 16;
  Memory file(bytes.begin(), bytes.end());
  if (file.size() > kCheckedFrom) {
    const uint64_t checksum = XXH64(&file[kCheckedFrom], file.size() - kCheckedFrom, 0);
    std::memcpy(&file[kChecksumAt], &checksum, sizeof checksum);
  }
  const Opened opened(std::move(file));
  if (!opened.is_open) return false;
  Session(opened.bundle, nullptr, 0).play();
  Session(opened.bundle, opened.structure, 0).play();
  return true;
}

bool receive_as_message(std::string_view bytes) {
  static const Opened house(fixture_house());
  Memory message(bytes.begin(), bytes.end());
  if (message.size() > sizeof(uint32_t)) {
    uint32_t hash = 2166136261;
    for (size_t i = 0; i + sizeof hash < message.size(); ++i) hash = (hash ^ message[i]) * 16777619;
    std::memcpy(&message[message.size() - sizeof hash], &hash, sizeof hash);
  }
  bool accepted = false;
  for (const uint32_t peer : {0, 2, 3}) {
    const Session session(house.bundle, peer == 3 ? nullptr : house.structure, peer);
    const Memory before = session.snapshot();
    rubble_claim claim{sizeof claim};
    const rubble_result foreseen = rubble_preview(session.instance, message.data(), message.size(), &claim);
    const rubble_result result = rubble_receive(session.instance, message.data(), message.size(), 0.1F);
    require(result == foreseen, "a preview foresees the result");
    require(result == RUBBLE_OK || session.snapshot() == before, "a refused message leaves no trace");
    if (result == RUBBLE_OK) session.play();
    if (rubble_load(session.instance, message.data(), message.size()) == RUBBLE_OK) session.play();
    rubble_refuse(session.instance, message.data(), message.size());
    accepted = accepted || result == RUBBLE_OK;
  }
  return accepted;
}

}  // namespace rubble::fuzz
