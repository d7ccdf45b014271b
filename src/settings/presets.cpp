#include "settings/presets.h"

namespace rubble {

void apply_preset(Settings& settings, const std::set<std::string>& given, Diagnostics& diagnostics) {
  settings.split_chooses_pattern = !given.contains("pattern");
  settings.count_is_default = !given.contains("chunks");
  if (!settings.preset) return;
  const Preset preset = *settings.preset;
  const bool is_prop = preset == Preset::prop || preset == Preset::container;

  if (!settings.hollow && (preset == Preset::building || preset == Preset::container))
    settings.hollow = WallThickness{.is_word = true};
  if (!settings.chips && !is_prop) settings.chips = ChipCount{.is_word = true};
  if (!settings.split) settings.split = is_prop ? Split::shells : Split::surfaces;
  if (!settings.interior.textured) settings.interior.textured = true;
  if (!settings.bullet && is_prop) settings.bullet = true;
  settings.clusters_suit_count = !is_prop && !settings.clusters;
  settings.count_suits_size = is_prop && !given.contains("chunks");
  settings.preset_surface = is_prop ? "wood" : "stone";

  // A stored file may spell out every plain default, which would otherwise undo a preset without a word.
  const Settings plain;
  std::string undone;
  const auto prefer = [&](const std::string& key, auto& field, const auto& value, bool is_plain) {
    if (!given.contains(key)) field = value;
    if (field != value && is_plain) undone += (undone.empty() ? "" : ", ") + key;
  };
  prefer("pattern", settings.pattern, PatternChoice(), settings.pattern == plain.pattern);
  prefer("mass_mode", settings.mass_mode, MassMode::density, settings.mass_mode == MassMode::tag);
  prefer("anchor", settings.anchor, is_prop ? Anchor::none : Anchor::base, settings.anchor == plain.anchor);
  if (is_prop && given.contains("chunks") && settings.chunks == plain.chunks)
    undone += undone.empty() ? "chunks" : ", chunks";
  if (undone.empty()) return;
  diagnostics.note("preset-overridden", "the preset does not decide " + undone +
                                            ", which a flag or the configuration sets to the plain default");
}

}  // namespace rubble
