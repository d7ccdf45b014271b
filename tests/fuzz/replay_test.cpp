// The seeds, whole and cut short, and every input that the fuzzer ever found a fault with.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "fuzz/targets.h"

namespace rubble::fuzz {
namespace {

struct Corpus : testing::TestWithParam<const char*> {};

TEST_P(Corpus, SeedsAreAcceptedAndNothingDoesHarm) {
  const Target target = kTargets.at(GetParam());
  int seeds = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(RUBBLE_SOURCE_DIR "/tests/fuzz/corpus/" + std::string(GetParam()))) {
    SCOPED_TRACE(entry.path());
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    const bool accepted = target(bytes);
    if (entry.path().filename().string().starts_with("found-")) continue;
    ++seeds;
    EXPECT_TRUE(accepted);
    for (size_t size = 0; size < bytes.size(); size += 1 + bytes.size() / 40) target(bytes.substr(0, size));
  }
  EXPECT_GT(seeds, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus,
                         testing::Values("gltf", "fbx", "obj", "ply", "stl", "3mf", "image", "settings", "loader",
                                         "packed", "messages"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace rubble::fuzz
