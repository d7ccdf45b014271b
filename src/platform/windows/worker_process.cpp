#include "platform/worker_process.h"

#include <fcntl.h>
#include <io.h>

#include <mutex>
#include <utility>

#include "diagnostics/diagnostics.h"
#include "platform/open_file.h"
#include "platform/windows/win32.h"

namespace rubble {
namespace {

/// A large pipe saves a switch between the two processes for every few KiB of a scene.
constexpr DWORD kPipeBytes = 1 << 20;
/// For a worker to end by itself, and so to tell why.
constexpr DWORD kGraceMilliseconds = 200;

void check_start(bool has_worked) {
  if (!has_worked) throw Error(Fault::input, "cannot start the process that reads it: " + last_error().message());
}

/// As the C library splits it again: backslashes count double only before a quote.
std::wstring command_line(const std::vector<std::string>& arguments) {
  std::string line;
  for (const std::string& argument : arguments) {
    line += '"';
    size_t backslashes = 0;
    for (const char letter : argument) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\').append("\" ");
  }
  return to_utf16(line);
}

/// Windows ends the processes of this job when ours ends, however it does.
HANDLE job_of_workers() {
  static const HANDLE job = [] {
    const HANDLE made = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(made, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return made;
  }();
  return job;
}

struct Pipe {
  Pipe() {
    HANDLE from = nullptr, to = nullptr;
    check_start(CreatePipe(&from, &to, nullptr, kPipeBytes));
    reader.reset(from);
    writer.reset(to);
  }

  Handle reader, writer;
};

HANDLE inheritable(const Handle& handle) {
  check_start(handle && SetHandleInformation(handle.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
  return handle.get();
}

}  // namespace

WorkerProcess::WorkerProcess(std::vector<std::string> arguments) {
  static const std::wstring program =
      filled_text([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
  // A worker that inherited another's pipe would keep it open.
  static std::mutex spawning;
  const std::lock_guard lock(spawning);
  Pipe questions, answers;
  const Handle nowhere = open_shared("NUL", GENERIC_WRITE);
  STARTUPINFOW start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = inheritable(questions.reader),
                     .hStdOutput = inheritable(answers.writer),
                     .hStdError = inheritable(nowhere)};
  const int answer = _open_osfhandle(reinterpret_cast<intptr_t>(answers.reader.release()), _O_RDONLY | _O_BINARY);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(_fdopen(answer, "rb"), std::fclose);
  check_start(stream != nullptr);

  // Without a console it gets no Ctrl-C, which is this process's to handle.
  PROCESS_INFORMATION worker{};
  check_start(CreateProcessW(program.c_str(), command_line(arguments).data(), nullptr, nullptr, TRUE,
                             CREATE_SUSPENDED | DETACHED_PROCESS, nullptr, nullptr, &start, &worker));
  AssignProcessToJobObject(job_of_workers(), worker.hProcess);
  ResumeThread(worker.hThread);
  CloseHandle(worker.hThread);
  process_ = reinterpret_cast<intptr_t>(worker.hProcess);
  questions_ = reinterpret_cast<intptr_t>(questions.writer.release());
  stream_ = stream.release();
}

void WorkerProcess::send(std::span<const uint8_t> message) {
  const uint64_t size = message.size();
  const auto pipe = reinterpret_cast<HANDLE>(questions_);
  if (write_to_handle(pipe, {reinterpret_cast<const uint8_t*>(&size), sizeof size})) write_to_handle(pipe, message);
}

void WorkerProcess::dismiss() {
  if (stream_ == nullptr) return;
  std::fclose(std::exchange(stream_, nullptr));
  CloseHandle(reinterpret_cast<HANDLE>(std::exchange(questions_, -1)));
}

WorkerEnd WorkerProcess::finish() {
  dismiss();
  const Handle process(reinterpret_cast<HANDLE>(std::exchange(process_, 0)));
  if (WaitForSingleObject(process.get(), kGraceMilliseconds) != WAIT_OBJECT_0) {
    if (DWORD status = 0; GetExitCodeProcess(process.get(), &status) && status == STILL_ACTIVE)
      TerminateProcess(process.get(), static_cast<UINT>(WorkerEnd::orphaned));
    WaitForSingleObject(process.get(), INFINITE);
  }
  DWORD status = 0;
  GetExitCodeProcess(process.get(), &status);
  if (status == CONTROL_C_EXIT) return WorkerEnd::interrupted;
  if ((status & ERROR_SEVERITY_ERROR) == ERROR_SEVERITY_ERROR) return WorkerEnd::crashed;
  const auto end = static_cast<WorkerEnd>(status);
  return end >= WorkerEnd::out_of_time && end <= WorkerEnd::crashed ? end : WorkerEnd::other;
}

std::FILE* open_answer_pipe() {
  _setmode(_fileno(stdin), _O_BINARY);
  // Whatever a library prints goes where the parent sent standard error, and not into the answer.
  const int pipe = _dup(_fileno(stdout));
  _dup2(_fileno(stderr), _fileno(stdout));
  _setmode(pipe, _O_BINARY);
  return _fdopen(pipe, "wb");
}

}  // namespace rubble
