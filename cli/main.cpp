#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>

#include "batch/console.h"
#include "batch/threads.h"
#include "batch/version.h"
#include "command.h"
#include "diagnostics/invariant.h"
#include "help.h"
#include "import/import.h"
#include "platform/heap.h"
#include "platform/interrupts.h"
#include "settings/nearest.h"

namespace rubble::cli {
namespace {

constexpr double kMostThreads = 1024;

constexpr const char* kOverview = R"(Examples:
  rubble bake wall.glb                    Writes wall.rubble
  rubble preview wall.rubble -o wall.png  Shows the break
  rubble bake models -o bundles           Bakes a whole library
  rubble bake --help                      Lists a command's options

Exit status:
  0  Done, perhaps with warnings
  1  An input cannot be used, a check failed, or a warning failed the model
  2  The command line or the configuration is wrong
  3  An output cannot be written
  4  A bug in Rubble)";

/// Throws Error for the first word that `parser` did not understand.
void refuse_leftovers(const CLI::App& parser) {
  for (const std::string& word : parser.remaining()) {
    if (word == "--") continue;
    std::vector<std::string> choices;
    if (word.starts_with('-')) {
      if (parser.get_parent() == nullptr)
        throw Error(Fault::usage, word + ": options go after the command; see rubble --help");
      for (const CLI::Option* option : parser.get_options()) {
        for (const std::string& name : option->get_lnames()) choices.push_back("--" + name);
      }
      const std::string flag = word.substr(0, word.find('='));
      throw Error(Fault::usage, parser.get_name() + " has no option " + flag + "; did you mean " +
                                    nearest_choice(flag, choices) + "?");
    }
    if (parser.get_parent() != nullptr)
      throw Error(Fault::usage, parser.get_name() + " has no use for \"" + word + "\"");
    if (is_model_file(word)) throw Error(Fault::usage, "a command comes first, as in: rubble bake " + word);
    for (const CLI::App* command : parser.get_subcommands({})) choices.push_back(command->get_name());
    throw Error(Fault::usage, "there is no command \"" + word + "\"; " + suggest_choice(word, choices));
  }
}

void refuse_all_leftovers(const CLI::App& app) {
  refuse_leftovers(app);
  for (const CLI::App* command : app.get_subcommands()) refuse_leftovers(*command);
}

/// Only the one that is named, if any is: declaring them all takes as long as a small model's plan and repair.
std::vector<Command> add_commands(CLI::App& app, std::string_view first_word) {
  const std::pair<std::string_view, Command (*)(CLI::App&)> makers[] = {
      {"bake", bake_command},         {"fracture", fracture_command}, {"inspect", inspect_command},
      {"validate", validate_command}, {"export", export_command},     {"preview", preview_command},
      {"init", init_command}};
  std::vector<Command> commands;
  for (const auto& [name, make] : makers) {
    if (name == first_word) return {make(app)};
  }
  for (const auto& [name, make] : makers) commands.push_back(make(app));
  return commands;
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Rubble makes game models destructible.", "rubble");
  app.allow_windows_style_options(false);  // /art is a path there too.
  app.allow_extras()->require_subcommand(0, 1)->footer(kOverview);
  use_wrapped_help(app);
  app.set_version_flag("--version", [] { return "rubble " + release_version() + " (" + build_description() + ")"; });
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::vector<Command> commands = add_commands(app, words.empty() ? "" : words[0]);
  try {
    // CLI11 takes the words from the back.
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    refuse_all_leftovers(app);
    const std::string name = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw Error(Fault::usage, error.what() + std::string("; see rubble ") + name + "--help");
  }
  refuse_all_leftovers(app);

  for (const Command& command : commands) {
    if (!command.parser().parsed()) continue;
    const std::optional<Json> threads = command.checked("--threads", {ValueKind::whole, 1, kMostThreads});
    int status = 0;
    with_threads(threads ? threads->get<unsigned>() : default_thread_count(), [&] { status = command.run(command); });
    return status;
  }
  std::cerr << app.help();
  return static_cast<int>(Fault::usage);
}

/// Without allocating.
int report_lack_of_memory() {
  std::fputs("error: there is not enough memory\n", stderr);
  return static_cast<int>(Fault::input);
}

/// Memory can run out where nothing may throw, as in the destructors of nlohmann/json.
void never_abort_for_memory() {
  static const std::terminate_handler usual = std::set_terminate([] {
    try {
      if (const std::exception_ptr cause = std::current_exception()) std::rethrow_exception(cause);
    } catch (const std::bad_alloc&) {
      std::_Exit(report_lack_of_memory());
    } catch (...) {
      usual();
    }
    usual();
  });
}

}  // namespace
}  // namespace rubble::cli

int main(int argc, char** argv) {
  using namespace rubble;
  cli::never_abort_for_memory();
  try {
    prepare_heap();
    if (const std::optional<int> status = run_import_worker(argc, argv)) return *status;
    handle_interrupts();
    return cli::run_command_line(argc, argv);
  } catch (const Error& error) {
    say(std::string("error: ") + error.what());
    return static_cast<int>(error.fault());
  } catch (const std::bad_alloc&) {
    return cli::report_lack_of_memory();
  } catch (const std::filesystem::filesystem_error& error) {
    say(std::string("error: ") + error.what());
    return static_cast<int>(Fault::input);
  } catch (const std::exception& error) {
    say(std::string("error: ") + bug(error.what()).what());
    return static_cast<int>(Fault::bug);
  }
}
