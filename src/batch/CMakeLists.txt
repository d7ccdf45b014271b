rubble_add_library(batch PUBLIC rubble_pipeline rubble_import rubble_preview rubble_platform
                         PRIVATE TBB::tbb rubble_meshoptimizer)
set_target_properties(rubble_batch PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(rubble_batch PRIVATE -O1)

# A build from changed sources must not trust the cache of an earlier one, though its version number is the same.
file(GLOB_RECURSE hashed_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.cpp ${PROJECT_SOURCE_DIR}/src/*.[ch])
add_custom_command(OUTPUT source_hash.h
  COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR}/src -P ${CMAKE_CURRENT_SOURCE_DIR}/SourceHash.cmake
  DEPENDS ${hashed_sources} SourceHash.cmake VERBATIM)
target_sources(rubble_batch PRIVATE source_hash.h)
target_include_directories(rubble_batch PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(rubble_batch PRIVATE RUBBLE_VERSION="${PROJECT_VERSION}" RUBBLE_CGAL="${CGAL_VERSION}")
set_source_files_properties(version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
