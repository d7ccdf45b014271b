#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "batch/job.h"
#include "batch/request.h"

namespace rubble {

struct JobList {
  std::vector<Job> jobs;          ///< Those that the patterns, the configuration and the shard leave, in order of name.
  std::set<FileIdentity> models;  ///< Of every model that was found, left out or not.
  std::set<std::filesystem::path> outputs;  ///< Likewise.
  std::filesystem::path output_folder;      ///< The one that -o names, or that holds the only output.
  size_t chosen = 0;                        ///< How many jobs all the shards have together.
  bool is_batch = false;                    ///< There are several inputs, or a folder.
  bool searched_folder = false;             ///< An input is a folder.
  std::set<std::filesystem::path> wanted;   ///< The outputs of the models that the configuration does not skip.
};

/// Finds the models and names their outputs. Throws Error if the request makes no sense.
JobList list_jobs(const Request& request, const Configuration& configuration);

}  // namespace rubble
