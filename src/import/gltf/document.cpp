#include "import/gltf/document.h"

#include <meshoptimizer.h>

#include <array>
#include <cmath>

#include "import/reading/bytes.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

using namespace std::string_view_literals;

constexpr size_t kGlbHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;

struct GlbChunks {
  std::string_view json;
  std::string_view binary;
};

GlbChunks split_glb(std::string_view file) {
  if (file.size() < kGlbHeaderBytes + kChunkHeaderBytes) refuse("the file is cut short inside its header");
  const auto version = load<uint32_t>(file.data() + 4);
  if (version != 2) refuse("it is GLB version " + std::to_string(version) + ", which cannot be read");
  const auto stated = load<uint32_t>(file.data() + 8);
  if (stated > file.size()) refuse_cut_short(file.size(), stated, "bytes");
  GlbChunks chunks;
  for (size_t at = kGlbHeaderBytes; at + kChunkHeaderBytes <= stated;) {
    const auto size = load<uint32_t>(file.data() + at);
    const std::string_view type = file.substr(at + 4, 4);
    at += kChunkHeaderBytes;
    if (size > file.size() - at) refuse("the file is cut short or damaged: a GLB chunk runs past its end");
    if (type == "JSON" && chunks.json.empty()) chunks.json = file.substr(at, size);
    if (type == "BIN\0"sv && chunks.binary.empty()) chunks.binary = file.substr(at, size);
    at += size;
  }
  return chunks;
}

Json parse_json(std::string_view bytes) {
  std::string text = as_utf8(decode_text(std::string(bytes)));
  text.erase(text.find_last_not_of(" \t\r\n\0"sv) + 1);
  if (!trimmed(text).starts_with('{') && !trimmed(text).starts_with('/')) refuse("it is not a glTF file");
  try {
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) refuse("the file is cut short: its JSON ends too soon");
    const std::string cause = without_code(error);
    refuse("its JSON is not valid: " + cause.substr(0, cause.find("; last read")));
  } catch (const Json::out_of_range&) {
    refuse("its JSON has a number that is not finite");
  }
}

std::string from_base64(std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t digit = 0; digit < kDigits.size(); ++digit) values[kDigits[digit]] = static_cast<int8_t>(digit);
  values['-'] = values['+'];
  values['_'] = values['/'];
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 3);
  uint32_t bits = 0;
  int held = 0;
  for (const char c : text) {
    const int8_t value = values[static_cast<uint8_t>(c)];
    if (value < 0) continue;
    bits = bits << 6 | value;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += static_cast<char>(bits >> held);
  }
  return bytes;
}

/// meshoptimizer aborts on a stride that its codec does not have, so each is checked first.
bool decode_meshopt(std::string& rows, size_t count, size_t stride, std::string_view mode, std::string_view source) {
  const auto* data = reinterpret_cast<const unsigned char*>(source.data());
  if (mode == "ATTRIBUTES") {
    return stride % 4 == 0 && meshopt_decodeVertexBuffer(rows.data(), count, stride, data, source.size()) == 0;
  }
  if (stride != 2 && stride != 4) return false;
  if (mode == "INDICES") return meshopt_decodeIndexSequence(rows.data(), count, stride, data, source.size()) == 0;
  return mode == "TRIANGLES" && count % 3 == 0 &&
         meshopt_decodeIndexBuffer(rows.data(), count, stride, data, source.size()) == 0;
}

void undo_filter(std::string& rows, size_t count, size_t stride, const std::string& filter) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(rows.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(rows.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(rows.data(), count, stride);
#if MESHOPTIMIZER_VERSION >= 1000
  } else if (filter == "COLOR" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterColor(rows.data(), count, stride);
#endif
  } else if (filter != "NONE") {
    refuse("it uses the meshopt filter " + in_quotes(filter) + ", which cannot be read; export it uncompressed");
  }
}

/// Rubble's own GLB gives a DDS or KTX2 texture one blank pixel to fall back on, which must not take its place.
void forget_stand_ins(Json& root) {
  const Json& images = member(root, "images");
  if (!images.is_array() || !member(root, "textures").is_array()) return;
  for (Json& texture : root["textures"]) {
    const Json& source = member(texture, "source");
    if (!source.is_number_unsigned() || source.get<size_t>() >= images.size()) continue;
    if (member(member(images[source.get<size_t>()], "extras"), "stand_in") == true) texture.erase("source");
  }
}

}  // namespace

GltfDocument::GltfDocument(std::string_view file, SourceFiles& files) : files_(files), unpacking_(files, file.size()) {
  const GlbChunks chunks = file.starts_with("glTF") ? split_glb(file) : GlbChunks{file, {}};
  root_ = parse_json(chunks.json);
  forget_stand_ins(root_);
  binary_chunk_ = chunks.binary;
}

