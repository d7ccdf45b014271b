find_package(Boost CONFIG REQUIRED)
# Rubble calls little of this one, and loading it whole would slow each start.
find_library(ICU_I18N_LIBRARY_RELEASE NAMES libicui18n.a icui18n NAMES_PER_DIR)
find_package(ICU REQUIRED COMPONENTS i18n uc data)
find_package(Threads REQUIRED)

if(WIN32)
  set(other_system posix)
else()
  set(other_system windows)
endif()
rubble_add_library(platform WITHOUT ${other_system}
                   PUBLIC rubble_diagnostics PRIVATE Boost::headers ICU::i18n ICU::uc ICU::data rubble_xxhash Threads::Threads)
set_target_properties(rubble_platform PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(ICU_UC_LIBRARY MATCHES "\\.a$")
  target_compile_definitions(rubble_platform PRIVATE U_STATIC_IMPLEMENTATION)
endif()

if(WIN32)
  target_sources(rubble_platform INTERFACE
                 $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/windows/manifest.rc>)
  # As on Linux, so that a deeply nested file fares the same.
  target_link_options(rubble_platform INTERFACE LINKER:--stack,8388608)
  # See float_maths.cpp and narrow_text.cpp.
  target_link_options(rubble_platform INTERFACE LINKER:--wrap=mbrtowc,--wrap=fma,--wrap=sinf,--wrap=cosf,--wrap=sincosf)
endif()
