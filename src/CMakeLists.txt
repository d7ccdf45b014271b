# Each folder is a layer: one library, which includes only the layers that it links.
file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM layers REPLACE "/.*" "")
list(REMOVE_ITEM layers runtime)
foreach(layer ${layers})
  add_subdirectory(${layer})
endforeach()

include(Layers)
rubble_enforce_layers(${layers})
