#include "import/fbx/records.h"

#include <algorithm>

#include "import/reading/bytes.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// Real files nest about six deep.
constexpr uint64_t kMostRecordDepth = 64;

void check_fbx_version(int64_t version) {
  constexpr int64_t kFirstReadable = 6000;
  if (version >= kFirstReadable) return;
  refuse("it is FBX 5 or older (version " + std::to_string(version) +
         "), which cannot be read; export it as FBX 2011 or later, or as glTF");
}

class BinaryFbxParser {
 public:
  explicit BinaryFbxParser(std::string_view bytes) : bytes_(bytes) {}

  FbxRecord parse() {
    constexpr size_t kByteOrderAt = 22;
    constexpr size_t kFirstRecordAt = 27;
    constexpr uint32_t kFirstWideVersion = 7500;
    if (bytes_.size() < kFirstRecordAt) refuse("the file is cut short inside its header");
    is_big_endian_ = bytes_[kByteOrderAt] != 0;
    const uint32_t version = word_at(bytes_.data() + kByteOrderAt + 1);
    check_fbx_version(version);
    wide_ = version >= kFirstWideVersion;
    FbxRecord file;
    read_children(file, bytes_.substr(kFirstRecordAt), 0);
    return file;
  }

 private:
  static std::string_view take(std::string_view& rest, uint64_t size) {
    if (size > rest.size()) refuse("the file is cut short or damaged: it ends before its last record");
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }

  uint32_t word_at(const char* bytes) const { return load_ordered<uint32_t>(bytes, is_big_endian_); }

  uint64_t take_size(std::string_view& rest) const {
    return wide_ ? load_ordered<uint64_t>(take(rest, 8).data(), is_big_endian_) : word_at(take(rest, 4).data());
  }

  /// A record is the offset of its end, the count and size of its values, its name, its values and its children.
  void read_children(FbxRecord& parent, std::string_view rest, uint64_t depth) const {
    check_limit(depth, kMostRecordDepth, "levels of records");
    while (!rest.empty()) {
      const uint64_t end = take_size(rest);
      if (end == 0) return;
      std::string_view body = take(rest, end - (rest.data() - bytes_.data()));
      const uint64_t count = take_size(body);
      const uint64_t size = take_size(body);
      FbxRecord& record = parent.children.emplace_back();
      record.name = take(body, load<uint8_t>(take(body, 1).data()));
      read_values(record, take(body, size), count);
      read_children(record, body, depth + 1);
    }
  }

  void read_values(FbxRecord& record, std::string_view rest, uint64_t count) const {
    record.values.reserve(std::min<uint64_t>(count, rest.size() / 2));
    const auto is_one_of = [](char type, std::string_view types) { return types.find(type) != std::string_view::npos; };
    for (; count > 0 && !rest.empty(); --count) {
      const char type = take(rest, 1).front();
      uint64_t size = 0;
      if (is_one_of(type, "SR")) {
        size = word_at(take(rest, 4).data());
      } else if (is_one_of(type, "bcdfil")) {
        std::string_view header = rest;
        size = uint64_t{12} + word_at(take(header, 12).data() + 8);
      } else {
        size = is_one_of(type, "BCZ") ? 1 : type == 'Y' ? 2 : is_one_of(type, "FI") ? 4 : is_one_of(type, "DL") ? 8 : 0;
        // The rest cannot be told apart, and the next record can still be found.
        if (size == 0) return;
      }
      record.values.push_back({type, is_big_endian_, take(rest, size)});
    }
  }

  std::string_view bytes_;
  bool wide_ = false;
  bool is_big_endian_ = false;
};

class TextFbxParser {
 public:
  explicit TextFbxParser(std::string_view text) : text_(text), rest_(text) {}

  FbxRecord parse() {
    check_version();
    FbxRecord file;
    read_children(file, 0);
    return file;
  }

