#include "bundle/weak_necks.h"
#include "runtime/game.h"

namespace rubble {
namespace {

/// A column, and two stone blocks that stick out from its top, held by a bond of this area.
Diagnostics report_on_a_balcony(float area, bool has_clusters, int column_height = 3) {
  std::vector<Block> blocks = wall_of(1, column_height);
  for (const int x : {1, 2}) blocks.push_back({x, column_height - 1, 0, 1});
  BundleTables tables = tables_of(blocks);
  tables.surfaces[kStone].density = 2600;
  tables.bonds[column_height - 1].area = area;
  if (has_clusters) tables.chunk_clusters.resize(blocks.size());
  Diagnostics diagnostics;
  report_weak_neck(tables, diagnostics);
  return diagnostics;
}

TEST(WeakNecks, AreToldOfWhereMuchHangsByLittle) {
  // 51 kN at 1 m bends a square of 0.05 m^2 with 27 MPa, and one of 0.08 m^2 with 14.
  EXPECT_THAT(report_on_a_balcony(0.05f, true).warnings.at(0).text,
              testing::StartsWith("40% of the model's weight hangs by 500 cm^2 near (1.00, 2.50, 0.50) in \"Part1\""));
  EXPECT_TRUE(report_on_a_balcony(0.08f, true).warnings.empty());
  EXPECT_TRUE(report_on_a_balcony(0.05f, true, 50).warnings.empty()) << "it is a small share of the model";
}

TEST(WeakNecks, AreOnlyANoteWithoutClusters) {
  const Diagnostics diagnostics = report_on_a_balcony(0.05f, false);
  EXPECT_TRUE(diagnostics.warnings.empty());
  EXPECT_EQ(diagnostics.notes.at(0).code, "weak-neck");
}

}  // namespace
}  // namespace rubble
