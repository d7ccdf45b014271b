rubble_add_library(export PUBLIC rubble_bundle rubble_images rubble_platform nlohmann_json::nlohmann_json
                   PRIVATE rubble_colours)
# Most files here need nlohmann/json, which is slow to compile, so they share one translation unit.
set_target_properties(rubble_export PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
