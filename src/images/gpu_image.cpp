#include "images/gpu_image.h"

#include <algorithm>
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

/// For a block of 4 by 4 pixels. An encoding that is not known counts as the smallest.
uint64_t dds_block_bytes(std::string_view encoding, uint64_t dxgi_format) {
  constexpr uint64_t kBc2 = 73, kBc4 = 79, kBc5 = 82, kAfterBc5 = 85, kBc6 = 94, kAfterBc7 = 100;
  const auto is_in = [&](uint64_t first, uint64_t end) { return dxgi_format >= first && dxgi_format < end; };
  if (encoding == "DX10") return is_in(kBc2, kBc4) || is_in(kBc5, kAfterBc5) || is_in(kBc6, kAfterBc7) ? 16 : 8;
  return (encoding.starts_with("DXT") && encoding != "DXT1") || encoding == "ATI2" || encoding.starts_with("BC5") ? 16
                                                                                                                  : 8;
}

bool is_whole_dds(std::span<const uint8_t> file) {
  constexpr size_t kHeaderBytes = 128, kDx10HeaderBytes = 20;
  constexpr uint64_t kHasLevels = 0x20000, kHasEncoding = 4, kLongestSide = 1 << 20;
  const uint64_t height = field_at<uint32_t>(file, 12), width = field_at<uint32_t>(file, 16);
  if (file.size() < kHeaderBytes || field_at<uint32_t>(file, 4) != kHeaderBytes - 4) return false;
  if (width * height == 0 || std::max(width, height) > kLongestSide) return false;
  const std::string_view encoding(reinterpret_cast<const char*>(&file[84]), 4);
  const uint64_t plain_bytes = (field_at<uint32_t>(file, 80) & kHasEncoding) != 0 ? 0 : file[88] / 8;
  const uint64_t block_bytes = dds_block_bytes(encoding, field_at<uint32_t>(file, kHeaderBytes));
  const uint64_t levels = (field_at<uint32_t>(file, 8) & kHasLevels) != 0 ? field_at<uint32_t>(file, 28) : 1;
  uint64_t needed = kHeaderBytes + (encoding == "DX10" ? kDx10HeaderBytes : 0);
  for (uint64_t level = 0; level < std::clamp<uint64_t>(levels, 1, 21); ++level) {
    const uint64_t across = std::max<uint64_t>(width >> level, 1), down = std::max<uint64_t>(height >> level, 1);
    needed += plain_bytes > 0 ? across * down * plain_bytes : (across + 3) / 4 * ((down + 3) / 4) * block_bytes;
  }
  return file.size() >= needed;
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
