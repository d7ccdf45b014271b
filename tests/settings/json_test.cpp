#include <random>

#include "refusal.h"
#include "settings/config_writer.h"
#include "settings/layer.h"

namespace rubble {
namespace {

using ::testing::HasSubstr;

Settings settings_from(const std::string& text) {
  Layers layers;
  read_layer({text, "f"}, "model.glb", layers);
  return layers.options.settings;
}

TEST(Json, CommentMarksInsideTextStayText) {
  const JsonFile file(R"({"a": "event://x/*y*/#,]\"//", /* "b": 1, */ "c": [1, /**/ ], } // end)", "f");
  EXPECT_EQ(file.root(), (Json{{"a", "event://x/*y*/#,]\"//"}, {"c", Json::array({1})}}));
}

TEST(Json, EachValueKnowsItsLine) {
  const JsonFile file("{\"a\": [{\"b\": 1\n}, {\"b\":\n[[], 2.0]}],\n\n\"b\": {}}", "f");
  const Json& root = file.root();
  EXPECT_EQ(file.place_of(root["a"][0]["b"]), "f:1");
  EXPECT_EQ(file.place_of(root["a"][1]), "f:2");
  EXPECT_EQ(file.place_of(root["a"][1]["b"][1]), "f:3");
  EXPECT_EQ(file.place_of(root["b"]), "f:5");
}

TEST(Json, ACountMayBeWrittenAsADecimal) {
  EXPECT_EQ(settings_from(R"({"chunks": 1e2})").chunks, 100);
  EXPECT_EQ(settings_from(R"({"seed": 18446744073709551615})").seed, UINT64_MAX);
}

TEST(Json, FaultsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\n\"a\": 1\n\"b\": 2}", "f:3: not valid JSON"},
      {"/*\n*/ {\"a\": 1,\n\"a\": 2}", "f:3: \"a\" is given twice, first on line 2"},
      {"{\n\"a\": “b”}", "straight double quotes"},
      {"{\"a\": \"C:\\maps\"}", "Write paths with /"},
      {"{\"a\": \"T\xfcr\"}", "not UTF-8"},
      {"{\"a\": [1,", "ends before"},
      {"{\"a\": [,]}", "f:1: not valid JSON"},
      {"// nothing\n", "is empty"},
      {std::string(100000, '['), "nested too deeply"},
  };
  for (const auto& example : cases) {
    EXPECT_THAT(refusal_of([&] { const JsonFile file(example.first, "f"); }), HasSubstr(example.second));
  }
}

TEST(Layer, NullCancelsATagAndSilenceLeavesIt) {
  const Settings settings = settings_from(R"({"parts": [{"match": "A", "tags": {"mass": null}}]})");
  EXPECT_EQ(settings.parts[0].mass, TagChange<double>(std::in_place));
  EXPECT_FALSE(settings.parts[0].group.has_value());
  EXPECT_NE(canonical_settings(settings), canonical_settings(settings_from(R"({"parts": [{"match": "A"}]})")));
}

TEST(Layer, HexColoursAreSrgb) {
  const Float4 colour = settings_from(R"({"interior": {"colour": "#ff8000"}})").interior.colour.value_or(Float4{});
  EXPECT_THAT(colour, ::testing::Pointwise(::testing::FloatNear(1e-5f), Float4{1, 0.21586f, 0, 1}));
}

TEST(Layer, TheDefaultsReadBackAsThemselves) {
  EXPECT_EQ(canonical_settings(settings_from(default_configuration({}, std::nullopt))), canonical_settings({}));
}

TEST(Layer, ADamagedFileIsReadOrRefusedByName) {
  const std::string whole = R"({"chunks": 5, "impact": [0, 1, 2], "interior": {"colour": "#102030"}, // note
    "files": [{"match": "*", "sites": [[0, 0, 0]]}], "parts": [{"match": "A", "tags": {"custom": {"L": 1}}}]})";
  const std::string letters = "{}[]\",:/*\\#-0e \n";
  std::mt19937 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = whole;
    text[random() % text.size()] = letters[random() % letters.size()];
    if (trial % 4 == 0) text.resize(random() % text.size());
    const std::string refusal = refusal_of([&] { settings_from(text); });
    EXPECT_TRUE(refusal.empty() || refusal.starts_with("f:")) << text << "\n" << refusal;
  }
}

}  // namespace
}  // namespace rubble