size_t GltfDocument::count(const char* array) const { return member(root_, array).size(); }

const Json& GltfDocument::row(const char* array, const Json& index) const {
  const double place = index.is_number() ? index.get<double>() : -1;
  if (place < 0 || place != std::floor(place) || place >= static_cast<double>(count(array))) {
    const std::string shown = index.is_number() ? index.dump() : "?";
    refuse("the file is damaged: it refers to " + std::string(array) + "[" + shown + "], which it does not have");
  }
  return root_.at(array).at(static_cast<size_t>(place));
}

std::string GltfDocument::load_buffer(const std::string& uri) {
  if (std::optional<std::string> data = data_of_uri(uri)) return std::move(*data);
  std::optional<FoundFile> found = files_.find(percent_decoded(uri), files_.folder());
  if (!found) found = files_.find(uri, files_.folder());
  if (!found) refuse("its buffer " + in_quotes(percent_decoded(uri)) + " was not found; put it beside the model");
  if (is_lfs_pointer(found->bytes)) {
    refuse("its buffer " + in_quotes(uri) + " is a Git LFS pointer; run `git lfs pull` to fetch it");
  }
  unpacking_.add_packed(found->bytes.size());
  return std::move(found->bytes);
}

std::string_view GltfDocument::buffer(const Json& index) {
  const Json& description = row("buffers", index);
  std::string_view bytes = binary_chunk_;
  std::string name = "its buffer";
  if (description.contains("uri")) {
    const auto& uri = description.at("uri").get_ref<const std::string&>();
    const auto [known, is_new] = buffers_.try_emplace(index.get<uint64_t>());
    if (is_new) known->second = load_buffer(uri);
    bytes = known->second;
    if (!uri.starts_with("data:")) name += " " + in_quotes(uri);
  }
  const uint64_t stated = whole_number(description, "byteLength", 0);
  if (bytes.size() < stated) refuse_cut_short(bytes.size(), stated, "bytes", name);
  return bytes;
}

std::string_view GltfDocument::range_of_buffer(const Json& range) {
  const std::string_view bytes = buffer(member(range, "buffer"));
  const uint64_t offset = whole_number(range, "byteOffset", 0);
  const uint64_t size = whole_number(range, "byteLength");
  if (offset + size > bytes.size()) refuse("the file is damaged: a buffer view runs past the end of its buffer");
  return bytes.substr(offset, size);
}

std::string GltfDocument::decompress(const Json& compression) {
  constexpr uint64_t kWidestRow = 256;
  const std::string_view source = range_of_buffer(compression);
  const uint64_t rows = whole_number(compression, "count");
  const uint64_t stride = whole_number(compression, "byteStride");
  if (stride == 0 || stride > kWidestRow) {
    refuse("the file is damaged: a compressed buffer view has an impossible size");
  }
  unpacking_.admit(nullptr, rows * stride);
  std::string bytes(rows * stride, '\0');
  if (!decode_meshopt(bytes, rows, stride, compression.value("mode", ""), source)) {
    refuse("its meshopt-compressed data is damaged, or newer than this build can decode; export it uncompressed");
  }
  undo_filter(bytes, rows, stride, compression.value("filter", "NONE"));
  return bytes;
}

std::string_view GltfDocument::buffer_view(const Json& index) {
  const Json& view = row("bufferViews", index);
  for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    const Json& compression = extension(view, name);
    if (compression.is_null()) continue;
    const auto [known, is_new] = decompressed_views_.try_emplace(index.get<uint64_t>());
    if (is_new) known->second = decompress(compression);
    return known->second;
  }
  return range_of_buffer(view);
}

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

const Json& extension(const Json& object, const char* name) { return member(member(object, "extensions"), name); }

uint64_t whole_number(const Json& object, const char* key, std::optional<uint64_t> fallback) {
  const Json& value = member(object, key);
  if (value.is_null() && fallback) return *fallback;
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > UINT32_MAX || number != std::floor(number)) {
    refuse("the file is damaged: a \"" + std::string(key) + "\" is missing or out of range");
  }
  return static_cast<uint64_t>(number);
}

std::string without_code(const Json::exception& error) {
  const std::string text = error.what();
  return text.substr(text.find("] ") + 2);
}

std::string gltf_name(const Json& object) {
  const Json& name = member(object, "name");
  return name.is_string() ? name.get<std::string>() : "";
}

std::optional<std::string> data_of_uri(std::string_view uri) {
  const size_t comma = uri.starts_with("data:") ? uri.find(',') : std::string_view::npos;
  if (comma == std::string_view::npos) return std::nullopt;
  const std::string_view data = uri.substr(comma + 1);
  return uri.substr(0, comma).ends_with(";base64") ? from_base64(data) : percent_decoded(data);
}

}  // namespace rubble::import
