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

# The loader and the decoder are all that a program needs to open a packed bundle: not even the maths library.
set(runtime ${PROJECT_SOURCE_DIR}/src/runtime)
file(GLOB decoder CONFIGURE_DEPENDS ${runtime}/unpack/*.c)
add_executable(loader_alone ${PROJECT_SOURCE_DIR}/examples/hit_sound.c ${runtime}/bundle.c ${decoder})
target_include_directories(loader_alone PRIVATE ${runtime}/include)
target_compile_options(loader_alone PRIVATE -O0)
add_test(NAME Runtime.TheLoaderAloneOpensAPackedBundle
         COMMAND loader_alone ${PROJECT_SOURCE_DIR}/tests/fixtures/packed/wall.rubble 0)
set_tests_properties(Runtime.TheLoaderAloneOpensAPackedBundle PROPERTIES PASS_REGULAR_EXPRESSION "Wall: .* sound concrete")

add_subdirectory(demolition)
