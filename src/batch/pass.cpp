#include "batch/pass.h"

#include <algorithm>

#include "batch/depfile.h"
#include "batch/orphans.h"
#include "batch/threads.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include "platform/writing.h"

namespace rubble {
namespace {

/// Two atlases of 4,096 pixels a side, decoded.
constexpr uint64_t kMostMemoBytes = 128 << 20;

/// The report and the depfile, if they are asked for. Throws Error if one would take the place of a model or an output.
std::vector<std::filesystem::path> checked_run_files(const Request& request, const JobList& list) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& file : {request.report, request.depfile}) {
    if (file.empty() || file == "-") continue;
    const std::optional<FileIdentity> identity = identity_of(file);
    if (identity && list.models.contains(*identity)) refuse_to_replace(file, file);
    const auto is_this = [&](const std::filesystem::path& other) {
      return other.filename() == file.filename() && path_between(other.parent_path(), file.parent_path()) == ".";
    };
    if (file != "/dev/null" && (std::ranges::any_of(list.outputs, is_this) || std::ranges::any_of(files, is_this))) {
      throw Error(Fault::usage, "two outputs are both named " + path_text(file) + "; give one another name");
    }
    files.push_back(file);
  }
  return files;
}

void write_run_file(const std::filesystem::path& file, const std::string& text, const std::vector<Outcome>& outcomes) {
  if (identity_of(file)) {
    std::set<std::string_view> sources;
    for (const Outcome& outcome : outcomes) sources.insert(outcome.sources.begin(), outcome.sources.end());
    for (const std::string_view source : sources) refuse_to_replace(file, source);
  }
  write_text(file, text);
}

}  // namespace

void run_pass(const Request& request, const Configuration& configuration, const JobList& list,
              const std::vector<size_t>& indices, Console::Manner manner, std::vector<Outcome>& outcomes) {
  JobContext context{configuration,
                     request.export_options,
                     request.force,
                     list.models,
                     checked_run_files(request, list),
                     list.output_folder,
                     ImageMemo(indices.size() > 1 ? std::min(usable_memory() / 16, kMostMemoBytes) : 0)};
  // The cache finds a new output that a power cut damaged. A build tool, which goes by its date, would not.
  if (list.is_batch && request.depfile.empty()) context.flush = Flush::if_replacing;
  if (request.progress) context.stage_ended = say_progress;
  const OrphanSearch orphan_search(request, list);
  Console console(manner, indices.size(), request.quiet);
  for_each_in_lanes(indices.size(), [&](size_t turn) {
    const Job& job = list.jobs[indices[turn]];
    const Outcome& outcome = outcomes[indices[turn]] = run_job(job, context);
    // Otherwise a build tool that took a cached output for stale would do so on every run.
    if (!request.depfile.empty() && outcome.status == Status::cached) touch(job.output);
    console.finished(job, outcome);
  });

  const std::vector<std::string> orphans = orphan_search.finish();
  console.conclude(list.jobs, outcomes, orphans);
  if (!request.report.empty()) {
    write_run_file(request.report, report_text(list.jobs, outcomes, orphans, console.seconds()), outcomes);
  }
  const auto has_failed = [](const Outcome& outcome) { return outcome.status == Status::failed; };
  if (!request.depfile.empty() && (outcomes.empty() || !std::ranges::all_of(outcomes, has_failed))) {
    write_run_file(request.depfile, depfile_text(request.depfile, list.jobs, outcomes), outcomes);
  }
}

}  // namespace rubble
