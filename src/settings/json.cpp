#include "settings/json.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>

#include "diagnostics/diagnostics.h"
#include "platform/decimal.h"

namespace rubble {
namespace {

constexpr int kDeepestNesting = 32;
/// Doubles hold every whole number up to here.
constexpr double kLargestExactWhole = 0x1p53;

/// Overwrites comments and trailing commas with spaces, so that all else keeps its line. The library cannot be asked
/// to pass over `#` comments or trailing commas.
void blank_out_extras(std::string& text) {
  const auto blank = [&](size_t from, size_t to) {
    std::replace_if(
        text.data() + from, text.data() + to, [](char letter) { return letter != '\n'; }, ' ');
  };
  size_t previous = 0;
  bool comma_follows_value = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ' ' || text[i] == '\t' || text[i] == '\n') continue;
    if (text.compare(i, 2, "//") == 0 || text[i] == '#') {
      blank(i, std::min(text.find('\n', i), text.size()));
    } else if (text.compare(i, 2, "/*") == 0) {
      const size_t end = text.find("*/", i + 2);
      if (end == std::string::npos) return;
      blank(i, end + 2);
    } else if (text.compare(i, 2, "\xc2\xa0") == 0) {  // The no-break space of text pasted from a web page.
      blank(i, i + 2);
    } else {
      if ((text[i] == '}' || text[i] == ']') && comma_follows_value) text[previous] = ' ';
      comma_follows_value = text[i] == ',' && text[previous] != '[' && text[previous] != '{';
      previous = i;
      if (text[i] != '"') continue;
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    }
  }
}

/// The library's message about the character at `at`, with advice for the slips that people make most.
std::string explain_syntax_error(std::string cause, const std::string& text, size_t at) {
  const size_t detail = cause.find(" - ");
  cause.erase(0, detail == std::string::npos ? cause.find("] ") + 2 : detail + 3);
  const auto says = [&](const char* words) { return cause.find(words) != std::string::npos; };
  const size_t start = text.find_last_of(" \t\n:,[{", at > 0 ? at - 1 : 0) + 1;
  const std::string word = text.substr(start, text.find_first_of(":,]}\n", at) - start).substr(0, 40);
  if (says("ill-formed UTF-8")) return "the text is not UTF-8. Save the file as UTF-8";
  if (says("after backslash")) return "a backslash starts no escape. Write paths with /";
  if (says("unexpected end of input")) return "the file ends before its brackets are closed";
  if (says("invalid literal")) return "cannot read " + word + ". Keys and text go in straight double quotes";
  const bool lacks_comma = says("unexpected string literal; expected '}'") || says("; expected ']'");
  return cause + (lacks_comma ? ". Is a comma missing?" : "");
}

/// Checks the text, and gives the line of each value in the order in which they start.
std::vector<uint32_t> lines_of_values(const std::string& text, const std::string& name) {
  std::istringstream stream(text);
  size_t at = 0;
  uint32_t line = 1;
  const auto catch_up = [&] {
    // The last character read is left out, since the parser looks one past a number.
    const auto read = static_cast<size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; at + 1 < read; ++at) line += text[at] == '\n' ? 1 : 0;
  };
  const auto refuse = [&](const std::string& cause) {
    throw Error(Fault::usage, name + ":" + std::to_string(line) + ": " + cause);
  };

  using Event = Json::parse_event_t;
  std::vector<uint32_t> lines;
  std::vector<std::map<std::string, uint32_t>> keys_at_depth(kDeepestNesting + 2);
  const auto observe = [&](int depth, Event event, const Json& value) {
    catch_up();
    if (depth > kDeepestNesting) refuse("brackets are nested too deeply");
    if (event == Event::object_start) keys_at_depth[depth + 1].clear();
    if (event == Event::object_start || event == Event::array_start || event == Event::value) lines.push_back(line);
    if (event == Event::key) {
      const auto [first, is_new] = keys_at_depth[depth].emplace(value, line);
      if (!is_new) refuse(format_json(value) + " is given twice, first on line " + std::to_string(first->second));
    }
    // The library searches a whole list after each object that it keeps there, so this pass keeps none.
    return event != Event::object_end;
  };
  try {
    std::ignore = Json::parse(stream, observe);
  } catch (const Json::exception& error) {
    catch_up();
    refuse("not valid JSON: " + explain_syntax_error(error.what(), text, at));
  }
  return lines;
}

}  // namespace

JsonFile::JsonFile(std::string text, std::string name) : name_(std::move(name)) {
  blank_out_extras(text);
  if (text.find_first_not_of(" \t\n") == std::string::npos) {
    throw Error(Fault::usage, name_ + ": is empty. A file that changes nothing holds {}");
  }
  const std::vector<uint32_t> lines = lines_of_values(text, name_);
  root_ = Json::parse(text);
  const std::function<void(Json&)> place = [&](Json& value) {
    lines_.emplace(&value, lines[lines_.size()]);
    if (value.is_number() && !value.is_number_unsigned()) value = json_number(value);
    if (value.is_structured()) std::for_each(value.begin(), value.end(), std::cref(place));
  };
  place(root_);
}

Json json_number(double value) {
  if (std::abs(value) > kLargestExactWhole || value != std::floor(value)) return value;
  return value >= 0 ? Json(static_cast<uint64_t>(value)) : Json(static_cast<int64_t>(value));
}

std::optional<Json> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto reads_as = [&](auto& value) {
    const auto [end, error] = number_from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size();
  };
  if (uint64_t whole = 0; reads_as(whole)) return Json(whole);
  if (double number = 0; reads_as(number) && std::isfinite(number)) return json_number(number);
  return std::nullopt;
}

std::string format_json(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace rubble
