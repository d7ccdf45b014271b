#pragma once

#include "settings/settings.h"

namespace rubble {

/// The default settings, with every built-in surface and sound spelt out.
Settings built_in_settings();

}  // namespace rubble
