#include <gmock/gmock.h>

#include "batch/batch.h"

namespace rubble {
namespace {

// This program has a real one: its main() does not call run_import_worker().
TEST(Bug, HasAnExitStatusOfItsOwn) {
  Request request;
  request.inputs = {std::filesystem::temp_directory_path() / "rubble-no-such-model.obj"};
  testing::internal::CaptureStderr();
  const int status = run_batch(request);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("this is a bug in Rubble"));
  EXPECT_EQ(status, 4);
}

}  // namespace
}  // namespace rubble
