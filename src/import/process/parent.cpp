#include "import/import.h"
#include "import/process/wire.h"
#include "import/process/worker.h"
#include "platform/worker_process.h"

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

}  // namespace
}  // namespace import

Scene import_model(const std::filesystem::path& model, const ImportOptions& options, std::vector<FileRead>& files,
                   Diagnostics& diagnostics) {
  using import::Record;
  WorkerProcess worker(import::worker_arguments(model, options));
  import::Wire wire(worker.stream(), import::Wire::Direction::receive);
  try {
    Record record{};
    for (wire(record); record == Record::file; wire(record)) {
      FileRead file;
      wire(file);
      files.push_back(std::move(file));
    }
    Diagnostics messages;
    wire(messages);
    diagnostics.append(messages);
    if (record == Record::error) {
      std::string cause;
      wire(cause);
      throw Error(Fault::input, cause);
    }
    Scene scene;
    wire(scene);
    return scene;
  } catch (const import::BrokenWire&) {
    throw Error(Fault::input, import::cause_of_death(worker.finish()));
  }
}

}  // namespace rubble
