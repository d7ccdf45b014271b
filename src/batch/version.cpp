#include "batch/version.h"

#include <meshoptimizer.h>

#include "import/import.h"
#include "source_hash.h"

namespace rubble {

std::string release_version() { return RUBBLE_VERSION; }

const std::string& build_description() {
  static const std::string description =
      "sources " RUBBLE_SOURCE_HASH ", " + import_library_versions() + ", CGAL " RUBBLE_CGAL ", meshoptimizer " +
      std::to_string(MESHOPTIMIZER_VERSION / 1000) + "." + std::to_string(MESHOPTIMIZER_VERSION % 1000 / 10);
  return description;
}

}  // namespace rubble
