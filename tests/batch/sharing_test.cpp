#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

#include "batch/memory_budget.h"
#include "batch/threads.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

TEST(MemoryBudget, ClaimsThatGrowPastItTakeTurns) {
  constexpr int kJobs = 4;
  MemoryBudget budget(1 << 30);
  std::latch all_started(kJobs);
  std::atomic<int> large = 0, alone = 0;
  with_threads(kJobs, [&] {
    for_each_in_lanes(kJobs, [&](size_t) {
      MemoryBudget::Claim claim(budget, "absent.obj");
      all_started.arrive_and_wait();
      claim.raise_to(uint64_t{2} << 30);
      ++large;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      alone += large-- == 1 ? 1 : 0;
    });
  });
  EXPECT_EQ(alone, kJobs);
}

TEST(Threads, AFailureBesideALoopDoesNotCutItShort) {
  constexpr size_t kSteps = 1000;
  std::latch both_started(2);
  std::atomic<size_t> done = 0;
  const auto fail = [&] {
    both_started.arrive_and_wait();
    throw std::bad_alloc();
  };
  const auto count = [&] {
    both_started.arrive_and_wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    for_each_index(kSteps, [&](size_t) { ++done; });
  };
  EXPECT_THROW(with_threads(2, [&] { side_by_side(fail, count); }), std::bad_alloc);
  EXPECT_EQ(done, kSteps);
}

}  // namespace
}  // namespace rubble
