find_package(ZLIB REQUIRED)
find_program(PYTHON python3)
rubble_add_tests(bundle rubble_pipeline rubble_export rubble_test_models TBB::tbb ZLIB::ZLIB)
target_compile_definitions(bundle_tests PRIVATE PYTHON="${PYTHON}")