 private:
  void check_version() const {
    const auto number_after = [&](std::string_view mark) {
      const size_t at = text_.find(mark);
      std::string_view rest = at == std::string_view::npos ? "" : text_.substr(at + mark.size());
      const std::string_view word = take_word(rest);
      return rest.empty() ? std::nullopt : parse_integer(word.substr(0, word.find('.')));
    };
    if (const std::optional<int64_t> version = number_after("FBXVersion:")) return check_fbx_version(*version);
    // The oldest files have it only in their first comment.
    if (const std::optional<int64_t> major = number_after("; FBX ")) {
      check_fbx_version(1000 * std::clamp<int64_t>(*major, 0, 100));
    }
  }

  /// Gives 0 at the end.
  char next() { return skip_fbx_space(rest_).empty() ? '\0' : rest_.front(); }

  std::string_view take_until(char end) {
    const size_t at = rest_.find(end);
    if (at == std::string_view::npos) refuse("the file is cut short: it ends inside a block");
    const std::string_view taken = rest_.substr(0, at);
    rest_.remove_prefix(at + 1);
    return taken;
  }

  std::string_view word() const {
    const auto ends_it = [](char c) {
      return is_fbx_space(c) || c == ';' || c == ':' || c == '{' || c == '}' || c == '"';
    };
    return rest_.substr(0, std::ranges::find_if(rest_, ends_it) - rest_.begin());
  }

  bool follows_word(char mark) const {
    const size_t at = rest_.find_first_not_of(" \t", word().size());
    return at != std::string_view::npos && rest_[at] == mark;
  }
  bool at_name() const { return follows_word(':'); }

  /// The numbers of `*3 { a: 1,2,3 }`, with any comments among them.
  std::string_view take_array() {
    take_until('{');
    if (next() != '}' && at_name()) take_until(':');
    const char* start = rest_.data();
    // A brace in a comment closes nothing.
    for (std::string_view numbers; (numbers = take_until('}')).find(';') != std::string_view::npos;) {
      const size_t comment = numbers.rfind(';');
      if (numbers.find_first_of("\r\n", comment) != std::string_view::npos) break;
      rest_ = text_.substr(numbers.data() + comment - text_.data());
      take_line(rest_);
    }
    return {start, rest_.data() - 1};
  }

  void read_children(FbxRecord& parent, uint64_t depth) {
    check_limit(depth, kMostRecordDepth, "levels of records");
    while (next() != '}' && next() != '\0') {
      if (!at_name()) {
        const auto line = std::count(text_.data(), rest_.data(), '\n') + 1;
        refuse("the file is cut short, damaged or not FBX: line " + std::to_string(line) + " starts no record");
      }
      FbxRecord& record = parent.children.emplace_back();
      record.name = trimmed(take_until(':'));
      read_values(record);
      if (next() != '{') continue;
      rest_.remove_prefix(1);
      read_children(record, depth + 1);
    }
    if (depth > 0) take_until('}');
  }

  void read_values(FbxRecord& record) {
    for (char first = next(); first != '\0' && first != '{' && first != '}' && !at_name(); first = next()) {
      if (first == '"') {
        rest_.remove_prefix(1);
        record.values.push_back({FbxValue::kQuoted, false, take_until('"')});
      } else if (first == '*' && (word().size() > 1 || follows_word('{'))) {
        record.values.push_back({FbxValue::kList, false, take_array()});
      } else {
        record.values.push_back({FbxValue::kWord, false, word()});
        rest_.remove_prefix(record.values.back().bytes.size());
      }
    }
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

std::string_view skip_fbx_space(std::string_view& text) {
  while (!text.empty() && (is_fbx_space(text.front()) || text.front() == ';')) {
    if (text.front() == ';') {
      take_line(text);
    } else {
      text.remove_prefix(1);
    }
  }
  return text;
}

const FbxRecord& FbxRecord::child(std::string_view child_name) const {
  static const FbxRecord kNoRecord;
  const auto found = std::ranges::find(children, child_name, &FbxRecord::name);
  return found == children.end() ? kNoRecord : *found;
}

FbxRecord parse_fbx(std::string_view bytes) {
  FbxRecord file = bytes.starts_with(kFbxSignature) ? BinaryFbxParser(bytes).parse() : TextFbxParser(bytes).parse();
  if (file.child("Connections").name.empty()) refuse("the file is cut short, or is not FBX: it has no \"Connections\"");
  return file;
}

}  // namespace rubble::import
