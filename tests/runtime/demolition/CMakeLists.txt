# The C# binding and the other platforms must print what this prints.
add_executable(demolition demolition.c)
target_link_libraries(demolition PRIVATE rubble_runtime)
