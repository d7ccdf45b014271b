#pragma once

#include "import/obj/file.h"

namespace rubble::import {

/// Warns with `cut-short` of a file that plainly is, and with `maybe-cut-short` where a whole file could look the same.
void check_obj_ending(const ObjFile& file, Diagnostics& diagnostics);

}  // namespace rubble::import
