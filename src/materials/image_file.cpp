#include "materials/image_file.h"

#include <fstream>

#include "diagnostics/diagnostics.h"
#include "scene/pixels.h"

namespace rubble {

Image read_interior_image(const std::filesystem::path& file) {
  const auto refuse = [&](const std::string& cause) {
    return Error(Fault::usage, "the interior texture \"" + file.string() + "\" cannot be used: " + cause);
  };
  std::error_code fault;
  const uintmax_t size = std::filesystem::file_size(file, fault);
  if (fault) throw refuse(fault.message());
  if (size > uintmax_t{1} << 30) throw refuse("it is larger than 1 GiB");
  Image image{file.stem().string(), "image/png", "", std::vector<uint8_t>(size)};
  char* const first = reinterpret_cast<char*>(image.bytes.data());
  if (!std::ifstream(file, std::ios::binary).read(first, static_cast<std::streamsize>(size)))
    throw refuse("it cannot be read");

  const std::string_view bytes(first, size);
  const bool is_jpeg = bytes.starts_with("\xff\xd8");
  if (is_jpeg) image.mime_type = "image/jpeg";
  if (is_jpeg || bytes.starts_with("\x89PNG")) {
    if (is_decodable(image.bytes)) return image;
  } else if (const std::optional<Pixels> pixels = decode_image(image.bytes)) {
    image.bytes = encode_png(*pixels);
    return image;
  }
  throw refuse("it is not a whole PNG, JPEG, TGA, BMP, GIF or PSD image");
}

}  // namespace rubble
