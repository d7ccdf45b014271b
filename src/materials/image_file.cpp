#include "materials/image_file.h"

#include "diagnostics/diagnostics.h"
#include "images/pixels.h"
#include "platform/paths.h"
#include "platform/reading.h"

namespace rubble {

Image read_interior_image(const std::filesystem::path& file) {
  const auto refuse = [&](const std::string& cause) {
    return Error(Fault::usage, "the interior texture \"" + path_text(file) + "\" cannot be used: " + cause);
  };
  if (!size_of_file(file)) throw refuse(path_exists(file) ? "it is not a regular file" : "there is no such file");
  Image image{file.stem().string(), "image/png"};
  try {
    image.bytes = read_whole_file<std::vector<uint8_t>>(file, uint64_t{1} << 30);
  } catch (const Error& cause) {
    throw refuse(std::string("it ") + cause.what());
  }

  const std::string_view bytes(reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size());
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
