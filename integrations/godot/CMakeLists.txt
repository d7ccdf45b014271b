# SPDX-License-Identifier: MIT
# The target godot_addon writes the whole add-on to godot/addons/rubble in the build folder.
option(RUBBLE_REQUIRE_GODOT "Fail, and do not skip the add-on's tests, if Godot is missing" OFF)

if(NOT "$ENV{GODOT}" STREQUAL "")
  unset(RUBBLE_GODOT CACHE)
  find_program(RUBBLE_GODOT NAMES $ENV{GODOT})
else()
  find_program(RUBBLE_GODOT NAMES godot godot4)
endif()

set(staged ${CMAKE_BINARY_DIR}/godot/addons/rubble)
set(interface ${CMAKE_CURRENT_BINARY_DIR}/interface/gdextension_interface.h)

# Godot is looked for again here, so that it may be installed after CMake has run.
add_custom_command(OUTPUT ${interface}
                   COMMAND ${CMAKE_COMMAND} -DFOUND=${RUBBLE_GODOT} -DHEADER=${interface}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/DumpInterface.cmake
                   DEPENDS DumpInterface.cmake
                   COMMENT "Asking Godot for its extension interface" VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS extension/*.cpp)
add_library(rubble_godot MODULE EXCLUDE_FROM_ALL ${sources} ${interface})
target_include_directories(rubble_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/interface)
target_compile_features(rubble_godot PRIVATE cxx_std_20)
target_link_libraries(rubble_godot PRIVATE rubble_runtime)
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
set_target_properties(rubble_godot PROPERTIES PREFIX "" OUTPUT_NAME rubble.${system} UNITY_BUILD ON
                                              CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                              LIBRARY_OUTPUT_DIRECTORY $<1:${staged}/bin>)
# A player's machine may have an older C++ library, or none.
if(MINGW)
  target_link_options(rubble_godot PRIVATE -static)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(rubble_godot PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

add_custom_target(godot_addon COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/addons/rubble ${staged}
                  VERBATIM)
add_dependencies(godot_addon rubble_godot)
if(RUBBLE_GODOT)
  add_custom_target(godot_addon_by_default ALL)
  add_dependencies(godot_addon_by_default godot_addon)
endif()
