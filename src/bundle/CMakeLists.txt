find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

rubble_add_library(bundle PUBLIC rubble_runtime rubble_diagnostics PRIVATE rubble_geometry ${XXHASH_LIBRARY})
target_include_directories(rubble_bundle SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
