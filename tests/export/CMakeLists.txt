rubble_add_tests(export rubble_preview rubble_pipeline rubble_test_models nlohmann_json::nlohmann_json TBB::tbb)

find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)
target_include_directories(export_tests SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_definitions(export_tests PRIVATE VALIJSON_USE_EXCEPTIONS=1)
