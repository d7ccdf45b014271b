#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "export/export.h"
#include "settings/key.h"

namespace rubble::cli {

/// Declares one command's options, and reads them once the line is parsed. Values are checked as the configuration's
/// are, so a wrong one gets the same message.
class Command {
 public:
  Command(CLI::App& app, const std::string& name, const std::string& description, const std::string& examples);

  /// The heading in --help for the options that follow.
  void heading(const std::string& title) { heading_ = title; }
  CLI::Option* add_value(const std::string& names, const std::string& value_name, const std::string& help);
  CLI::Option* add_repeated(const std::string& names, const std::string& value_name, const std::string& help);
  CLI::Option* add_switch(const std::string& names, const std::string& help);
  CLI::Option* add_argument(const std::string& name, const std::string& help, bool takes_many = false);
  /// --threads and --quiet, which every command takes.
  void add_common_options();

  // These throw Error.
  bool has(const std::string& name) const { return !texts(name).empty(); }
  std::vector<std::string> texts(const std::string& name) const;
  /// The last that was given, or empty.
  std::string text(const std::string& name) const;
  std::optional<Json> checked(const std::string& name, const ValueType& type) const;

  CLI::App& parser() const { return *parser_; }

  /// Gives the exit status, or throws Error.
  std::function<int(const Command&)> run;

 private:
  CLI::App* parser_;
  std::string heading_ = "Options";
};

Command bake_command(CLI::App& app);
Command fracture_command(CLI::App& app);
Command inspect_command(CLI::App& app);
Command validate_command(CLI::App& app);
Command export_command(CLI::App& app);
Command preview_command(CLI::App& app);
Command init_command(CLI::App& app);

}  // namespace rubble::cli
