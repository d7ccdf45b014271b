#include "import/process/worker.h"

#include <atomic>
#include <bit>
#include <cstdlib>
#include <new>
#include <string_view>

#include "diagnostics/invariant.h"
#include "import/process/wire.h"
#include "import/read_model.h"
#include "import/reading/text.h"
#include "platform/worker_process.h"

namespace rubble {
namespace import {
namespace {

constexpr double kMebibyte = 1 << 20;
constexpr Allowance kBaseAllowance{2, 512 * kMebibyte};
/// Compressed formats set these: a mebibyte of Draco can hold a million triangles.
constexpr Allowance kAllowancePerMebibyte{2, 256 * kMebibyte};

std::atomic<bool> main_starts_workers;

enum Argument { kProgram, kFlag, kModel, kScale, kUp, kArgumentCount };

class ParentObserver : public ReadObserver {
 public:
  explicit ParentObserver(Wire& wire) : wire_(wire) {}

  void looked_at(FileRead file) override {
    Record record = Record::file;
    wire_(record, file);
    wire_.flush();
  }
  void expect_work(uint64_t bytes) override {
    const double mebibytes = static_cast<double>(bytes) / kMebibyte;
    extend_allowance({kAllowancePerMebibyte.seconds * mebibytes, kAllowancePerMebibyte.resident_bytes * mebibytes});
  }

 private:
  Wire& wire_;
};

void answer(const std::filesystem::path& model, const ImportOptions& options, Wire& wire) {
  ParentObserver observer(wire);
  Diagnostics diagnostics;
  std::string cause;
  try {
    Scene scene = read_model(model, options, observer, diagnostics);
    Record record = Record::scene;
    wire(record, diagnostics, scene);
    wire.flush();
    // The parent waits for the end, and freeing the scene and unloading the libraries would only delay it.
    std::_Exit(0);
  } catch (const Error& error) {
    cause = error.what();
  } catch (const std::bad_alloc&) {
    cause = "reading it needs more memory than there is; the file is probably damaged";
  } catch (const std::exception& error) {
    cause = std::string("the file is damaged: ") + error.what();
  }
  Record record = Record::error;
  cause = as_utf8(cause);
  wire(record, diagnostics, cause);
}

int work(char** argv) {
  std::FILE* stream = open_answer_pipe();
  if (stream == nullptr) return 1;
  start_watchdog(stream, kBaseAllowance);

  ImportOptions options;
  options.scale = std::bit_cast<double>(uint64_t{std::strtoull(argv[kScale], nullptr, 10)});
  if (argv[kUp][0] != '-') options.z_up = argv[kUp][0] == 'z';
  Wire wire(stream, Wire::Direction::send);
  try {
    answer(argv[kModel], options, wire);
  } catch (const BrokenWire&) {
    return static_cast<int>(WorkerEnd::orphaned);
  }
  wire.flush();
  return 0;
}

}  // namespace

std::vector<std::string> worker_arguments(const std::filesystem::path& model, const ImportOptions& options) {
  // A program that ignored the flag would start copies of itself without end.
  if (!main_starts_workers) throw bug("main() must call run_import_worker() before any import");
  const char* up = !options.z_up ? "-" : *options.z_up ? "z" : "y";
  return {"rubble", kWorkerFlag, model.string(), std::to_string(std::bit_cast<uint64_t>(options.scale)), up};
}

}  // namespace import

std::optional<int> run_import_worker(int argc, char** argv) {
  import::main_starts_workers = true;
  if (argc != import::kArgumentCount || std::string_view(argv[import::kFlag]) != import::kWorkerFlag) {
    return std::nullopt;
  }
  return import::work(argv);
}

}  // namespace rubble
