rubble_find_library(assimp assimp/Importer.hpp)
rubble_find_library(draco draco/compression/decode.h)
rubble_find_library(minizip unzip.h)
rubble_find_library(pugixml pugixml.hpp)
find_package(ZLIB REQUIRED)

rubble_add_library(import PUBLIC rubble_images rubble_diagnostics rubble_platform
                   PRIVATE rubble_assimp rubble_draco rubble_minizip rubble_pugixml
                           ZLIB::ZLIB rubble_meshoptimizer nlohmann_json::nlohmann_json)

# One translation unit a folder parses each library's headers once, in a third of the time.
set_target_properties(rubble_import PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder 3mf assimp fbx gltf obj ply process reading)
  file(GLOB sources ${folder}/*.cpp)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
