include_guard(GLOBAL)
get_filename_component(prefix ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
add_library(TBB::tbb STATIC IMPORTED GLOBAL)
set_target_properties(TBB::tbb PROPERTIES IMPORTED_LOCATION ${prefix}/lib/libtbb.a
                                          INTERFACE_INCLUDE_DIRECTORIES ${prefix}/include)
