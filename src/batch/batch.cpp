#include "batch/batch.h"

#include <algorithm>
#include <numeric>

#include "batch/defaults.h"
#include "batch/pass.h"
#include "batch/watch.h"
#include "platform/paths.h"

namespace rubble {

int run_batch(const Request& request) {
  Configuration configuration(request.flags, request.config.empty() ? std::nullopt : std::optional(request.config),
                              built_in_settings());
  const JobList list = list_jobs(request, configuration);
  if (request.watch) watch(request, configuration);

  std::vector<size_t> all(list.jobs.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Outcome> outcomes(all.size());
  run_pass(request, configuration, list, all, list.is_batch ? Console::Manner::batch : Console::Manner::single,
           outcomes);

  if (list.outputs.empty())
    throw Error(Fault::input, path_text(request.inputs[0]) + ": there is no model in this folder");
  if (list.chosen == 0 && !request.include.empty()) {
    throw Error(Fault::input, "no model is left by --include " + request.include[0] + " and the other patterns");
  }
  int status = 0;
  for (const Outcome& outcome : outcomes) {
    if (outcome.status == Status::failed) status = std::max(status, static_cast<int>(outcome.fault));
  }
  return status;
}

}  // namespace rubble
