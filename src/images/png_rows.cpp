#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <cstdlib>
#include <new>
#include <string_view>
#include <vector>

#include "images/pixel_rows.h"

namespace rubble {
namespace {

class PngDecoder {
 public:
  explicit PngDecoder(std::span<const uint8_t> file)
      : unread_(file),
        png_(png_create_read_struct_2(PNG_LIBPNG_VER_STRING, nullptr, give_up, ignore, this, allocate, release)),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  bool decode(const RowVisitor& visit) {
    return after_header([&] { read_rows(visit); });
  }

  std::optional<ImageSize> size() {
    if (!after_header([] {})) return std::nullopt;
    return ImageSize{png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
  }

 private:
  /// libpng jumps back here, so nothing that has a destructor may live in `work`.
  template <class Work>
  bool after_header(const Work& work) {
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)) != 0) {
      if (lacked_memory_) throw std::bad_alloc();
      return false;
    }
    read_header();
    work();
    return true;
  }

  [[noreturn]] static void give_up(png_structp png, png_const_charp /*message*/) { png_longjmp(png, 1); }
  static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}
  static void release(png_structp /*png*/, png_voidp block) { std::free(block); }

  static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    void* block = std::malloc(size);
    if (block == nullptr) static_cast<PngDecoder*>(png_get_mem_ptr(png))->lacked_memory_ = true;
    return block;
  }

  static void take_bytes(png_structp png, png_bytep bytes, size_t count) {
    std::span<const uint8_t>& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_longjmp(png, 1);
    std::copy_n(unread.begin(), count, bytes);
    unread = unread.subspan(count);
  }

  void read_header() {
    png_set_read_fn(png_, this, take_bytes);
    // Engines show an image whose checksums are wrong, and need none of its text or profiles.
    png_set_crc_action(png_, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    png_set_expand(png_);
    png_set_strip_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
  }

  void read_rows(const RowVisitor& visit) {
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    row_.resize(png_get_rowbytes(png_, info_));
    const uint32_t height = png_get_image_height(png_, info_);
    for (int pass = 0; pass < passes; ++pass) {
      const uint32_t first = PNG_PASS_START_COL(pass), step = passes == 1 ? 1 : PNG_PASS_COL_OFFSET(pass);
      for (uint32_t y = 0; y < height; ++y) {
        png_read_row(png_, row_.data(), nullptr);
        if ((passes == 1 || PNG_ROW_IN_INTERLACE_PASS(y, pass)) && !visit({y, row_, first, step})) return;
      }
    }
  }

  std::span<const uint8_t> unread_;
  bool lacked_memory_ = false;
  png_structp png_;
  png_infop info_;
  std::vector<uint8_t> row_;
};

}  // namespace

bool is_png(std::span<const uint8_t> file) { return file.size() >= 8 && png_sig_cmp(file.data(), 0, 8) == 0; }

std::optional<ImageSize> png_size(std::span<const uint8_t> file) { return PngDecoder(file).size(); }

std::optional<ImageSize> size_of_whole_png(std::span<const uint8_t> file) {
  const size_t end = std::string_view(reinterpret_cast<const char*>(file.data()), file.size()).rfind("IEND");
  return end != std::string_view::npos && end + 8 <= file.size() ? png_size(file) : std::nullopt;
}

bool visit_png_rows(std::span<const uint8_t> file, const RowVisitor& visit) { return PngDecoder(file).decode(visit); }

}  // namespace rubble
