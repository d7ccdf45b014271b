#include "import/obj/file.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "import/reading/attributes.h"
#include "import/reading/limits.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

/// The largest index into one list, which may lie further down the file, and the line that has it.
struct Reach {
  uint64_t rows = 0;
  uint64_t line = 0;
};

constexpr Float4 kNoColour{-1, -1, -1, 1};

class ObjParser {
 public:
  ObjParser(std::string_view text, Skipped& skipped) : text_(text), skipped_(skipped) {}

  ObjFile parse() {
    drop_end_mark();
    const bool has_last_break = text_.ends_with('\n') || text_.ends_with('\r');
    // Room that is never written costs nothing, and growing into it would take a quarter of the time.
    const size_t lines = std::min<size_t>(std::ranges::count(text_, '\n'), kMostTriangles);
    file_.positions.reserve(lines);
    file_.faces.reserve(lines);
    file_.corners.reserve(3 * lines);
    while (!text_.empty()) {
      std::string_view line = next_line();
      unfinished_ = text_.empty() && !has_last_break;
      unfinished_ ? last_statement(line) : statement(line);
    }
    unfinished_ = false;
    check_reach(position_reach_, file_.positions.size(), "vertex");
    forget_if_absent(uv_reach_, file_.uvs.size(), &ObjCorner::uv, "texture coordinate");
    forget_if_absent(normal_reach_, file_.normals.size(), &ObjCorner::normal, "normal");
    place_paint();
    if (!file_.colours.empty()) finish_colours();
    return std::move(file_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { refuse("line " + std::to_string(line_) + " " + cause); }

  /// A fault in a line that has no end is the mark of a cut, and leaves the lines before it sound.
  void last_statement(std::string_view line) {
    const auto before = std::tuple(file_.corners.size(), position_reach_, uv_reach_, normal_reach_);
    try {
      statement(line);
    } catch (const Error& error) {
      file_.broken_end = error.what();
      size_t corners = 0;
      std::tie(corners, position_reach_, uv_reach_, normal_reach_) = before;
      file_.corners.resize(corners);
    }
  }

  /// DOS ended a text file with Ctrl-Z, and ZBrush ends it with a zero. A long run of zeros is a failed copy.
  void drop_end_mark() {
    constexpr size_t kLongestMark = 64;
    constexpr std::string_view kMarksAndSpace("\0\x1a \t\r\n", 6);
    const size_t mark = text_.find_first_of(kMarksAndSpace.substr(0, 2), text_.find_last_not_of(kMarksAndSpace) + 1);
    if (mark != std::string_view::npos && text_.size() - mark <= kLongestMark) text_ = text_.substr(0, mark);
  }

  /// ZBrush's comments hold a mask, red, green and blue for each vertex, in two hexadecimal digits each.
  void read_paint(std::string_view digits) {
    constexpr size_t kDigits = 8;
    for (; digits.size() >= kDigits; digits.remove_prefix(kDigits)) {
      uint32_t bits = 0;
      if (std::from_chars(digits.data(), digits.data() + kDigits, bits, 16).ptr != digits.data() + kDigits) return;
      const auto channel = [&](int shift) { return static_cast<float>(bits >> shift & 0xff) / 255; };
      paint_.push_back({channel(16), channel(8), channel(0), 1});
    }
  }

  /// A block of paint belongs to the vertices just before it.
  void place_paint() {
    if (paint_.empty() || paint_.size() > file_.positions.size()) return;
    file_.colours.resize(file_.positions.size() - paint_.size(), kNoColour);
    file_.colours.insert(file_.colours.end(), paint_.begin(), paint_.end());
    paint_.clear();
  }

  std::string_view next_line() {
    ++line_;
    std::string_view line = trimmed(take_line(text_));
    if (!line.ends_with('\\') || line.starts_with('#')) return line;
    joined_.clear();
    for (; line.ends_with('\\') && !text_.empty(); ++line_, line = trimmed(take_line(text_))) {
      joined_.append(line.substr(0, line.size() - 1)).push_back(' ');
    }
    return joined_.append(line);
  }

  void statement(std::string_view line) {
    std::string_view word = take_word(line);
    // Files that were joined end to end have a byte order mark at each seam.
    if (word.starts_with("\xef\xbb\xbf")) word.remove_prefix(3);
    if (word == "#MRGB") read_paint(take_word(line));
    if (word.empty() || word.front() == '#') return;
    if (word.find('\0') != std::string_view::npos) fail("is not text; the file is damaged, or is no OBJ model");
    const std::string lower = lower_case(word);
    const std::string_view keyword = lower;
    file_.ends_in_mid_line = unfinished_;
    if (keyword == "vt" || keyword == "usemtl" || keyword == "s") file_.announces_faces = true;
    if (keyword == "v" || keyword == "vt" || keyword == "vn") {
      if (keyword == "v" && std::exchange(has_elements_, false)) {
        file_.last_run = static_cast<uint32_t>(file_.positions.size());
      }
      vertex(keyword, line);
      file_.ending = ObjEnding::vertex;
    } else if (keyword == "f" || keyword == "fo") {
      face(line);
      note_element();
    } else if (keyword == "p" || keyword == "l" || keyword == "curv" || keyword == "surf") {
      loose_element(keyword, line);
    } else if (keyword == "o" || keyword == "g") {
      if (keyword == "o") current_.object = trimmed(line);
      current_.name = keyword == "g" ? trimmed(line) : "";
      group_ = kNone;
      note_name();
    } else if (keyword == "usemtl") {
      use_material(std::string(trimmed(line)));
      note_name();
    } else if (keyword == "s") {
      const std::string_view group = take_word(line);
      smoothing_ = static_cast<uint32_t>(parse_integer(group).value_or(group == "on" ? 1 : 0));
    } else if (keyword == "mtllib") {
      file_.libraries.emplace_back(trimmed(line));
    } else if (unfinished_ && std::string_view("usemtl").starts_with(keyword)) {
      fail("ends inside a word");
    }
  }

  void note_element() {
    file_.ending = ObjEnding::element;
    file_.announces_faces = false;
    has_elements_ = true;
  }

  void note_name() {
    if (file_.ending != ObjEnding::vertex) file_.ending = ObjEnding::name;
  }

  /// The next word, without the comma that may part it from the one after. Empty at a comment.
  static std::string_view take_value(std::string_view& line) {
    std::string_view word = take_word(line);
    if (word.starts_with('#')) word = line = {};
    if (word.size() > 1 && word.back() == ',') word.remove_suffix(1);
    return word;
  }

  void vertex(std::string_view keyword, std::string_view line) {
    std::array<double, 7> values{};
    size_t count = 0;
    for (std::string_view word; count < values.size() && !(word = take_value(line)).empty(); ++count) {
      const std::optional<double> value = parse_number(word);
      if (!value) fail("has " + in_quotes(word) + " where a number should be");
      if (keyword == "v" && count < 3 && !std::isfinite(*value)) {
        refuse("line " + std::to_string(line_) + " has a vertex that is not finite: " + in_quotes(word));
      }
      values[count] = *value;
    }
    if (count < (keyword == "vt" ? 1 : 3)) fail("has too few numbers");
    const auto single = [&](size_t at) { return static_cast<float>(values[at]); };
    if (keyword == "vt") {
      file_.uvs.push_back({single(0), static_cast<float>(1 - values[1])});
    } else if (keyword == "vn") {
      file_.normals.push_back({single(0), single(1), single(2)});
    } else {
      place_paint();
      if (count >= 6) {
        file_.colours.resize(file_.positions.size(), kNoColour);
        file_.colours.push_back({single(3), single(4), single(5), count == 7 ? single(6) : 1});
      }
      file_.positions.push_back({values[0], values[1], values[2]});
      check_limit(file_.positions.size(), kMostVertices, "vertices");
    }
  }

  uint32_t index(std::string_view word, size_t rows, Reach& reach) {
    const std::optional<int64_t> value = parse_integer(word);
    if (!value) fail("has " + in_quotes(word) + " where an index should be");
    const int64_t row = *value < 0 ? static_cast<int64_t>(rows) + *value : *value - 1;
    if (row < 0 || row >= kNone) fail("has the index " + std::string(word) + ", which is out of range");
    if (static_cast<uint64_t>(row) >= reach.rows) reach = {static_cast<uint64_t>(row) + 1, line_};
    return static_cast<uint32_t>(row);
  }

  ObjCorner corner(std::string_view word) {
    const auto take_field = [&word] {
      size_t end = 0;
      while (end < word.size() && word[end] != '/') ++end;
      const std::string_view field = word.substr(0, end);
      word.remove_prefix(std::min(end + 1, word.size()));
      return field;
    };
    // Some exporters write 0 for an attribute that a corner does not have.
    const auto optional_index = [&](size_t rows, Reach& reach) {
      const std::string_view field = take_field();
      return field.empty() || field == "0" ? kNone : index(field, rows, reach);
    };
    const uint32_t position = index(take_field(), file_.positions.size(), position_reach_);
    const uint32_t uv = optional_index(file_.uvs.size(), uv_reach_);
    return {position, uv, optional_index(file_.normals.size(), normal_reach_)};
  }

  void face(std::string_view line) {
    std::vector<ObjCorner>& corners = file_.corners;
    const auto first = static_cast<uint32_t>(corners.size());
    for (std::string_view word; !(word = take_value(line)).empty();) corners.push_back(corner(word));
    const auto count = static_cast<uint32_t>(corners.size() - first);
    const auto form = [](const ObjCorner& c) { return std::pair(c.uv == kNone, c.normal == kNone); };
    if (unfinished_ && (count < 3 || form(corners[first]) != form(corners.back()))) fail("ends inside a face");
    if (count < 3) {
      (count == 2 ? skipped_.lines : skipped_.points) += count > 0 ? 1 : 0;
      for (; corners.size() > first; corners.pop_back()) file_.loose_positions.push_back(corners.back().position);
      return;
    }
    if (group_ == kNone) {
      const auto [known, is_new] = groups_.try_emplace({current_.object, current_.name}, file_.groups.size());
      if (is_new) file_.groups.push_back(current_);
      group_ = known->second;
    }
    check_limit(corners.size() - 2 * (file_.faces.size() + 1), kMostTriangles, "triangles");
    file_.faces.push_back({first, count, group_, material_, smoothing_});
  }

  void loose_element(std::string_view keyword, std::string_view line) {
    // A curve starts with the range of its parameter, and a surface with two.
    for (int ranges = keyword == "surf" ? 4 : keyword == "curv" ? 2 : 0; ranges > 0; --ranges) take_value(line);
    for (std::string_view word; !(word = take_value(line)).empty();) {
      file_.loose_positions.push_back(corner(word).position);
    }
    note_element();
    if (keyword != "surf") {
      ++(keyword == "p" ? skipped_.points : keyword == "l" ? skipped_.lines : skipped_.curves);
    } else if (const std::string& name = current_.name.empty() ? current_.object : current_.name;
               file_.free_forms.empty() || file_.free_forms.back() != name) {
      file_.free_forms.push_back(name);
    }
  }

  void use_material(const std::string& name) {
    // Blender writes these for faces that have no material.
    if (name.empty() || name == "(null)") {
      material_ = kNone;
      return;
    }
    const auto [known, is_new] = materials_.try_emplace(name, file_.materials.size());
    if (is_new) file_.materials.push_back(name);
    material_ = known->second;
  }

  void check_reach(const Reach& reach, size_t rows, const std::string& noun) {
    line_ = reach.line;
    if (reach.rows <= rows) return;
    fail("uses " + noun + " " + std::to_string(reach.rows) + ", and the file has only " + std::to_string(rows));
  }

  /// A file with no UVs at all may still have faces written as 1/1, and likewise for normals.
  void forget_if_absent(const Reach& reach, size_t rows, uint32_t ObjCorner::*field, const std::string& noun) {
    if (rows > 0 || reach.rows == 0) return check_reach(reach, rows, noun);
    for (ObjCorner& each : file_.corners) each.*field = kNone;
  }

  void finish_colours() {
    constexpr float kBrightestFraction = 2;
    const bool bytes = std::ranges::any_of(file_.colours, [](const Float4& c) {
      return std::max({c[0], c[1], c[2]}) > kBrightestFraction;
    });
    for (Float4& colour : file_.colours) {
      if (bytes) colour = {colour[0] / 255, colour[1] / 255, colour[2] / 255, colour[3] > 1 ? colour[3] / 255 : 1};
      colour = colour[0] < 0 ? kWhite : linear_from_srgb(colour);
    }
    file_.colours.resize(file_.positions.size(), kWhite);
  }

  std::string_view text_;
  Skipped& skipped_;
  ObjFile file_;
  std::string joined_;
  std::vector<Float4> paint_;
  uint64_t line_ = 0;
  bool unfinished_ = false;    ///< This is the last line, and it has no line break.
  bool has_elements_ = false;  ///< Since the last position.
  ObjGroup current_;
  uint32_t group_ = kNone;
  uint32_t material_ = kNone;
  uint32_t smoothing_ = 0;
  std::map<std::pair<std::string, std::string>, uint32_t> groups_;
  std::map<std::string, uint32_t> materials_;
  Reach position_reach_;
  Reach uv_reach_;
  Reach normal_reach_;
};

}  // namespace

ObjFile parse_obj(std::string_view text, Skipped& skipped) { return ObjParser(text, skipped).parse(); }

std::vector<uint64_t> open_edges(const ObjFile& file, std::span<const ObjFace> faces,
                                 std::span<const uint32_t> vertex_of) {
  std::vector<uint64_t> edges;
  for (const ObjFace& face : faces) {
    uint64_t from = vertex_of[file.corners_of(face).back().position];
    for (const ObjCorner& corner : file.corners_of(face)) {
      const uint64_t to = vertex_of[corner.position];
      if (from != to) edges.push_back(std::min(from, to) << 32 | std::max(from, to));
      from = to;
    }
  }
  std::ranges::sort(edges);
  std::vector<uint64_t> open;
  for (const uint64_t edge : edges) {
    if (!open.empty() && open.back() == edge) {
      open.pop_back();
    } else {
      open.push_back(edge);
    }
  }
  return open;
}

}  // namespace rubble::import
