#include "platform/terminal.h"

#include "platform/reading.h"
#include "platform/windows/win32.h"

namespace rubble {

bool stderr_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

void write_to_stderr(std::string_view text) { write_to_handle(GetStdHandle(STD_ERROR_HANDLE), bytes_of(text)); }

// With spaces, since not every console knows escape sequences.
void redraw_line(std::string_view text) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  const bool is_known = GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) && screen.dwSize.X > 0;
  std::string line(text);
  line.resize((is_known ? screen.dwSize.X : 80) - 1, ' ');
  write_to_stderr("\r" + line + "\r");
}

}  // namespace rubble
