#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "batch/memory_budget.h"
#include "batch/shared_images.h"
#include "batch/survey.h"
#include "diagnostics/diagnostics.h"
#include "export/export.h"
#include "import/import.h"
#include "pipeline/bake.h"
#include "platform/reading.h"
#include "settings/configuration.h"

namespace rubble {

/// One model and the file to make of it.
struct Job {
  std::filesystem::path input, output;
  std::string name;                       ///< The model's path within the run, which patterns match.
  std::string obstacle;                   ///< Why it cannot be done, if that is known before it starts.
  std::filesystem::path searched_folder;  ///< The input in which it was found. Empty if it was named.
};

enum class Status { baked, cached, failed };

struct Outcome {
  Status status = Status::failed;
  Baked baked;  ///< Without its bundle.
  Diagnostics diagnostics;
  std::string error;
  Fault fault = Fault::input;
  std::vector<std::pair<std::string, double>> stage_seconds;
  double seconds = 0;
  std::vector<std::string> sources;                  ///< Every file that was read or looked for.
  std::vector<FileRead> imported;                    ///< Those of the import, as it found them.
  std::vector<std::filesystem::path> shared_images;  ///< Those that the output names.
  ReadScope scope;
  std::string listed_folder;  ///< A source too, if a new file of any of several names in it would change the output.
};

/// What the jobs of one pass over the models share.
struct JobContext {
  const Configuration& configuration;
  std::optional<ExportOptions> export_options;  ///< None to write the bundle itself.
  bool force = false;
  std::set<FileIdentity> models;                 ///< Of the whole run. No output may replace one.
  std::vector<std::filesystem::path> run_files;  ///< The report and the depfile, which may replace no input either.
  std::filesystem::path output_folder;
  ImageMemo images;
  SharedImages shared_images;
  FileSurvey survey;
  MemoryBudget memory;
  Flush flush = Flush::always;
  std::function<void(const Job&, const std::string& stage)> stage_ended;
};

/// The model, and each file that its import or its settings read or looked for, within its scope.
std::vector<std::string> sources_of(const Job& job, const std::vector<FileRead>& imported, const Layers& layers);

/// Settings, cache, import, bake and output, on the threads of the current task arena. A failure is an outcome.
Outcome run_job(const Job& job, JobContext& context);

}  // namespace rubble
