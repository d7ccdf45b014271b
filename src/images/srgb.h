#pragma once

#include "geometry/srgb.h"
