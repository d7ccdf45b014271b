#pragma once

#include <span>
#include <string>

#include "batch/job.h"

namespace rubble {

struct Tally {
  size_t baked = 0, cached = 0, failed = 0;
  size_t warnings = 0;

  void add(const Outcome& outcome);
};

const char* status_name(Status status);

/// The JSON of `--report`, as schemas/report.schema.json describes it. There is one outcome for each job.
std::string report_text(std::span<const Job> jobs, std::span<const Outcome> outcomes,
                        std::span<const std::string> orphans, double seconds);

}  // namespace rubble
