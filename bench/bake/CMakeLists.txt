if(NOT TARGET rubble_boolean_oracle)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/fracture/oracle oracle)
endif()

add_executable(bake_bench bake_bench.cpp heap_meter.cpp)
target_include_directories(bake_bench PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(bake_bench PRIVATE rubble_pipeline rubble_platform rubble_boolean_oracle TBB::tbb benchmark::benchmark_main)
