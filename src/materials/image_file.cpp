#include "materials/image_file.h"

#include "diagnostics/diagnostics.h"
#include "images/gpu_image.h"
#include "images/image_file.h"
#include "images/pixels.h"
#include "platform/paths.h"
#include "platform/reading.h"

namespace rubble {

Image read_interior_image(const std::filesystem::path& file) {
  const auto refuse = [&](const std::string& cause) {
    return Error(Fault::usage, "the interior texture \"" + path_text(file) + "\" cannot be used: " + cause);
  };
  if (!size_of_file(file)) throw refuse(path_exists(file) ? "it is not a regular file" : "there is no such file");
  Image image;
  try {
    image = accept_image(file.filename().string(), read_whole_file<std::vector<uint8_t>>(file, uint64_t{1} << 30));
  } catch (const Error& cause) {
    throw refuse(cause.what());
  }
  if (gpu_format_of(image.bytes)) throw refuse("it cannot be decoded; save it as PNG or JPEG");
  if (!is_decodable(image.bytes)) throw refuse("the image is damaged");
  return image;
}

}  // namespace rubble
