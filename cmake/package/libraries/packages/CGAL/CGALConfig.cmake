include_guard(GLOBAL)
get_filename_component(prefix ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
file(STRINGS ${prefix}/include/CGAL/version.h CGAL_VERSION REGEX "^#define CGAL_VERSION ")
string(REGEX MATCH "[0-9.]+" CGAL_VERSION "${CGAL_VERSION}")
add_library(CGAL::CGAL INTERFACE IMPORTED GLOBAL)
target_include_directories(CGAL::CGAL INTERFACE ${prefix}/include)
# With src/geometry/crossing_without_gmp.h, it gives the same answers without GMP.
target_compile_definitions(CGAL::CGAL INTERFACE CGAL_DISABLE_GMP=1)
target_compile_options(CGAL::CGAL INTERFACE -frounding-math)
