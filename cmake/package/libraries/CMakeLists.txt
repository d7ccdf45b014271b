# The baker's libraries as static archives, from Debian's source packages, each unpacked in SOURCES under its own name.
# Their own builds take several times as long, mostly for encoders, exporters and programs that Rubble has no use for.
cmake_minimum_required(VERSION 3.22)
project(RubbleLibraries LANGUAGES C CXX)

set(SOURCES "" CACHE PATH "The folder of the unpacked source packages")
option(QUICK "Compile in the least time, with only one importer of Assimp's" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(QUICK)
  set(optimiser -O1)  # Less would take longer: MinGW's tools are slow on the many sections of functions not inlined.
else()
  set(optimiser -O2)
endif()
add_compile_options(${optimiser} -w -ffp-contract=off)

# static_library(NAME FOLDER SOURCES glob... [WITHOUT regex] [UNITY] [HEADERS glob... [INTO folder]])
function(static_library name folder)
  cmake_parse_arguments(ARG "UNITY" "WITHOUT;INTO" "SOURCES;HEADERS" ${ARGN})
  list(TRANSFORM ARG_SOURCES PREPEND ${SOURCES}/${folder}/)
  file(GLOB sources RELATIVE ${SOURCES} ${ARG_SOURCES})
  if(ARG_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "${ARG_WITHOUT}")
  endif()
  list(TRANSFORM sources PREPEND ${SOURCES}/)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${SOURCES}/${folder})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${ARG_UNITY})
  install(TARGETS ${name} DESTINATION lib)
  if(ARG_HEADERS)
    list(TRANSFORM ARG_HEADERS PREPEND ${SOURCES}/${folder}/)
    file(GLOB headers ${ARG_HEADERS})
    install(FILES ${headers} DESTINATION include/${ARG_INTO})
  endif()
endfunction()

static_library(z zlib SOURCES *.c WITHOUT "/gz" HEADERS zlib.h zconf.h)
static_library(minizip zlib/contrib/minizip SOURCES unzip.c ioapi.c HEADERS unzip.h ioapi.h INTO minizip)
target_link_libraries(minizip z)
static_library(pugixml pugixml/src SOURCES pugixml.cpp HEADERS *.hpp)
static_library(xxhash xxhash SOURCES xxhash.c HEADERS xxhash.h)
static_library(voro++ voro++/src SOURCES voro++.cc HEADERS *.hh INTO voro++)
static_library(meshoptimizer meshoptimizer/src SOURCES *.cpp HEADERS meshoptimizer.h)

static_library(webp libwebp SOURCES src/dec/*.c src/dsp/*.c src/utils/*.c
               WITHOUT "enc|cost|ssim|bit_writer|mips|msa|neon|sse41" HEADERS src/webp/*.h INTO webp)

static_library(png libpng1.6 SOURCES png*.c WITHOUT pngtest HEADERS png.h pngconf.h)
configure_file(${SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt png/pnglibconf.h COPYONLY)
target_include_directories(png PRIVATE ${PROJECT_BINARY_DIR}/png)
target_link_libraries(png z)
install(FILES ${PROJECT_BINARY_DIR}/png/pnglibconf.h DESTINATION include)

# Its headers and its assembler need its own build.
include(ExternalProject)
set(jpeg ${PROJECT_BINARY_DIR}/jpeg)
ExternalProject_Add(jpeg SOURCE_DIR ${SOURCES}/libjpeg-turbo BINARY_DIR ${jpeg}
  CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE} -DCMAKE_C_FLAGS_RELEASE=${optimiser} -DENABLE_SHARED=OFF
             --install-prefix ${jpeg} -DWITH_TURBOJPEG=OFF -DWITH_SIMD=$<NOT:$<BOOL:${QUICK}>>
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target jpeg-static --parallel 1 INSTALL_COMMAND ""
  LOG_CONFIGURE ON LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON)
install(FILES ${jpeg}/libjpeg.a DESTINATION lib)
install(FILES ${jpeg}/jconfig.h DESTINATION include)
install(DIRECTORY ${SOURCES}/libjpeg-turbo/ DESTINATION include FILES_MATCHING REGEX "/j(peglib|morecfg|error)\\.h")

set(features "")
foreach(feature POINT_CLOUD_COMPRESSION MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER
                BACKWARDS_COMPATIBILITY)
  string(APPEND features "#define DRACO_${feature}_SUPPORTED\n")
endforeach()
file(CONFIGURE OUTPUT draco/draco/draco_features.h CONTENT "${features}")
static_library(draco draco/src UNITY
  SOURCES draco/attributes/*.cc draco/compression/decode.cc draco/compression/*/*decod*.cc
          draco/compression/point_cloud/algorithms/*decoder.cc draco/core/*.cc draco/mesh/*corner_table.cc
          draco/mesh/mesh.cc draco/mesh/mesh_misc_functions.cc draco/metadata/*metadata*.cc
          draco/point_cloud/point_cloud.cc
  WITHOUT "_test|metadata_encoder|structural|cycle_timer")
target_include_directories(draco PRIVATE ${PROJECT_BINARY_DIR}/draco)
install(DIRECTORY ${SOURCES}/draco/src/draco ${PROJECT_BINARY_DIR}/draco/draco DESTINATION include
        FILES_MATCHING PATTERN *.h)

static_library(tbb onetbb/include UNITY SOURCES ../src/tbb/*.cpp WITHOUT parallel_pipeline)
target_compile_definitions(tbb PRIVATE NDEBUG __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED=1)
target_compile_options(tbb PRIVATE -mrtm -mwaitpkg -flifetime-dse=1)
install(DIRECTORY ${SOURCES}/onetbb/include/ DESTINATION include)

include(Assimp.cmake)
include(Icu.cmake)

# These have only headers, the same for every system. A folder of their own keeps Linux's other headers out of reach.
foreach(folder boost CGAL CLI nlohmann stb)
  install(CODE "file(CREATE_LINK /usr/include/${folder} \${CMAKE_INSTALL_PREFIX}/include/${folder} SYMBOLIC)")
endforeach()
install(DIRECTORY /usr/share/cmake/CLI11 /usr/share/cmake/nlohmann_json DESTINATION share/cmake)
install(DIRECTORY packages/ DESTINATION share/cmake)
