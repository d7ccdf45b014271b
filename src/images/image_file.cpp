#include "images/image_file.h"

#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <new>

#include "diagnostics/diagnostics.h"
#include "images/gpu_image.h"
#include "images/pixels.h"
#include "images/stb.h"
#include "platform/text.h"

namespace rubble {
namespace {

using namespace std::string_view_literals;
using FileBytes = std::span<const uint8_t>;

constexpr std::array kImageExtensions{".bmp",  ".dds", ".exr", ".gif", ".jpeg", ".jpg",  ".ktx",
                                      ".ktx2", ".png", ".psd", ".tga", ".tif",  ".tiff", ".webp"};

std::optional<ImageSize> webp_size(FileBytes file) {
  int width = 0;
  int height = 0;
  if (!WebPGetInfo(file.data(), file.size(), &width, &height)) return std::nullopt;
  return ImageSize{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

std::optional<Pixels> decode_webp(FileBytes file) {
  const auto [width, height] = webp_size(file).value_or(ImageSize{});
  Pixels pixels{width, height, std::vector<uint8_t>(size_t{4} * width * height)};
  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {pixels.rgba.data(), static_cast<int>(4 * width), pixels.rgba.size()};
  const VP8StatusCode status = WebPDecode(file.data(), file.size(), &config);
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  return status == VP8_STATUS_OK ? std::optional(std::move(pixels)) : std::nullopt;
}

struct ImageFormat {
  /// The best that its compression can do, so a file that claims more lacks them.
  uint64_t most_pixels_a_byte;
  std::optional<ImageSize> (*size_of_whole)(FileBytes);
  std::optional<Pixels> (*convert)(FileBytes);  ///< Null if the file is kept.
  const char* mime_type = "image/png";
};

constexpr ImageFormat kPngFormat{8 * 1032, size_of_whole_png, nullptr};
constexpr ImageFormat kJpegFormat{1024, size_of_whole_jpeg, nullptr, "image/jpeg"};
constexpr ImageFormat kGifFormat{4096, size_by_stb, decode_with_stb};
constexpr ImageFormat kRunLengthFormat{64, size_by_stb, decode_with_stb};  // TGA, BMP and PSD.
constexpr ImageFormat kWebpFormat{uint64_t{kLongestImageSide} * kLongestImageSide, webp_size, decode_webp};

std::string_view text_of(FileBytes file) { return {reinterpret_cast<const char*>(file.data()), file.size()}; }

const ImageFormat* format_by_signature(FileBytes file) {
  const std::string_view bytes = text_of(file);
  if (is_png(file)) return &kPngFormat;
  if (is_jpeg(file)) return &kJpegFormat;
  if (bytes.starts_with("GIF8")) return &kGifFormat;
  if (bytes.starts_with("BM") || bytes.starts_with("8BPS")) return &kRunLengthFormat;
  return bytes.starts_with("RIFF") && bytes.substr(4, 8).ends_with("WEBP") ? &kWebpFormat : nullptr;
}

std::string_view undecodable_format(std::string_view bytes) {
  if (bytes.starts_with("DDS ")) return "DDS";
  if (bytes.starts_with("\xabKTX")) return "KTX 1";
  if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv)) return "TIFF";
  if (bytes.starts_with("v/1\1")) return "OpenEXR";
  return {};
}

[[noreturn]] void refuse_image(const std::string& cause = "the image is damaged or cut short") {
  throw Error(Fault::input, cause);
}

[[noreturn]] void refuse_unknown_format(std::string_view bytes) {
  if (bytes.starts_with("version https://git-lfs."))
    refuse_image("it is a Git LFS pointer; run `git lfs pull` to fetch the image");
  const std::string format(undecodable_format(bytes));
  refuse_image(format.empty() ? "it is not an image" : format + " images cannot be read; save it as PNG or JPEG");
}

/// Decodes nothing.
uint64_t checked_pixel_count(const ImageFormat& format, FileBytes file) {
  const std::optional<ImageSize> size = format.size_of_whole(file);
  if (!size) refuse_image("the image is damaged, cut short, or of a rare kind; save it again as PNG or JPEG");
  if (std::ranges::max(*size) > kLongestImageSide)
    refuse_image("it is larger than the limit of " + std::to_string(kLongestImageSide) + " pixels a side");
  const uint64_t pixels = uint64_t{(*size)[0]} * (*size)[1];
  if (pixels / format.most_pixels_a_byte > file.size()) refuse_image();
  if ((format.convert != nullptr || row_decoding_bytes(file) > 0) && !may_hold_pixels(pixels, file))
    refuse_image(kBeyondHeldPixels);
  return pixels;
}

}  // namespace

Image accept_image(const std::string& name, FileBytes file, const std::function<void(uint64_t)>& before_converting,
                   const std::function<std::vector<uint8_t>(const Conversion&)>& recall) {
  const size_t dot = std::min(name.rfind('.'), name.size());
  const std::string extension = lower_case(name.substr(dot));
  const std::string stem = as_utf8(is_image_extension(extension) ? name.substr(0, dot) : name);
  if (const GpuFormat* format = gpu_format_of(file)) {
    if (!is_whole_gpu_image(file)) refuse_image();
    return {stem, std::string(format->mime_type), "", {file.begin(), file.end()}};
  }

  const ImageFormat* format = format_by_signature(file);
  // TGA has no signature, so without its name too many other files would pass for one.
  if (format == nullptr && extension == ".tga" && size_by_stb(file)) format = &kRunLengthFormat;
  if (format == nullptr) refuse_unknown_format(text_of(file));
  const uint64_t count = checked_pixel_count(*format, file);
  if (format->convert == nullptr) return {stem, format->mime_type, "", {file.begin(), file.end()}};

  if (before_converting) before_converting(count);
  const auto conversion = [&] {
    const std::optional<Pixels> pixels = format->convert(file);
    return pixels ? encode_png(*pixels) : std::vector<uint8_t>();
  };
  std::vector<uint8_t> png = recall ? recall(conversion) : conversion();
  if (png.empty()) refuse_image();
  return {stem, format->mime_type, "", std::move(png)};
}

bool is_accepted_as_it_is(FileBytes file) try {
  if (!is_png(file) && !is_jpeg(file)) return is_whole_gpu_image(file);
  return checked_pixel_count(is_png(file) ? kPngFormat : kJpegFormat, file) > 0;
} catch (const Error&) {
  return false;
}

bool is_undecodable_image(FileBytes file) { return !undecodable_format(text_of(file)).empty(); }

bool is_image_extension(std::string_view extension) {
  return std::ranges::find(kImageExtensions, extension) != kImageExtensions.end();
}

std::string extension_for_mime_type(std::string_view mime_type) {
  if (const GpuFormat* format = gpu_format_of(mime_type)) return std::string(format->file_extension);
  return mime_type == kJpegFormat.mime_type ? ".jpg" : ".png";
}

std::string image_library_versions() { return "webp " + std::to_string(WebPGetDecoderVersion()); }

}  // namespace rubble
