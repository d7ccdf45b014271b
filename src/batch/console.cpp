#include "batch/console.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>

#include "platform/paths.h"
#include "platform/shared_image.h"
#include "platform/terminal.h"
#include "platform/text.h"

namespace rubble {
namespace {

constexpr size_t kBarWidth = 24;
constexpr std::chrono::milliseconds kTimeBetweenBars(50);

std::string with_commas(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

/// Three significant digits, or all that stand before the point.
std::string rounded(double value) {
  if (value >= 100 && value < 1e18) return with_commas(std::llround(value));
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g", value);
  return text.data();
}

std::string duration_text(double seconds) {
  return seconds < 1 ? std::to_string(std::lround(seconds * 1000)) + " ms" : rounded(seconds) + " s";
}

std::string summary_line(const Job& job, const Outcome& outcome) {
  const Baked& baked = outcome.baked;
  return std::string(status_name(outcome.status)) + " " + path_text(job.input) + " -> " + path_text(job.output) + ": " +
         counted_pieces(baked.chunks, baked.chips, baked.parts.size()) + ", " + counted(baked.triangles, "triangle") +
         ", " + rounded(baked.mass) + " kg, " + rounded(baked.size[0]) + " x " + rounded(baked.size[1]) + " x " +
         rounded(baked.size[2]) + " m, " + duration_text(outcome.seconds);
}

void list_failures(std::span<const Job> jobs, std::span<const Outcome> outcomes) {
  // One wrong rubble.json fails every model below it, and is told once.
  std::map<std::string, size_t> sufferers;
  for (const Outcome& outcome : outcomes) ++sufferers[outcome.error];
  for (size_t i = 0; i < jobs.size(); ++i) {
    const std::string& error = outcomes[i].error;
    const size_t count = std::exchange(sufferers[error], 0);
    if (outcomes[i].status != Status::failed || count == 0) continue;
    const std::string model =
        path_text(jobs[i].input) + (count > 1 ? " and " + counted(count - 1, "other") : "") + ": ";
    say("error: " + (error.starts_with(model) ? "" : model) + error);
  }
}

}  // namespace

void say(const std::string& line) { write_to_stderr(printable(line) + "\n"); }

std::string counted(uint64_t count, const std::string& noun) {
  return with_commas(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string counted_pieces(uint64_t chunks, uint64_t chips, uint64_t parts) {
  return counted(chunks, "chunk") + (chips > 0 ? " of " + counted(chips, "chip") : "") + " in " +
         counted(parts, "part");
}

void say_progress(const Job& job, const std::string& stage) {
  constexpr std::array kStages{"import", "plan", "repair", "fracture", "physics", "tables", "bundle", "write"};
  const auto found = std::ranges::find(kStages, stage);
  if (found == kStages.end()) return;
  say("progress: " + std::to_string(found - kStages.begin() + 1) + "/" + std::to_string(kStages.size()) + " " + stage +
      " " + path_text(job.input));
}

Console::Console(Manner manner, size_t total, bool quiet)
    : manner_(manner),
      total_(total),
      quiet_(quiet),
      has_bar_(manner == Manner::batch && !quiet && total > 0 && stderr_is_terminal()) {
  draw_bar();
}

void Console::finished(const Job& job, const Outcome& outcome) {
  const std::lock_guard lock(mutex_);
  ++done_;
  tally_.add(outcome);
  const bool failed = outcome.status == Status::failed;
  if (manner_ == Manner::changes && outcome.status == Status::cached) return;

  const auto tell = [&](const char* kind, const std::vector<Message>& messages) {
    for (const Message& message : messages)
      print(kind + path_text(job.input) + ": " + message.text + " [" + message.code + "]");
  };
  if (!quiet_ && manner_ == Manner::single) tell("note: ", outcome.diagnostics.notes);
  if (!quiet_ || failed) tell("warning: ", outcome.diagnostics.warnings);
  if (manner_ != Manner::batch) {
    if (failed || !quiet_) print(failed ? "error: " + outcome.error : summary_line(job, outcome));
  } else if (!quiet_ && (failed || !has_bar_)) {
    const std::string place = "[" + std::to_string(done_) + "/" + std::to_string(total_) + "] ";
    print(place + (failed ? "failed " + path_text(job.input) : summary_line(job, outcome)));
  }
  draw_bar();
}

void Console::conclude(std::span<const Job> jobs, std::span<const Outcome> outcomes,
                       std::span<const std::string> orphans) {
  erase_bar();
  if (manner_ != Manner::batch) return;
  if (!quiet_) {
    for (const std::string& orphan : orphans)
      say("note: " + orphan + (shared_image_hash(orphan) ? ": no model uses it" : ": its model is gone or skipped"));
    say(counted(total_, "model") + ": " + with_commas(tally_.baked) + " baked, " + with_commas(tally_.cached) +
        " cached, " + with_commas(tally_.failed) + " failed, " + counted(tally_.warnings, "warning") + ", " +
        duration_text(seconds()));
  }
  list_failures(jobs, outcomes);
}

void Console::print(const std::string& line) {
  erase_bar();
  say(line);
}

void Console::draw_bar() {
  if (!has_bar_ || (bar_is_shown_ && done_ < total_ && Clock::now() - last_drawn_ < kTimeBetweenBars)) return;
  const size_t filled = kBarWidth * done_ / total_;
  std::string bar = "[" + std::string(filled, '#') + std::string(kBarWidth - filled, '-') + "] " +
                    std::to_string(done_) + "/" + std::to_string(total_) + "  " + std::to_string(100 * done_ / total_) +
                    "%";
  if (tally_.failed > 0) bar += "  " + std::to_string(tally_.failed) + " failed";
  if (done_ > 0) bar += "  " + std::to_string(std::lround(seconds() / done_ * (total_ - done_))) + " s left";
  redraw_line(bar);
  bar_is_shown_ = true;
  last_drawn_ = Clock::now();
}

void Console::erase_bar() {
  if (std::exchange(bar_is_shown_, false)) redraw_line("");
}

}  // namespace rubble
