find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rubble ${sources})
target_link_libraries(rubble PRIVATE rubble_batch CLI11::CLI11)
# One translation unit parses CLI11 once, and nothing here is worth optimising further.
set_target_properties(rubble PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(rubble PRIVATE -O1)
