#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "import/reading/unpacking.h"

// The syntax of FBX: a tree of named records, in text or in binary. Everything points into the file's bytes.
namespace rubble::import {

inline constexpr std::string_view kFbxSignature = "Kaydara FBX Binary";

/// A value that is decoded only when it is asked for, so that what Rubble has no use for cannot fail a file.
struct FbxValue {
  // The types that only text has. The others are the binary encoding's letters.
  static constexpr char kWord = 'w';
  static constexpr char kQuoted = 'q';
  static constexpr char kList = '*';

  char type = kQuoted;
  bool is_big_endian = false;
  std::string_view bytes;

  bool operator==(const FbxValue&) const = default;
  bool is_text() const { return type == kQuoted || type == 'S'; }

  /// Each is 0 for a value that is no number.
  int64_t integer() const;
  double real() const;
};

struct FbxRecord {
  std::string_view name;
  std::vector<FbxValue> values;
  std::vector<FbxRecord> children;

  bool operator==(const FbxRecord&) const = default;

  /// An empty record if there is none.
  const FbxRecord& child(std::string_view child_name) const;
  FbxValue value(size_t index = 0) const { return index < values.size() ? values[index] : FbxValue{}; }
  std::string_view text(size_t index = 0) const { return value(index).bytes; }

  /// The record's array, unpacked, as int32_t, float or double.
  template <class Number>
  std::vector<Number> array(Unpacking& unpacking) const;
};

/// What parts two values in text.
inline bool is_fbx_space(char c) { return c == ',' || c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

/// Removes space, commas and comments from the start of `text`, and returns the rest.
std::string_view skip_fbx_space(std::string_view& text);

/// A record whose children are those of the file. Refuses one that is damaged or older than FBX 6.
FbxRecord parse_fbx(std::string_view bytes);

}  // namespace rubble::import
