#include "platform/machine.h"

#include <algorithm>

#include "platform/windows/win32.h"

namespace rubble {
namespace {

uint64_t physical_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : UINT64_MAX;
}

/// A job object is what limits a container.
uint64_t job_limit() {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job, nullptr);
  const DWORD limits = job.BasicLimitInformation.LimitFlags;
  return std::min(limits & JOB_OBJECT_LIMIT_JOB_MEMORY ? job.JobMemoryLimit : UINT64_MAX,
                  limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY ? job.ProcessMemoryLimit : UINT64_MAX);
}

}  // namespace

uint64_t address_space_limit() { return UINT64_MAX; }

uint64_t usable_memory() {
  static const uint64_t bytes = std::min(physical_memory(), job_limit());
  return bytes;
}

}  // namespace rubble
