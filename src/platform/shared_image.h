#pragma once

// `--textures shared` names each image by its content, so whoever writes a name writes the same bytes.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace rubble {

/// In the output folder.
inline constexpr const char* kSharedImageFolder = "textures";

/// `rubble_`, the content_hash() in 16 hexadecimal digits, and `extension`.
std::string shared_image_name(std::span<const uint8_t> bytes, std::string_view extension);

/// The content_hash() that a file's name promises. None unless it has such a name, in such a folder.
std::optional<uint64_t> shared_image_hash(const std::filesystem::path& file);

/// Whether the file is there, and keeps that promise.
bool is_intact_shared_image(const std::filesystem::path& file);

}  // namespace rubble
