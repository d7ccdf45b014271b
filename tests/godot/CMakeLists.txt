if(NOT RUBBLE_GODOT)
  if(RUBBLE_REQUIRE_GODOT)
    message(FATAL_ERROR "RUBBLE_REQUIRE_GODOT is on, and Godot is neither \$GODOT nor on PATH")
  endif()
  message(STATUS "Godot is neither \$GODOT nor on PATH, so the add-on is not tested")
  return()
endif()

function(add_godot_test name)
  add_test(NAME Godot.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${CMAKE_CURRENT_BINARY_DIR}/project ${ARGN})
  set_tests_properties(Godot.${name} PROPERTIES ENVIRONMENT "GODOT=${RUBBLE_GODOT};RUBBLE_BUILD=${PROJECT_BINARY_DIR}"
                                                TIMEOUT 300)
  if(NOT name STREQUAL Project)
    set_tests_properties(Godot.${name} PROPERTIES FIXTURES_REQUIRED godot_project)
  endif()
endfunction()

add_godot_test(Project project)
set_tests_properties(Godot.Project PROPERTIES FIXTURES_SETUP godot_project)
add_godot_test(Lint jolt lint)
add_godot_test(Jolt jolt play shooter chips level impact node network demo guide effects bundle loading)
add_godot_test(GodotPhysics godot_physics play shooter chips level impact node network demo guide effects)
add_godot_test(Editor editor)
add_godot_test(Export export)
# Packages are built on the same system as CI. A newer one may rightly give a library that needs more.
if(RUBBLE_REQUIRE_GODOT AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_godot_test(OldGlibc glibc)
endif()
# The one writes in the project and the other copies it, so they wait for the rest.
set_tests_properties(Godot.Editor Godot.Export PROPERTIES RESOURCE_LOCK godot_project
                                                          DEPENDS "Godot.Lint;Godot.Jolt;Godot.GodotPhysics")
