#include "batch/report.h"

#include <cmath>

#include "batch/baked_json.h"
#include "batch/version.h"
#include "platform/paths.h"
#include "platform/text.h"

namespace rubble {
namespace {

Json json_microseconds(double seconds) { return json_number(std::round(seconds * 1e6) / 1e6); }

Json messages_json(const std::vector<Message>& messages) {
  Json list = Json::array();
  for (const Message& message : messages) list.push_back({{"code", message.code}, {"message", message.text}});
  return list;
}

Json seconds_json(const Outcome& outcome) {
  Json seconds = Json::object();
  for (const auto& [stage, taken] : outcome.stage_seconds) seconds[stage] = json_microseconds(taken);
  seconds.emplace("import", 0);
  seconds["total"] = json_microseconds(outcome.seconds);
  return seconds;
}

Json model_json(const Job& job, const Outcome& outcome) {
  const Baked& baked = outcome.baked;
  return {{"input", path_text(job.input)},
          {"output", path_text(job.output)},
          {"status", status_name(outcome.status)},
          {"error", outcome.status == Status::failed ? Json(outcome.error) : Json()},
          {"chunks", baked.chunks},
          {"chips", baked.chips},
          {"triangles", baked.triangles},
          {"boxes", baked.boxes},
          {"hulls", baked.hulls},
          {"mass", json_number(baked.mass)},
          {"warnings", messages_json(outcome.diagnostics.warnings)},
          {"notes", messages_json(outcome.diagnostics.notes)},
          {"parts", nlohmann::json(baked.parts)},
          {"seconds", seconds_json(outcome)}};
}

}  // namespace

void Tally::add(const Outcome& outcome) {
  ++(outcome.status == Status::baked ? baked : outcome.status == Status::cached ? cached : failed);
  warnings += outcome.diagnostics.warnings.size();
}

const char* status_name(Status status) {
  return status == Status::baked ? "baked" : status == Status::cached ? "cached" : "failed";
}

std::string report_text(std::span<const Job> jobs, std::span<const Outcome> outcomes,
                        std::span<const std::string> orphans, double seconds) {
  Tally tally;
  for (const Outcome& outcome : outcomes) tally.add(outcome);
  const Json summary = {{"baked", tally.baked},
                        {"cached", tally.cached},
                        {"failed", tally.failed},
                        {"warnings", tally.warnings},
                        {"seconds", json_microseconds(seconds)}};
  std::string text = format_json(
      {{"version", release_version()}, {"summary", summary}, {"orphans", orphans}, {"models", Json::array()}});
  // One model at a time, since a tree of values for a whole library would outweigh the bake.
  text.erase(text.rfind(']'));
  for (size_t i = 0; i < jobs.size(); ++i) {
    for (const char letter : (i == 0 ? "\n" : ",\n") + format_json(model_json(jobs[i], outcomes[i]))) {
      text.append(1, letter).append(letter == '\n' ? 4 : 0, ' ');
    }
  }
  return printable_json(text.append("\n  ]\n}\n"));
}

}  // namespace rubble
