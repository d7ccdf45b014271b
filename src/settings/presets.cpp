#include "settings/presets.h"

namespace rubble {

void apply_preset(Settings& settings, const std::set<std::string>& given, Diagnostics& diagnostics) {
  settings.split_chooses_pattern = !given.contains("pattern");
  if (!settings.preset) return;
  const Preset preset = *settings.preset;
  const bool is_prop = preset == Preset::prop || preset == Preset::container;

  if (!settings.hollow && (preset == Preset::building || preset == Preset::container))
    settings.hollow = WallThickness{.is_word = true};
  if (!settings.split) settings.split = is_prop ? Split::shells : Split::surfaces;
  if (!settings.interior.textured) settings.interior.textured = true;
  if (!settings.bullet && is_prop) settings.bullet = true;
  settings.clusters_suit_count = !is_prop && !settings.clusters;
  settings.count_suits_size = is_prop && !given.contains("chunks");

  // `rubble init` spells out these defaults, which would otherwise undo a preset without a word.
  const Settings plain;
  std::string undone;
  const auto prefer = [&](const std::string& key, auto field, const auto& value) {
    if (!given.contains(key)) settings.*field = value;
    if (settings.*field != value && settings.*field == plain.*field) undone += (undone.empty() ? "" : ", ") + key;
  };
  prefer("pattern", &Settings::pattern, PatternChoice());
  prefer("mass_mode", &Settings::mass_mode, MassMode::density);
  prefer("anchor", &Settings::anchor, is_prop ? Anchor::none : Anchor::base);
  if (is_prop && given.contains("chunks") && settings.chunks == plain.chunks)
    undone += undone.empty() ? "chunks" : ", chunks";
  if (undone.empty()) return;
  diagnostics.note("preset-overridden", "the preset does not decide " + undone +
                                            ", which a flag or the configuration sets to the plain default");
}

}  // namespace rubble
