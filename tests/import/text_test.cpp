#include "platform/text.h"

#include <gtest/gtest.h>

namespace rubble {
namespace {

using namespace std::string_literals;

TEST(Text, EveryUsualEncodingGivesTheSameUtf8) {
  const std::string little = "a\0\xfc\0\x3d\xd8\xa5\xdc"s, big = "\0a\0\xfc\xd8\x3d\xdc\xa5"s;
  for (const std::string& bytes : {little, big, "\xff\xfe" + little, "\xfe\xff" + big, "\ufeffaü💥"s, "aü💥"s}) {
    EXPECT_EQ(decode_text(bytes), "aü💥");
  }
}

TEST(Text, ANameThatIsNotUtf8IsWindows1252) {
  EXPECT_EQ(as_utf8("T\xfcr \x80"), "Tür €");
  EXPECT_EQ(as_utf8("Tür €"), "Tür €");
  EXPECT_EQ(as_utf8("\xc0\xaf"), "À¯") << "an overlong form of /";
}

TEST(Text, AStrayByteTakesNoNeighbourWithIt) {
  std::string_view text = "\xe2/€";
  EXPECT_EQ(take_character(text), kStrayByte + 0xe2);
  EXPECT_EQ(take_character(text), U'/');
  EXPECT_EQ(take_character(text), U'€');
  EXPECT_EQ(shortened("a€", 3), "a");
  EXPECT_EQ(shortened("a€", 4), "a€");
}

}  // namespace
}  // namespace rubble
