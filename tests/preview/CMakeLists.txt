rubble_add_tests(preview rubble_preview rubble_pipeline rubble_test_models TBB::tbb)
add_dependencies(preview_tests rubble)
