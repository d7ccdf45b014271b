#include "platform/worker_process.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include "diagnostics/diagnostics.h"
#include "platform/posix/descriptor.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char** environ;
#else
#include <sys/auxv.h>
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
  if (access("/proc/self/exe", X_OK) == 0) return "/proc/self/exe";
  // A chroot may have no /proc.
  return std::bit_cast<const char*>(getauxval(AT_EXECFN));
#endif
}

[[noreturn]] void fail_to_start(int error) {
  const std::string cause =
      error == EAGAIN ? "the system allows no more; try fewer --threads" : std::generic_category().message(error);
  throw Error(Fault::input, "cannot start the process that reads it: " + cause);
}

/// Starts the worker with these as its standard input and output. Returns an errno value.
int spawn_worker(std::vector<std::string>& arguments, int input, int output, pid_t& process) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (error == 0) error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (error == 0 && access("/dev/null", W_OK) == 0)
    error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (error == 0) error = posix_spawn(&process, own_executable().c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// A socket, unlike a pipe, can be written without a signal for a reader that is gone.
void send_all(int socket, const void* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = send(socket, static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
    if (count >= 0) {
      done += count;
    } else if (errno != EINTR) {
      // The worker must not wait for the rest.
      shutdown(socket, SHUT_WR);
      return;
    }
  }
}

}  // namespace

WorkerProcess::WorkerProcess(std::vector<std::string> arguments) {
  // A worker that inherited another's pipe would keep it open. Not every system has pipe2(), hence the lock.
  static std::mutex spawning;
  const std::lock_guard lock(spawning);
  std::array<int, 2> ends{}, sockets{};
  if (pipe(ends.data()) != 0) fail_to_start(errno);
  Descriptor answer(ends[0]);
  const Descriptor output(ends[1]);
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()) != 0) fail_to_start(errno);
  Descriptor socket(sockets[0]);
  const Descriptor input(sockets[1]);
  for (const int end : {ends[0], ends[1], sockets[0], sockets[1]}) fcntl(end, F_SETFD, FD_CLOEXEC);
#ifdef F_SETPIPE_SZ
  fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);
#endif
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(fdopen(answer.number(), "rb"), std::fclose);
  if (!stream) fail_to_start(errno);
  answer.release();
  pid_t process = 0;
  if (const int error = spawn_worker(arguments, input.number(), output.number(), process)) fail_to_start(error);
  process_ = process;
  stream_ = stream.release();
  questions_ = socket.release();
}

void WorkerProcess::send(std::span<const uint8_t> message) {
  const uint64_t size = message.size();
  send_all(static_cast<int>(questions_), &size, sizeof size);
  send_all(static_cast<int>(questions_), message.data(), size);
}

void WorkerProcess::dismiss() {
  if (stream_ == nullptr) return;
  std::fclose(std::exchange(stream_, nullptr));
  close(static_cast<int>(std::exchange(questions_, -1)));
}

WorkerEnd WorkerProcess::finish() {
  dismiss();
  const auto process = static_cast<pid_t>(std::exchange(process_, 0));
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  if (!WIFSIGNALED(status)) {
    const auto end = static_cast<WorkerEnd>(WEXITSTATUS(status));
    return end >= WorkerEnd::out_of_time && end <= WorkerEnd::denied_memory ? end : WorkerEnd::other;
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
