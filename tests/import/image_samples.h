#pragma once

#include <png.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace rubble::samples {

struct PngLayout {
  uint32_t width, height;
  int depth, colour_type;
  bool interlaced = false;
};

/// `fill` writes a row's bytes. A palette starts with red, and then blue that is half clear.
inline std::string png_as(const PngLayout& layout, const std::function<void(uint32_t, std::vector<uint8_t>&)>& fill) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep bytes, size_t count) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, layout.width, layout.height, layout.depth, layout.colour_type, layout.interlaced, 0, 0);
  if (layout.colour_type == PNG_COLOR_TYPE_PALETTE) {
    const png_color palette[] = {{255, 0, 0}, {0, 0, 255}};
    const png_byte alphas[] = {255, 128};
    png_set_PLTE(png, info, palette, 2);
    png_set_tRNS(png, info, alphas, 2, nullptr);
  }
  png_write_info(png, info);
  std::vector<uint8_t> row(png_get_rowbytes(png, info));
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
    for (uint32_t y = 0; y < layout.height; ++y) {
      fill(y, row);
      png_write_row(png, row.data());
    }
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

inline std::string little_endian(std::initializer_list<uint32_t> numbers, int bytes) {
  std::string text;
  for (const uint32_t number : numbers) {
    for (int at = 0; at < bytes; ++at) text += static_cast<char>(number >> 8 * at);
  }
  return text;
}

/// Whole files by their names, each grey, 16 pixels a side, and with no byte after the last that a decoder needs.
inline std::map<std::string, std::string> grey_images_to_convert() {
  using namespace std::string_literals;
  const std::string pixels(16 * 16 * 3, '\x80'), tga_rest = std::string(9, '\0') + little_endian({16, 16, 24}, 2);
  std::string codes;
  // Codes of 8 bits, which stay so while the table is cleared in time.
  for (int row = 0; row < 16; ++row) codes += "\x11\x80" + std::string(16, '\0');
  return {{"plain.tga", "\0\0\2"s + tga_rest + pixels},
          {"runs.tga", "\0\0\x0a"s + tga_rest + "\xff\x80\x80\x80\xff\x80\x80\x80"},
          {"a.bmp", "BM" + little_endian({822, 0, 54, 40, 16, 16, 0x180001, 0, 768, 0, 0, 0, 0}, 4) + pixels},
          {"a.psd", "8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\x10\0\0\0\x10\0\x08\0\3"s + std::string(14, '\0') + pixels},
          {"a.gif", "GIF89a" + little_endian({16, 16}, 2) + "\x80\0\0\x80\x80\x80\0\0\0,"s +
                        little_endian({0, 0, 16, 16}, 2) + "\0\7"s + codes + "\1\x81\0"s}};
}

/// One block of BC1.
inline std::string dds() {
  std::string file = "DDS |" + std::string(131, '\0');
  file[12] = file[16] = 4;
  return file.replace(84, 4, "DXT1");
}

/// Its header, and one level of 4 by 4 pixels.
inline std::string ktx2() {
  std::string file = "\xabKTX 20\xbb\r\n\x1a\n" + std::string(108, '\0');
  file[20] = file[24] = 4;
  file[80] = 104;
  file[88] = 16;
  return file;
}

}  // namespace rubble::samples
