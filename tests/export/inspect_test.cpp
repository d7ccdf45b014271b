#include <fstream>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "export/glb_file.h"
#include "generator/models.h"
#include "pipeline/bake.h"

namespace rubble {
namespace {

/// The schemas allow for later fields. Today's output must have none that they leave out.
void forbid_unknown_fields(json& schema) {
  if (schema.contains("required")) schema["additionalProperties"] = false;
  for (json& inner : schema) {
    if (inner.is_structured()) forbid_unknown_fields(inner);
  }
}

/// Empty if the value fits the schema.
std::string misfits(const std::string& name, const json& value) {
  json document = json::parse(std::ifstream(RUBBLE_SOURCE_DIR "/schemas/" + name + ".schema.json"));
  forbid_unknown_fields(document);
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(valijson::adapters::NlohmannJsonAdapter(document), schema);
  valijson::ValidationResults results;
  if (valijson::Validator().validate(schema, valijson::adapters::NlohmannJsonAdapter(value), &results)) return "";
  std::string text = "misfit:";
  for (const auto& error : results) text += " " + error.description;
  return text;
}

json inspected(const Opened& opened) { return json::parse(inspect_tables(opened.bundle, std::nullopt)); }

TEST(Inspect, EveryOutputFitsItsSchema) {
  const Opened cubes(cubes_with_sections());
  json tables = inspected(cubes);
  EXPECT_EQ(misfits("inspect", tables), "");
  EXPECT_EQ(misfits("inspect-triangle", json::parse(inspect_triangle(cubes.bundle, "Wall", 0))), "");
  const GlbFile glb(cubes.bundle, {.intact = true});
  for (const json& node : glb.root["nodes"]) EXPECT_EQ(misfits("extras", node["extras"]), "") << node;
  const Opened chipped(cubes_with_chips());
  EXPECT_EQ(misfits("inspect", json::parse(inspect_tables(chipped.bundle, std::nullopt, std::nullopt, chipped.bytes))),
            "");
  const GlbFile chips(chipped.bundle, {.chip_nodes = true});
  for (const json& node : chips.root["nodes"]) EXPECT_EQ(misfits("extras", node["extras"]), "") << node;

  tables["chunks"][0]["colliders"][0].erase("rotation");
  EXPECT_THAT(misfits("inspect", tables), HasSubstr("rotation"));
}

TEST(Inspect, ARealBakeIsValidAndFitsTheSchemas) {
  Settings settings;
  settings.chunks = 40;
  Diagnostics diagnostics;
  StageTimer timer;
  const Baked baked = bake(test_models::building(), settings, {"building"}, diagnostics, timer);
  const OpenedBundle bundle(baked.bundle);
  EXPECT_THAT(find_faults(bundle), testing::IsEmpty());
  EXPECT_EQ(misfits("inspect", json::parse(inspect_tables(bundle, std::nullopt))), "");
  const GlbFile glb(bundle);
  ASSERT_EQ(glb.root["nodes"].size(), 40);
  for (const json& node : glb.root["nodes"]) {
    EXPECT_EQ(misfits("extras", node["extras"]), "");
    const double volume = closed_volume(glb.corners(node["mesh"], node["translation"]));
    EXPECT_NEAR(volume / node["extras"]["volume"].get<double>(), 1, 0.02) << node["name"];
  }
}

TEST(Inspect, ShowsTheBakedValues) {
  const json tables = inspected(Opened());
  EXPECT_EQ(tables["format_version"], 1);
  EXPECT_EQ(tables["parts"][0]["parent"], nullptr);
  EXPECT_EQ(tables["parts"][1]["tags"], R"({"bullet": true, "mass": 5, "group": 0, "custom": {"L": 10}})"_json);
  EXPECT_EQ(tables["chunks"][0]["group"], nullptr);
  EXPECT_EQ(tables["chunks"][2]["mass"], 0.1);
  EXPECT_EQ(tables["chunks"][2]["ranges"],
            R"([{"first": 0, "count": 4, "material": 2}, {"first": 4, "count": 8, "material": 1}])"_json);
  EXPECT_EQ(tables["chunks"][0]["colliders"], R"([{"type": "box", "centre": [0.125, 0, 0],
    "half_extents": [0.25, 0.375, 0.5], "rotation": [0, 0.6, 0, 0.8]}])"_json);
  EXPECT_EQ(tables["chunks"][1]["colliders"][0]["points"][3], json({-0.5, -0.5, 0.5}));
  EXPECT_EQ(tables["bonds"][1]["chunks"], json({1, 2}));
}

