#include "import/process/worker.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <new>
#include <string_view>

#include "diagnostics/invariant.h"
#include "images/pixels.h"
#include "import/process/protocol.h"
#include "import/process/wire.h"
#include "import/read_model.h"
#include "import/reading/text.h"
#include "platform/heap.h"
#include "platform/paths.h"
#include "platform/reading.h"
#include "platform/worker_process.h"

namespace rubble {
namespace import {
namespace {

constexpr double kMebibyte = 1 << 20;
constexpr Allowance kBaseAllowance{2, 512 * kMebibyte};
/// Compressed formats set these: a mebibyte of Draco can hold a million triangles.
constexpr Allowance kAllowancePerMebibyte{2, 256 * kMebibyte};
constexpr double kSecondsPerPixel = 1e-6;

std::atomic<bool> main_starts_workers;

enum Argument { kProgram, kFlag, kModel, kScale, kUp, kOwnUp, kScope };

/// The worker's end of the protocol.
class Parent : public ReadObserver {
 public:
  explicit Parent(std::FILE* stream) : wire_(stream, Wire::Direction::send) {}

  template <class... Values>
  void tell(Report report, Values&... values) {
    wire_(report, values...);
    wire_.flush();
  }

  /// The parent waits for the end, and freeing the scene and unloading the libraries would only delay it.
  [[noreturn]] static void leave() { std::_Exit(0); }

  [[noreturn]] void fail(const std::string& cause, Fault fault = Fault::input) {
    std::string text = as_utf8(cause);
    tell(Report::error, diagnostics, fault, text);
    leave();
  }

  static std::vector<uint8_t> listen() {
    std::optional<std::vector<uint8_t>> message = receive_from_parent();
    if (!message) leave();
    return std::move(*message);
  }

  void looked_at(FileRead file) override { tell(Report::file, file); }

  void expect_work(uint64_t bytes) override {
    const double mebibytes = static_cast<double>(bytes) / kMebibyte;
    extend_allowance({kAllowancePerMebibyte.seconds * mebibytes, kAllowancePerMebibyte.resident_bytes * mebibytes});
  }

  void expect_pixels(uint64_t count, uint64_t held_bytes) override {
    // Images are decoded one after another, so only the largest counts. Twice its size leaves room for the result.
    const uint64_t rise = held_bytes - std::min(held_bytes, most_held_bytes_);
    most_held_bytes_ += rise;
    extend_allowance({kSecondsPerPixel * static_cast<double>(count), 2 * static_cast<double>(rise)});
    if (rise == 0) return;
    tell(Report::make_room, held_bytes);
    listen();
  }

  /// A worker that listed the folder itself would make a batch's time grow with the square of its models.
  std::optional<std::string> entry_like(const std::filesystem::path& folder, const std::string& name) override {
    std::string folder_text = path_text(folder), name_text = name;
    tell(Report::find_entry, folder_text, name_text);
    const std::vector<uint8_t> entry = listen();
    return entry.empty() ? std::nullopt : std::optional(std::string(entry.begin(), entry.end()));
  }

  ImageMemo::Bytes recall(const std::string& key, const std::function<ImageMemo::Bytes()>& make) override {
    std::string key_text = key;
    tell(Report::recall, key_text);
    ImageMemo::Bytes bytes = listen();
    if (!bytes.empty()) return bytes;
    try {
      bytes = make();
    } catch (...) {
      tell(Report::made, bytes);
      throw;
    }
    tell(Report::made, bytes);
    return bytes;
  }

  Diagnostics diagnostics;

 private:
  Wire wire_;
  uint64_t most_held_bytes_ = 0;
};

void send_scene(const std::filesystem::path& model, const ImportOptions& options, Parent& parent) {
  Scene scene = read_model(model, options, parent, parent.diagnostics);
  parent.tell(Report::scene, parent.diagnostics, scene);
  if (scene.images.empty()) Parent::leave();
}

void send_texels(Parent& parent) {
  const Image image{.bytes = Parent::listen()};
  const std::vector<uint8_t> request = Parent::listen();
  std::vector<TexelPlace> places(request.size() / sizeof(TexelPlace));
  std::ranges::copy(request, reinterpret_cast<uint8_t*>(places.data()));
  parent.expect_work(request.size());
  // The parent has made the room.
  const uint64_t count = pixel_count(image.bytes), whole_bytes = places.empty() ? sizeof(Texel) * count : 0;
  extend_allowance({kSecondsPerPixel * static_cast<double>(count),
                    static_cast<double>(row_decoding_bytes(image.bytes) + whole_bytes)});
  std::vector<uint8_t> bytes;
  if (places.empty()) {
    bytes = decode_image(image.bytes).value_or(Pixels{}).rgba;
  } else {
    for (const Texel& texel : read_texels(image, places).value_or(std::vector<Texel>()))
      bytes.insert(bytes.end(), texel.begin(), texel.end());
  }
  parent.tell(Report::texels, bytes);
}

[[noreturn]] void serve(const std::filesystem::path& model, const ImportOptions& options, Parent& parent) {
  try {
    for (send_scene(model, options, parent);; send_texels(parent)) release_free_memory();
  } catch (const Error& error) {
    parent.fail(error.what(), error.fault());
  } catch (const std::bad_alloc&) {
    parent.fail(kLackOfMemory);
  } catch (const std::exception& error) {
    parent.fail(std::string("the file is damaged: ") + error.what());
  }
}

int work(std::span<char*> argv) {
  std::FILE* stream = open_answer_pipe();
  if (stream == nullptr) return 1;
  start_watchdog(stream, kBaseAllowance);

  ImportOptions options;
  options.scale = std::bit_cast<double>(uint64_t{std::strtoull(argv[kScale], nullptr, 10)});
  if (argv[kUp][0] != '-') options.z_up = argv[kUp][0] == 'z';
  if (argv[kOwnUp][0] != '-') options.own_z_up = argv[kOwnUp][0] == 'z';
  if (argv.size() > kScope) options.scope = ReadScope(argv.subspan(kScope));
  Parent parent(stream);
  try {
    serve(argv[kModel], options, parent);
  } catch (const BrokenWire&) {
    return static_cast<int>(WorkerEnd::orphaned);
  }
}

}  // namespace

std::vector<std::string> worker_arguments(const std::filesystem::path& model, const ImportOptions& options) {
  // A program that ignored the flag would start copies of itself without end.
  if (!main_starts_workers) throw bug("main() must call run_import_worker() before any import");
  const auto axis = [](std::optional<bool> z_up) { return !z_up ? "-" : *z_up ? "z" : "y"; };
  std::vector<std::string> words = options.scope ? options.scope->words() : std::vector<std::string>();
  words.insert(words.begin(),
               {"rubble", kWorkerFlag, path_text(model), std::to_string(std::bit_cast<uint64_t>(options.scale)),
                axis(options.z_up), axis(options.own_z_up)});
  return words;
}

}  // namespace import

std::optional<int> run_import_worker(int argc, char** argv) {
  import::main_starts_workers = true;
  if (argc < import::kScope || std::string_view(argv[import::kFlag]) != import::kWorkerFlag) {
    return std::nullopt;
  }
  return import::work({argv, argv + argc});
}

}  // namespace rubble
