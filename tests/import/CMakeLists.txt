# The libraries' own encoders make the compressed samples.
find_package(ZLIB REQUIRED)
rubble_add_tests(import rubble_import nlohmann_json::nlohmann_json rubble_meshoptimizer rubble_minizip ZLIB::ZLIB
                 ${DRACO_LIBRARY} ${WEBP_LIBRARY})
target_include_directories(import_tests SYSTEM PRIVATE ${DRACO_INCLUDE_DIR} ${WEBP_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
