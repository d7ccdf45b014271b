# Fails the build where a folder of src/ includes one that its library does not link.

# The libraries of ours that TARGET links, directly or through their own links of the kind in PROPERTY.
function(_rubble_reach result target property)
  set(reached "")
  get_target_property(queue ${target} INTERFACE_LINK_LIBRARIES)
  get_target_property(private ${target} LINK_LIBRARIES)
  list(APPEND queue ${private})
  list(FILTER queue INCLUDE REGEX "^rubble_")
  while(queue)
    list(POP_FRONT queue library)
    if(library MATCHES "^rubble_" AND TARGET ${library} AND NOT library IN_LIST reached)
      list(APPEND reached ${library})
      foreach(kind ${property})
        get_target_property(links ${library} ${kind})
        list(FILTER links INCLUDE REGEX "^rubble_")
        list(APPEND queue ${links})
      endforeach()
    endif()
  endwhile()
  set(${result} ${reached} PARENT_SCOPE)
endfunction()

function(rubble_enforce_layers)
  set(rules "")
  foreach(layer ${ARGN})
    # CMake lets static libraries link each other in a circle.
    _rubble_reach(below rubble_${layer} "INTERFACE_LINK_LIBRARIES;LINK_LIBRARIES")
    if(rubble_${layer} IN_LIST below)
      message(FATAL_ERROR "src/${layer} depends on itself, through some of: ${below}")
    endif()
    _rubble_reach(visible rubble_${layer} INTERFACE_LINK_LIBRARIES)
    list(TRANSFORM visible REPLACE "^rubble_" "")
    string(APPEND rules "check_layer(${layer} ${visible})\n")
  endforeach()
  file(CONFIGURE OUTPUT layer_rules.cmake CONTENT "${rules}")

  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_custom_command(OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -D ROOT=${CMAKE_CURRENT_SOURCE_DIR} -D RULES=layer_rules.cmake -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${sources} ${script} ${CMAKE_CURRENT_BINARY_DIR}/layer_rules.cmake
    COMMENT "Checking the layers" VERBATIM)
  add_custom_target(rubble_layers DEPENDS layers.checked)
  foreach(layer ${ARGN})
    add_dependencies(rubble_${layer} rubble_layers)
  endforeach()
endfunction()
