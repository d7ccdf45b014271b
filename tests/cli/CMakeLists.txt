find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)

rubble_add_tests(cli rubble_images rubble_settings nlohmann_json::nlohmann_json)
target_include_directories(cli_tests SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_definitions(cli_tests PRIVATE VALIJSON_USE_EXCEPTIONS=1)
add_dependencies(cli_tests rubble)
