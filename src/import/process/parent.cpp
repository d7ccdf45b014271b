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

std::optional<std::vector<Texel>> GuardedImport::read_texels(const Image& image, std::span<const TexelPlace> places) {
  using import::receive;
  host_.make_room(image.bytes.size() + row_decoding_bytes(image.bytes));
  worker_.send(image.bytes);
  worker_.send({reinterpret_cast<const uint8_t*>(places.data()), places.size_bytes()});
  import::Wire wire(worker_.stream(), import::Wire::Direction::receive);
  Fault fault = Fault::input;
  std::string cause;
  try {
    if (receive<import::Report>(wire) == import::Report::texels) {
      auto texels = receive<std::vector<Texel>>(wire);
      return texels.size() == places.size() ? std::optional(std::move(texels)) : std::nullopt;
    }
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
