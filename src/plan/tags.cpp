#include "plan/tags.h"

#include <algorithm>
#include <charconv>

namespace rubble {
namespace {

constexpr size_t kMostMassDigits = 3;
constexpr size_t kMostGroupDigits = 2;

/// An underscore, a letter of either case and any digits, properly ended.
struct Token {
  std::string_view name;
  char letter;
  std::string_view digits;

  std::string text() const { return std::string{'_', letter}.append(digits); }
  TagRemark remark(char about, const std::string& what) const {
    return {about, "\"" + text() + "\" in \"" + std::string(name) + "\" " + what};
  }
  std::optional<uint32_t> number() const {
    uint32_t value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) return std::nullopt;
    return value;
  }
};

std::vector<Token> tokens_of(std::string_view name) {
  std::vector<Token> tokens;
  for (size_t at = 0; at + 1 < name.size(); ++at) {
    if (name[at] != '_') continue;
    const size_t end = std::min(name.find_first_not_of("0123456789", at + 2), name.size());
    if (ends_tag(name, end)) tokens.push_back({name, name[at + 1], name.substr(at + 2, end - at - 2)});
  }
  return tokens;
}

void check_lower_case(const Token& token, TagReading& reading) {
  const bool numbered = token.letter == 'm' || token.letter == 'g';
  if (token.digits.empty() ? token.letter != 'b' : !numbered) return;
  Token capital = token;
  capital.letter = static_cast<char>(token.letter - 'a' + 'A');
  reading.lookalikes.push_back(
      token.remark(capital.letter, "is no tag, because tags have a capital letter: \"" + capital.text() + "\""));
}

/// The value of a token with a capital letter and digits, if it is a tag.
std::optional<uint32_t> numbered_value(const Token& token, TagReading& reading) {
  const std::optional<uint32_t> value = token.number();
  if (token.letter == 'M' && (token.digits.size() > kMostMassDigits || value == 0U)) {
    reading.errors.push_back(token.remark('M', "is not a mass from _M1 to _M999"));
  } else if (token.letter == 'G' && token.digits.size() > kMostGroupDigits) {
    reading.errors.push_back(token.remark('G', "is not a group from _G0 to _G99"));
  } else if (token.letter == 'B') {
    reading.lookalikes.push_back(token.remark('B', "is no tag, because \"_B\" takes no number"));
  } else if (!value) {
    reading.lookalikes.push_back(token.remark(token.letter, "is no tag, because its number is over 4294967295"));
  } else {
    return value;
  }
  return std::nullopt;
}

void read_name(std::string_view name, TagReading& reading) {
  std::map<char, uint32_t> values;
  for (const Token& token : tokens_of(name)) {
    if (token.letter < 'A' || token.letter > 'Z') {
      check_lower_case(token, reading);
    } else if (token.digits.empty()) {
      reading.tags.bullet |= token.letter == 'B';
    } else if (const std::optional<uint32_t> value = numbered_value(token, reading)) {
      if (values.try_emplace(token.letter, *value).first->second == *value) continue;
      reading.errors.push_back(token.remark(token.letter, "gives the tag a second, different value"));
    }
  }
  for (const auto& [letter, value] : values) {
    if (letter == 'M') {
      reading.tags.mass = value;
    } else if (letter == 'G') {
      reading.tags.group = value;
    } else {
      reading.tags.custom[letter] = value;
    }
  }
}

}  // namespace

bool ends_tag(std::string_view name, size_t at) {
  return at == name.size() || std::string_view("_.- ").find(name[at]) != std::string_view::npos;
}

TagReading read_tags(std::string_view name) {
  TagReading reading;
  read_name(name, reading);
  return reading;
}

std::optional<size_t> variant_letter(std::string_view name) {
  const std::vector<Token> tokens = tokens_of(name);
  const auto mark = std::ranges::find_if(tokens, [](const Token& t) { return t.letter == 'B' || t.letter == 'b'; });
  if (mark == tokens.end()) return std::nullopt;
  const TagReading reading = read_tags(name);
  if (!reading.errors.empty() || reading.tags != Tags{reading.tags.bullet}) return std::nullopt;
  return mark->digits.data() - name.data() - 1;
}

std::optional<std::string> variant_twin(std::string_view name) {
  const std::optional<size_t> letter = variant_letter(name);
  if (!letter) return std::nullopt;
  std::string twin(name);
  twin[*letter] = name[*letter] == 'B' ? 'A' : 'a';
  return twin;
}

TagReading read_inherited_tags(std::span<const std::string> lineage) {
  TagReading reading;
  for (const std::string& name : lineage) read_name(name, reading);
  return reading;
}

}  // namespace rubble
