#include "plan/pattern_index.h"

#include <algorithm>

#include "settings/glob.h"

namespace rubble {

PatternIndex::PatternIndex(const std::vector<std::string_view>& patterns) {
  std::unordered_map<std::string_view, size_t> uses;
  for (const std::string_view pattern : patterns) {
    for (const std::string_view run : plain_runs(pattern)) ++uses[run];
  }
  for (uint32_t index = 0; index < patterns.size(); ++index) {
    const std::vector<std::string_view> runs = plain_runs(patterns[index]);
    // A short run is in many texts, however few patterns have it.
    const auto commonness = [&](std::string_view run) { return std::pair(uses[run], -std::ssize(run)); };
    const std::string_view rarest = runs.empty() ? "" : std::ranges::min(runs, {}, commonness);
    by_run_[rarest].push_back(index);
    run_lengths_.insert(rarest.size());
  }
}

std::vector<uint32_t> PatternIndex::candidates(std::string_view text) const {
  std::set<std::string_view> seen;
  std::vector<uint32_t> found;
  for (const size_t length : run_lengths_) {
    for (size_t start = 0; start + length <= text.size(); ++start) {
      const auto filed = by_run_.find(text.substr(start, length));
      if (filed == by_run_.end() || !seen.insert(filed->first).second) continue;
      found.insert(found.end(), filed->second.begin(), filed->second.end());
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace rubble
