#pragma once

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>

namespace rubble {

/// std::from_chars, for any number.
template <class Number>
std::from_chars_result number_from_chars(const char* first, const char* last, Number& value) {
  return std::from_chars(first, last, value);
}

// Clang's libc++ reads no double before version 20. Rubble sets no locale, so strtod() takes a point.
#ifdef _LIBCPP_VERSION
inline std::from_chars_result number_from_chars(const char* first, const char* last, double& value) {
  const std::string_view whole(first, last - first);
  // strtod() would also take spaces, a plus sign and hexadecimal.
  const std::string text(whole.substr(0, whole.starts_with('+') ? 0 : whole.find_first_of("xX \t\n\v\f\r")));
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(text.c_str(), &end);
  const char* const stop = first + (end - text.c_str());
  if (stop == first) return {stop, std::errc::invalid_argument};
  if (errno == ERANGE && (number == 0 || std::isinf(number))) return {stop, std::errc::result_out_of_range};
  value = number;
  return {stop, std::errc()};
}
#endif

}  // namespace rubble
