#pragma once

#include <rubble/bundle.h>

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "diagnostics/diagnostics.h"

namespace rubble {

/// A bundle that the runtime loader has opened, and that closes itself. `bytes` outlives it.
class OpenedBundle : public rubble_bundle {
 public:
  OpenedBundle() : rubble_bundle{} {}
  /// Throws Error.
  explicit OpenedBundle(std::span<const uint8_t> bytes, rubble_tier wanted = RUBBLE_TIER_WHOLE) : rubble_bundle{} {
    const rubble_result result = rubble_open_tier(this, bytes.data(), bytes.size(), wanted, nullptr);
    if (result != RUBBLE_OK) throw Error(Fault::input, rubble_result_text(result));
  }
  OpenedBundle(OpenedBundle&& other) noexcept : rubble_bundle(std::exchange<rubble_bundle>(other, {})) {}
  OpenedBundle& operator=(OpenedBundle&& other) noexcept {
    std::swap<rubble_bundle>(*this, other);
    return *this;
  }
  ~OpenedBundle() { rubble_close(this); }
};

struct ByteShare {
  std::string what;  ///< Such as "images" or "chunk meshes".
  uint64_t bytes;
};

/// Where the bytes of a bundle that opens go, the largest share first. They add up to its size.
std::vector<ByteShare> byte_shares(std::span<const uint8_t> bytes);

template <class Row>
const Row& row(const rubble_table& table, size_t index) {
  return *RUBBLE_ROW(Row, table, index);
}

}  // namespace rubble
