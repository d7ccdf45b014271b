# One client, on release 1's headers and on today's, linked to today's library as a static and as a shared one.
get_target_property(sources rubble_runtime SOURCES)
add_library(rubble_runtime_shared SHARED ${sources})
set_target_properties(rubble_runtime_shared PROPERTIES C_VISIBILITY_PRESET hidden DEFINE_SYMBOL RUBBLE_EXPORTS)
target_compile_definitions(rubble_runtime_shared PRIVATE RUBBLE_SHARED)
target_compile_options(rubble_runtime_shared PRIVATE -O0)
target_include_directories(rubble_runtime_shared PRIVATE ${PROJECT_SOURCE_DIR}/src/runtime/include)
target_link_libraries(rubble_runtime_shared PRIVATE m)

function(add_client name headers library)
  add_executable(${name} client.c)
  target_include_directories(${name} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/${headers})
  target_link_libraries(${name} PRIVATE ${library})
  set(clients ${clients} $<TARGET_FILE:${name}> PARENT_SCOPE)
endfunction()
add_client(client_relinked tests/fixtures/v1-headers rubble_runtime)
add_client(client_relinked_shared tests/fixtures/v1-headers rubble_runtime_shared)
add_client(client_recompiled src/runtime/include rubble_runtime)

add_test(NAME Runtime.AProgramForRelease1PlaysAsItDid
         COMMAND ${CMAKE_COMMAND} "-DCLIENTS=${clients}" -DBUNDLE=${PROJECT_SOURCE_DIR}/tests/fixtures/v1/house.rubble
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/compare.cmake)
