#include "import/obj/materials.h"

#include <algorithm>
#include <map>
#include <set>

#include "import/obj/mtl_entry.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

class MtlLibraries {
 public:
  explicit MtlLibraries(Reading& reading) : reading_(reading) {}

  /// The line names one file with spaces in its name, or several.
  void load_line(std::string_view line) {
    if (line.empty() || load(line)) return;
    std::vector<std::string_view> names;
    for (std::string_view rest = line, word; !(word = take_word(rest)).empty();) names.push_back(word);
    const auto is_library = [](std::string_view name) { return extension_of(name) == ".mtl"; };
    if (names.size() > 1 && std::ranges::all_of(names, is_library)) {
      for (const std::string_view name : names) load_line(name);
    } else if (load_namesake()) {
      reading_.diagnostics.note("mtl-substituted",
                                in_quotes(line) + " was not found, so the .mtl file with the model's name was used");
    } else {
      warn_missing(line, "was not found; put it beside the model to keep the materials' colours and textures");
    }
  }

  /// Renaming a model and its library does not change the name inside the model.
  bool load_namesake() { return load(reading_.files.model().stem().string() + ".mtl"); }

  std::vector<std::string> with_other_names(std::vector<std::string> names) const {
    std::set<std::string> listed;
    for (const std::string& name : names) listed.insert(as_utf8(name));
    for (const auto& [name, entry] : entries_) {
      if (!listed.contains(name)) names.push_back(name);
    }
    return names;
  }

  ClassicMaterial material(const std::string& name) {
    const auto found = entries_.find(as_utf8(name));
    if (found != entries_.end()) return from_mtl(name, found->second, reading_);
    if (loaded_any_ && !missed_any_ && name != "None" && name != "default") {
      reading_.diagnostics.warn("material-missing",
                                "the material " + in_quotes(name) + " is in no .mtl file, and is plain grey");
    }
    return {name};
  }

 private:
  void warn_missing(std::string_view name, const std::string& cause) {
    missed_any_ = true;
    reading_.diagnostics.warn("mtl-missing", "the material library " + in_quotes(name) + " " + cause);
  }

  bool load(std::string_view name) {
    std::optional<FoundFile> found;
    try {
      found = reading_.files.find(name, reading_.files.folder());
    } catch (const Error& error) {
      warn_missing(name, std::string("was left out: ") + error.what());
      return true;
    }
    if (!found) return false;
    loaded_any_ = true;
    const std::string text = decode_text(std::move(found->bytes));
    if (is_lfs_pointer(text)) warn_missing(name, "is a Git LFS pointer; run `git lfs pull` to fetch it");
    std::string_view start = trimmed(text);
    const std::string heading = start.starts_with('#') ? lower_case(take_line(start)) : "";
    MtlEntry* entry = nullptr;
    for (std::string_view rest = text; !rest.empty();) {
      std::string_view line = take_line(rest);
      const std::string keyword = lower_case(take_word(line));
      if (keyword == "newmtl") {
        entry = &(entries_[as_utf8(trimmed(line))] = {found->path.parent_path(), {}, heading});
      } else if (entry != nullptr) {
        entry->lines[keyword] = trimmed(line);
      }
    }
    return true;
  }

  Reading& reading_;
  std::map<std::string, MtlEntry> entries_;
  bool loaded_any_ = false;
  bool missed_any_ = false;
};

}  // namespace

void read_obj_materials(const ObjFile& file, Reading& reading) {
  MtlLibraries libraries(reading);
  for (auto line = file.libraries.begin(); line != file.libraries.end(); ++line) {
    if (std::find(file.libraries.begin(), line, *line) == line) libraries.load_line(*line);
  }
  if (file.libraries.empty() && !file.materials.empty()) libraries.load_namesake();
  const std::vector<std::string> names = libraries.with_other_names(file.materials);
  reading.add_materials(names.size(),
                        [&](uint32_t index) { return to_gltf_material(libraries.material(names[index]), reading); });
}

}  // namespace rubble::import
