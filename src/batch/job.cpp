#include "batch/job.h"

#include <algorithm>
#include <functional>
#include <new>

#include "batch/cache.h"
#include "batch/version.h"
#include "bundle/view.h"
#include "diagnostics/invariant.h"
#include "geometry/parallel.h"
#include "import/import.h"
#include "pipeline/memory_need.h"
#include "plan/tags.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include "platform/shared_image.h"
#include "platform/writing.h"
#include "settings/config_writer.h"
#include "settings/message_codes.h"

namespace rubble {
namespace {

class JobRun {
 public:
  JobRun(const Job& job, JobContext& context) : job_(job), context_(context) {
    if (context.stage_ended) timer_.listener = std::bind_front(context.stage_ended, std::cref(job));
  }

  Outcome run() && {
    try {
      make_output();
    } catch (const Error& error) {
      fail(error.fault(), error.what());
    } catch (const std::bad_alloc&) {
      fail(Fault::input, "there is not enough memory; try fewer --chunks or --threads");
    } catch (const std::exception& error) {
      fail(Fault::bug, bug(error.what()).what());
    }
    outcome_.diagnostics.append(record_.diagnostics);
    outcome_.sources = sources();
    outcome_.imported = std::move(record_.sources);
    outcome_.scope = std::move(layers_.scope);
    outcome_.stage_seconds = timer_.stages();
    for (const auto& [stage, seconds] : timer_.stages()) outcome_.seconds += seconds;
    return std::move(outcome_);
  }

 private:
  void make_output() {
    if (!job_.obstacle.empty()) throw Error(Fault::input, job_.obstacle);
    stage_ = "settings";
    context_.configuration.resolve(job_.input, job_.name, layers_, outcome_.diagnostics, job_.searched_folder);
    // A model file has room for every digit.
    if (context_.export_options) layers_.options.settings.pack = false;
    look_for_twin();
    protect_sources(job_.output);
    const BakeContext place = bake_context();

    begin("cache");
    record_.fingerprint = fingerprint(place);
    std::optional<CacheRecord> current;
    if (!context_.force) current = find_current_record(job_, record_.fingerprint, layers_.scope, context_.survey);
    const auto is_intact = [&](const std::string& name) { return context_.shared_images.is_intact(shared_path(name)); };
    if (current && !std::ranges::all_of(current->shared_images, is_intact)) current.reset();
    if (current) {
      record_ = std::move(*current);
      check_warnings();
    } else {
      MemoryBudget::Claim claim(context_.memory, job_.input);
      import_and_bake(place, claim);
      check_warnings();
      write_output();
    }
    timer_.finish(stage_);
    for (const std::string& name : record_.shared_images) outcome_.shared_images.push_back(shared_path(name));
    outcome_.baked = std::move(record_.baked);
    outcome_.status = current ? Status::cached : Status::baked;
  }

  /// A model beside it with `_A` for its `_B` makes it a variant.
  void look_for_twin() {
    Settings& settings = layers_.options.settings;
    const std::optional<std::string> stem = settings.tags ? variant_twin(job_.input.stem().string()) : std::nullopt;
    if (!stem) return;
    const std::filesystem::path folder = job_.input.parent_path();
    std::vector<std::string> extensions(model_extensions().begin(), model_extensions().end());
    extensions.push_back(job_.input.extension().string());
    for (const std::string& extension : extensions) {
      const std::optional<std::string> twin = context_.survey.folders().entry_like(folder, *stem + extension);
      if (!twin) continue;
      settings.has_twin_file = true;
      if (!layers_.scope.allows(folder / *twin, FileUse::data)) break;
      return layers_.files.push_back(folder / *twin);
    }
    outcome_.listed_folder = path_text(layers_.files.emplace_back(folder.empty() ? "." : folder));
  }

  void import_and_bake(BakeContext place, MemoryBudget::Claim& claim) {
    const Settings& settings = layers_.options.settings;
    begin("import");
    // Images are decoded one after another, so only the largest counts.
    uint64_t without_images = claim.bytes();
    const auto make_room = [&](uint64_t bytes) {
      require_memory(bytes, "decoding its textures", "scale them down");
      claim.raise_to(without_images + bytes);
    };
    GuardedImport source(job_.input, {settings.scale, settings.z_up, layers_.own_z_up, layers_.scope},
                         {context_.survey.folders(), make_room, &context_.images});
    Scene scene = source.scene(record_.sources, record_.diagnostics);
    check_losses();

    const MemoryNeed need = estimate_memory(scene, settings, usable_memory());
    require_memory(need.least, "the bake", "try fewer --chunks, or a model with fewer triangles");
    without_images = std::max(without_images, need.likely);
    claim.raise_to(without_images);

    begin("bake");
    place.read_texels = std::bind_front(&GuardedImport::read_texels, &source);
    place.after_last_texels = [&] { source.dismiss(); };
    record_.baked = bake(std::move(scene), settings, place, record_.diagnostics, timer_);
  }

