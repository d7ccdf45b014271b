rubble_add_library(settings PUBLIC rubble_geometry rubble_diagnostics rubble_platform nlohmann_json::nlohmann_json)

# Settings are read once a model, so the time to build them matters more than the time to run them.
set_target_properties(rubble_settings PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(rubble_settings PRIVATE -O1)
set_source_files_properties(glob.cpp message_codes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
