#pragma once

#include <string>

#include "diagnostics/diagnostics.h"

namespace rubble {

/// One of Rubble's own checks failed, whatever the model was like.
inline Error bug(const std::string& what) {
  return {Fault::bug, "this is a bug in Rubble, not a fault of the model: " + what +
                          ". Please report it with the model and the options; another --seed may avoid it"};
}

#ifdef RUBBLE_ASSERTIONS
inline constexpr bool kAssertions = true;
#else
inline constexpr bool kAssertions = false;
#endif

}  // namespace rubble

/// States an invariant. Every build compiles it, and only one with RUBBLE_ASSERTIONS runs it, so it may be costly.
/// It is never for bad input, which gets an Error in every build.
#define RUBBLE_ASSERT(...)                                                                      \
  do {                                                                                          \
    if (::rubble::kAssertions && !(__VA_ARGS__))                                                \
      throw ::rubble::bug(__FILE__ ":" + std::to_string(__LINE__) + " expected " #__VA_ARGS__); \
  } while (false)
