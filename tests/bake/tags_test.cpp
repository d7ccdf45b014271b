#include "plan/tags.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "plan/stand_ins.h"

namespace rubble {
namespace {

TEST(Tags, OrdinaryNamesHaveNone) {
  for (const char* name : {"Wall_Brick", "Door_Metal", "Pane_Glass", "SM_Wall_M_01", "Rock_LOD0", "", "_", "B", "M050",
                           "Wall_M050kg", "Wall_B2B", "Mur_É1", "Wall_G"}) {
    const TagReading reading = read_tags(name);
    EXPECT_EQ(reading.tags, Tags{}) << name;
    EXPECT_TRUE(reading.errors.empty() && reading.lookalikes.empty()) << name;
  }
}

TEST(Tags, ComeInAnyOrderAndPlaceWithAnyEnding) {
  std::vector<std::string> words{"_B", "_G01", "_L10", "_M005", "_Pane"};
  do {
    for (const char* ending : {"", ".001", "-copy", " (2)", "_"}) {
      const std::string name = words[0] + words[1] + words[2] + words[3] + words[4] + ending;
      ASSERT_EQ(read_tags(name).tags, (Tags{true, 5, 1, {{'L', 10}}})) << name;
    }
  } while (std::ranges::next_permutation(words).found);
}

TEST(Tags, TakeTheirWholeRange) {
  EXPECT_EQ(read_tags("A_M1_G00").tags, (Tags{false, 1, 0}));
  EXPECT_EQ(read_tags("A_M999_G99").tags, (Tags{false, 999, 99}));
}

TEST(Tags, WrongValuesAreErrorsThatQuoteTheTag) {
  for (const std::string tag : {"_M000", "_M1500", "_M0050", "_G123", "_M99999999999999999999"}) {
    const TagReading reading = read_tags("Wall" + tag);
    ASSERT_EQ(reading.errors.size(), 1U) << tag;
    EXPECT_THAT(reading.errors[0].text, testing::HasSubstr("\"" + tag + "\""));
  }
}

TEST(Tags, MayRepeatButNotDisagree) {
  EXPECT_TRUE(read_tags("A_M050_M50_B_B").errors.empty());
  for (const char* name : {"A_M050_M060", "A_G1_G2", "A_L1_L2"}) EXPECT_EQ(read_tags(name).errors.size(), 1U) << name;
}

TEST(Tags, LookalikesAreNoTagsAndGetARemark) {
  for (const char* name : {"Wall_m050", "Wall_g01", "Wall_b", "Wall_B2"}) {
    const TagReading reading = read_tags(name);
    EXPECT_EQ(reading.tags, Tags{}) << name;
    EXPECT_EQ(reading.lookalikes.size(), 1U) << name;
  }
}

TEST(Tags, AreInheritedAndTheNearestWins) {
  const std::vector<std::string> lineage{"House_M200_G07_L1_T3", "Window_B_M005", "Pane_L2"};
  const TagReading reading = read_inherited_tags(lineage);
  EXPECT_EQ(reading.tags, (Tags{true, 5, 7, {{'L', 2}, {'T', 3}}}));
  EXPECT_TRUE(reading.errors.empty());
}

TEST(StandIns, DetailLevelsAreRead) {
  EXPECT_EQ(detail_level("Rock_LOD0"), 0U);
  EXPECT_EQ(detail_level("Rock_lod12.001"), 12U);
  EXPECT_EQ(detail_level("Hunting_Lodge_LOD1_B"), 1U);
  for (const char* name : {"Hunting_Lodge", "Rock_LOD", "Rock_LOD1x"}) EXPECT_FALSE(detail_level(name)) << name;
}

TEST(StandIns, CollisionShapesAreKnownByName) {
  for (const char* name : {"UCX_Wall_01", "UBX_Wall", "Wall-colonly", "Wall-convcolonly.001"}) {
    EXPECT_TRUE(is_collision_stand_in(name)) << name;
  }
  for (const char* name : {"Wall-col", "Wall_UCX_", "UCXWall"}) EXPECT_FALSE(is_collision_stand_in(name)) << name;
}

}  // namespace
}  // namespace rubble
