find_package(Threads REQUIRED)

rubble_add_library(platform PUBLIC rubble_diagnostics PRIVATE rubble_xxhash Threads::Threads)
set_target_properties(rubble_platform PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
