#pragma once

#include <map>
#include <string>
#include <vector>

#include "geometry/mesh.h"
#include "import/3mf/package.h"

namespace rubble::import {

/// A share of an object, as a slicer lists it.
struct SlicerVolume {
  enum class Role { solid, helper, negative };  ///< A helper only changes how the object is printed.

  std::string name;
  Role role = Role::solid;
  uint32_t first = 0;  ///< Of the object's triangles.
  uint32_t last = kNone;
};

struct SlicerObject {
  std::string name;
  std::vector<SlicerVolume> ranges;                ///< From PrusaSlicer and its kin.
  std::map<std::string, SlicerVolume> components;  ///< From Bambu Studio and OrcaSlicer, by object id.
};

/// What slicers keep beside the model, by the ids of the main model's objects.
std::map<std::string, SlicerObject> read_slicer_objects(Package& package);

}  // namespace rubble::import
