#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace rubble::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Json = nlohmann::json;
using Names = std::vector<std::string>;

struct Ended {
  int status = -1;  ///< The exit status, or 128 and the signal.
  std::string out, err;
};

/// An empty folder in which each test runs the real executable, as `rubble` in a shell.
class Sandbox : public ::testing::Test {
 protected:
  Sandbox();
  ~Sandbox() override;

  Ended shell(const std::string& script);
  Ended rubble(const std::string& arguments) { return shell("rubble " + arguments); }
  /// Runs it with --report, expects this exit status, and gives the report.
  Json report_of(const std::string& arguments, int status = 0);
  /// The status of each model in such a report.
  Names statuses_of(const std::string& arguments, int status = 0);
  Json inspect(const std::string& bundle);

  /// Starts it in the background, with its messages in the file `log`.
  void start(const std::string& arguments);
  Ended stop(int signal);
  /// False if `condition` has not held after half a minute.
  static bool eventually(const std::function<bool()>& condition);

  std::filesystem::path path(const std::string& name) const { return root_ / "work" / name; }
  bool exists(const std::string& name) const { return std::filesystem::exists(path(name)); }
  std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& text) const;
  /// Every file below a folder, hidden ones too, with its content.
  std::map<std::string, std::string> tree(const std::string& folder) const;
  /// The names of those that are not hidden.
  Names visible_files(const std::string& folder) const;

  void copy_asset(const std::string& asset, const std::string& name) const;
  /// An OBJ file of a closed box, `width` by 1 by 1.
  void write_box(const std::string& name, double width = 2, const std::string& part = "Stone") const;
  /// `stem`.obj, with `stem`.mtl, which names the texture `stem`.png.
  void write_textured_box(const std::string& stem) const;
  void write_png(const std::string& name, uint8_t red) const;

 private:
  pid_t spawn(const std::string& script) const;

  std::filesystem::path root_;
  pid_t background_ = 0;
};

/// Whether `rubble` is the Windows program.
bool is_under_wine();

/// The status of a run that this signal has ended.
int status_after(int signal);

std::string read_file(const std::filesystem::path& file);

/// Where `document` breaks the schema of this name in schemas/. Empty if it fits.
std::string schema_faults(const std::string& name, const Json& document);

}  // namespace rubble::testing
