#include "command.h"

#include "diagnostics/diagnostics.h"
#include "settings/value_check.h"

namespace rubble::cli {

Command::Command(CLI::App& app, const std::string& name, const std::string& description, const std::string& examples)
    : parser_(app.add_subcommand(name, description)) {
  parser_->group("Commands")->footer("Examples:\n" + examples);
}

CLI::Option* Command::add_value(const std::string& names, const std::string& value_name, const std::string& help) {
  // Every occurrence is kept, so that a script can append a flag to override its own.
  return parser_->add_option(names)
      ->description(help)
      ->option_text(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->group(heading_);
}

CLI::Option* Command::add_repeated(const std::string& names, const std::string& value_name, const std::string& help) {
  return add_value(names, value_name, help + ". May be repeated");
}

CLI::Option* Command::add_switch(const std::string& names, const std::string& help) {
  return parser_->add_flag(names)->description(help)->disable_flag_override()->group(heading_);
}

CLI::Option* Command::add_argument(const std::string& name, const std::string& help, bool takes_many) {
  CLI::Option* option = parser_->add_option(name)->description(help)->required();
  if (takes_many) option->expected(1, -1)->allow_extra_args()->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return option;
}

void Command::add_common_options() {
  add_value("--threads", "N", "How many to use (default: one for each core)");
  add_switch("-q,--quiet", "Print only errors");
}

std::vector<std::string> Command::texts(const std::string& name) const {
  const CLI::Option* option = parser_->get_option_no_throw(name);
  if (option == nullptr) return {};
  // An unset variable in a script must not pass for the default.
  if (std::ranges::count(option->results(), "") > 0) throw Error(Fault::usage, name + " is empty");
  return option->results();
}

std::string Command::text(const std::string& name) const {
  const std::vector<std::string> all = texts(name);
  return all.empty() ? "" : all.back();
}

std::optional<Json> Command::checked(const std::string& name, const ValueType& type) const {
  std::optional<Json> last;
  for (const std::string& given : texts(name)) last = checked_flag(name, given, type);
  return last;
}

}  // namespace rubble::cli
