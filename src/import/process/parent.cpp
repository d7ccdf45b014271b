#include <algorithm>

#include "images/pixels.h"
#include "import/import.h"
#include "import/process/protocol.h"
#include "import/process/wire.h"
#include "import/process/worker.h"
#include "import/reading/text.h"
#include "platform/reading.h"

namespace rubble {
namespace import {
namespace {

std::string cause_of_death(WorkerEnd end) {
  const std::string advice = "; the file is probably damaged or cut short, so export it again";
  switch (end) {
    case WorkerEnd::out_of_time:
      return "reading it took far more processor time than a file of this size needs" + advice;
    case WorkerEnd::out_of_memory:
      return "reading it took far more memory than a file of this size needs" + advice;
    case WorkerEnd::denied_memory:
      return kLackOfMemory;
    case WorkerEnd::interrupted:
      return "reading it was interrupted";
    case WorkerEnd::killed:
      return "the process that reads it was killed, perhaps for lack of memory";
    case WorkerEnd::crashed:
      return "the importer crashed on it" + advice;
    default:
      return "the process that reads it ended without an answer";
  }
}

template <class Value>
Value receive(Wire& wire) {
  Value value{};
  wire(value);
  return value;
}

}  // namespace
}  // namespace import

GuardedImport::GuardedImport(const std::filesystem::path& model, const ImportOptions& options, ImportHost host)
    : host_(std::move(host)), worker_(import::worker_arguments(model, options)) {}

Scene GuardedImport::scene(std::vector<FileRead>& files, Diagnostics& diagnostics) {
  using import::receive;
  using import::Report;
  import::Wire wire(worker_.stream(), import::Wire::Direction::receive);
  try {
    for (;;) {
      const auto report = receive<Report>(wire);
      if (report == Report::file) {
        files.push_back(receive<FileRead>(wire));
      } else if (report == Report::find_entry) {
        const auto folder = receive<std::string>(wire), name = receive<std::string>(wire);
        worker_.send(bytes_of(host_.folders.entry_like(folder, name).value_or("")));
      } else if (report == Report::make_room) {
        host_.make_room(receive<uint64_t>(wire));
        worker_.send({});
      } else if (report == Report::recall) {
        answer_recall(receive<std::string>(wire));
      } else {
        diagnostics.append(receive<Diagnostics>(wire));
        if (report == Report::scene) return receive<Scene>(wire);
        const auto fault = receive<Fault>(wire);
        throw Error(fault, receive<std::string>(wire));
      }
    }
  } catch (const import::BrokenWire&) {
    throw Error(Fault::input, import::cause_of_death(worker_.finish()));
  }
}

void GuardedImport::answer_recall(const std::string& key) {
  bool has_answered = false;
  const auto have_it_made = [&] {
    has_answered = true;
    worker_.send({});
    import::Wire wire(worker_.stream(), import::Wire::Direction::receive);
    if (import::receive<import::Report>(wire) != import::Report::made) throw import::BrokenWire{};
    return import::receive<ImageMemo::Bytes>(wire);
  };
  if (host_.images == nullptr) {
    have_it_made();
  } else if (const auto known = host_.images->recall(key, have_it_made); !has_answered) {
    worker_.send(*known);
  }
}

std::optional<std::vector<Texel>> GuardedImport::read_texels(const Image& image, std::span<const TexelPlace> places) {
  std::vector<Texel> texels(places.size());
  if (places.empty()) return texels;
  host_.make_room(image.bytes.size() + row_decoding_bytes(image.bytes));
  const auto [width, height] = image_size(image.bytes).value_or(ImageSize{});
  const uint64_t size = sizeof(Texel) * width * height;
  const std::string key = "pixels " + std::to_string(content_hash(image.bytes));
  std::shared_ptr<const ImageMemo::Bytes> whole;
  if (size > 0 && host_.images != nullptr && host_.images->would_keep(key, size))
    whole = host_.images->recall(key, [&] { return decode(image, {}); });
  if (whole && whole->size() == size) {
    for (size_t i = 0; i < places.size(); ++i) {
      if (places[i].x >= width || places[i].y >= height) return std::nullopt;
      std::copy_n(&(*whole)[sizeof(Texel) * (size_t{places[i].y} * width + places[i].x)], sizeof(Texel),
                  texels[i].begin());
    }
    return texels;
  }
  // An image that is damaged further down still has these, as it does for a model that is baked alone.
  const std::vector<uint8_t> bytes = decode(image, places);
  if (bytes.size() != sizeof(Texel) * places.size()) return std::nullopt;
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(texels.data()));
  return texels;
}

std::vector<uint8_t> GuardedImport::decode(const Image& image, std::span<const TexelPlace> places) {
  using import::receive;
  worker_.send(image.bytes);
  worker_.send({reinterpret_cast<const uint8_t*>(places.data()), places.size_bytes()});
  import::Wire wire(worker_.stream(), import::Wire::Direction::receive);
  Fault fault = Fault::input;
  std::string cause;
  try {
    if (receive<import::Report>(wire) == import::Report::texels) return receive<std::vector<uint8_t>>(wire);
    receive<Diagnostics>(wire);
    wire(fault, cause);
  } catch (const import::BrokenWire&) {
    cause = import::cause_of_death(worker_.finish());
  }
  throw Error(fault, "the texture " + import::in_quotes(image.name) + ": " + cause);
}

Scene import_model(const std::filesystem::path& model, const ImportOptions& options, std::vector<FileRead>& files,
                   Diagnostics& diagnostics) {
  FolderIndex folders;
  return GuardedImport(model, options, {folders}).scene(files, diagnostics);
}

}  // namespace rubble
