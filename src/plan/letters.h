#pragma once

#include <string>
#include <string_view>

namespace rubble {

// ASCII only, so that no result depends on the locale.

inline bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
inline bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace rubble
