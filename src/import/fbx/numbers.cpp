#include <zlib.h>

#include <algorithm>
#include <charconv>

#include "import/fbx/records.h"
#include "import/reading/bytes.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

[[noreturn]] void refuse_fbx_array(const FbxRecord& record) {
  refuse("the file is damaged: an array of " + in_quotes(record.name) + " cannot be read");
}

/// A binary array is its count, whether it is compressed, its size and its data.
template <class Stored, class Number>
std::vector<Number> unpacked_fbx_array(const FbxRecord& record, Unpacking& unpacking) {
  const FbxValue array = record.value();
  const uint64_t count = load_ordered<uint32_t>(array.bytes.data(), array.is_big_endian);
  const uint64_t size = count * sizeof(Stored);
  std::string_view data = array.bytes.substr(12);
  if (count == 0) return {};
  std::string inflated;
  if (load<uint32_t>(array.bytes.data() + 4) != 0) {
    unpacking.admit(data.data(), size);
    inflated.resize(size);
    uLongf written = size;
    if (uncompress(reinterpret_cast<Bytef*>(inflated.data()), &written, reinterpret_cast<const Bytef*>(data.data()),
                   data.size()) != Z_OK) {
      refuse_fbx_array(record);
    }
    data = {inflated.data(), written};
  }
  if (data.size() < size) refuse_fbx_array(record);
  std::vector<Number> numbers(count);
  for (size_t at = 0; at < count; ++at) {
    numbers[at] = static_cast<Number>(load_ordered<Stored>(data.data() + at * sizeof(Stored), array.is_big_endian));
  }
  return numbers;
}

template <class Number>
Number parsed_fbx_number(std::string_view word) {
  if constexpr (std::is_integral_v<Number>) {
    if (const std::optional<int64_t> number = parse_integer(word)) return static_cast<Number>(*number);
  } else if (const std::optional<double> number = parse_number(word)) {
    return static_cast<Number>(*number);
  }
  refuse("the file is damaged: " + in_quotes(word) + " stands where a number should be");
}

/// A text array, or the values one by one as FBX 6 gives them.
template <class Number>
std::vector<Number> listed_fbx_numbers(const FbxRecord& record) {
  constexpr bool kWhole = std::is_integral_v<Number>;
  std::vector<Number> numbers;
  for (const FbxValue& value : record.values) {
    if (value.type == FbxValue::kList || value.type == FbxValue::kWord) {
      for (std::string_view rest = value.bytes; !skip_fbx_space(rest).empty();) {
        const auto size = std::ranges::find_if(rest, [](char c) { return is_fbx_space(c) || c == ';'; }) - rest.begin();
        numbers.push_back(parsed_fbx_number<Number>(rest.substr(0, size)));
        rest.remove_prefix(size);
      }
    } else if (std::string_view(kWhole ? "LIYCBZ" : "DFLIYCBZ").find(value.type) == std::string_view::npos) {
      refuse_fbx_array(record);
    } else {
      numbers.push_back(kWhole ? static_cast<Number>(value.integer()) : static_cast<Number>(value.real()));
    }
  }
  return numbers;
}

}  // namespace

int64_t FbxValue::integer() const {
  if (type == 'L') return load_ordered<int64_t>(bytes.data(), is_big_endian);
  if (type == 'I') return load_ordered<int32_t>(bytes.data(), is_big_endian);
  if (type == 'Y') return load_ordered<int16_t>(bytes.data(), is_big_endian);
  if (type == 'C' || type == 'B' || type == 'Z') return load<uint8_t>(bytes.data());
  if (type != kWord) return 0;
  if (const std::optional<int64_t> value = parse_integer(bytes)) return *value;
  // Some writers' ids are unsigned.
  uint64_t id = 0;
  std::from_chars(bytes.data(), bytes.data() + bytes.size(), id);
  return static_cast<int64_t>(id);
}

double FbxValue::real() const {
  if (type == 'D') return load_ordered<double>(bytes.data(), is_big_endian);
  if (type == 'F') return load_ordered<float>(bytes.data(), is_big_endian);
  return type == kWord ? parse_number(bytes).value_or(0) : static_cast<double>(integer());
}

template <class Number>
std::vector<Number> FbxRecord::array(Unpacking& unpacking) const {
  if (value().type == 'i') return unpacked_fbx_array<int32_t, Number>(*this, unpacking);
  if (value().type == 'l') return unpacked_fbx_array<int64_t, Number>(*this, unpacking);
  if constexpr (std::is_floating_point_v<Number>) {
    if (value().type == 'd') return unpacked_fbx_array<double, Number>(*this, unpacking);
    if (value().type == 'f') return unpacked_fbx_array<float, Number>(*this, unpacking);
  }
  return listed_fbx_numbers<Number>(*this);
}

template std::vector<int32_t> FbxRecord::array(Unpacking&) const;
template std::vector<float> FbxRecord::array(Unpacking&) const;
template std::vector<double> FbxRecord::array(Unpacking&) const;

}  // namespace rubble::import
