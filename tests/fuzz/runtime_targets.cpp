#include <rubble/drawing.h>
#include <rubble/network.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include "fuzz/checksum.h"
#include "fuzz/targets.h"

namespace rubble::fuzz {
namespace {

using Memory = std::vector<uint8_t>;

struct Opened {
  explicit Opened(Memory file)
      : bytes(std::move(file)), is_open(rubble_open(&bundle, bytes.data(), bytes.size()) == RUBBLE_OK) {}
  Opened(const Opened&) = delete;
  ~Opened() { rubble_close(&bundle); }

  Memory bytes;
  rubble_bundle bundle{};
  bool is_open;
};

Memory stored(const std::string& name) {
  std::ifstream file(RUBBLE_SOURCE_DIR "/tests/fixtures/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Memory stored_house() { return stored("v2/house.rubble"); }

/// The stored house without its anchors.
Memory house_as_prop() {
  Opened house(stored_house());
  for (uint32_t index = 0; index < house.bundle.chunks.count; ++index) {
    const uint8_t* row = house.bundle.chunks.rows + size_t{index} * house.bundle.chunks.stride;
    house.bytes[row - house.bytes.data() + offsetof(rubble_chunk, flags)] &= ~RUBBLE_ANCHORED;
  }
  mend_checksum(house.bytes);
  return house.bytes;
}

/// One peer's world: the bundle, a mirrored copy on it, the stored house beside it, and a prop.
class Session {
 public:
  /// Every `scarcity`-th request for memory fails once the level is built, or none for 0.
  Session(const rubble_bundle& bundle, uint32_t peer, uint32_t scarcity) {
    static const Opened house(stored_house()), prop(house_as_prop());
    rubble_world_settings settings = rubble_default_world_settings();
    settings.allocator = {allocate, [](void*, void* memory, size_t) { std::free(memory); }, this};
    if (peer == 0) settings.level.touches = touches_ground;
    settings.peer = peer;
    settings.peer_count = 4;
    settings.most_debris = 12;
    settings.fade_seconds = 0.5F;
    rubble_world* made = nullptr;
    require(rubble_create_world(&made, &settings) == RUBBLE_OK, "a world is made");
    world_.reset(made);
    place(bundle, {{0, 0, 0}}, 1);
    place(bundle, {{4, 3, 0}}, -1);
    place(house.bundle, {{-3.75F, 0, 0}}, 1);
    place(prop.bundle, {{0, 0, 2}}, 0.5F);
    rubble_advance(world(), 0);
    scarcity_ = scarcity;
  }
  Session(const Session&) = delete;

  /// A few steps of all that a game does.
  void play() {
    for (uint32_t step = 0; step < 3; ++step) {
      take_events();
      const rubble_float3 point{{1, static_cast<float>(step), 0.5F}};
      hit(point, step);
      take_events();
      const rubble_motion motion{{point, {{0, 0, 0, 1}}}, {{0, step == 1 ? -9.0F : 0.0F, 0}}};
      for (const Placed& piece : pieces_) move_bodies(piece, motion);
      call([&] { return rubble_advance(world(), 0.4F); });
    }
    take_events();
    draw(pieces_[0]);
    std::array<uint8_t, RUBBLE_LEAST_CAPACITY> packet{};
    for (size_t size = 1; size > 0 && rubble_write_damage(world(), packet.data(), packet.size(), &size) == RUBBLE_OK;) {
    }
    const Memory saved = snapshot(target());
    const rubble_result loaded = call([&] { return rubble_load(target(), saved.data(), saved.size()); });
    require(loaded == RUBBLE_OK || loaded == RUBBLE_ERROR_OUT_OF_MEMORY, "an instance loads its own snapshot");
  }

  /// Makes a call, and checks the world after it.
  template <class Call>
  rubble_result call(const Call& function) {
    const auto before = scarcity_ > 0 ? chunks() : Chunks();
    const rubble_result result = function();
    const char* broken = rubble_check_world(world());
    require(broken == nullptr, broken);
    if (result == RUBBLE_ERROR_OUT_OF_MEMORY) require(chunks() == before, "running out of memory changes nothing");
    return result;
  }

  Memory state() const {
    Memory all;
    for (const Placed& piece : pieces_) {
      const Memory saved = snapshot(piece.instance);
      all.insert(all.end(), saved.begin(), saved.end());
    }
    return all;
  }

  rubble_world* world() const { return world_.get(); }
  rubble_instance* target() const { return pieces_[0].instance; }

 private:
  struct Placed {
    rubble_instance* instance;
    const rubble_bundle* bundle;
  };

  using Chunks = std::vector<std::pair<uint32_t, uint32_t>>;

  /// Each one's body, and the bits of its health.
  Chunks chunks() const {
    Chunks all;
    rubble_chunk_state state;
    for (const Placed& piece : pieces_)
      for (uint32_t chunk = 0; rubble_get_chunk(piece.instance, chunk, &state) == RUBBLE_OK; ++chunk)
        all.emplace_back(state.body, std::bit_cast<uint32_t>(state.health));
    return all;
  }

  static void* allocate(void* user, size_t size) {
    Session& session = *static_cast<Session*>(user);
    return session.scarcity_ > 0 && ++session.requests_ % session.scarcity_ == 0 ? nullptr : std::malloc(size);
  }

  static int touches_ground(void* /*user*/, const rubble_instance* /*instance*/, const rubble_float3* points,
                            uint32_t count) {
    return std::ranges::any_of(std::span(points, count), [](const rubble_float3& point) { return point.v[1] <= 0; });
  }

  static Memory snapshot(const rubble_instance* instance) {
    size_t size = 0;
    rubble_write_snapshot(instance, nullptr, 0, &size);
    Memory bytes(size);
    rubble_write_snapshot(instance, bytes.data(), bytes.size(), &size);
    bytes.resize(size);
    return bytes;
  }

  static void draw(const Placed& piece) {
    const rubble_bundle& bundle = *piece.bundle;
    std::vector<uint32_t> indices(3 * size_t{bundle.triangles.count});
    std::vector<rubble_span> lists(bundle.materials.count);
    std::vector<rubble_matrix> poses(size_t{bundle.chunks.count} + bundle.parts.count);
    rubble_write_indices(piece.instance, indices.data(), indices.size(), lists.data(), lists.size());
    rubble_write_poses(piece.instance, poses.data(), poses.size());
  }

  void place(const rubble_bundle& bundle, const rubble_float3& position, float width) {
    rubble_settings settings = rubble_default_settings();
    settings.id = 40 + pieces_.size();  // The stored messages are for 40.
    settings.user = const_cast<rubble_bundle*>(&bundle);
    settings.pose.position = position;
    settings.scale.v[0] = width;
    rubble_instance* instance = nullptr;
    require(rubble_create(world(), &bundle, &settings, &instance) == RUBBLE_OK, "a bundle that opens can be placed");
    pieces_.push_back({instance, &bundle});
  }

  void hit(const rubble_float3& point, uint32_t step) {
    rubble_spot spot{};
    rubble_hit made_of;
    rubble_find_chunk(target(), RUBBLE_NONE, point, &spot);
    rubble_point_hit(target(), spot.chunk, point, &made_of);
    const rubble_contact ball{.instance = target(),
                              .chunk = spot.chunk,
                              .point = point,
                              .normal = {{0, 0, -1}},
                              .speed = 10,
                              .other = step,
                              .other_mass = 300,
                              .other_box = {{point, {{0, 0, 0, 1}}}, {{0.6F, 0.1F, 0.1F}}}};
    const rubble_blast blast{point, 9000, 2.5F};
    call([&] { return step == 1 ? rubble_explode(world(), &blast) : rubble_collide(world(), &ball, 1, nullptr); });
  }

  /// Every body moves, and touches a chunk of the first piece.
  void move_bodies(const Placed& piece, const rubble_motion& motion) {
    std::vector<rubble_contact> contacts;
    for (uint32_t body = 0; body < piece.bundle->chunks.count; ++body) {
      rubble_chunk_state chunk{};
      rubble_get_chunk(piece.instance, body, &chunk);
      if (chunk.body != body) continue;
      call([&] { return rubble_move(piece.instance, body, &motion); });
      contacts.push_back(
          {piece.instance, target(), body, body / 2, motion.pose.position, {{0, 1, 0}}, 0, -motion.velocity.v[1]});
    }
    call([&] { return rubble_collide(world(), contacts.data(), contacts.size(), nullptr); });
  }

  void take_events() const {
    for (rubble_event event; rubble_next_event(world(), &event) != 0;) {
      const uint32_t chunks = static_cast<const rubble_bundle*>(event.user)->chunks.count;
      require(event.body == RUBBLE_NONE || event.body == RUBBLE_STANDING || event.body < chunks,
              "an event's body exists");
      require(event.clip != nullptr, "an event has a clip");
    }
  }

  uint32_t scarcity_ = 0, requests_ = 0;
  std::unique_ptr<rubble_world, decltype(&rubble_destroy_world)> world_{nullptr, rubble_destroy_world};
  std::vector<Placed> pieces_;
};

/// One input in four is played short of memory.
uint32_t scarcity_for(const Memory& input) {
  const uint64_t hash = XXH64(input.data(), input.size(), 0);
  return hash % 4 == 0 ? 1 + hash / 4 % 24 : 0;
}

bool receive_on(Session& session, const Memory& message) {
  const Memory before = session.state();
  rubble_world* world = session.world();
  rubble_claim claim{};
  const rubble_result foreseen =
      session.call([&] { return rubble_preview(world, message.data(), message.size(), &claim); });
  const rubble_result result =
      session.call([&] { return rubble_receive(world, message.data(), message.size(), 0.1F); });
  require(result == foreseen || result == RUBBLE_ERROR_OUT_OF_MEMORY || foreseen == RUBBLE_ERROR_OUT_OF_MEMORY,
          "a preview foresees the result");
  require(result == RUBBLE_OK || session.state() == before, "a refused message leaves no trace");
  if (result == RUBBLE_OK) session.play();
  if (session.call([&] { return rubble_load(session.target(), message.data(), message.size()); }) == RUBBLE_OK)
    session.play();
  session.call([&] { return rubble_refuse(world, message.data(), message.size()); });
  return result == RUBBLE_OK;
}

}  // namespace

bool open_as_bundle(std::string_view bytes) {
  Memory file(bytes.begin(), bytes.end());
  mend_checksum(file);
  const Opened opened(std::move(file));
  if (opened.is_open) Session(opened.bundle, 0, scarcity_for(opened.bytes)).play();
  return opened.is_open;
}

bool receive_as_message(std::string_view bytes) {
  static const Opened house(stored_house()), with_chips(stored("packed/wall.rubble"));
  Memory message(bytes.begin(), bytes.end());
  if (message.size() > sizeof(uint32_t)) {
    uint32_t hash = 2166136261;
    for (size_t i = 0; i + sizeof hash < message.size(); ++i) hash = (hash ^ message[i]) * 16777619;
    std::memcpy(&message[message.size() - sizeof hash], &hash, sizeof hash);
  }
  const uint32_t scarcity = scarcity_for(message);
  const auto is_taken_for = [&](const rubble_bundle& bundle) {
    Session owner(bundle, 0, scarcity), client(bundle, 2, 0);
    receive_on(owner, message);
    return receive_on(client, message);
  };
  return is_taken_for(house.bundle) || is_taken_for(with_chips.bundle);
}

}  // namespace rubble::fuzz
