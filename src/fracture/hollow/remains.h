#pragma once

#include "solid/body.h"

namespace rubble {

/// What is left of a carved body, with a solid for each connected shell and its cavities, and measured again.
/// All its lining gets one material, since that of crossing solids lies in the same planes.
Body tidy_remains(const Body& carved);

}  // namespace rubble
