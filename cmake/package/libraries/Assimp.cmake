# Assimp without its exporters, its post-processing, and the importers of the formats that Rubble reads itself.
set(assimp ${SOURCES}/assimp)

# Folders of code/AssetLib. IFC is missing because it takes as long to compile as all of these together.
if(QUICK)
  set(folders OFF)
else()
  set(folders 3DS AC AMF ASE B3D Blender COB Collada DXF glTF HMP IQM Irr LWO LWS MD2 MD3 MD5 MDC MDL MMD MS3D NDO NFF
              OFF Ogre OpenGEX Q3BSP Q3D Raw SIB SMD Terragen Unreal X X3D XGL)
endif()
string(TOUPPER "${folders}" wanted)
if(NOT QUICK)
  list(APPEND wanted 3D BLEND GLTF1 IRRMESH)
endif()

file(READ ${assimp}/code/Common/ImporterRegistry.cpp importers)
file(READ ${assimp}/code/Common/PostStepRegistry.cpp steps)
string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" left_out "${importers}${steps}")
list(JOIN wanted "|" wanted)
list(FILTER left_out EXCLUDE REGEX "_NO_(${wanted})_IMPORTER")
# Importers use these steps, and without the first the public structs would have another layout.
list(FILTER left_out EXCLUDE REGEX "ARMATUREPOPULATE|MAKELEFTHANDED|FLIP|VALIDATEDS")
list(REMOVE_DUPLICATES left_out)

static_library(assimp assimp/code WITHOUT "Exporter|Bitmap"
  SOURCES Common/*.cpp Material/*.cpp CApi/CInterfaceIOWrapper.cpp PostProcessing/ConvertToLHProcess.cpp
          PostProcessing/ValidateDataStructure.cpp PostProcessing/ProcessHelper.cpp PostProcessing/ArmaturePopulate.cpp
          PostProcessing/MakeVerboseFormat.cpp)
get_target_property(sources assimp SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP common)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources ${assimp}/code/AssetLib/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX Exporter)
  target_sources(assimp PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP importer_${folder})
endforeach()
if(NOT QUICK)
  file(GLOB_RECURSE sources ${assimp}/contrib/openddlparser/code/*.cpp ${assimp}/contrib/poly2tri/*.cc)
  target_sources(assimp PRIVATE ${sources})
  # Reading these formats is a small part of a bake, and this halves the time to compile.
  target_compile_options(assimp PRIVATE -O1)
endif()
# These have names that clash with their neighbours', or bring the macros of windows.h.
set_source_files_properties(${assimp}/code/AssetLib/Irr/IRRMeshLoader.cpp ${assimp}/code/Common/Subdivision.cpp
                            ${assimp}/code/AssetLib/Blender/BlenderScene.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB sources ${assimp}/code/Common/Default*.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP system)
set_target_properties(assimp PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

file(STRINGS ${assimp}/CMakeLists.txt version REGEX "^PROJECT\\(Assimp")
string(REGEX MATCH "([0-9]+)\\.([0-9]+)\\.([0-9]+)" version "${version}")
set(ASSIMP_VERSION_MAJOR ${CMAKE_MATCH_1})
set(ASSIMP_VERSION_MINOR ${CMAKE_MATCH_2})
set(ASSIMP_VERSION_PATCH ${CMAKE_MATCH_3})
set(ASSIMP_PACKAGE_VERSION 0)
set(GIT_COMMIT_HASH 0)
configure_file(${assimp}/revision.h.in assimp/revision.h)
configure_file(${assimp}/include/assimp/config.h.in assimp/assimp/config.h)
foreach(header stb utf8 utf8.h)
  file(CREATE_LINK /usr/include/${header} ${PROJECT_BINARY_DIR}/assimp/${header} SYMBOLIC)
endforeach()

# Its assertions stay on, as in Debian's build: they stop some damaged files.
target_compile_definitions(assimp PRIVATE ${left_out} ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB
  ASSIMP_BUILD_NO_M3D_EXPORTER OPENDDL_STATIC_LIBARY P2T_STATIC_EXPORTS RAPIDJSON_HAS_STDSTRING=1 RAPIDJSON_NOMEMBERITERATORCLASS)
target_include_directories(assimp PRIVATE ${PROJECT_BINARY_DIR}/assimp ${assimp} ${assimp}/include ${assimp}/contrib
                                          ${assimp}/contrib/openddlparser/include ${assimp}/contrib/rapidjson/include)
target_link_libraries(assimp minizip pugixml)
install(DIRECTORY ${assimp}/include/assimp ${PROJECT_BINARY_DIR}/assimp/assimp DESTINATION include)
