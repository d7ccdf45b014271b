#pragma once

#include "import/reading/reading.h"

namespace rubble::import {

/// Reads the model's file as 3MF, with the production and materials extensions.
void read_3mf(Reading& reading);

}  // namespace rubble::import
