#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace rubble {

/// Narrows many glob patterns down to the few that can fit a text, so that a rule for each part costs linear time.
/// Each pattern is filed under its rarest run of plain characters, which a text must hold to fit it.
class PatternIndex {
 public:
  /// The patterns' text must outlive it.
  explicit PatternIndex(const std::vector<std::string_view>& patterns);

  /// In rising order, and with every pattern that fits `text` or any stretch of it.
  std::vector<uint32_t> candidates(std::string_view text) const;

 private:
  std::unordered_map<std::string_view, std::vector<uint32_t>> by_run_;
  std::set<size_t> run_lengths_;
};

}  // namespace rubble
