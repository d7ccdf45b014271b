#include "settings/text_file.h"

#include "diagnostics/diagnostics.h"
#include "platform/paths.h"
#include "platform/reading.h"
#include "platform/text.h"

namespace rubble {

std::string read_text_file(const std::filesystem::path& file) {
  try {
    const std::string decoded = decode_text(read_whole_file<std::string>(file, 64 << 20));
    if (decoded.find('\0') != std::string::npos) throw Error(Fault::usage, "is not text in UTF-8 or UTF-16");
    std::string text;
    for (size_t i = 0; i < decoded.size(); ++i) {
      if (decoded.compare(i, 2, "\r\n") != 0) text += decoded[i] == '\r' ? '\n' : decoded[i];
    }
    return text;
  } catch (const Error& error) {
    throw Error(Fault::usage, path_text(file) + ": " + error.what());
  }
}

}  // namespace rubble
