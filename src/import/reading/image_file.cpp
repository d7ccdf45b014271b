#include "import/reading/image_file.h"

#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <new>
#include <span>

#include "images/gpu_image.h"
#include "images/pixels.h"
#include "import/reading/limits.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

using namespace std::string_view_literals;

constexpr std::array kImageExtensions{".bmp",  ".dds", ".exr", ".gif", ".jpeg", ".jpg",  ".ktx",
                                      ".ktx2", ".png", ".psd", ".tga", ".tif",  ".tiff", ".webp"};

bool is_webp(std::string_view bytes) { return bytes.starts_with("RIFF") && bytes.substr(4).find("WEBP") == 4; }

std::string_view undecodable_format(std::string_view bytes) {
  if (bytes.starts_with("DDS ")) return "DDS";
  if (bytes.starts_with("\xabKTX")) return "KTX 1";
  if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv)) return "TIFF";
  if (bytes.starts_with("v/1\1")) return "OpenEXR";
  return {};
}

void check_image_size(uint64_t width, uint64_t height) {
  if (std::max(width, height) <= kMostImageSide) return;
  refuse("it is larger than the limit of " + std::to_string(kMostImageSide) + " pixels a side");
}

/// A few bytes can stand for many pixels, and it is the pixels that cost time to convert.
void expect_conversion(uint64_t width, uint64_t height, SourceFiles& files) {
  check_image_size(width, height);
  files.expect_work(width * height);
  // The encoder makes a copy.
  files.make_room_for_pixels(2 * width * height);
}

std::optional<Pixels> decode_other_format(std::string_view bytes, std::span<const uint8_t> data, SourceFiles& files) {
  if (is_webp(bytes)) {
    int width = 0;
    int height = 0;
    if (!WebPGetInfo(data.data(), data.size(), &width, &height)) return std::nullopt;
    expect_conversion(width, height, files);
    Pixels pixels{static_cast<uint32_t>(width), static_cast<uint32_t>(height), {}};
    pixels.rgba.resize(size_t{4} * width * height);
    WebPDecoderConfig config;
    WebPInitDecoderConfig(&config);
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {pixels.rgba.data(), 4 * width, pixels.rgba.size()};
    const VP8StatusCode status = WebPDecode(data.data(), data.size(), &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    return status == VP8_STATUS_OK ? std::optional(std::move(pixels)) : std::nullopt;
  }
  const auto size = image_size(data);
  if (!size) return std::nullopt;
  expect_conversion((*size)[0], (*size)[1], files);
  return decode_image(data);
}

}  // namespace

Image checked_image(const std::string& name, std::string_view bytes, const std::string& path, SourceFiles& files) {
  const std::span data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  const std::string extension = extension_of(name);
  Image image;
  image.name = as_utf8(is_image_extension(extension) ? name.substr(0, name.size() - extension.size()) : name);

  if (const GpuFormat* format = gpu_format_of(data)) {
    if (!is_whole_gpu_image(data)) refuse("the image is damaged or cut short");
    return {image.name, std::string(format->mime_type), path, {data.begin(), data.end()}};
  }
  const bool png = bytes.starts_with("\x89PNG\r\n\x1a\n");
  if (png || bytes.starts_with("\xff\xd8\xff")) {
    const auto size = image_size(data);
    // A JPEG's end marker must follow its last scan: a thumbnail near the start has one too.
    const size_t end = bytes.rfind(png ? "IEND" : "\xff\xd9");
    const bool whole = end != std::string_view::npos && (png ? end + 8 <= bytes.size() : end > bytes.find("\xff\xda"));
    if (!size || !whole) refuse("the image is damaged or cut short");
    check_image_size((*size)[0], (*size)[1]);
    image.mime_type = png ? "image/png" : "image/jpeg";
    image.path = path;
    image.bytes.assign(data.begin(), data.end());
    return image;
  }

  if (is_lfs_pointer(bytes)) refuse("it is a Git LFS pointer; run `git lfs pull` to fetch the image");
  if (const std::string_view format = undecodable_format(bytes); !format.empty()) {
    refuse(std::string(format) + " images cannot be read; save it as PNG or JPEG");
  }
  // TGA has no signature, so without its name too many other files would pass for one.
  const bool known = extension == ".tga" || bytes.starts_with("BM") || bytes.starts_with("GIF8") ||
                     bytes.starts_with("8BPS") || is_webp(bytes);
  const std::optional<Pixels> pixels = known ? decode_other_format(bytes, data, files) : std::nullopt;
  if (!pixels) refuse("it is not an image");
  image.mime_type = "image/png";
  image.bytes = encode_png(*pixels);
  return image;
}

std::string image_library_versions() { return "webp " + std::to_string(WebPGetDecoderVersion()); }

bool is_undecodable_image(std::string_view bytes) { return !undecodable_format(bytes).empty(); }

bool is_image_extension(std::string_view extension) {
  return std::ranges::find(kImageExtensions, extension) != kImageExtensions.end();
}

}  // namespace rubble::import
