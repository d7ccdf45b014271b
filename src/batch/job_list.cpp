#include "batch/job_list.h"

#include <algorithm>
#include <map>

#include "batch/shard.h"
#include "import/import.h"
#include "platform/folder_walk.h"
#include "platform/paths.h"
#include "platform/text.h"
#include "settings/glob.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

bool has_output_extension(const Request& request) {
  const std::string extension = lower_case(request.output.extension().string());
  return request.export_options ? extension == ".glb" || extension == ".obj" : extension == ".rubble";
}

/// Whether -o names a folder. Throws Error if it suits neither that nor a file.
bool output_is_folder(const Request& request, bool has_many) {
  const fs::path& output = request.output;
  if (output.empty()) {
    if (has_many) throw Error(Fault::usage, "several models need -o FOLDER");
    return false;
  }
  if (is_folder(output) || !output.has_filename()) return true;
  if (has_many && has_output_extension(request)) {
    throw Error(Fault::usage, "-o " + path_text(output) + " is one file, but several models need a folder");
  }
  if (has_many || (!output.has_extension() && !path_exists(output))) return true;
  if (request.export_options && !has_output_extension(request)) {
    throw Error(Fault::usage, "-o " + path_text(output) + " must end in .glb or .obj, or in / for a folder");
  }
  if (!request.export_options && is_model_file(output)) {
    throw Error(Fault::usage, "-o " + path_text(output) + " is the name of a model, which a bundle must not replace. " +
                                  "End it in .rubble, or use `rubble fracture` to write a model");
  }
  return false;
}

/// Of full paths. None unless `path` is `folder` or lies below it.
std::optional<fs::path> path_below(const fs::path& path, const fs::path& folder) {
  const std::optional<fs::path> way = way_to(path, folder);
  if (!way || *way->begin() == "..") return std::nullopt;
  return *way == "." ? "" : *way;
}

/// The deepest folder that holds every input.
fs::path common_base(const std::vector<fs::path>& inputs) {
  std::optional<fs::path> base;
  for (const fs::path& input : inputs) {
    // A mistyped input must not move the outputs of the others.
    if (!path_exists(input)) continue;
    const fs::path folder = is_folder(input) ? full_path(input) : full_path(input).parent_path();
    if (!base) base = folder;
    if (!way_to(folder, *base)) {
      throw Error(Fault::usage, path_text(input) + " is on another drive than " + path_text(*base) +
                                    "; bake each drive's models in a run of its own");
    }
    while (!path_below(folder, *base)) base = base->parent_path();
  }
  return base.value_or(full_path("."));
}

fs::path path_from_base(const fs::path& input, const fs::path& base) {
  if (const std::optional<fs::path> relative = path_below(full_path(input), base)) return *relative;
  if (!path_exists(input)) return full_path(input).filename();
  throw Error(Fault::usage, path_text(input) + " is not inside --base " + path_text(base));
}

bool passes_patterns(const Job& job, const Request& request) {
  // People write a pattern from the folder that they named, or from where they stand.
  const auto fits = [&](const std::string& pattern) {
    const bool has_folder = pattern.find('/') < pattern.size() - 1;
    return path_matches(pattern, job.name) ||
           (has_folder && path_matches(pattern, path_text(job.input.lexically_normal().relative_path())));
  };
  return (request.include.empty() || std::ranges::any_of(request.include, fits)) &&
         std::ranges::none_of(request.exclude, fits);
}

bool is_skipped(const Job& job, const Configuration& configuration) {
  Layers layers;
  Diagnostics unused;
  try {
    configuration.resolve(job.input, job.name, layers, unused, job.searched_folder);
  } catch (const Error&) {
    return false;  // The job will meet the same fault, and report it.
  }
  return layers.options.skip;
}

void mark_collisions(std::vector<Job>& jobs) {
  std::map<std::string, Job*> writers;
  for (Job& job : jobs) {
    const auto [writer, is_first] = writers.try_emplace(path_key(job.output), &job);
    if (is_first) continue;
    const auto clash_with = [&](const Job& other) {
      return "it and " + path_text(other.input) + " would both write " + path_text(job.output) +
             "; rename one, or leave it out with --exclude";
    };
    job.obstacle = clash_with(*writer->second);
    writer->second->obstacle = clash_with(job);
  }
}

}  // namespace

JobList list_jobs(const Request& request, const Configuration& configuration) {
  JobList list;
  list.searched_folder = std::ranges::any_of(request.inputs, is_folder);
  list.is_batch = list.searched_folder || request.inputs.size() > 1;
  const bool fills_folder = output_is_folder(request, list.is_batch);
  const fs::path base = request.base.empty() ? common_base(request.inputs) : full_path(request.base);
  list.output_folder =
      fills_folder ? request.output : (request.output.empty() ? request.inputs[0] : request.output).parent_path();

  std::map<std::string, Job> by_name;
  const auto add = [&](const fs::path& input, const fs::path& name, const fs::path& searched_folder,
                       const std::string& obstacle) {
    fs::path output = fills_folder ? request.output / name : request.output.empty() ? input : request.output;
    if (fills_folder || request.output.empty()) output.replace_extension(request.extension);
    Job job{input, output, path_text(name), obstacle, searched_folder};
    if (const std::optional<FileIdentity> identity = identity_of(input)) list.models.insert(*identity);
    list.outputs.insert(output);
    if (!searched_folder.empty() && is_skipped(job, configuration)) return;
    list.wanted.insert(output);
    if (passes_patterns(job, request)) by_name.emplace(path_text(name), std::move(job));
  };
  for (const fs::path& input : request.inputs) {
    const fs::path name = path_from_base(input, base);
    if (!is_folder(input)) {
      add(input, name, {}, "");
      continue;
    }
    const FolderContents contents = walk_folder(input, request.output);
    for (const fs::path& file : contents.files) {
      if (is_model_file(file)) add(input / file, name / file, input, "");
    }
    for (const auto& [folder, cause] : contents.unreadable)
      add(input / folder, name / folder, {}, "the folder cannot be read: " + cause);
  }

  for (auto& [name, job] : by_name) list.jobs.push_back(std::move(job));
  mark_collisions(list.jobs);
  list.chosen = list.jobs.size();
  keep_shard(list.jobs, request.shard);
  return list;
}

}  // namespace rubble
