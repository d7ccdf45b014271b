#include "refusal.h"
#include "settings/sites_file.h"

namespace rubble {
namespace {

TEST(SitesFile, EveryUsualFormGivesTheSamePoints) {
  const std::vector<Vec3> expected = {{1.5, -2, 3}, {0, 0.25, 6}};
  for (const char* text : {
           "1.5 -2 3\n0 0.25 6",
           "# sites\n\n  1.5, -2, 3  // first\n0, 2.5e-1, +6\n",
           "1.5\t-2\t3\t\n0\t.25\t6\t\n",
           "Sites of the wall;;\nx;y;z\n1,5;−2;3\n;;\n0;0,25;6\n",
           "1,5 -2 3\n0 0,25 6\n",
           "\"1,5\",\"-2\",\"3\"\n\"0\",\"0,25\",\"6\"\n",
           "name,Z (m),Y (m),X (m)\nfirst one,3,-2,1.5\nsecond,6,0.25,0\n",
           "name,x,y,z\n\"two\nlines\",1.5,-2,3\nbeam,0,0.25,6\n",
           "(1.5, -2, 3)\n(0, 0.25, 6)\n",
           "o Points\nv 1.5 -2 3\nv 0 0.25 6\nvn 0 1 0\np 1 2\n",
           "[[1.5, -2, 3], [0, 0.25, 6],]",
           R"({"sites": [{"x": 1.5, "y": -2, "z": 3}, {"z": 6, "y": 0.25, "x": 0}]})",
       }) {
    EXPECT_TRUE(parse_sites(text, "f") == expected) << text;
  }
}

TEST(SitesFile, AnErrorCellIsNeitherATitleNorAComment) {
  for (const std::string cell : {"#DIV/0!", "#N/A", "#NAME?", "#VALUE!", "#WERT!", "#NV", "#¡REF!", "Err:502"}) {
    for (const std::string& row : {"left," + cell + ",2,3", (cell + ";").append(cell).append(";").append(cell),
                                   "1 2 " + cell, "\"a\",\"" + cell + "\",2,3", cell + ",1,2,3"}) {
      EXPECT_THAT(refusal_of([&] { parse_sites("name,x,y,z\n" + row + "\nb,1,2,3\n", "f"); }),
                  ::testing::StartsWith("f:2: a cell holds the error " + cell));
    }
  }
  EXPECT_EQ(parse_sites("#Careful!\n####\n# TODO!\n1 2 3 #really?\n", "f").size(), 1);
}

TEST(SitesFile, ABadRowIsRefusedByItsLine) {
  for (const std::string row : {"1 2", "1 2 3 4", "1 2 nan", "1 2 1e999", "1,,3", "#N/A,2,3", "1 2 three"}) {
    EXPECT_THAT(refusal_of([&] { parse_sites("0 0 0\n" + row + "\n", "f"); }), ::testing::StartsWith("f:2: ")) << row;
  }
  EXPECT_THAT(refusal_of([] { parse_sites("0.5,1.5\n0,0,0\n", "f"); }), ::testing::StartsWith("f:1: "));
  EXPECT_THAT(refusal_of([] { parse_sites("name,x,y,z\na,n/a,n/a,1\nb,0,0,0\n", "f"); }),
              ::testing::StartsWith("f:2: "));
  EXPECT_THAT(refusal_of([] { parse_sites("x,y,z\n", "f"); }), ::testing::HasSubstr("holds no site"));
  EXPECT_THAT(refusal_of([] { parse_sites("[[0, 0, 0],\n[1, 2]]", "f"); }), ::testing::StartsWith("f:2: "));
}

}  // namespace
}  // namespace rubble
