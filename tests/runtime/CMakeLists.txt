# These tests run a copy of the runtime built with sanitizers and assertions. Its objects win over the plain library's.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
get_target_property(sources rubble_runtime SOURCES)
add_library(rubble_runtime_sanitized OBJECT ${sources})
set_target_properties(rubble_runtime_sanitized PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(rubble_runtime_sanitized PRIVATE ${PROJECT_SOURCE_DIR}/src/runtime/include)
target_compile_definitions(rubble_runtime_sanitized PRIVATE RUBBLE_ASSERTIONS)
target_compile_options(rubble_runtime_sanitized PRIVATE ${sanitizers} -O1 -g1)
target_link_options(rubble_runtime_sanitized INTERFACE ${sanitizers})

rubble_add_tests(runtime rubble_runtime_sanitized rubble_bundle rubble_geometry ${XXHASH_LIBRARY})
target_include_directories(runtime_tests SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

add_test(NAME Runtime.NeedsOnlyMemoryAndMathFunctions
         COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:rubble_runtime>
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.cmake)

add_subdirectory(demolition)
