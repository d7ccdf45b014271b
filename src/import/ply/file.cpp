#include "import/ply/file.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "import/reading/limits.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

enum class PlyEncoding { text, little_endian, big_endian };

NumberType ply_type(std::string_view name) {
  // Each has an old name and a new one, in NumberType's order.
  constexpr std::array kNames{"char", "int8",  "uchar", "uint8",  "short", "int16",   "ushort", "uint16",
                              "int",  "int32", "uint",  "uint32", "float", "float32", "double", "float64"};
  const size_t index = std::ranges::find(kNames, lower_case(name)) - kNames.begin();
  if (index == kNames.size()) refuse("its header has the unknown type " + in_quotes(name));
  return static_cast<NumberType>(index / 2);
}

PlyProperty parse_property(std::string_view line) {
  PlyProperty property;
  std::string_view type = take_word(line);
  if (lower_case(type) == "list") {
    property.length_type = ply_type(take_word(line));
    type = take_word(line);
  }
  property.type = ply_type(type);
  property.name = lower_case(take_word(line));
  return property;
}

PlyElement parse_element(std::string_view line) {
  PlyElement element{lower_case(take_word(line))};
  const int64_t count = parse_integer(take_word(line)).value_or(-1);
  if (count < 0) refuse("its header has no count for the element " + in_quotes(element.name));
  element.count = count;
  if (element.name == "face") check_limit(element.count, kMostTriangles, "triangles");
  if (element.name == "vertex") check_limit(element.count, kMostVertices, "vertices");
  return element;
}

PlyEncoding parse_encoding(std::string_view line) {
  const std::string name = lower_case(take_word(line));
  if (name == "ascii") return PlyEncoding::text;
  if (name == "binary_little_endian") return PlyEncoding::little_endian;
  if (name != "binary_big_endian") refuse("its header has the unknown format " + in_quotes(name));
  return PlyEncoding::big_endian;
}

/// Leaves the body in `bytes`.
PlyEncoding parse_header(std::string_view& bytes, PlyFile& file) {
  const size_t start = bytes.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || lower_case(bytes.substr(start, 3)) != "ply") refuse("it is not a PLY file");
  bytes.remove_prefix(start);
  const size_t end = std::min(bytes.find("end_header"), bytes.find("END_HEADER"));
  if (end == std::string_view::npos) refuse("the file is cut short inside its header");
  const bool lone_returns = bytes[end - 1] == '\r';
  std::optional<PlyEncoding> encoding;
  for (std::string_view header = bytes.substr(0, end); !header.empty();) {
    std::string_view line = take_line(header);
    const std::string keyword = lower_case(take_word(line));
    if (keyword == "format") encoding = parse_encoding(line);
    if (keyword == "element") file.elements.push_back(parse_element(line));
    if (keyword == "property") {
      if (file.elements.empty()) refuse("its header has a property before any element");
      file.elements.back().properties.push_back(parse_property(line));
    }
    if (keyword == "comment" && lower_case(take_word(line)) == "texturefile") file.textures.emplace_back(trimmed(line));
  }
  if (!encoding) refuse("its header does not give its format");
  // A binary body may start with a byte that looks like a line break, so exactly one is removed.
  const size_t last = bytes.find(lone_returns ? '\r' : '\n', end);
  bytes.remove_prefix(last == std::string_view::npos ? bytes.size() : last + 1);
  return *encoding;
}

class PlyBody {
 public:
  PlyBody(std::string_view bytes, PlyEncoding encoding) : bytes_(bytes), encoding_(encoding) {}

  void read(PlyElement& element) {
    element_ = &element;
    if (element.properties.empty()) return;
    for (row_ = 0; row_ < element.count; ++row_) {
      for (PlyProperty& property : element.properties) {
        const double length = property.length_type ? next(*property.length_type) : 1;
        if (!(length >= 0 && length <= UINT32_MAX) || length != std::floor(length))
          fail("has a list with a bad length");
        for (auto left = static_cast<uint64_t>(length); left > 0; --left)
          property.values.push_back(next(property.type));
        if (property.length_type) property.ends.push_back(property.values.size());
      }
      // Values that the header does not list would shift every row after them.
      if (encoding_ == PlyEncoding::text) check_end_of_row();
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    refuse("the file is damaged: " + in_quotes(element_->name) + " " + std::to_string(row_) + " " + cause);
  }
  [[noreturn]] void run_out() const { refuse_cut_short(row_, element_->count, in_quotes(element_->name) + " rows"); }

  void check_end_of_row() {
    const std::string_view rest = trimmed(take_line(bytes_));
    if (!rest.empty() && parse_number(rest.substr(0, rest.find_first_of(" \t")))) {
      fail("has more values than the header lists");
    }
  }

  double next(NumberType type) {
    if (encoding_ == PlyEncoding::text) {
      const std::string_view word = take_word(bytes_);
      const std::optional<double> value = parse_number(word);
      if (value) return *value;
      if (bytes_.empty()) run_out();
      fail("has " + in_quotes(word) + " where a number should be");
    }
    const size_t size = size_of(type);
    if (bytes_.size() < size) run_out();
    std::array<char, sizeof(double)> number{};
    std::copy_n(bytes_.begin(), size, number.begin());
    if (encoding_ == PlyEncoding::big_endian) std::reverse_copy(bytes_.begin(), bytes_.begin() + size, number.begin());
    bytes_.remove_prefix(size);
    return load_number(number.data(), type);
  }

  std::string_view bytes_;
  PlyEncoding encoding_;
  const PlyElement* element_ = nullptr;
  uint64_t row_ = 0;
};

const PlyProperty* find_property(const PlyElement& element, std::initializer_list<std::string_view> names, bool list) {
  for (const std::string_view name : names) {
    for (const PlyProperty& property : element.properties) {
      if (property.name == name && property.length_type.has_value() == list) return &property;
    }
  }
  return nullptr;
}

}  // namespace

const PlyProperty* PlyElement::scalar(std::initializer_list<std::string_view> names) const {
  return find_property(*this, names, false);
}

const PlyProperty* PlyElement::list(std::initializer_list<std::string_view> names) const {
  return find_property(*this, names, true);
}

const PlyElement& PlyFile::element(std::string_view name) const {
  static const PlyElement absent;
  const auto found = std::ranges::find(elements, name, &PlyElement::name);
  return found == elements.end() ? absent : *found;
}

PlyFile parse_ply(std::string_view bytes) {
  PlyFile file;
  const PlyEncoding encoding = parse_header(bytes, file);
  PlyBody body(bytes, encoding);
  for (PlyElement& element : file.elements) body.read(element);
  return file;
}

}  // namespace rubble::import
