#include "import/reading/text.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <span>

#include "platform/decimal.h"

namespace rubble::import {
namespace {

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

template <class Number>
std::errc parse_whole(std::string_view word, Number& value) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto [end, error] = number_from_chars(word.data(), word.data() + word.size(), value);
  return end == word.data() + word.size() ? error : std::errc::invalid_argument;
}

}  // namespace

std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 200;
  std::string shown = as_utf8(text);
  if (shown.size() > kLongest) shown = std::string(shortened(shown, kLongest)) + "...";
  std::ranges::replace_if(
      shown, [](char c) { return static_cast<uint8_t>(c) < 0x20 || c == 0x7f; }, '?');
  return '"' + shown + '"';
}

std::string quoted_names(const std::vector<std::string>& names) {
  constexpr size_t kMostShown = 4;
  std::string list;
  for (const std::string& name : std::span(names).first(std::min(names.size(), kMostShown))) {
    list += (list.empty() ? "" : ", ") + in_quotes(name);
  }
  return names.size() > kMostShown ? list + " and " + std::to_string(names.size() - kMostShown) + " more" : list;
}

std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t code = 0;
    const char* digits = text.data() + at + 1;
    const bool escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(code) : text[at];
    if (escape) at += 2;
  }
  return decoded;
}

std::string_view take_line(std::string_view& text) {
  size_t end = 0;
  while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end);
  text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  return line;
}

std::string_view take_word(std::string_view& text) {
  size_t first = 0;
  while (first < text.size() && is_blank(text[first])) ++first;
  size_t end = first;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word = text.substr(first, end - first);
  text.remove_prefix(end);
  return word;
}

std::optional<double> parse_number(std::string_view word) {
  double value = 0;
  const std::errc error = parse_whole(word, value);
  if (error == std::errc()) return value;
  if (error == std::errc::result_out_of_range) {
    return lower_case(word).find("e-") != std::string::npos ? 0 : std::numeric_limits<double>::infinity();
  }
  // Microsoft's C library writes 1.#INF and -1.#IND.
  if (word.find("1.#") <= 1) return std::numeric_limits<double>::quiet_NaN();
  const size_t comma = word.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  std::string with_point(word);
  with_point[comma] = '.';
  return parse_whole(with_point, value) == std::errc() ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> parse_integer(std::string_view word) {
  int64_t value = 0;
  return parse_whole(word, value) == std::errc() ? std::optional(value) : std::nullopt;
}

bool is_lfs_pointer(std::string_view bytes) { return bytes.starts_with("version https://git-lfs."); }

}  // namespace rubble::import
