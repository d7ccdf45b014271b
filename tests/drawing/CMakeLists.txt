set(wall ${CMAKE_CURRENT_BINARY_DIR}/wall.rubble)
add_custom_command(OUTPUT ${wall}
                   COMMAND rubble bake ${PROJECT_SOURCE_DIR}/test_assets/wall.glb --chunks 60 --force --quiet -o ${wall}
                   DEPENDS rubble VERBATIM)
add_custom_target(drawing_bundles DEPENDS ${wall})

rubble_add_tests(drawing rubble_runtime_sanitized rubble_runtime)
target_include_directories(drawing_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(drawing_tests PRIVATE BAKED_WALL="${wall}")
add_dependencies(drawing_tests drawing_bundles)
