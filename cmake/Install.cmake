# Installation and packaging. A game that adds Rubble as a subproject gets rubble_bake() and no install rules.

option(RUBBLE_INSTALL "Add Rubble's install rules" ${PROJECT_IS_TOP_LEVEL})

include(RubbleBake)
if(RUBBLE_TOOL)
  add_executable(rubble::tool ALIAS rubble)
endif()
if(NOT RUBBLE_INSTALL)
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rubble)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/rubble)

install(TARGETS rubble_runtime EXPORT rubble-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/runtime/include/ TYPE INCLUDE)
install(FILES src/runtime/LICENSE DESTINATION ${doc_folder} RENAME LICENSE.runtime)

if(RUBBLE_TOOL)
  # The search path keeps libraries from outside the system, such as conda's, in reach once installed.
  set_target_properties(rubble PROPERTIES EXPORT_NAME tool INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS rubble EXPORT rubble-targets)
  install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/rubble)
  install(DIRECTORY docs DESTINATION ${doc_folder})
  install(FILES CHANGELOG.md LICENSE cmake/copyright DESTINATION ${doc_folder})
endif()

# In lower case, these names serve both find_package(rubble) and find_package(Rubble).
write_basic_package_version_file(${PROJECT_BINARY_DIR}/rubble-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT rubble-targets NAMESPACE rubble:: DESTINATION ${package_folder})
install(FILES cmake/rubble-config.cmake cmake/RubbleBake.cmake ${PROJECT_BINARY_DIR}/rubble-config-version.cmake
        DESTINATION ${package_folder})

if(RUBBLE_TOOL AND PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME rubble)
  set(CPACK_PACKAGE_CONTACT "The Rubble authors" CACHE STRING "The maintainer named in the .deb")
  set(CPACK_PACKAGE_DESCRIPTION "Breaks models into chunks, and bakes their colliders, masses, bonds and sounds
into bundles. Holds the tool, its JSON schemas and the runtime for games.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
