#include "batch/shard.h"

#include <algorithm>

namespace rubble {

void keep_shard(std::vector<Job>& jobs, Shard shard) {
  if (shard.count == 1) return;
  std::vector<std::pair<uint64_t, size_t>> by_hash(jobs.size());
  for (size_t i = 0; i < jobs.size(); ++i) by_hash[i] = {content_hash(bytes_of(jobs[i].name)), i};
  std::ranges::sort(by_hash);

  // Dealing jobs out in turn would shift them all when one is added, and each machine would lose its cache.
  // So a job goes to the shard that its name picks, or if that is full to the next with room.
  std::vector<size_t> room(shard.count, jobs.size() / shard.count);
  for (size_t i = 0; i < jobs.size() % shard.count; ++i) ++room[i];
  std::vector<bool> is_ours(jobs.size());
  for (const auto& [hash, job] : by_hash) {
    size_t owner = hash % shard.count;
    while (room[owner] == 0) owner = (owner + 1) % shard.count;
    --room[owner];
    is_ours[job] = owner == shard.index;
  }

  std::vector<Job> ours;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (is_ours[i]) ours.push_back(std::move(jobs[i]));
  }
  jobs = std::move(ours);
}

}  // namespace rubble
