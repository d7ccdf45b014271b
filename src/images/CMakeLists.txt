find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
rubble_find_library(webp webp/decode.h)
rubble_add_library(images PUBLIC rubble_geometry rubble_diagnostics PRIVATE rubble_platform PNG::PNG JPEG::JPEG rubble_webp)

find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb mlpack/core/stb/bundled REQUIRED)
target_include_directories(rubble_images SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# Converting one texture is most of the bake of a small model, and gains from the vectoriser.
target_compile_options(rubble_images PRIVATE -O3)

# stb takes a colour that lies past the end of a BMP file's palette from the stack.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-ftrivial-auto-var-init=pattern RUBBLE_CAN_FILL_STACK)
if(RUBBLE_CAN_FILL_STACK)
  set_source_files_properties(stb.cpp PROPERTIES COMPILE_OPTIONS -ftrivial-auto-var-init=pattern)
endif()
# stb casts out of range where a damaged PSD's pixel is darker than its matte allows, which only spoils that pixel.
if(RUBBLE_SANITIZERS)
  set_property(SOURCE stb.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=float-cast-overflow)
endif()
