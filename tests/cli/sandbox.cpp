#include "sandbox.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "images/pixels.h"

namespace rubble::testing {
namespace {

namespace fs = std::filesystem;

int wait_for(pid_t process) {
  int status = 0;
  waitpid(process, &status, 0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

Sandbox::Sandbox() {
  std::string name = (fs::temp_directory_path() / "rubble-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  root_ = name;
  fs::create_directory(root_ / "work");
}

Sandbox::~Sandbox() {
  if (background_ != 0) stop(SIGKILL);
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

pid_t Sandbox::spawn(const std::string& script) const {
  const std::string whole = "cd \"$1/work\" && PATH=$2:$PATH && exec </dev/null >../out 2>../err\n" + script;
  const fs::path tools =
      is_under_wine() ? RUBBLE_SOURCE_DIR "/tests/cli/wine" : fs::path(RUBBLE_EXECUTABLE).parent_path();
  const std::array<const char*, 7> argv = {"sh", "-c", whole.c_str(), "sh", root_.c_str(), tools.c_str()};
  // A test runner that was itself started in the background passes SIGINT on as ignored.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t process = 0;
  const int error = posix_spawnp(&process, "sh", nullptr, &attributes, const_cast<char**>(argv.data()), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::runtime_error("cannot start a shell");
  return process;
}

Ended Sandbox::shell(const std::string& script) {
  const int status = wait_for(spawn(script));
  return {status, read_file(root_ / "out"), read_file(root_ / "err")};
}

Json Sandbox::report_of(const std::string& arguments, int status) {
  const Ended ended = rubble(arguments + " --report -");
  EXPECT_EQ(ended.status, status) << arguments << "\n" << ended.err;
  return Json::parse(ended.out);
}

Names Sandbox::statuses_of(const std::string& arguments, int status) {
  const Json report = report_of(arguments, status);
  Names statuses;
  for (const Json& model : report.at("models")) statuses.push_back(model.at("status"));
  return statuses;
}

Json Sandbox::inspect(const std::string& bundle) { return Json::parse(rubble("inspect " + bundle).out); }

void Sandbox::start(const std::string& arguments) { background_ = spawn("exec rubble " + arguments + " 2>log"); }

Ended Sandbox::stop(int signal) {
  kill(background_, signal);
  const int status = wait_for(std::exchange(background_, 0));
  return {status, "", read("log")};
}

bool Sandbox::eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

std::string Sandbox::read(const std::string& name) const { return read_file(path(name)); }

void Sandbox::write(const std::string& name, const std::string& text) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << text;
}

std::map<std::string, std::string> Sandbox::tree(const std::string& folder) const {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path(folder))) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(path(folder))] = read_file(entry.path());
  }
  return files;
}

Names Sandbox::visible_files(const std::string& folder) const {
  Names names;
  for (const auto& [name, content] : tree(folder)) {
    if (("/" + name).find("/.") == std::string::npos) names.push_back(name);
  }
  return names;
}

void Sandbox::copy_asset(const std::string& asset, const std::string& name) const {
  write(name, read_file(fs::path(RUBBLE_SOURCE_DIR) / "test_assets" / asset));
}

void Sandbox::write_box(const std::string& name, double width, const std::string& part) const {
  std::ostringstream text;
  text << "o " << part << "\n";
  for (int corner = 0; corner < 8; ++corner) {
    text << "v " << width * (corner & 1) << " " << (corner >> 1 & 1) << " " << (corner >> 2) << "\n";
  }
  text << "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
  for (const char* face : {"1342", "5687", "1265", "3784", "1573", "2486"}) {
    text << "f " << face[0] << "/1 " << face[1] << "/2 " << face[2] << "/3 " << face[3] << "/4\n";
  }
  write(name, text.str());
}

void Sandbox::write_textured_box(const std::string& stem) const {
  const std::string name = fs::path(stem).filename();
  write_box(stem + ".obj");
  write(stem + ".obj", "mtllib " + name + ".mtl\nusemtl Stone\n" + read(stem + ".obj"));
  write(stem + ".mtl", "newmtl Stone\nmap_Kd " + name + ".png\n");
  write_png(stem + ".png", 200);
}

void Sandbox::write_png(const std::string& name, uint8_t red) const {
  const std::vector<uint8_t> png = encode_png({1, 1, {red, 100, 50, 255}});
  write(name, {png.begin(), png.end()});
}

bool is_under_wine() { return std::getenv("RUBBLE_WINDOWS_PROGRAM") != nullptr; }

int status_after(int signal) {
  constexpr int kLowByteOfControlCExit = 0x3a;
  return is_under_wine() && signal == SIGINT ? kLowByteOfControlCExit : 128 + signal;
}

std::string read_file(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

std::string schema_faults(const std::string& name, const Json& document) {
  using Adapter = valijson::adapters::NlohmannJsonAdapter;
  const Json source = Json::parse(read_file(fs::path(RUBBLE_SOURCE_DIR) / "schemas" / (name + ".schema.json")));
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(Adapter(source), schema);
  valijson::ValidationResults results;
  if (valijson::Validator().validate(schema, Adapter(document), &results)) return {};
  std::string faults;
  for (const valijson::ValidationResults::Error& error : results) faults += error.description + "\n";
  return faults;
}

}  // namespace rubble::testing
