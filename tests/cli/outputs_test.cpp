#include <fcntl.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#endif

#include <csignal>
#include <optional>

#include "sandbox.h"

namespace rubble::testing {
namespace {

using Outputs = Sandbox;

/// Whether the start of a file would outlast a power cut. None if the file system does not tell.
std::optional<bool> is_on_disk([[maybe_unused]] const std::filesystem::path& file) {
#ifdef __linux__
  std::vector<uint64_t> memory((sizeof(fiemap) + sizeof(fiemap_extent)) / sizeof(uint64_t));
  auto* map = reinterpret_cast<fiemap*>(memory.data());
  map->fm_length = FIEMAP_MAX_OFFSET;
  map->fm_extent_count = 1;
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const bool told = ioctl(descriptor, FS_IOC_FIEMAP, map) == 0;
  close(descriptor);
  constexpr uint32_t kOnlyInMemory = FIEMAP_EXTENT_DELALLOC | FIEMAP_EXTENT_UNWRITTEN;
  if (told) return map->fm_mapped_extents == 1 && (map->fm_extents[0].fe_flags & kOnlyInMemory) == 0;
#endif
  return std::nullopt;
}

TEST_F(Outputs, OneThatReplacesAnotherOrThatABuildToolTrustsIsOnTheDisk) {
  write_box("art/box.obj");
  if (!is_on_disk(path("art/box.obj"))) GTEST_SKIP() << "this file system does not tell what is on the disk";
  ASSERT_EQ(rubble("bake art -o out --chunks 3").status, 0);
  for (const auto& [arguments, file] : {std::pair{"bake art -o out --chunks 4", "out/box.rubble"},
                                        {"bake art/box.obj --chunks 3", "art/box.rubble"},
                                        {"bake art -o made --chunks 3 --depfile d", "made/box.rubble"},
                                        {"bake art -o made --chunks 3 --depfile e", "e"},
                                        {"export out/box.rubble -o box.glb", "box.glb"}}) {
    ASSERT_EQ(rubble(arguments).status, 0);
    EXPECT_EQ(is_on_disk(path(file)), true) << arguments;
  }
}

TEST_F(Outputs, OneThatComesOutTheSameIsDatedAndOneOfTheSameSizeIsReplaced) {
  write_box("box.obj");
  ASSERT_EQ(shell("rubble bake box.obj --chunks 200 && touch -t 200001010000 box.rubble").status, 0);
  const std::string bundle = read("box.rubble");
  EXPECT_EQ(shell("rubble bake box.obj --chunks 200 --force && test ! box.rubble -ot box.obj").status, 0);
  write("box.rubble", bundle.substr(0, bundle.size() - 1) + static_cast<char>(~bundle.back()));
  ASSERT_EQ(rubble("bake box.obj --chunks 200").status, 0);
  EXPECT_TRUE(read("box.rubble") == bundle);
}

TEST_F(Outputs, NoCommandPrintsTheControlCharactersOfAName) {
  const Names controls = {"\x1b",   "\a",     "\x7f",   "\u009b", "\u061c",
                          "\u200f", "\u2028", "\u202e", "\u2067"};  // NOLINT(misc-misleading-bidirectional)
  std::string name = "\u00e9\u200c";
  for (const std::string& control : controls) name += control + "x";
  write_box("art/" + name + ".obj", 2, name);
  write("art/" + name + ".obj", "mtllib " + name + ".mtl\nusemtl " + name + "\n" + read("art/" + name + ".obj"));
  write("art/" + name + ".mtl", "newmtl " + name + "\nmap_Kd " + name + ".png\n");
  const std::string start_with_name = "N='" + name + "'; rubble ";
  for (const std::string arguments :
       {"bake art -o out --chunks 2 --report - --depfile -", "fracture art/*.obj -o out/ --chunks 2",
        "validate out/*.rubble art/*.mtl", "inspect out/*.rubble", "inspect out/*.rubble --table parts",
        "inspect out/*.rubble --part $N --triangle 0", "inspect out/*.rubble --part x --triangle 0",
        "export out/*.rubble -o $N.glb", "preview out/*.rubble -o $N.html", "init -o $N", "bake --$N", "$N"}) {
    const Ended ended = shell(start_with_name + arguments);
    EXPECT_THAT(ended.out + ended.err, HasSubstr("\u00e9\u200c")) << arguments;
    for (const std::string& control : controls)
      EXPECT_THAT(ended.out + ended.err, Not(HasSubstr(control))) << arguments;
  }
  EXPECT_EQ(report_of("bake art -o out --chunks 2")["models"][0]["input"], "art/" + name + ".obj");
  EXPECT_THAT(rubble("validate '\x9b\u0085\n'").err, HasSubstr(R"(\x9b\u0085\x0a)"));
}

TEST_F(Outputs, NoneReplacesAnInput) {
  write_textured_box("box");
  copy_asset("wall.glb", "wall.glb");
  write("rubble.json", R"({"chunks": 3})");
  write("sites.txt", "0.5 0.5 0.5\n");
  ASSERT_EQ(shell("rubble bake box.obj --textures reference && ln -s wall.glb link.glb && ln -s . here").status, 0);
  const auto before = tree(".");
  for (const std::string arguments :
       {"fracture wall.glb -o wall.glb", "fracture wall.glb -o link.glb", "fracture wall.glb -o here/wall.glb",
        "fracture wall.glb -o .", "fracture box.obj -o box.OBJ", "bake box.obj -o box.png", "bake box.obj -o box.mtl",
        "bake box.obj -o rubble.json", "bake box.obj --sites sites.txt -o sites.txt", "bake box.obj --report box.obj",
        "bake box.obj --report rubble.json", "bake box.obj --depfile box.png", "bake box.obj --report box.rubble",
        "bake box.obj --report x --depfile ./x", "preview box.rubble -o box.png", "export box.rubble -o box.rubble"}) {
    const Ended ended = rubble(arguments);
    EXPECT_EQ(ended.status, 2) << arguments << "\n" << ended.err;
    EXPECT_TRUE(tree(".") == before) << arguments;
  }
}

TEST_F(Outputs, OneThatCannotBeWrittenIsStatusThree) {
  write_box("box.obj");
  for (const std::string flags : {"-o box.obj/x.rubble", "-o /dev/full", "--report /dev/full", "--depfile box.obj/d"}) {
    const Ended ended = rubble("bake box.obj --chunks 3 " + flags);
    EXPECT_EQ(ended.status, 3) << flags;
    EXPECT_THAT(ended.err, HasSubstr("cannot write " + flags.substr(flags.find(' ') + 1)));
  }
}

TEST_F(Outputs, AFailedBakeLeavesTheEarlierOneWhole) {
  write_box("box.obj");
  ASSERT_EQ(rubble("bake box.obj -o out/ --chunks 40").status, 0);
  const auto before = tree("out");

  // The limit on file size stands in for a disk that fills halfway through the write.
  EXPECT_EQ(shell("ulimit -f 8 && rubble bake box.obj -o out/ --chunks 41").status, 3);
  EXPECT_TRUE(tree("out") == before);
  EXPECT_EQ(shell("ulimit -f 8 && rubble fracture box.obj -o out/x.obj --chunks 41").status, 3);
  EXPECT_TRUE(tree("out") == before);
  write("box.obj", "");
  EXPECT_EQ(rubble("bake box.obj -o out/").status, 1);
  EXPECT_TRUE(tree("out") == before);
}

TEST_F(Outputs, LinksAndStreamsAreWrittenThrough) {
  write_box("box.obj");
  const Ended ended =
      shell("ln -s real.rubble link.rubble && rubble bake box.obj --chunks 3 -o link.rubble --report /dev/stdout");
  EXPECT_EQ(Json::parse(ended.out)["models"][0]["chunks"], 3);
  EXPECT_TRUE(std::filesystem::is_symlink(path("link.rubble")));
  EXPECT_EQ(rubble("validate real.rubble").status, 0);
}

TEST_F(Outputs, ASignalLeavesEveryBundleWholeAndTheNextRunGoesOn) {
  for (int i = 0; i < 6; ++i) write_box("art/" + std::to_string(i) + ".obj", 1 + i);
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const std::string bake = "bake art -o out --chunks 60 --seed " + std::to_string(signal);
    write("log", "");
    // With --watch the process is still there for the signal, however fast the machine is.
    start(bake + " --watch");
    ASSERT_TRUE(eventually([&] { return read("log").find("baked") != std::string::npos; }));
    EXPECT_EQ(stop(signal).status, status_after(signal));
    EXPECT_EQ(rubble("validate out/*.rubble").status, 0);
    // Wine makes Ctrl-C of SIGINT, and ends at once on the others.
    if (is_under_wine() ? signal == SIGINT : signal != SIGKILL) {
      EXPECT_EQ(shell("find out -name '*.tmp'").out, "");
    }
    EXPECT_THAT(statuses_of(bake), ::testing::Contains("cached"));
  }
}

}  // namespace
}  // namespace rubble::testing
