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

# The names are those of rubble.gdextension, in Godot's words for systems and processors.
string(TOLOWER ${CMAKE_SYSTEM_NAME}.${CMAKE_SYSTEM_PROCESSOR} platform)
string(REPLACE amd64 x86_64 platform ${platform})
string(REPLACE aarch64 arm64 platform ${platform})
if(CMAKE_SYSTEM_NAME STREQUAL Darwin)
  # One file may hold both processors. Godot's export signs a .dylib, and would pass over a module's usual .so.
  set(platform macos)
  set_target_properties(rubble_godot PROPERTIES SUFFIX .dylib)
endif()
set_target_properties(rubble_godot PROPERTIES PREFIX "" OUTPUT_NAME rubble.${platform} UNITY_BUILD ON
                                              CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                              LIBRARY_OUTPUT_DIRECTORY $<1:${staged}/bin>)

# A player's machine may have an older C++ library, or none.
if(MINGW)
  target_link_options(rubble_godot PRIVATE -static)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # The parts of the C++ library that need a recent glibc are unused, and so are dropped. libgcc would need one too if
  # it were linked in, and every system with glibc has its own. scripts/internal/check-glibc keeps watch.
  target_sources(rubble_godot PRIVATE old_glibc.c)
  target_link_options(rubble_godot PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,--gc-sections)
endif()

add_custom_target(godot_addon
                  COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/addons/rubble -DSTAGED=${staged}
                          -DLIBRARY=$<TARGET_FILE_NAME:rubble_godot> -P ${CMAKE_CURRENT_SOURCE_DIR}/Stage.cmake
                  VERBATIM)
add_dependencies(godot_addon rubble_godot)
if(RUBBLE_GODOT)
  add_custom_target(godot_addon_by_default ALL)
  add_dependencies(godot_addon_by_default godot_addon)
endif()
