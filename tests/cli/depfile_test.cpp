#include <thread>

#include "sandbox.h"

namespace rubble::testing {
namespace {

/// Each build rule logs its model, so that the log shows what the build tool ran.
class Depfile : public Sandbox {
 protected:
  Depfile() {
    write_textured_box("art/a");
    write_textured_box("art/b");
    write("art/b.mtl", "newmtl Stone\nmap_Kd cost $5 no#2.png\n");
    write_png(texture_, 1);
  }

  std::string models_run_by(const std::string& tool) {
    write("ran", "");
    const Ended ended = shell(tool);
    EXPECT_EQ(ended.status, 0) << ended.out << ended.err;
    // Time stamps are coarser than the clock, and the next change must be later than these outputs.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return shell("sort ran | tr -d '\\n'").out;
  }

  void expect_exact_rebakes(const std::string& tool) {
    EXPECT_EQ(models_run_by(tool), "art/a.objart/b.obj");
    EXPECT_EQ(models_run_by(tool), "");

    write_png(texture_, 2);
    EXPECT_EQ(models_run_by(tool), "art/b.obj");
    EXPECT_THAT(read("out/b.rubble"), HasSubstr(read(texture_)));
    EXPECT_EQ(models_run_by(tool), "");

    shell("touch art/a.png");
    EXPECT_EQ(models_run_by(tool), "art/a.obj");
    EXPECT_EQ(models_run_by(tool), "") << "a cached output must count as fresh";

    std::filesystem::remove(path(texture_));
    EXPECT_EQ(models_run_by(tool), "art/b.obj");
    EXPECT_EQ(models_run_by(tool), "");
  }

  const std::string texture_ = "art/cost $5 no#2.png";
};

TEST_F(Depfile, NinjaRebakesExactlyTheModelWhoseTextureChanged) {
  write("build.ninja",
        "rule bake\n"
        "  command = echo $in >>ran && rubble bake $in -o $out --depfile $out.d --chunks 3\n"
        "  depfile = $out.d\n"
        "  deps = gcc\n"
        "build out/a.rubble: bake art/a.obj\n"
        "build out/b.rubble: bake art/b.obj\n");
  expect_exact_rebakes("ninja");
}

TEST_F(Depfile, MakeRebakesExactlyTheModelWhoseTextureChanged) {
  write("Makefile",
        "all: out/a.rubble out/b.rubble\n"
        "out/%.rubble: art/%.obj\n"
        "\techo $< >>ran && rubble bake $< -o $@ --depfile $@.d --chunks 3\n"
        "-include out/a.rubble.d out/b.rubble.d\n");
  expect_exact_rebakes("make");
}

TEST_F(Depfile, ListsSettingsAndLinksToWhatCannotBeNamed) {
  write("rubble.json", R"({"sites": "a;b=c.txt"})");
  write("a;b=c.txt", "0.5 0.5 0.5");
  ASSERT_EQ(rubble("bake art/a.obj --depfile d").status, 0);
  const std::string link = shell("printf %s .rubble-cache/links/*").out;
  EXPECT_EQ(std::filesystem::read_symlink(path(link)), "../../a;b=c.txt");
  EXPECT_EQ(read("d"), "art/a.rubble: \\\n  art/a.obj \\\n  art/a.mtl \\\n  art/a.png \\\n  rubble.json \\\n  " + link +
                           "\n" + link + ":\nart/a.mtl:\nart/a.png:\nrubble.json:\n");

  ASSERT_EQ(shell("rm -r .rubble-cache && touch .rubble-cache && rubble bake art/a.obj --depfile d").status, 0);
  EXPECT_THAT(read("d"), HasSubstr("\na?b?c.txt:\n")) << "without a link, a wildcard still serves Make";
}

/// One model reads a texture for each character, and has some of them in its own path.
class DepfileOfOddNames : public Depfile {
 protected:
  DepfileOfOddNames() {
    for (char letter = 1; letter > 0 && letter < 0x7f; ++letter) {
      if (std::ispunct(letter) != 0 && letter != '/' && letter != '\\')
        textures_.push_back(std::string("t") + letter + "x.png");
    }
    textures_.insert(textures_.end(), {"t[1].png", "t1.png", "t (2).png", "t(3)", "t&", "\u00e9.png", "t\x1b.png"});
    write_box(model_);
    std::string faces, materials;
    for (size_t i = 0; i < textures_.size(); ++i) {
      const std::string number = std::to_string(i);
      write_png(textures_[i], i);
      materials.append("newmtl m").append(number).append("\nmap_Kd ").append(textures_[i]).append("\n");
      for (const char* corner : {"0 0 ", "1 0 ", "0 1 "})
        faces.append("v ").append(corner).append(number).append("5\n");
      faces.append("usemtl m").append(number).append("\nf -3/1 -2/2 -1/3\n");
    }
    write(model_, "mtllib odd.mtl\n" + read(model_) + faces);
    write("odd.mtl", materials);
  }

  /// `is_stale` asks the tool, and runs nothing.
  void expect_each_texture_to_count(const std::string& tool, const std::string& is_stale) {
    EXPECT_EQ(models_run_by(tool), "x");
    EXPECT_NE(shell(is_stale).status, 0);
    for (const std::string& texture : textures_) {
      const auto time = std::filesystem::last_write_time(path(texture));
      std::filesystem::last_write_time(path(texture), time + std::chrono::hours(1));
      EXPECT_EQ(shell(is_stale).status, 0) << texture;
      std::filesystem::last_write_time(path(texture), time);
    }
    for (const std::string& texture : textures_) std::filesystem::remove(path(texture));
    EXPECT_EQ(models_run_by(tool), "x");
    EXPECT_EQ(models_run_by(tool), "");
  }

  const std::string model_ = "Bob's&100%.obj";
  Names textures_;
};

TEST_F(DepfileOfOddNames, NinjaSeesEachOne) {
  write("build.ninja",
        "rule bake\n"
        "  command = echo x >>ran && rubble bake $in -o $out --depfile $out.d --chunks 1\n"
        "  depfile = $out.d\n"
        "  deps = gcc\n"
        "build out/R&D/Bob's&100%.rubble: bake Bob's&100%.obj\n");
  expect_each_texture_to_count("ninja", "ninja -n | grep -q rubble");
}

TEST_F(DepfileOfOddNames, MakeSeesEachOne) {
  write("Makefile",
        "all: out/R&D/Bob's&100%.rubble\n"
        "out/R&D/%.rubble: %.obj\n"
        "\techo x >>ran && rubble bake \"$<\" -o \"$@\" --depfile \"$@.d\" --chunks 1\n"
        "-include out/R&D/*.d\n");
  expect_each_texture_to_count("make", "make -n | grep -q rubble");
}

}  // namespace
}  // namespace rubble::testing
