add_executable(open_times open_times.cpp)
target_link_libraries(open_times PRIVATE rubble_bundle)
