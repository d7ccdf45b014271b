# In the environment of environment.yml, CMake would pair conda's libraries with the system's headers.
if(DEFINED ENV{CONDA_PREFIX} AND EXISTS "$ENV{CONDA_PREFIX}/include/meshoptimizer.h")
  list(APPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
endif()

# rubble_find_library(NAME HEADER): a library that has no CMake package everywhere, as rubble_NAME.
function(rubble_find_library name header)
  if(TARGET rubble_${name})
    return()
  endif()
  string(TOUPPER ${name} variable)
  find_path(${variable}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name} REQUIRED)
  find_library(${variable}_LIBRARY ${name} REQUIRED)
  add_library(rubble_${name} INTERFACE)
  target_include_directories(rubble_${name} SYSTEM INTERFACE ${${variable}_INCLUDE_DIR})
  target_link_libraries(rubble_${name} INTERFACE ${${variable}_LIBRARY})
endfunction()

# Libraries that several folders use. A library with one user is found in that folder.
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)
rubble_find_library(meshoptimizer meshoptimizer.h)
rubble_find_library(xxhash xxhash.h)

set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE TRUE)
set(CGAL_DATA_DIR "unused")
find_package(CGAL REQUIRED)
