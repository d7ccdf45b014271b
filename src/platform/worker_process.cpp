#include "platform/worker_process.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <mutex>
#include <system_error>
#include <utility>

#include "diagnostics/diagnostics.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char** environ;
#endif

namespace rubble {
namespace {

/// A large pipe saves a switch between the two processes for every 64 KiB of a scene.
[[maybe_unused]] constexpr int kPipeBytes = 1 << 20;

std::string own_executable() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return path.data();
#else
  // This holds however the program was started, and even after an upgrade has replaced its file.
  return "/proc/self/exe";
#endif
}

[[noreturn]] void fail_to_start(int error) {
  throw Error(Fault::input, "cannot start the process that reads it: " + std::generic_category().message(error));
}

/// Starts the worker with `output` as its standard output. Returns an errno value.
int spawn_worker(std::vector<std::string>& arguments, int output, pid_t& process) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const int error = posix_spawn(&process, own_executable().c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

WorkerProcess::WorkerProcess(std::vector<std::string> arguments) {
  // A worker that inherited another's pipe would keep it open. Not every system has pipe2(), hence the lock.
  static std::mutex spawning;
  const std::lock_guard lock(spawning);
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail_to_start(errno);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
#ifdef F_SETPIPE_SZ
  fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);
#endif
  stream_ = fdopen(ends[0], "rb");
  const int error = stream_ != nullptr ? spawn_worker(arguments, ends[1], process_) : errno;
  close(ends[1]);
  if (error == 0) return;
  stream_ != nullptr ? std::fclose(stream_) : close(ends[0]);
  fail_to_start(error);
}

WorkerEnd WorkerProcess::finish() {
  std::fclose(std::exchange(stream_, nullptr));
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  if (!WIFSIGNALED(status)) {
    const auto end = static_cast<WorkerEnd>(WEXITSTATUS(status));
    return end == WorkerEnd::out_of_time || end == WorkerEnd::out_of_memory ? end : WorkerEnd::other;
  }
  const int signal = WTERMSIG(status);
  if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP) return WorkerEnd::interrupted;
  return signal == SIGKILL ? WorkerEnd::killed : WorkerEnd::crashed;
}

std::FILE* open_answer_pipe() {
  // Whatever a library prints goes where the parent sent standard error, and not into the answer.
  const int pipe = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return fdopen(pipe, "wb");
}

}  // namespace rubble