TEST(Inspect, ShowsTheOptionalSections) {
  json all = json::parse(inspect_tables(Opened(cubes_with_sections()).bundle, std::nullopt));
  EXPECT_EQ(all["clusters"], R"([{"volume": 2, "mass": 150, "chunks": [0, 1]}])"_json);
  EXPECT_EQ(all["chunks"][1]["cluster"], 0);
  EXPECT_EQ(all["chunks"][2]["cluster"], nullptr);
  EXPECT_EQ(all["chunks"][1]["covered"], R"([{"by": 0, "triangles": 2}, {"by": 2, "triangles": 2}])"_json);
  EXPECT_FALSE(all["chunks"][1].contains("standing_colliders"));
  EXPECT_EQ(all["chunks"][2]["standing_colliders"], all["chunks"][1]["colliders"]);
  EXPECT_EQ(inspect_tables(Opened().bundle, "clusters"), "[]\n");
}

TEST(Inspect, PlacesIncludeTheOrigin) {
  BundleTables far = three_cubes();
  far.model.origin[0] = 30'000.0001;
  const json tables = inspected(Opened(far));
  EXPECT_EQ(tables["chunks"][2]["centre"][0], 30'000.0001 + 1);
  EXPECT_EQ(tables["bonds"][1]["centre"][0], 30'000.0001 + 0.5);
  EXPECT_EQ(tables["parts"][0]["transform"][12], 30'000.0001);
}

TEST(Inspect, OneTableIsTheSameArrayAsInTheWhole) {
  const Opened cubes;
  const json tables = inspected(cubes);
  for (const auto& table : tables.items()) {
    if (!table.value().is_array()) continue;
    EXPECT_EQ(json::parse(inspect_tables(cubes.bundle, table.key())), table.value());
  }
  EXPECT_THAT(refusal(Fault::usage, [&] { inspect_tables(cubes.bundle, "chunk"); }), HasSubstr("parts, chunks"));
}

TEST(Inspect, ANameThatIsNotUtf8StillGivesJson) {
  EXPECT_EQ(inspected(Opened(three_cubes("T\xfcr\"\n")))["parts"][0]["name"], "T\uFFFDr\"\n");
}

TEST(Inspect, FindsATriangleByThePartsNamePathOrId) {
  const Opened cubes;
  for (const char* part : {"Pane", "House/Pane", "202"}) {
    EXPECT_EQ(json::parse(inspect_triangle(cubes.bundle, part, 3)),
              R"({"submesh": 0, "material": 2, "sound": 1, "material_name": "Glass", "sound_name": "glass"})"_json);
  }
  EXPECT_EQ(json::parse(inspect_triangle(cubes.bundle, "Pane", 4))["submesh"], 1);
  EXPECT_THAT(refusal(Fault::usage, [&] { inspect_triangle(cubes.bundle, "Pane", 12); }),
              HasSubstr("has 12 triangles"));
  EXPECT_THAT(refusal(Fault::usage, [&] { inspect_triangle(cubes.bundle, "Door", 0); }), HasSubstr("House/Wall"));
  EXPECT_THAT(refusal(Fault::usage, [&] { inspect_triangle(Opened(three_cubes("Pane")).bundle, "Pane", 0); }),
              HasSubstr("(id 202)"));
}

}  // namespace
}  // namespace rubble
