// GCC 12 makes a std::filesystem::path from a std::string through mbrtowc(), which knows no UTF-8 in Windows' C
// library, though it turns the path back into UTF-8. The linker's --wrap sends those calls here.
#include <cwchar>
#include <string_view>

#include "platform/text.h"

/// A character beyond 16 bits takes two calls, with its second half waiting in `state`. A stray byte is Latin-1.
extern "C" size_t __wrap_mbrtowc(wchar_t* unit, const char* text, size_t size, std::mbstate_t* state) {
  wchar_t unused = 0;
  if (unit == nullptr) unit = &unused;
  if (*state != 0) {
    *unit = static_cast<wchar_t>(*state);
    *state = 0;
    return 1;
  }
  std::string_view rest(text, size);
  const char32_t character = rubble::take_character(rest) % rubble::kStrayByte;
  const size_t length = size - rest.size();
  if (character <= 0xffff) {
    *unit = static_cast<wchar_t>(character);
    return character == 0 ? 0 : length;
  }
  *unit = static_cast<wchar_t>(0xd800 + ((character - 0x10000) >> 10));
  *state = static_cast<std::mbstate_t>(0xdc00 + (character & 0x3ff));
  return length - 1;
}
