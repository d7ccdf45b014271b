#include <array>
#include <sstream>

#include "sandbox.h"

namespace rubble::testing {
namespace {

class PropHulls : public Sandbox {
 protected:
  using Point = std::array<double, 3>;
  using Boards = std::vector<std::array<Point, 2>>;

  void write_boards(const Boards& boards) {
    std::ostringstream text;
    text << "o Wood\n";
    for (const auto& ends : boards) {
      for (int corner = 0; corner < 8; ++corner)
        text << "v " << ends[corner & 1][0] << " " << ends[corner >> 1 & 1][1] << " " << ends[corner >> 2][2] << "\n";
      text << "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
    }
    write("m.obj", text.str());
  }

  static Boards table() {
    Boards boards{{{{0, 0.7, 0}, {1.6, 0.75, 1}}}};
    for (const double x : {0.05, 1.45}) {
      for (const double z : {0.05, 0.85}) boards.push_back({{{x, 0, z}, {x + 0.1, 0.7, z + 0.1}}});
    }
    return boards;
  }

  static Boards open_box() {
    return {{{{0, 0, 0}, {1, 0.05, 1}}},
            {{{0, 0.05, 0}, {0.05, 0.6, 1}}},
            {{{0.95, 0.05, 0}, {1, 0.6, 1}}},
            {{{0.05, 0.05, 0}, {0.95, 0.6, 0.05}}},
            {{{0.05, 0.05, 0.95}, {0.95, 0.6, 1}}}};
  }

  Json baked_part(const std::string& options) {
    const Ended ended = shell("rubble bake m.obj " + options + " && rubble validate m.rubble");
    EXPECT_EQ(ended.status, 0) << ended.err;
    const Json tables = inspect("m.rubble");
    EXPECT_EQ(schema_faults("inspect", tables), "");
    return tables["parts"][0];
  }

  /// Whether the bounds of one of the part's hulls hold the point. The hulls of boards are nearly their bounds.
  static bool is_within_a_hull(const Json& part, const Point& point) {
    return std::ranges::any_of(part["colliders"], [&](const Json& hull) {
      for (int axis = 0; axis < 3; ++axis) {
        const double from_centre = point[axis] - part["centre"][axis].get<double>();
        const auto below = std::ranges::count_if(hull["points"], [&](const Json& p) { return p[axis] < from_centre; });
        if (below == 0 || static_cast<size_t>(below) == hull["points"].size()) return false;
      }
      return true;
    });
  }
};

TEST_F(PropHulls, LeaveTheSpaceUnderATableClear) {
  write_boards(table());
  const Json part = baked_part("--preset prop");
  EXPECT_LE(part["colliders"].size(), 12);
  for (int step = 0; step <= 20; ++step) {
    EXPECT_FALSE(is_within_a_hull(part, {0.8, 0.3, 0.05 * step})) << step;
    EXPECT_FALSE(is_within_a_hull(part, {0.08 * step, 0.3, 0.5})) << step;
  }
  for (const auto& [low, high] : table())
    EXPECT_TRUE(is_within_a_hull(part, {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2}));

  ASSERT_EQ(rubble("export m.rubble -o out.obj --intact --physics unreal").status, 0);
  EXPECT_EQ(std::stoul(shell("grep '^o UCX_' out.obj | grep -vc _chunk_").out), part["colliders"].size());
}

TEST_F(PropHulls, LeaveTheInsideOfAnOpenBoxClearButNotOfAClosedOne) {
  Boards boards = open_box();
  write_boards(boards);
  const Json part = baked_part("--preset prop");
  EXPECT_FALSE(is_within_a_hull(part, {0.5, 0.15, 0.5}));
  EXPECT_TRUE(is_within_a_hull(part, {0.5, 0.025, 0.5}));
  EXPECT_TRUE(is_within_a_hull(part, {0.025, 0.3, 0.5}));

  boards.push_back({{{0, 0.6, 0}, {1, 0.65, 1}}});
  write_boards(boards);
  EXPECT_EQ(baked_part("--preset prop")["colliders"].size(), 1);
  write_box("m.obj");
  EXPECT_EQ(baked_part("--preset container")["colliders"].size(), 1);
}

TEST_F(PropHulls, AreNotSpentOnTheDentsOfASolid) {
  Boards boards = open_box();
  boards.push_back({{{0.05, 0.05, 0.05}, {0.95, 0.5, 0.95}}});
  write_boards(boards);
  EXPECT_EQ(baked_part("--preset prop")["colliders"].size(), 1);
}

TEST_F(PropHulls, LeaveTheBoreOfAThickPipeClear) {
  write_boards({{{{0, 0, 0}, {0.5, 2, 0.1}}},
                {{{0, 0, 0.4}, {0.5, 2, 0.5}}},
                {{{0, 0, 0.1}, {0.1, 2, 0.4}}},
                {{{0.4, 0, 0.1}, {0.5, 2, 0.4}}}});
  const Json part = baked_part("--preset prop");
  EXPECT_GE(part["colliders"].size(), 3);
  EXPECT_TRUE(is_within_a_hull(part, {0.05, 1, 0.25}));
}

TEST_F(PropHulls, AreOnlyForPartsThatStartAsRigidBodies) {
  write_boards(table());
  EXPECT_EQ(baked_part("--chunks 20")["colliders"].size(), 1);
  write("rubble.json", R"({"parts": [{"match": "Wood", "movable": true, "anchor": "base"}]})");
  const Json part = baked_part("--chunks 20");
  EXPECT_GT(part["colliders"].size(), 1);
  EXPECT_FALSE(is_within_a_hull(part, {0.001, 0.72, 0.5})) << "A movable part is shrunk, so as not to jam";
}

}  // namespace
}  // namespace rubble::testing
