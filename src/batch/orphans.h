#pragma once

#include <set>
#include <string>
#include <vector>

#include "batch/job_list.h"

namespace rubble {

/// Finds the outputs whose model is gone or skipped, and the shared images that no other output uses. Nothing is
/// deleted.
class OrphanSearch {
 public:
  /// Start it before the pass, so that an image which another run writes meanwhile is no orphan.
  OrphanSearch(const Request& request, const JobList& list);

  /// In order of name.
  std::vector<std::string> finish() const;

 private:
  const Request& request_;
  const JobList& list_;
  std::set<std::filesystem::path> earlier_images_;
};

}  // namespace rubble
