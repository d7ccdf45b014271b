#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const char* const name = std::getenv("RUBBLE_FUZZ_TARGET");
  static const rubble::fuzz::Target target = rubble::fuzz::kTargets.at(name != nullptr ? name : "");
  target({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
