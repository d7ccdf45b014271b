#include "sandbox.h"
#include "settings/message_codes.h"

namespace rubble::testing {
namespace {

using Messages = Sandbox;

TEST_F(Messages, TheProgramGivesEveryCodeAndOnlyALossFails) {
  const Ended made = shell("bash '" RUBBLE_SOURCE_DIR "/tests/cli/every_message.sh'");
  ASSERT_EQ(made.status, 0) << made.err;
  const Json report = report_of("bake warnings notes -o out", 1);
  std::map<std::string, Names> given;
  for (const Json& model : report.at("models")) {
    const std::filesystem::path folder = std::filesystem::path(model.at("input").get<std::string>()).parent_path();
    const std::string kind = folder.parent_path(), code = folder.filename();
    const auto has_code = [&](const Json& message) { return message.at("code") == code; };
    if (std::any_of(model.at(kind).begin(), model.at(kind).end(), has_code)) given[kind].push_back(code);
    EXPECT_EQ(model.at("status"), is_loss(code) ? "failed" : "baked") << model.at("error");
    EXPECT_EQ(exists(model.at("output")), !is_loss(code)) << code;
    if (!is_loss(code)) continue;
    EXPECT_THAT(model.at("error").dump(), HasSubstr("--allow " + code));
    EXPECT_EQ(rubble("bake " + folder.string() + " -o allowed --allow " + code).status, 0) << code;
  }
  const char* advice = "Each code needs a model in tests/cli/every_message.sh";
  EXPECT_THAT(given["warnings"], ::testing::UnorderedElementsAreArray(warning_codes())) << advice;
  EXPECT_THAT(given["notes"], ::testing::UnorderedElementsAreArray(note_codes())) << advice;
}

}  // namespace
}  // namespace rubble::testing
