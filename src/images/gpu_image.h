#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace rubble {

/// A file of blocks that a graphics card reads as they are. Rubble passes it on, and never decodes it.
struct GpuFormat {
  std::string_view name, signature, mime_type, file_extension, gltf_extension;
};

/// DDS or KTX2, by the file's signature. Null for anything else.
const GpuFormat* gpu_format_of(std::span<const uint8_t> file);
const GpuFormat* gpu_format_of(std::string_view mime_type);

/// Whether it is such a file, with a sound header and the levels that it states.
bool is_whole_gpu_image(std::span<const uint8_t> file);

}  // namespace rubble
