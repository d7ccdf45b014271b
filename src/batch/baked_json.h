#pragma once

#include <nlohmann/json.hpp>

#include "pipeline/bake.h"

// What the cache keeps of a bake. The report shows parts and repairs under these names, so they must not change.
namespace rubble {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repairs, shells, welded_vertices, degenerate_faces, duplicate_faces, t_junctions,
                                   flipped_faces, patched_holes, thickened_sheets, cavities)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartSummary, path, surface, chunks, repairs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baked, parts, chunks, chips, boxes, hulls, triangles, mass, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Message, code, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostics, warnings, notes)

}  // namespace rubble
