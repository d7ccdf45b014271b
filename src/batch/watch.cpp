#include "batch/watch.h"

#include <algorithm>
#include <map>
#include <thread>

#include "batch/cache.h"
#include "batch/pass.h"

namespace rubble {
namespace {

// Polling works on network shares and in containers, where the kernel's events do not.
constexpr std::chrono::milliseconds kShortestPoll(100);
/// A large library is polled less often, so that watching takes a small share of one core.
constexpr int kRestPerPoll = 9;

/// The stamps of all the files that matter, at one moment. A new stamp only prompts a look: the cache decides.
class Snapshot {
 public:
  uint64_t of_job(const Job& job, const Outcome& outcome, bool has_lost_output) {
    std::string text = job.obstacle + (has_lost_output ? "gone" : "");
    for (const std::string& source : outcome.sources) text.append("\n").append(stamp(source).text);
    for (const FileRead& file : outcome.imported) {
      if (file.is_barred) text += outcome.scope.allows(file.path, file.use) ? "allowed" : "barred";
    }
    return content_hash(bytes_of(text));
  }

  /// Stamps that are first taken after this say nothing of what the pass read.
  void pass_begins() { has_pass_begun_ = true; }

  /// Whether a source that only this pass brought to light may have changed between its reading and its stamp.
  bool may_miss_a_change(const Outcome& outcome) {
    return std::ranges::any_of(outcome.sources, [&](const std::string& source) {
      if (!stamp(source).is_late) return false;
      const auto read = std::ranges::find(outcome.imported, std::filesystem::path(source), &FileRead::path);
      return read == outcome.imported.end() || !is_unchanged(*read, outcome.imported, outcome.scope, survey_);
    });
  }

 private:
  struct Stamp {
    std::string text;
    bool is_late = false;
  };

  const Stamp& stamp(const std::string& file) {
    const auto [known, is_new] = stamps_.try_emplace(file);
    if (is_new) known->second = {change_stamp(survey_.in_any_case(file).value_or(file)), has_pass_begun_};
    return known->second;
  }

  FileSurvey survey_;
  std::map<std::string, Stamp> stamps_;
  bool has_pass_begun_ = false;
};

/// The sources that are known before a model is imported.
std::vector<std::string> model_and_settings(const Job& job, const Configuration& configuration) {
  Layers layers;
  try {
    Diagnostics unused;
    configuration.resolve(job.input, job.name, layers, unused, job.searched_folder);
  } catch (const Error&) {
    // The pass reports it, and `layers` names what could mend it.
  }
  return sources_of(job, {}, layers);
}

struct WatchedModel {
  Outcome outcome;
  std::optional<uint64_t> when_run, last_poll;
};

class Watcher {
 public:
  Watcher(const Request& request, Configuration& configuration) : request_(request), configuration_(configuration) {}

  std::chrono::nanoseconds rest() const {
    return std::max<std::chrono::nanoseconds>(kShortestPoll, kRestPerPoll * poll_time_);
  }

  void poll(bool is_first) {
    const auto start = std::chrono::steady_clock::now();
    configuration_.forget_files();
    const JobList list = list_jobs(request_, configuration_);
    Snapshot before;
    std::vector<size_t> due;
    std::map<std::string, WatchedModel> models;
    for (size_t i = 0; i < list.jobs.size(); ++i) {
      const Job& job = list.jobs[i];
      WatchedModel& model = models[job.name] = std::move(models_[job.name]);
      if (model.outcome.sources.empty()) model.outcome.sources = model_and_settings(job, configuration_);
      const uint64_t now = before.of_job(job, model.outcome, has_lost_output(job, model.outcome));
      // A file that is still being saved is left until it has been the same for two polls.
      const bool has_settled = std::exchange(model.last_poll, now) == now;
      if (is_first || (has_settled && model.when_run != now)) due.push_back(i);
    }
    const bool lost_a_model = models_.size() > models.size();
    models_ = std::move(models);
    poll_time_ = std::chrono::steady_clock::now() - start;
    if (is_first || lost_a_model || !due.empty()) run(list, due, before, is_first);
  }

 private:
  bool has_lost_output(const Job& job, const Outcome& outcome) {
    const auto is_intact = [&](const std::filesystem::path& image) { return shared_images_.is_intact(image); };
    return outcome.status != Status::failed &&
           (!identity_of(job.output) || !std::ranges::all_of(outcome.shared_images, is_intact));
  }

  void run(const JobList& list, std::vector<size_t> due, Snapshot& before, bool is_first) {
    // A new model that has not settled has no outcome to report yet.
    JobList known = list;
    known.jobs.clear();
    std::vector<Outcome> outcomes;
    for (size_t i = 0, turn = 0; i < list.jobs.size(); ++i) {
      const WatchedModel& model = models_[list.jobs[i].name];
      const bool is_due = turn < due.size() && due[turn] == i;
      if (is_due) due[turn++] = known.jobs.size();
      if (!is_due && model.outcome.stage_seconds.empty()) continue;
      known.jobs.push_back(list.jobs[i]);
      outcomes.push_back(model.outcome);
    }

    using Manner = Console::Manner;
    const Manner manner = !list.is_batch && is_first ? Manner::single : is_first ? Manner::batch : Manner::changes;
    before.pass_begins();
    try {
      configuration_.forget_files();
      run_pass(request_, configuration_, known, due, manner, outcomes);
    } catch (const Error& error) {
      if (is_first) throw;
      say(std::string("error: ") + error.what());
    }
    for (const size_t index : due) remember(known.jobs[index], std::move(outcomes[index]), before);
  }

  void remember(const Job& job, Outcome outcome, Snapshot& before) {
    WatchedModel& model = models_[job.name];
    // The pass left the output there. If it is gone already, the next poll must see that as a change.
    model.when_run = before.of_job(job, outcome, false);
    if (before.may_miss_a_change(outcome)) model.when_run.reset();
    model.outcome = std::move(outcome);
  }

  const Request& request_;
  Configuration& configuration_;
  std::map<std::string, WatchedModel> models_;
  SharedImages shared_images_;
  std::chrono::nanoseconds poll_time_{};
};

}  // namespace

void watch(Request request, Configuration& configuration) {
  Watcher watcher(request, configuration);
  watcher.poll(true);
  request.force = false;
  if (!request.quiet) say("Watching for changes. Press Ctrl-C to stop.");
  for (;;) {
    std::this_thread::sleep_for(watcher.rest());
    watcher.poll(false);
  }
}

}  // namespace rubble