  void write_output() {
    std::vector<OutputFile> files;
    if (std::optional<ExportOptions> options = context_.export_options) {
      stage_ = "export";
      options->bundle_folder.path = job_.output.parent_path();
      const std::vector<uint8_t> bundle = std::move(record_.baked.bundle);
      files = export_model(OpenedBundle(bundle), job_.output, *options);
      timer_.finish(stage_);
    } else {
      files.push_back({job_.output, std::move(record_.baked.bundle)});
    }

    stage_ = "write";
    for (const OutputFile& file : files) protect_sources(file.path);
    for (const std::filesystem::path& file : context_.run_files) protect_sources(file);
    // These come first, so that no output is ever without them.
    for (OutputFile& image : std::exchange(record_.baked.shared_images, {})) {
      image.path = shared_path(record_.shared_images.emplace_back(path_text(image.path)));
      if (identity_of(image.path) && !context_.shared_images.is_intact(image.path)) protect_sources(image.path);
      context_.shared_images.write(image, context_.flush);
    }
    side_by_side([&] { write_files(files, context_.flush); },
                 [&] {
                   for (const OutputFile& file : files)
                     record_.outputs.push_back({file.path, content_hash(file.bytes)});
                 });
    store_record(job_, record_);
  }

  void begin(const char* stage) { timer_.finish(std::exchange(stage_, stage)); }

  void fail(Fault fault, const std::string& cause) {
    // A fault in the settings names its own file.
    const bool names_its_file = stage_ == "settings" && job_.obstacle.empty();
    outcome_.error = names_its_file ? cause : path_text(job_.input) + ": " + cause;
    outcome_.fault = fault;
    timer_.listener = nullptr;
    timer_.finish(stage_);
  }

  BakeContext bake_context() const {
    BakeContext place{job_.input.stem().string()};
    const TextureMode mode = layers_.options.settings.textures;
    if (mode == TextureMode::embed) return place;
    const bool is_shared = mode == TextureMode::shared;
    if (is_shared && is_stream(job_.output)) {
      throw Error(Fault::usage,
                  "--textures shared needs a folder to write to, and " + path_text(job_.output) + " is in none");
    }
    const std::filesystem::path way =
        path_between(job_.output.parent_path(), is_shared ? context_.output_folder : job_.input.parent_path());
    if (way != ".") place.image_prefix = path_text(way) + "/";
    if (is_shared) place.image_prefix.append(kSharedImageFolder).append("/");
    return place;
  }

  std::filesystem::path shared_path(const std::string& name) const {
    return context_.output_folder / kSharedImageFolder / name;
  }

  /// Of everything that decides the output, but for the files that the import reads.
  uint64_t fingerprint(const BakeContext& place) const {
    std::string text = canonical_settings(layers_.options.settings);
    const auto add = [&](const std::string& item) { text.append(1, '\0').append(item); };
    add(release_version());
    add(build_description());
    add(job_.input.filename().string());
    add(place.image_prefix);
    add(!layers_.own_z_up ? "" : *layers_.own_z_up ? "z" : "y");
    for (const std::filesystem::path& image : layers_.images)
      add(std::to_string(context_.survey.hash(image).value_or(0)));
    if (const std::optional<ExportOptions>& options = context_.export_options) {
      add(std::to_string(static_cast<int>(options->physics)));
      add(options->dynamic ? "dynamic" : "static");
      add(options->intact ? "intact" : "broken");
      add(options->chip_nodes ? "chips" : "chunks");
    }
    return content_hash(bytes_of(text));
  }

  /// The codes of the warnings that are not allowed, with commas between them.
  std::string unallowed_codes(bool only_losses) const {
    std::vector<std::string> known = layers_.options.allow;
    std::string codes;
    for (const Diagnostics* diagnostics : {&outcome_.diagnostics, &record_.diagnostics}) {
      for (const Message& warning : diagnostics->warnings) {
        if (std::ranges::count(known, warning.code) > 0 || (only_losses && !is_loss(warning.code))) continue;
        codes += (codes.empty() ? "" : ",") + known.emplace_back(warning.code);
      }
    }
    return codes;
  }

  void check_losses() const {
    const std::string codes = unallowed_codes(true);
    if (codes.empty()) return;
    const auto first =
        std::ranges::find(record_.diagnostics.warnings, codes.substr(0, codes.find(',')), &Message::code);
    throw Error(Fault::input, first->text + ". To bake it with that loss, pass --allow " + codes);
  }

  void check_warnings() const {
    check_losses();
    const std::string codes = layers_.options.strict ? unallowed_codes(false) : "";
    if (!codes.empty()) throw Error(Fault::input, "--strict met a warning. Mend its cause, or pass --allow " + codes);
  }

  std::vector<std::string> sources() const { return sources_of(job_, record_.sources, layers_); }

  void protect_sources(const std::filesystem::path& output) const {
    const std::optional<FileIdentity> identity = identity_of(output);
    if (!identity) return;
    for (const std::string& source : sources()) refuse_to_replace(output, source);
    if (context_.models.contains(*identity)) refuse_to_replace(output, output);
  }

  const Job& job_;
  JobContext& context_;
  StageTimer timer_;
  std::string stage_ = "settings";
  Layers layers_;
  CacheRecord record_;
  Outcome outcome_;
};

}  // namespace

std::vector<std::string> sources_of(const Job& job, const std::vector<FileRead>& imported, const Layers& layers) {
  std::vector<std::string> files = {path_text(job.input)};
  for (const FileRead& file : imported) {
    if (file.path != job.input && !file.is_barred) files.push_back(path_text(file.path));
  }
  for (const std::filesystem::path& file : layers.files) files.push_back(path_text(file));
  for (const std::filesystem::path& file : layers.images) files.push_back(path_text(file));
  return files;
}

Outcome run_job(const Job& job, JobContext& context) { return JobRun(job, context).run(); }

}  // namespace rubble
