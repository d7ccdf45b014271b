find_path(VORO_INCLUDE_DIR voro++.hh PATH_SUFFIXES voro++ REQUIRED)
find_library(VORO_LIBRARY voro++ REQUIRED)

rubble_add_library(fracture PUBLIC rubble_solid rubble_diagnostics PRIVATE ${VORO_LIBRARY})
target_include_directories(rubble_fracture SYSTEM PRIVATE ${VORO_INCLUDE_DIR})
# A few large units compile sooner than many small ones, and let the hot loops be inlined.
set_target_properties(rubble_fracture PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder . cells chunks cutting hollow)
  file(GLOB sources ${folder}/*.cpp)
  string(REPLACE . top group ${folder})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
