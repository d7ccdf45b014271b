#pragma once

#include <span>
#include <string>

#include "batch/job.h"

namespace rubble {

/// A Make rule for each output that was made or found current. There is one outcome for each job. A source whose
/// name Make or Ninja would misread is named by a link, which this makes near `depfile`.
std::string depfile_text(const std::filesystem::path& depfile, std::span<const Job> jobs,
                         std::span<const Outcome> outcomes);

}  // namespace rubble
