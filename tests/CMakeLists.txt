find_package(GTest REQUIRED)
include(GoogleTest)

# These test no code of the baker's, and the runtime's tests always have sanitizers of their own.
set(unsanitized blender bullet drawing godot guide install runtime)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
if(RUBBLE_SANITIZERS)
  list(REMOVE_ITEM folders ${unsanitized})
endif()
foreach(folder ${folders})
  if(RUBBLE_UNIT_TESTS OR folder IN_LIST unsanitized OR folder STREQUAL "cli")
    add_subdirectory(${folder})
  else()
    add_subdirectory(${folder} EXCLUDE_FROM_ALL)  # The lint still needs to know how to compile them.
  endif()
endforeach()

if(RUBBLE_SANITIZERS)
  # The oracle is CGAL's code, which takes minutes to compile with sanitizers.
  target_compile_options(rubble_boolean_oracle PRIVATE -fno-sanitize=all -g0 -Wno-maybe-uninitialized)
endif()
