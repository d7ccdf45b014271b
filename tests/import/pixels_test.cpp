#include "images/pixels.h"

#include <gmock/gmock.h>

#include "diagnostics/diagnostics.h"
#include "images/image_file.h"
#include "images/texel_reader.h"
#include "import/image_samples.h"

namespace rubble {
namespace {

Image image_of_file(const std::string& file) { return {.bytes = {file.begin(), file.end()}}; }

uint8_t patterned_byte(size_t x, size_t y) { return static_cast<uint8_t>(37 * x + 101 * y); }

void fill_with_pattern(uint32_t y, std::vector<uint8_t>& row) {
  for (size_t x = 0; x < row.size(); ++x) row[x] = patterned_byte(x, y);
}

TEST(Texels, AreRightInEveryKindOfPng) {
  using Expected = std::function<Texel(size_t x, size_t y)>;
  const auto at = patterned_byte;
  const std::vector<std::tuple<int, int, Expected>> kinds = {
      {8, PNG_COLOR_TYPE_RGB,
       [&](size_t x, size_t y) {
         return Texel{at(3 * x, y), at(3 * x + 1, y), at(3 * x + 2, y), 255};
       }},
      {16, PNG_COLOR_TYPE_GRAY_ALPHA,
       [&](size_t x, size_t y) {
         return Texel{at(4 * x, y), at(4 * x, y), at(4 * x, y), at(4 * x + 2, y)};
       }},
      {1, PNG_COLOR_TYPE_PALETTE, [&](size_t x, size_t y) {
         return (at(x / 8, y) << x % 8 & 128) != 0 ? Texel{0, 0, 255, 128} : Texel{255, 0, 0, 255};
       }}};
  for (const auto& [depth, type, expected] : kinds) {
    for (const uint32_t width : {1, 11}) {
      for (const bool interlaced : {false, true}) {
        const Image image = image_of_file(samples::png_as({width, 9, depth, type, interlaced}, fill_with_pattern));
        std::vector<TexelPlace> places;
        std::vector<Texel> wanted;
        std::vector<uint8_t> rgba;
        for (uint32_t i = 0; i < width * 9; ++i) {
          places.push_back({i % width, i / width});
          std::ranges::copy(wanted.emplace_back(expected(i % width, i / width)), std::back_inserter(rgba));
        }
        EXPECT_EQ(read_texels(image, places), wanted) << depth << " bits, interlaced " << interlaced;
        EXPECT_EQ(decode_image(image.bytes).value_or(Pixels{}).rgba, rgba);
      }
    }
  }
}

TEST(Texels, AreNoneOutsideTheImageOrPastDamage) {
  Image image = image_of_file(samples::png_as({8, 8, 8, PNG_COLOR_TYPE_RGB}, fill_with_pattern));
  EXPECT_FALSE(read_texels(image, std::array{TexelPlace{8, 0}}));
  image.bytes.resize(image.bytes.size() / 2);
  EXPECT_FALSE(read_texels(image, std::array{TexelPlace{7, 7}}));
  EXPECT_FALSE(decode_image(image.bytes));
}

TEST(Texels, ComeFromAJpegRowByRow) {
  Pixels pixels{16, 32};
  for (int i = 0; i < 16 * 32; ++i) pixels.rgba.insert(pixels.rgba.end(), {uint8_t(i < 256 ? 200 : 20), 100, 50, 255});
  std::vector<uint8_t> jpeg = encode_jpeg(pixels, 95);
  std::vector<int> reds;
  EXPECT_TRUE(visit_jpeg_rows(jpeg, [&](const PixelRow& row) {
    reds.push_back(row.rgba[0]);
    return true;
  }));
  ASSERT_EQ(reds.size(), 32);
  EXPECT_NEAR(reds[3], 200, 2);
  EXPECT_NEAR(reds[28], 20, 2);
  EXPECT_EQ(jpeg_buffer_bytes(jpeg), 0);
  jpeg.resize(100);
  EXPECT_FALSE(visit_jpeg_rows(jpeg, [](const PixelRow&) { return true; }));
}

std::string verdict_on(const std::string& name, const std::string& file) {
  try {
    accept_image(name, image_of_file(file).bytes);
    return "accepted";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(AcceptImage, TakesAWholeFileOfEachFormatAndNoPrefixOfIt) {
  const Pixels grey{16, 16, std::vector<uint8_t>(1024, 128)};
  std::map<std::string, std::string> files = samples::grey_images_to_convert();
  const std::vector<uint8_t> png = encode_png(grey), jpeg = encode_jpeg(grey, 95);
  files["a.png"] = {png.begin(), png.end()};
  files["a.jpg"] = {jpeg.begin(), jpeg.end()};
  // A thumbnail brings marks of a scan and of the end.
  files["thumbnail.jpg"] = std::string(files["a.jpg"]).insert(2, "\xff\xe1\0\6\xff\xda\xff\xd9", 8);
  for (const auto& [name, file] : files) {
    const Pixels pixels = decode_image(accept_image(name, image_of_file(file).bytes).bytes).value_or(Pixels{});
    ASSERT_EQ(pixels.rgba.size(), 1024) << name;
    EXPECT_THAT(std::vector(pixels.rgba.end() - 4, pixels.rgba.end() - 1), testing::Each(128)) << name;
    for (size_t size = 0; size < file.size(); ++size)
      ASSERT_NE(verdict_on(name, file.substr(0, size)), "accepted") << name << " cut to " << size;
  }
}

TEST(AcceptImage, CountsTheBlocksOfADdsByTheirEncoding) {
  const std::string half_a_block = samples::dds().replace(84, 4, "DXT5");
  EXPECT_THAT(verdict_on("a.dds", half_a_block), testing::HasSubstr("cut short"));
  EXPECT_EQ(verdict_on("a.dds", half_a_block + std::string(8, '\0')), "accepted");
}

TEST(AcceptImage, RefusesWhatAFewBytesClaimBeforeItDecodes) {
  const auto gif = [](uint32_t side, size_t padding) {
    return samples::grey_images_to_convert()["a.gif"].replace(6, 4, samples::little_endian({side, side}, 2)) +
           std::string(padding, '\0');
  };
  EXPECT_THAT(verdict_on("a.gif", gif(8000, 0)), testing::HasSubstr("cut short"));
  EXPECT_THAT(verdict_on("a.gif", gif(16384, 100'000)), testing::HasSubstr("limit of 8192 x 8192"));
  EXPECT_THAT(verdict_on("a.gif", gif(16385, 0)), testing::HasSubstr("limit of 16384 pixels a side"));
}

}  // namespace
}  // namespace rubble
