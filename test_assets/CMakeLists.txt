add_library(rubble_test_models STATIC generator/blocks.cpp generator/cottage.cpp generator/glb_writer.cpp generator/kit.cpp
            generator/models.cpp)
set_target_properties(rubble_test_models PROPERTIES UNITY_BUILD ON)
target_compile_options(rubble_test_models PRIVATE -O0)
target_include_directories(rubble_test_models PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rubble_test_models PUBLIC rubble_images PRIVATE nlohmann_json::nlohmann_json)

add_executable(make_test_assets generator/main.cpp)
target_link_libraries(make_test_assets PRIVATE rubble_test_models)
