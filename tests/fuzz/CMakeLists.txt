find_package(ZLIB REQUIRED)
set(libraries rubble_import rubble_settings rubble_runtime rubble_minizip ZLIB::ZLIB ${XXHASH_LIBRARY})
rubble_add_tests(fuzz ${libraries})
target_include_directories(fuzz_tests SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

# scripts/fuzz builds this one, with Clang.
add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer/entry.cpp packed_target.cpp reader_targets.cpp runtime_targets.cpp)
target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests ${XXHASH_INCLUDE_DIR})
target_compile_definitions(fuzzer PRIVATE RUBBLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzzer PRIVATE ${libraries})
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
