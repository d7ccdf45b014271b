# What ships in a game. This folder builds alone, with only a C compiler.
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(RubbleRuntime LANGUAGES C)
endif()

option(RUBBLE_RUNTIME_SHARED "Build the runtime as a shared library" OFF)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
if(RUBBLE_RUNTIME_SHARED)
  add_library(rubble_runtime SHARED ${sources})
  target_compile_definitions(rubble_runtime PUBLIC RUBBLE_SHARED)
  set_target_properties(rubble_runtime PROPERTIES DEFINE_SYMBOL RUBBLE_EXPORTS C_VISIBILITY_PRESET hidden SOVERSION 2)
  if(WIN32)
    set_target_properties(rubble_runtime PROPERTIES PREFIX "")  # MinGW's "lib" would hide it from C#.
  endif()
else()
  add_library(rubble_runtime STATIC ${sources})
endif()
add_library(rubble::runtime ALIAS rubble_runtime)
target_include_directories(rubble_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(rubble_runtime PROPERTIES EXPORT_NAME runtime C_STANDARD 99 C_EXTENSIONS OFF
                                                POSITION_INDEPENDENT_CODE ON)
# Fused multiply-add, which compilers for Arm use unasked, would make peers on different processors disagree.
target_compile_options(rubble_runtime PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
if(UNIX)
  target_link_libraries(rubble_runtime PRIVATE m)
endif()
