# The program that opens the runtime's guide, as printed.
set(guide ${PROJECT_SOURCE_DIR}/docs/runtime.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} text)
string(REGEX MATCH "```c\n([^`]*)```" program "${text}")
file(CONFIGURE OUTPUT stack.c CONTENT "${CMAKE_MATCH_1}" @ONLY)
add_executable(guide_stack ${CMAKE_CURRENT_BINARY_DIR}/stack.c)
target_link_libraries(guide_stack PRIVATE rubble::runtime)

add_test(NAME Guide.TheUpperWallFalls
         COMMAND sh -c "\"$0\" bake \"$1\" -o wall.rubble --preset wall && \"$2\" wall.rubble" $<TARGET_FILE:rubble>
                 ${PROJECT_SOURCE_DIR}/test_assets/kit/wall.glb $<TARGET_FILE:guide_stack>)
set_tests_properties(Guide.TheUpperWallFalls PROPERTIES PASS_REGULAR_EXPRESSION "[1-9][0-9][0-9][0-9]+ kg of the upper wall falls")
