# SPDX-License-Identifier: MIT
find_package(Bullet REQUIRED)

# The tests and the benchmark run this same integration.
add_library(rubble_bullet STATIC destructible.cpp level.cpp actor.cpp)
set_target_properties(rubble_bullet PROPERTIES UNITY_BUILD ON)
target_include_directories(rubble_bullet PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(rubble_bullet SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
target_link_libraries(rubble_bullet PUBLIC rubble::runtime ${BULLET_LIBRARIES})

add_executable(demolish main.cpp animated_glb.cpp)
set_source_files_properties(animated_glb.cpp PROPERTIES COMPILE_OPTIONS -O0) # the JSON library is slow to optimise
target_link_libraries(demolish PRIVATE rubble_bullet nlohmann_json::nlohmann_json)

# rubble_bake_asset(TARGET ASSET NAME [options]): bakes a test asset as NAME.rubble in the folder BUNDLE_FOLDER.
function(rubble_bake_asset target asset name)
  set(model ${PROJECT_SOURCE_DIR}/test_assets/${asset}.glb)
  add_custom_command(OUTPUT ${name}.rubble DEPENDS rubble ${model} VERBATIM
                     COMMAND rubble bake ${model} -o ${name}.rubble --force --quiet ${ARGN})
  target_sources(${target} PRIVATE ${name}.rubble)
  target_compile_definitions(${target} PRIVATE BUNDLE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/")
endfunction()

# rubble_bake_kit(TARGET): the same for each piece of the kit, as kit_PIECE.rubble.
function(rubble_bake_kit target)
  foreach(piece wall window door floor stairs roof)
    rubble_bake_asset(${target} kit/${piece} kit_${piece} --preset wall --chunks 60)
  endforeach()
endfunction()
