#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rubble {

/// The values are the command's exit statuses.
enum class Fault { input = 1, usage = 2, output = 3, bug = 4 };

/// Ends the work on one model. The message names the part and the cause; the command adds the model's file.
class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

struct Message {
  std::string code;  ///< Stable, in lower case with hyphens, and listed in docs/messages.md.
  std::string text;
};

/// What a stage has to tell the user. A warning is a guess or a loss and fails `--strict`; a note is routine.
struct Diagnostics {
  std::vector<Message> warnings;
  std::vector<Message> notes;

  void warn(std::string code, std::string text) { warnings.push_back({std::move(code), std::move(text)}); }
  void note(std::string code, std::string text) { notes.push_back({std::move(code), std::move(text)}); }
  void append(const Diagnostics& other) {
    warnings.insert(warnings.end(), other.warnings.begin(), other.warnings.end());
    notes.insert(notes.end(), other.notes.begin(), other.notes.end());
  }
};

}  // namespace rubble
