#pragma once

#include <optional>

#include "solid/body.h"

namespace rubble {

/// The body with each solid that was `carved` replaced by the connected shells that are left of it, with their
/// cavities. All its lining gets one material, since that of crossing solids lies in the same planes.
Body gather_remains(const Body& body, std::span<const std::optional<Body>> carved);

}  // namespace rubble
