# ICU's converters and its detector, with the table of Windows-1252 alone: all of its data would be 30 MB.
set(common charstr cmemory cstring putil stringpiece uarrsort ucln_cmn ucmndata ucnv ucnv_bld ucnv_cb ucnv_cnv ucnv_err
           ucnv_ext ucnv_io ucnv_u16 ucnv_u8 ucnv2022 ucnvlat1 ucnvmbcs udata udatamem udataswp uenum uhash uinvchar
           umapfile umutex uobject ustr_cnv ustrfmt ustring utrace utypes)
list(TRANSFORM common APPEND .cpp)
static_library(icuuc icu/source/common SOURCES ${common} HEADERS unicode/*.h INTO unicode)
if(WIN32)
  target_sources(icuuc PRIVATE icu_without_locales.cpp)
endif()
static_library(icui18n icu/source/i18n SOURCES cs[dmr]*.cpp inputext.cpp ucln_in.cpp ucsdet.cpp
               HEADERS unicode/ucsdet.h INTO unicode)
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION
                                 PUBLIC U_STATIC_IMPLEMENTATION UCONFIG_ONLY_HTML_CONVERSION=1 UCONFIG_NO_FILE_IO=1
                                        U_CHARSET_IS_UTF8=1 U_ENABLE_DYLOAD=0)
target_compile_definitions(icui18n PRIVATE U_I18N_IMPLEMENTATION)
target_link_libraries(icui18n icuuc)

file(GLOB all_data ${SOURCES}/icu/source/data/in/icudt*l.dat)
cmake_path(GET all_data STEM data)
string(REGEX REPLACE "l$" "" entry_point ${data})
find_program(ICUPKG icupkg PATHS /usr/sbin REQUIRED)
find_program(GENCCODE genccode PATHS /usr/sbin REQUIRED)
file(CONFIGURE OUTPUT icu_items.lst CONTENT "cnvalias.icu\nibm-5348_P100-1997.cnv\n")
add_custom_command(OUTPUT ${data}_dat.c
  COMMAND ${ICUPKG} --extract icu_items.lst ${all_data}
  COMMAND ${ICUPKG} --type l --add icu_items.lst new ${data}.dat
  COMMAND ${GENCCODE} ${data}.dat
  DEPENDS ${PROJECT_BINARY_DIR}/icu_items.lst VERBATIM)
add_library(icudata STATIC ${data}_dat.c)
target_compile_definitions(icudata PRIVATE ${data}_dat=${entry_point}_dat)
target_link_libraries(icudata icuuc)
install(TARGETS icudata DESTINATION lib)
