#include "batch/cache.h"

#include <algorithm>

#include "batch/baked_json.h"
#include "platform/paths.h"
#include "platform/writing.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

/// A record starts as in every release: a hash of the rest and the model's path, each as `length:bytes`. MessagePack
/// follows, in which a name may hold any byte.
struct RecordFile {
  std::string model, packed;
};

std::string with_length(const std::string& field) { return std::to_string(field.size()) + ":" + field; }
std::string seal_of(std::string_view text) { return with_length(std::to_string(content_hash(bytes_of(text)))); }

fs::path record_path(const fs::path& output) {
  return output.parent_path() / ".rubble-cache" / (output.filename().string() + ".record");
}

/// None unless the output has a whole record.
std::optional<RecordFile> read_record_file(const fs::path& output) try {
  if (!identity_of(record_path(output))) return std::nullopt;
  const auto text = read_whole_file<std::string>(record_path(output));
  const std::string rest = text.substr(text.find(':') + 1 + std::stoul(text));
  if (!text.starts_with(seal_of(rest))) return std::nullopt;
  const size_t start = rest.find(':') + 1, length = std::stoul(rest);
  return RecordFile{rest.substr(start, length), rest.substr(start + length)};
} catch (const std::exception&) {
  return std::nullopt;
}

/// Paths that were reached from `folder` are stored without it.
nlohmann::json files_json(const std::vector<FileRead>& files, const fs::path& folder) {
  const std::string prefix = path_text(folder / "");
  nlohmann::json list = nlohmann::json::array();
  for (const FileRead& file : files) {
    std::string path = path_text(file.path);
    if (path.starts_with(prefix)) {
      path.erase(0, prefix.size());
    } else if (!file.path.has_root_path() && !path.empty()) {
      path = path_text(path_between(folder, file.path.parent_path()) / file.path.filename());
    }
    nlohmann::json& entry = list.emplace_back(nlohmann::json{{"path", path}});
    if (file.hash) entry["hash"] = *file.hash;
    if (file.use == FileUse::image) entry["image"] = true;
    if (file.is_barred) entry["barred"] = true;
  }
  return list;
}

std::vector<FileRead> files_from_json(const nlohmann::json& list, const fs::path& folder) {
  std::vector<FileRead> files;
  for (const nlohmann::json& entry : list) {
    FileRead& file = files.emplace_back(FileRead{folder / entry.at("path").get<std::string>()});
    if (entry.contains("hash")) file.hash = entry["hash"].get<uint64_t>();
    file.use = entry.contains("image") ? FileUse::image : FileUse::data;
    file.is_barred = entry.contains("barred");
  }
  return files;
}

}  // namespace

bool is_unchanged(const FileRead& source, const std::vector<FileRead>& sources, const ReadScope& scope,
                  FileSurvey& survey) {
  if (!scope.allows(source.path, source.use)) return source.is_barred;
  if (source.is_barred) return false;
  if (source.hash) return survey.hash(source.path) == source.hash;
  const std::optional<fs::path> found = survey.in_any_case(source.path);
  if (found && !scope.allows(*found, source.use)) return source.use == FileUse::image;
  if (!found || !survey.hash(*found)) return true;
  return std::ranges::any_of(
      sources, [&](const FileRead& other) { return other.hash && identity_of(other.path) == identity_of(*found); });
}

std::optional<CacheRecord> find_current_record(const Job& job, uint64_t fingerprint, const ReadScope& scope,
                                               FileSurvey& survey) {
  const std::optional<RecordFile> file = read_record_file(job.output);
  if (!file) return std::nullopt;
  // The fingerprint covers Rubble's sources, so a record that has it was written with today's fields.
  nlohmann::json json = nlohmann::json::from_msgpack(file->packed, true, false);
  if (!json.is_object() || json["fingerprint"] != fingerprint) return std::nullopt;
  CacheRecord record{fingerprint,
                     files_from_json(json["sources"], job.input.parent_path()),
                     files_from_json(json["outputs"], job.output.parent_path()),
                     json["shared_images"],
                     json["baked"],
                     json["diagnostics"]};
  const auto is_same = [&](const FileRead& source) { return is_unchanged(source, record.sources, scope, survey); };
  const auto is_intact = [](const FileRead& output) { return file_hash(output.path) == output.hash; };
  if (!std::ranges::all_of(record.sources, is_same) || !std::ranges::all_of(record.outputs, is_intact))
    return std::nullopt;
  return record;
}

void store_record(const Job& job, CacheRecord& record) {
  if (is_stream(job.output)) return;
  const fs::path from = job.input.parent_path(), to = job.output.parent_path();
  std::string text = with_length(path_text(path_between(to, from) / job.input.filename()));
  nlohmann::json::to_msgpack({{"fingerprint", record.fingerprint},
                              {"sources", files_json(record.sources, from)},
                              {"outputs", files_json(record.outputs, to)},
                              {"shared_images", record.shared_images},
                              {"baked", record.baked},
                              {"diagnostics", record.diagnostics}},
                             text);
  try {
    write_text(record_path(job.output), seal_of(text) + text, Flush::never);
  } catch (const Error& error) {
    record.diagnostics.note("cache-not-written", error.what());
  }
}

std::optional<fs::path> recorded_model(const fs::path& output) {
  const std::optional<RecordFile> file = read_record_file(output);
  return file ? std::optional(output.parent_path() / file->model) : std::nullopt;
}

std::optional<std::vector<std::string>> recorded_shared_images(const fs::path& output) try {
  const std::optional<RecordFile> file = read_record_file(output);
  if (!file) return std::nullopt;
  const nlohmann::json json = nlohmann::json::from_msgpack(file->packed);
  if (file_hash(output) != json.at("outputs").at(0).at("hash").get<uint64_t>()) return std::nullopt;
  return json.at("shared_images").get<std::vector<std::string>>();
} catch (const nlohmann::json::exception&) {
  return std::nullopt;  // Another release wrote it.
}

}  // namespace rubble
