#include "plan/recipes.h"

namespace rubble {
namespace {

Pattern pattern_for(const Node& node, const MaterialUse& use, Split split, const Plan& plan, const Settings& settings) {
  const PatternChoice usual =
      split != Split::none && settings.split_chooses_pattern ? PatternChoice() : settings.pattern;
  const PatternChoice choice = node.rule.pattern.value_or(plan.materials[use.material].rule.pattern.value_or(usual));
  return choice.value_or(plan.catalogue.surfaces[use.surface].values.pattern);
}

/// Glass, pottery and metal are blown, thrown or pressed thin. A house 15 m across gets walls of about 0.3 m.
double wall_share_of(const SurfaceValues& surface) {
  constexpr double kThin = 0.025, kBuilt = 0.045, kDensityOfMetal = 4000, kDensityOfPottery = 2000;
  return surface.density > (surface.fragile ? kDensityOfPottery : kDensityOfMetal) ? kThin : kBuilt;
}

std::vector<MaterialRecipe> material_recipes(const Node& node, Split split, const Plan& plan,
                                             const Settings& settings) {
  std::vector<MaterialRecipe> recipes;
  const auto tags_of = [&](size_t use) -> const MaterialTags& {
    return plan.materials[node.uses[use].material].rule.tags;
  };
  std::vector<uint32_t> kinds;  // The first use of each.
  for (uint32_t i = 0; i < node.uses.size(); ++i) {
    const MaterialUse& use = node.uses[i];
    const Pattern pattern = pattern_for(node, use, split, plan, settings);
    const auto is_alike = [&](uint32_t other) {
      return node.uses[other].surface == use.surface && recipes[other].pattern == pattern &&
             tags_of(other) == tags_of(i);
    };
    const auto kind = static_cast<uint32_t>(std::ranges::find_if(kinds, is_alike) - kinds.begin());
    if (kind == kinds.size()) kinds.push_back(i);
    const auto& surface = plan.catalogue.surfaces[use.surface];
    recipes.push_back({use.material, kind, pattern, tags_of(i) != MaterialTags{}, wall_share_of(surface.values),
                       surface.name == "earth" || surface.name == "snow"});
  }
  return recipes;
}

/// A count for a prop: about a dozen for a chair, and a few dozen for a cart.
uint32_t count_for_size(const Recipe& recipe) {
  constexpr double kChunksAtOneMetre = 12, kFewest = 6, kMost = 100;
  const double count = std::clamp(kChunksAtOneMetre * std::sqrt(model_bounds(recipe).diagonal()), kFewest, kMost);
  // A wall has more to it than a block of the same size, and a barrel should not come apart in halves.
  const bool any_hollow =
      std::ranges::any_of(recipe.nodes, [](const NodeRecipe& node) { return node.hollow != WallThickness{}; });
  return static_cast<uint32_t>(any_hollow ? 2 * count : count);
}

}  // namespace

NodeRecipe recipe_for(const Node& node, Mesh mesh, const Plan& plan, const Settings& settings) {
  const PartRule& rule = node.rule;
  NodeRecipe recipe{node.path, node.id, std::move(mesh)};
  recipe.whole = node.action != PartAction::fracture;
  if (!recipe.whole) {
    recipe.chunks = rule.chunks;
    if (!rule.chunks) recipe.chunk_size = rule.chunk_size ? rule.chunk_size : settings.chunk_size;
    recipe.chips = rule.chips;
    recipe.least_chunks = rule.least_chunks.value_or(recipe.least_chunks);
    recipe.most_chunks = rule.most_chunks.value_or(recipe.most_chunks);
    recipe.hollow = rule.hollow.value_or(settings.hollow.value_or(WallThickness{}));
    recipe.floors = rule.floors.value_or(settings.floors.value_or(settings.preset == Preset::building));
    recipe.split = rule.split.value_or(settings.split.value_or(Split::none));
  }
  if (recipe.least_chunks > recipe.most_chunks) {
    throw Error(Fault::usage, "part \"" + node.path + "\": its rules ask for at least " +
                                  std::to_string(recipe.least_chunks) + " chunks and at most " +
                                  std::to_string(recipe.most_chunks));
  }
  recipe.pattern = pattern_for(node, node.main, recipe.split, plan, settings);
  recipe.exact_count = rule.chunks || rule.most_chunks ||
                       !(settings.count_suits_size || recipe.chunk_size || recipe.pattern == Pattern::shards);
  recipe.materials = material_recipes(node, recipe.split, plan, settings);
  recipe.movable = rule.movable.value_or(false);
  recipe.impact = rule.impact ? rule.impact : settings.impact;
  recipe.grain = rule.grain ? rule.grain : settings.grain;
  recipe.roughness = rule.roughness.value_or(settings.roughness);
  recipe.sheet_thickness = rule.sheet_thickness ? rule.sheet_thickness : settings.sheet_thickness;
  return recipe;
}

void choose_count(Recipe& recipe, const Settings& settings) {
  recipe.count_is_default = settings.count_is_default;
  recipe.count_each_building = settings.count_is_default && settings.preset;
  recipe.walls_go_by_size = settings.count_is_default && settings.preset == Preset::building;
  recipe.all_go_by_size = settings.count_is_default && settings.preset == Preset::wall;
  // Under a preset a pane gets its slivers from chips, and the count is better spent on the walls.
  constexpr double kMostForPanes = 0.1;
  if (settings.preset) recipe.most_for_panes = kMostForPanes;
  recipe.numbers_by_place = settings.preset == Preset::building || settings.preset == Preset::wall;
  recipe.chips = settings.chips.value_or(ChipCount{});
  if (!settings.count_suits_size) return;
  recipe.chunks = count_for_size(recipe);
  recipe.exact_count = false;
}

}  // namespace rubble
