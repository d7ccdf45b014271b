// On Windows, putil.cpp can also find the user's locale and time zone, which would draw in most of ICU. No converter
// asks for either.
#include <cstdlib>

#include "unicode/uloc.h"
#include "wintz.h"

U_CAPI int32_t uloc_canonicalize(const char*, char*, int32_t, UErrorCode*) { std::abort(); }
U_CAPI const char* uprv_detectWindowsTimeZone() { std::abort(); }
