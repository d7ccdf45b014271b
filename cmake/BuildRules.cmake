# Compiler settings, and the functions that declare a library or a test program from a folder.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Fused multiply-add would make results differ from one processor to the next.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
if(RUBBLE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

if(RUBBLE_ASSERTIONS OR RUBBLE_SANITIZERS)
  add_compile_definitions(RUBBLE_ASSERTIONS)
endif()
if(RUBBLE_SANITIZERS)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(${sanitizers})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # The rest halves the time to compile. ASan still catches a null or stray pointer once it is used.
  add_compile_options(${sanitizers} -g1 -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
                      $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  string(APPEND CMAKE_CXX_COMPILE_OBJECT " -Og")  # Last, so that it wins over each target's own level.
endif()

# rubble_add_library(NAME [WITHOUT subfolder] [PUBLIC libs] [PRIVATE libs]): this folder's sources as rubble_NAME.
function(rubble_add_library name)
  cmake_parse_arguments(ARG "" "WITHOUT" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(ARG_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/${name}/${ARG_WITHOUT}/[^/]+$")
  endif()
  if(sources)
    add_library(rubble_${name} STATIC ${sources})
    target_include_directories(rubble_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(rubble_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  else()
    add_library(rubble_${name} INTERFACE)
    target_include_directories(rubble_${name} INTERFACE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(rubble_${name} INTERFACE ${ARG_PUBLIC})
  endif()
endfunction()

# rubble_add_tests(NAME libs): this folder's sources as the GoogleTest program NAME_tests.
function(rubble_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  # One translation unit parses GoogleTest once, and test code gains little from the optimiser.
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE RUBBLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   RUBBLE_EXECUTABLE="${PROJECT_BINARY_DIR}/rubble")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock_main)
  get_directory_property(left_out EXCLUDE_FROM_ALL)
  if(NOT left_out)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endfunction()
