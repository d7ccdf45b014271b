#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "materials/earlier_interiors.h"
#include "materials/materials.h"

namespace rubble {

/// The bundle's materials, each added when it is first asked for. A source material has a row for each surface that
/// parts give it, since the row has the sound.
class MaterialList {
 public:
  MaterialList(const Plan& plan, Diagnostics& diagnostics);

  /// For faces of the source.
  uint32_t outer(uint32_t material, uint32_t surface);
  /// For the back of a thickened sheet, which looks like its front.
  uint32_t back(uint32_t material, uint32_t surface);
  /// For cut faces. `name` gets a number if the source, or another look, has taken it.
  uint32_t interior(const std::string& name, const std::string& gltf, uint32_t surface);
  /// For cut faces that take a material by name: the source's if it has one, else `stand_in` under that name.
  uint32_t borrowed(const std::string& name, const std::string& stand_in, uint32_t surface);

  /// Adds the cracked looks of the outer rows, and gives up the list.
  std::vector<ChosenMaterial> finish();

  /// The first source material of this name, or kNone.
  uint32_t source_named(const std::string& name) const;

  const EarlierInteriors& earlier() const { return earlier_; }

 private:
  uint32_t add_interior(const std::string& name, const std::string& gltf, uint32_t surface);
  void warn_of_missing(const std::string& name, const std::string& outcome);

  const Plan& plan_;
  Diagnostics& diagnostics_;
  EarlierInteriors earlier_;
  std::vector<ChosenMaterial> rows_;
  std::map<std::string, uint32_t> sources_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> outer_rows_;
  std::map<std::tuple<std::string, std::string, uint32_t>, uint32_t> interior_rows_;
  std::map<std::string, std::string> look_of_name_;  ///< For names that the source does not have.
  std::map<std::pair<std::string, std::string>, std::string> names_of_looks_;  ///< By wanted name and look.
  std::map<std::string, uint32_t> names_tried_;
  std::set<std::string> outer_names_, missing_;
};

/// `Glass_Interior` for `Glass`, and `Interior` for a material with no name.
std::string derived_name(const std::string& name, const std::string& suffix);

}  // namespace rubble
