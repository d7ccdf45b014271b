#include "platform/worker_process.h"

namespace rubble {

std::optional<std::vector<uint8_t>> receive_from_parent() {
  uint64_t size = 0;
  if (std::fread(&size, sizeof size, 1, stdin) != 1) return std::nullopt;
  std::vector<uint8_t> message(size);
  if (size > 0 && std::fread(message.data(), size, 1, stdin) != 1) return std::nullopt;
  return message;
}

}  // namespace rubble
