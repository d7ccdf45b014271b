#include <zlib.h>

#include <charconv>
#include <cmath>

#include "import/fbx/records.h"
#include "import/reading/bytes.h"
#include "import/reading/limits.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// The whole part, the fraction and the power of ten are rounded apart, as in Assimp. A bundle's bytes depend on it.
std::optional<float> fbx_text_real(std::string_view word) {
  constexpr double kLargestPlain = 1e18;
  const std::optional<double> exact = parse_number(word);
  if (!exact) return std::nullopt;
  if (!(std::abs(*exact) < kLargestPlain) || *exact == 0) return static_cast<float>(*exact);
  const size_t power = word.find_first_of("eE");
  const double digits = power == std::string_view::npos ? *exact : parse_number(word.substr(0, power)).value_or(0);
  const float value = static_cast<float>(std::trunc(digits)) + static_cast<float>(digits - std::trunc(digits));
  if (power == std::string_view::npos) return value;
  // Rounding to float hides the last bit, in which maths libraries differ.
  return value * static_cast<float>(std::pow(10.0, parse_number(word.substr(power + 1)).value_or(0)));
}

[[noreturn]] void refuse_fbx_array(const FbxRecord& record) {
  refuse("the file is damaged: an array of " + in_quotes(record.name) + " cannot be read");
}

/// A binary array is its count, whether it is compressed, its size and its data.
template <class Stored, class Number>
std::vector<Number> unpacked_fbx_array(const FbxRecord& record, SourceFiles& files) {
  constexpr uint64_t kBestCompression = 1032;
  const std::string_view bytes = record.text();
  const uint64_t count = load<uint32_t>(bytes.data());
  const bool compressed = load<uint32_t>(bytes.data() + 4) != 0;
  const std::string_view data = bytes.substr(12);
  if (count == 0) return {};
  check_limit(count * sizeof(Stored), kMostFileBytes, "bytes once unpacked");
  if (count * sizeof(Stored) > data.size() * (compressed ? kBestCompression : 1)) refuse_fbx_array(record);
  if (compressed) files.expect_work(count * sizeof(Stored));
  std::vector<Stored> stored(count);
  uLongf size = count * sizeof(Stored);
  if (!compressed) {
    std::memcpy(stored.data(), data.data(), size);
  } else if (uncompress(reinterpret_cast<Bytef*>(stored.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
                        data.size()) != Z_OK ||
             size != count * sizeof(Stored)) {
    refuse_fbx_array(record);
  }
  return {stored.begin(), stored.end()};
}

/// A text array, or the values one by one as older writers give them.
template <class Number, class Parse>
std::vector<Number> listed_fbx_numbers(const FbxRecord& record, const Parse& parse) {
  std::vector<Number> numbers;
  for (const FbxValue& value : record.values) {
    if (value.type != FbxValue::kList && value.type != FbxValue::kWord) refuse_fbx_array(record);
    for (std::string_view rest = value.bytes; !rest.empty();) {
      const size_t comma = std::min(rest.find(','), rest.size() - 1);
      const std::string_view word = trimmed(rest.substr(0, comma + 1), " \t\r\n,");
      rest.remove_prefix(comma + 1);
      if (word.empty()) continue;
      const auto number = parse(word);
      if (!number) refuse("the file is damaged: " + in_quotes(word) + " stands where a number should be");
      numbers.push_back(static_cast<Number>(*number));
    }
  }
  return numbers;
}

}  // namespace

int64_t FbxValue::integer() const {
  if (type == 'L') return load<int64_t>(bytes.data());
  if (type == 'I') return load<int32_t>(bytes.data());
  if (type == 'Y') return load<int16_t>(bytes.data());
  if (type == 'C' || type == 'B' || type == 'Z') return load<uint8_t>(bytes.data());
  if (type != kWord) return 0;
  if (const std::optional<int64_t> value = parse_integer(bytes)) return *value;
  // Some writers' ids are unsigned.
  uint64_t id = 0;
  std::from_chars(bytes.data(), bytes.data() + bytes.size(), id);
  return static_cast<int64_t>(id);
}

float FbxValue::real() const {
  if (type == 'D') return static_cast<float>(load<double>(bytes.data()));
  if (type == 'F') return load<float>(bytes.data());
  return type == kWord ? fbx_text_real(bytes).value_or(0) : static_cast<float>(integer());
}

std::vector<float> FbxRecord::reals(SourceFiles& files) const {
  if (value().type == 'd') return unpacked_fbx_array<double, float>(*this, files);
  if (value().type == 'f') return unpacked_fbx_array<float, float>(*this, files);
  if (value().type == 'i') return unpacked_fbx_array<int32_t, float>(*this, files);
  return listed_fbx_numbers<float>(*this, fbx_text_real);
}

std::vector<int32_t> FbxRecord::integers(SourceFiles& files) const {
  if (value().type == 'i') return unpacked_fbx_array<int32_t, int32_t>(*this, files);
  if (value().type == 'l') return unpacked_fbx_array<int64_t, int32_t>(*this, files);
  return listed_fbx_numbers<int32_t>(*this, parse_integer);
}

}  // namespace rubble::import
