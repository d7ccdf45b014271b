find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
rubble_add_library(images PUBLIC rubble_geometry PRIVATE PNG::PNG JPEG::JPEG)

find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb mlpack/core/stb/bundled REQUIRED)
target_include_directories(rubble_images SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# Decoding one texture is a third of the bake of a small model, and gains from the vectoriser.
target_compile_options(rubble_images PRIVATE -O3)
