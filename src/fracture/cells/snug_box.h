#pragma once

#include "geometry/oriented_box.h"
#include "solid/body.h"

namespace rubble {

/// A snug box round a body, with its longest axis first and its shortest last.
OrientedBox snug_box(const Body& body);

}  // namespace rubble
