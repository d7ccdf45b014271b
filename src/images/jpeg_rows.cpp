#include <csetjmp>
#include <cstdio>
#include <new>
#include <string_view>
#include <vector>

// Its headers need those of the standard library first, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "images/pixel_rows.h"

namespace rubble {
namespace {

class JpegDecoder {
 public:
  explicit JpegDecoder(std::span<const uint8_t> file) : file_(file) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::longjmp(static_cast<JpegDecoder*>(jpeg->client_data)->back_, 1);
    };
    // Where the data ends early, libjpeg would warn and go on in grey.
    errors_.emit_message = [](j_common_ptr jpeg, int /*level*/) {
      if (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER) jpeg->err->error_exit(jpeg);
    };
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  bool decode(const RowVisitor& visit) {
    return after_header([&] { read_rows(visit); });
  }

  /// None for arithmetic coding, which engines do not read.
  std::optional<ImageSize> size() {
    if (!after_header([] {}) || jpeg_.arith_code != FALSE) return std::nullopt;
    return ImageSize{jpeg_.image_width, jpeg_.image_height};
  }

  /// Call after size(). A thumbnail in the header has such a mark too.
  bool has_end_mark() const {
    const std::string_view scans(reinterpret_cast<const char*>(jpeg_.src->next_input_byte), jpeg_.src->bytes_in_buffer);
    return scans.rfind("\xff\xd9") != std::string_view::npos;
  }

  uint64_t buffer_bytes() {
    uint64_t blocks = 0;
    after_header([&] {
      if (jpeg_has_multiple_scans(&jpeg_) == FALSE) return;
      for (const jpeg_component_info& plane : std::span(jpeg_.comp_info, jpeg_.num_components))
        blocks += uint64_t{plane.width_in_blocks} * plane.height_in_blocks;
    });
    return blocks * sizeof(JBLOCK);
  }

 private:
  /// libjpeg jumps back here, so nothing that has a destructor may live in `work`.
  template <class Work>
  bool after_header(const Work& work) {
    if (setjmp(back_) != 0) {
      if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
      return false;
    }
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, file_.data(), file_.size());
    jpeg_read_header(&jpeg_, TRUE);
    work();
    return true;
  }

  void read_rows(const RowVisitor& visit) {
    const bool is_ink = jpeg_.out_color_space == JCS_CMYK;
    if (!is_ink) jpeg_.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg_);
    row_.resize(size_t{4} * jpeg_.output_width);
    for (uint32_t y = 0; y < jpeg_.output_height; ++y) {
      JSAMPROW start = row_.data();
      jpeg_read_scanlines(&jpeg_, &start, 1);
      if (is_ink) turn_ink_to_light();
      if (!visit({y, row_})) return;
    }
  }

  /// Photoshop stores each ink inverted.
  void turn_ink_to_light() {
    for (size_t at = 0; at < row_.size(); at += 4) {
      for (size_t channel = 0; channel < 3; ++channel) row_[at + channel] = row_[at + channel] * row_[at + 3] / 255;
      row_[at + 3] = 255;
    }
  }

  std::span<const uint8_t> file_;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf back_{};
  std::vector<uint8_t> row_;
};

}  // namespace

bool is_jpeg(std::span<const uint8_t> file) { return file.size() > 2 && file[0] == 0xff && file[1] == 0xd8; }

std::optional<ImageSize> jpeg_size(std::span<const uint8_t> file) { return JpegDecoder(file).size(); }

std::optional<ImageSize> size_of_whole_jpeg(std::span<const uint8_t> file) {
  JpegDecoder decoder(file);
  const std::optional<ImageSize> size = decoder.size();
  return size && decoder.has_end_mark() ? size : std::nullopt;
}

bool visit_jpeg_rows(std::span<const uint8_t> file, const RowVisitor& visit) { return JpegDecoder(file).decode(visit); }

uint64_t jpeg_buffer_bytes(std::span<const uint8_t> file) { return JpegDecoder(file).buffer_bytes(); }

}  // namespace rubble
