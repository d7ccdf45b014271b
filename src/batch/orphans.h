#pragma once

#include <string>
#include <vector>

#include "batch/job_list.h"

namespace rubble {

/// The files in the output folder whose model is gone or skipped, in order of name. Nothing is deleted.
std::vector<std::string> find_orphans(const Request& request, const JobList& list);

}  // namespace rubble
