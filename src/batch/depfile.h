#pragma once

#include <span>
#include <string>

#include "batch/job.h"

namespace rubble {

/// A Make rule for each output that was made or found current. There is one outcome for each job.
std::string depfile_text(std::span<const Job> jobs, std::span<const Outcome> outcomes);

}  // namespace rubble
