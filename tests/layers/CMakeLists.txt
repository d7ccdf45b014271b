# The check of the layers, on a made-up src/ of two folders.
set(root ${CMAKE_CURRENT_BINARY_DIR}/src)
file(CONFIGURE OUTPUT ${root}/low/a.h CONTENT "#include \"high/b.h\"\n#include <unistd.h>\n")
file(CONFIGURE OUTPUT ${root}/high/b.h CONTENT "#include \"low/a.h\"\n#include <vector>\n")

function(add_layer_test name rule)
  file(CONFIGURE OUTPUT ${name}.cmake CONTENT "check_layer(${rule})")
  add_test(NAME Layers.${name} COMMAND ${CMAKE_COMMAND} -D ROOT=${root} -D RULES=${name}.cmake
                                       -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
  if(ARGN)
    set_tests_properties(Layers.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${ARGN}")
  endif()
endfunction()

add_layer_test(ALinkedLayerMayBeIncluded "high low")
add_layer_test(AnotherMayNot "high" "CMake Error.*rubble_low")
add_layer_test(OnlyThePlatformCallsTheSystem "low high" "CMake Error.*unistd")
