rubble_add_library(tables PUBLIC rubble_traits rubble_bundle
                          PRIVATE rubble_meshoptimizer nlohmann_json::nlohmann_json)
set_target_properties(rubble_tables PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
