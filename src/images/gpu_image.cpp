#include "images/gpu_image.h"

#include <cstring>

namespace rubble {
namespace {

constexpr GpuFormat kDds{"DDS", "DDS ", "image/vnd-ms.dds", ".dds", "MSFT_texture_dds"};
constexpr GpuFormat kKtx2{"KTX2", "\xabKTX 20\xbb\r\n\x1a\n", "image/ktx2", ".ktx2", "KHR_texture_basisu"};

/// Zero past the end.
template <class Number>
uint64_t field_at(std::span<const uint8_t> file, size_t offset) {
  Number value = 0;
  if (offset + sizeof value <= file.size()) std::memcpy(&value, &file[offset], sizeof value);
  return value;
}

bool is_whole_dds(std::span<const uint8_t> file) {
  constexpr size_t kHeaderBytes = 128;
  const uint64_t pixels = field_at<uint32_t>(file, 12) * field_at<uint32_t>(file, 16);
  // BC1 and BC4, the smallest encodings, take half a byte a pixel.
  return field_at<uint32_t>(file, 4) == kHeaderBytes - 4 && pixels > 0 && file.size() >= kHeaderBytes + pixels / 2;
}

bool is_whole_ktx2(std::span<const uint8_t> file) {
  constexpr size_t kLargestLevel = 80;
  const uint64_t start = field_at<uint64_t>(file, kLargestLevel), size = field_at<uint64_t>(file, kLargestLevel + 8);
  return field_at<uint32_t>(file, 20) > 0 && size > 0 && start <= file.size() && size <= file.size() - start;
}

}  // namespace

const GpuFormat* gpu_format_of(std::span<const uint8_t> file) {
  const std::string_view bytes(reinterpret_cast<const char*>(file.data()), file.size());
  return bytes.starts_with(kDds.signature) ? &kDds : bytes.starts_with(kKtx2.signature) ? &kKtx2 : nullptr;
}

const GpuFormat* gpu_format_of(std::string_view mime_type) {
  return mime_type == kDds.mime_type ? &kDds : mime_type == kKtx2.mime_type ? &kKtx2 : nullptr;
}

bool is_whole_gpu_image(std::span<const uint8_t> file) {
  const GpuFormat* format = gpu_format_of(file);
  return format == &kDds ? is_whole_dds(file) : format == &kKtx2 && is_whole_ktx2(file);
}

}  // namespace rubble
