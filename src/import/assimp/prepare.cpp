#include "import/assimp/prepare.h"

#include <algorithm>
#include <array>
#include <vector>

#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// Formats that are text, unless a signature says otherwise.
constexpr std::array kTextExtensions{".ac",  ".amf", ".ase",  ".dae", ".gltf", ".ifc",
                                     ".nff", ".off", ".ogex", ".smd", ".x3d"};

void check_braces(std::string_view text) {
  int64_t depth = 0;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    bool quoted = false;
    for (const char c : line) {
      if (c == ';' && !quoted) break;
      if (c == '"') quoted = !quoted;
      if (!quoted) depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    }
  }
  if (depth > 0) refuse("the file is cut short: it ends inside a block");
}

/// Trims each element. Assimp fails on `<color> 1 0 0 1</color>`, and takes `<up_axis>Z_UP </up_axis>` for Y.
std::string tidy_collada(std::string text) {
  if (text.find("<COLLADA") != std::string::npos && text.rfind("</COLLADA") == std::string::npos) {
    refuse("the file is cut short: it has no closing </COLLADA>");
  }
  if (text.find("<ph>") != std::string::npos) {
    refuse("it has polygons with holes (<ph>), which Assimp would leave out; export it triangulated");
  }
  const auto is_space = [](char c) { return c >= '\t' && c <= ' '; };
  size_t size = 0;
  for (const char next : text) {
    while (next == '<' && size > 0 && is_space(text[size - 1])) --size;
    if (size == 0 || text[size - 1] != '>' || !is_space(next)) text[size++] = next;
  }
  text.resize(size);
  return text;
}

void check_off(std::string_view text) {
  constexpr int64_t kMostCornersForAssimp = 9;
  std::vector<int64_t> counts;
  int64_t rows = 0;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    line = trimmed(line.substr(0, line.find('#')));
    if (counts.size() < 2) {
      while (!line.empty()) {
        if (const std::optional<int64_t> count = parse_integer(take_word(line))) counts.push_back(*count);
      }
    } else if (!line.empty() && rows++ >= counts[0] && rows - counts[0] <= counts[1]) {
      int64_t corners = parse_integer(take_word(line)).value_or(0);
      if (corners > kMostCornersForAssimp)
        refuse("it has a face of over 9 corners, which cannot be read from OFF; triangulate it");
      for (; corners > 0; --corners) {
        const int64_t vertex = parse_integer(take_word(line)).value_or(-1);
        if (vertex < 0 || vertex >= counts[0]) refuse("the file is cut short or damaged: a face lacks a vertex");
      }
    }
  }
  if (counts.size() < 2 || counts[0] < 0 || counts[1] < 0)
    refuse("the file is cut short inside its header, or is not OFF");
  if (rows - counts[0] < counts[1]) refuse_cut_short(std::max<int64_t>(rows - counts[0], 0), counts[1], "faces");
}

/// For the formats that always end in the same way.
void check_ending(std::string_view text, const std::string& extension) {
  for (const auto& [format, ending] : {std::pair{".ac", "kids 0"}, {".ase", "}"}, {".smd", "end"}}) {
    if (extension == format && !trimmed(text).ends_with(ending)) {
      refuse("the file is cut short: it does not end with " + in_quotes(ending));
    }
  }
  if (extension == ".ase") check_braces(text);
}

}  // namespace

std::string prepare_for_assimp(std::string bytes, const std::string& extension) {
  if (std::ranges::find(kTextExtensions, extension) == kTextExtensions.end() || bytes.starts_with("PK\3\4"))
    return bytes;
  std::string text = decode_text(std::move(bytes));
  if (extension == ".dae") return tidy_collada(std::move(text));
  if (extension == ".off") check_off(text);
  check_ending(text, extension);
  return text;
}

}  // namespace rubble::import
