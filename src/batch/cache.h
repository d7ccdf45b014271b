#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "batch/job.h"
#include "import/import.h"

namespace rubble {

/// How an output was made. It holds no time, and no path that a move of the checkout would break.
struct CacheRecord {
  uint64_t fingerprint = 0;
  std::vector<FileRead> sources, outputs;
  std::vector<std::string> shared_images;  ///< By name.
  Baked baked;                             ///< Without its bundle and images.
  Diagnostics diagnostics;
};

/// Whether an import would find `source`, one of its `sources`, as it did then. Opens nothing outside `scope`.
bool is_unchanged(const FileRead& source, const std::vector<FileRead>& sources, const ReadScope& scope,
                  FileSurvey& survey);

/// The record of the job's output, if it has this fingerprint and every source and output is as it says.
/// Its shared images may not be.
std::optional<CacheRecord> find_current_record(const Job& job, uint64_t fingerprint, const ReadScope& scope,
                                               FileSurvey& survey);

/// A record that cannot be written only costs a later bake, so this throws nothing.
void store_record(const Job& job, CacheRecord& record);

/// The model that an output was made from, if it has a record. Every release must be able to read this much.
std::optional<std::filesystem::path> recorded_model(const std::filesystem::path& output);

/// The shared images that an output names. None unless it has a record, and is as that says.
std::optional<std::vector<std::string>> recorded_shared_images(const std::filesystem::path& output);

}  // namespace rubble
