rubble_add_tests(bake rubble_pipeline rubble_export rubble_test_models rubble_meshoptimizer
                 nlohmann_json::nlohmann_json TBB::tbb)
