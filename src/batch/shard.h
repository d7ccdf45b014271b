#pragma once

#include <vector>

#include "batch/job.h"
#include "batch/request.h"

namespace rubble {

/// Leaves the jobs of one shard, in their order. Shards differ by at most one job, and a new model moves few others.
void keep_shard(std::vector<Job>& jobs, Shard shard);

}  // namespace rubble
