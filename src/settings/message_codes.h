#pragma once

#include <string>
#include <vector>

namespace rubble {

/// Every code that Rubble gives, as docs/messages.md lists them.
const std::vector<std::string>& warning_codes();
const std::vector<std::string>& note_codes();

/// Also true for one that Rubble no longer gives, since stored configurations and scripts may allow it.
bool is_known_code(const std::string& code);

/// Whether the warning tells of geometry that the file holds and the output would lack, which fails the model.
bool is_loss(const std::string& code);

}  // namespace rubble
