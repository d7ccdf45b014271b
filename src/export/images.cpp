#include "export/images.h"

#include <climits>

#include "export/rows.h"
#include "images/gpu_image.h"
#include "images/image_file.h"
#include "platform/paths.h"
#include "platform/reading.h"
#include "platform/shared_image.h"

namespace rubble {

std::vector<uint8_t> embedded_image(const rubble_bundle& bundle, const rubble_image& image) {
  if (image.bytes.count == 0) return {};
  const uint8_t* first = &row<uint8_t>(bundle.image_bytes, image.bytes.first);
  return {first, first + image.bytes.count};
}

std::vector<uint8_t> image_file(const rubble_bundle& bundle, const rubble_image& image,
                                const BundleFolder& bundle_folder) {
  if (image.bytes.count > 0) return embedded_image(bundle, image);
  const std::filesystem::path path = bundle_folder.path / rubble_text(&bundle, image.path);
  // A pipe or a device could block for ever.
  if (!bundle_folder.may_read(path) || !identity_of(path)) return {};
  try {
    if (shared_image_hash(path) && !is_intact_shared_image(path)) return {};
    auto file = read_whole_file<std::vector<uint8_t>>(path, INT_MAX);
    return is_accepted_as_it_is(file) ? std::move(file) : std::vector<uint8_t>();
  } catch (const Error&) {
    return {};
  }
}

std::vector<uint8_t> load_image(const rubble_bundle& bundle, const rubble_image& image,
                                const BundleFolder& bundle_folder) {
  if (gpu_format_of(rubble_text(&bundle, image.mime_type))) return {};
  return image_file(bundle, image, bundle_folder);
}

std::string image_path_from(const std::filesystem::path& output, const rubble_bundle& bundle, const rubble_image& image,
                            const BundleFolder& bundle_folder) {
  const std::filesystem::path file = full_path(bundle_folder.path / rubble_text(&bundle, image.path));
  return path_text(way_to(file, full_path(output).parent_path()).value_or(file));
}

}  // namespace rubble
