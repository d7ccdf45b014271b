rubble_add_library(export PUBLIC rubble_bundle rubble_geometry rubble_platform
                   PRIVATE rubble_scene rubble_text nlohmann_json::nlohmann_json TBB::tbb)

# Most files here need nlohmann/json, which is slow to compile, so they share two translation units.
file(GLOB tables *.cpp gltf/*.cpp inspect/*.cpp obj/*.cpp page/*.cpp validate/*.cpp)
file(GLOB picture picture/*.cpp)
set_source_files_properties(${tables} PROPERTIES UNITY_GROUP tables)
set_source_files_properties(${picture} PROPERTIES UNITY_GROUP picture)
set_target_properties(rubble_export PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

# The viewer's page, style and scripts become one string in the executable.
set(viewer ${CMAKE_CURRENT_SOURCE_DIR}/page/viewer)
file(GLOB viewer_files ${viewer}/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${viewer_files})
foreach(script vectors model textures display camera shaders layers gl_view flat_view panel main)
  file(READ ${viewer}/${script}.js text)
  string(APPEND viewer_script "\n${text}")
endforeach()
file(READ ${viewer}/viewer.css viewer_style)
file(READ ${PROJECT_SOURCE_DIR}/src/runtime/LICENSE viewer_licence)
file(READ ${viewer}/viewer.html viewer_text)
string(CONFIGURE "${viewer_text}" viewer_text @ONLY)
configure_file(page/viewer_text.h.in viewer_text.h @ONLY NEWLINE_STYLE UNIX)
target_include_directories(rubble_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
