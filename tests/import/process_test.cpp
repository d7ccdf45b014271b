#include <future>
#include <thread>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "import/image_samples.h"
#include "import/import_fixture.h"
#include "import/reading/limits.h"
#include "import/samples.h"
#include "platform/worker_process.h"

namespace rubble {
namespace {

/// Stands in for a library with a fault that nobody knows yet, in a worker whose model has one of these names.
void misbehave(const std::string& name) {
  constexpr double kPlenty = 1e12;
  if (name == "aborts") std::abort();
  if (name == "spins") {
    start_watchdog(stdout, {0.05, kPlenty});
    for (;;) std::this_thread::yield();
  }
  if (name == "grows") {
    start_watchdog(stdout, {kPlenty, 32 << 20});
    const std::vector<char> hoard(64 << 20, 1);
    for (;;) std::this_thread::yield();
  }
  if (name == "starves") {
    start_watchdog(stdout, {kPlenty, kPlenty});
    std::get_new_handler()();
  }
  // On a busy machine the clock runs on while the worker gets no time.
  if (name == "waits") {
    start_watchdog(stdout, {static_cast<double>(std::clock()) / CLOCKS_PER_SEC + 0.1, kPlenty});
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

class Worker : public ImportTest {
 protected:
  std::string failure(const std::filesystem::path& model) {
    try {
      import_model(model, {}, files, diagnostics);
      return "accepted";
    } catch (const Error& error) {
      EXPECT_EQ(error.fault(), Fault::input);
      return error.what();
    }
  }
};

TEST_F(Worker, ReturnsTheSceneItsMessagesAndEveryFileTried) {
  const std::string mtl = "newmtl Brick\nmap_Kd a.png\nmap_Ke gone.png\n";
  write("a.mtl", mtl);
  write("a.png", samples::png());
  const auto model = write("a.obj", "mtllib a.mtl\nusemtl Brick\n" + samples::obj());
  const Scene scene = import_model(model, {.scale = 0.1, .z_up = true}, files, diagnostics);

  expect_box(scene, {0, 0, -0.3}, {0.1, 0.2, 0});
  EXPECT_THAT(paths_of(scene), ElementsAre("Wall_B_M050"));
  EXPECT_EQ(samples::bytes_of(scene.images.at(0).bytes), samples::png());
  EXPECT_THAT(warnings(), ElementsAre("texture-missing"));
  std::map<std::filesystem::path, std::optional<uint64_t>> tried;
  for (const FileRead& file : files) tried[file.path] = file.hash;
  EXPECT_TRUE(tried.at(model).has_value());
  EXPECT_TRUE(tried.at(folder / "a.png").has_value());
  EXPECT_EQ(tried.at(folder / "a.mtl"), XXH3_64bits(mtl.data(), mtl.size()));
  EXPECT_FALSE(tried.at(folder / "gone.png").has_value());
  EXPECT_FALSE(tried.at(folder / "textures/gone.png").has_value());
}

TEST_F(Worker, ARefusalStillListsTheFiles) {
  EXPECT_THAT(failure(write("a.gltf", samples::Gltf().text("gone.bin"))), HasSubstr("gone.bin"));
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[1].path, folder / "gone.bin");
}

TEST_F(Worker, ACrashAHangOrAHoardIsARefusal) {
  EXPECT_THAT(failure(write("aborts.obj", samples::obj())), HasSubstr("crashed"));
  EXPECT_THAT(failure(write("spins.obj", samples::obj())), HasSubstr("processor time"));
  EXPECT_THAT(failure(write("grows.obj", samples::obj())), HasSubstr("far more memory"));
  EXPECT_THAT(failure(write("starves.obj", samples::obj())), HasSubstr("not enough memory"));
}

TEST_F(Worker, DecodesImagesAndCountsTheirPixels) {
  write("a.mtl", "newmtl Brick\nmap_Kd a.png\nmap_d b.png\n");
  write("a.png", samples::png({2, 1, {1, 2, 3, 255, 4, 5, 6, 255}}));
  write("b.png", samples::png({2, 50, std::vector<uint8_t>(400, 7)}));
  FolderIndex folders;
  uint64_t most = 0;
  GuardedImport source(write("a.obj", "mtllib a.mtl\nusemtl Brick\n" + samples::obj()), {},
                       {folders, [&](uint64_t bytes) { most = std::max(most, bytes); }});
  Scene scene = source.scene(files, diagnostics);
  EXPECT_GE(most, 2 * 400);
  const std::array places{TexelPlace{1, 49}, TexelPlace{0, 0}};
  EXPECT_EQ(source.read_texels(scene.images.back(), places), std::vector<Texel>({{4, 5, 6, 7}, {1, 2, 3, 7}}));
  scene.images.back().bytes.resize(50);
  EXPECT_FALSE(source.read_texels(scene.images.back(), places));
}

TEST_F(Worker, ABatchConvertsRepacksAndDecodesEachImageOnce) {
  write("a.mtl", "newmtl Brick\nmap_Kd a.tga\nmap_d b.png\n");
  write("a.tga", samples::grey_images_to_convert()["plain.tga"]);
  write("b.png", samples::png({2, 50, std::vector<uint8_t>(400, 7)}));
  const auto model = write("a.obj", "mtllib a.mtl\nusemtl Brick\n" + samples::obj());
  const auto images_and_texels = [&](ImageMemo* memo, uint32_t y) {
    FolderIndex folders;
    GuardedImport source(model, {}, {.folders = folders, .images = memo});
    const Scene scene = source.scene(files, diagnostics);
    std::vector<std::pair<std::string, std::vector<uint8_t>>> images;
    images.reserve(scene.images.size());
    for (const Image& image : scene.images) images.emplace_back(image.name, image.bytes);
    return std::pair(images, source.read_texels(scene.images.back(), std::array{TexelPlace{1, y}}));
  };
  ImageMemo memo(1 << 20);
  EXPECT_EQ(images_and_texels(&memo, 0), images_and_texels(nullptr, 0));
  const uint64_t made = memo.made();
  EXPECT_GE(made, 3);
  EXPECT_EQ(images_and_texels(&memo, 49), images_and_texels(nullptr, 49));
  EXPECT_FALSE(images_and_texels(&memo, 1000).second);
  EXPECT_EQ(memo.made(), made);
}

TEST(ImageMemo, KeepsWhatIsSharedBeforeWhatIsNot) {
  ImageMemo memo(800);
  const auto is_made = [&](const std::string& key, size_t size) {
    const uint64_t before = memo.made();
    EXPECT_EQ(memo.recall(key, [&] { return ImageMemo::Bytes(size); })->size(), size);
    return memo.made() > before;
  };
  EXPECT_FALSE(memo.would_keep("atlas", 500));
  EXPECT_TRUE(memo.would_keep("atlas", 500));
  EXPECT_TRUE(is_made("atlas", 500));
  for (int model = 0; model < 20; ++model) EXPECT_TRUE(is_made(std::to_string(model), 60));
  EXPECT_FALSE(is_made("atlas", 500));
  EXPECT_FALSE(is_made("19", 60));
  EXPECT_TRUE(is_made("18", 60));
  for (int use = 0; use < 3; ++use) EXPECT_TRUE(is_made("too large", 801));

  EXPECT_THROW(memo.recall("late", []() -> ImageMemo::Bytes { throw std::bad_alloc(); }), std::bad_alloc);
  EXPECT_TRUE(is_made("late", 1));
}

TEST_F(Worker, ABatchListsEachFolderOnce) {
  write("a.mtl", "newmtl Brick\nmap_Kd a.png\nmap_Ke b.png\n");
  write("A.PNG", samples::png());
  const auto model = write("a.obj", "mtllib a.mtl\nusemtl Brick\n" + samples::obj());
  const auto images_found = [&](FolderIndex& folders) {
    return GuardedImport(model, {}, {folders}).scene(files, diagnostics).images.size();
  };
  FolderIndex batch, later_batch;
  EXPECT_EQ(images_found(batch), 1);
  write("B.PNG", samples::png());
  EXPECT_EQ(images_found(batch), 1);
  EXPECT_EQ(images_found(later_batch), 2);
}

TEST_F(Worker, WaitingIsNotCounted) { EXPECT_EQ(failure(write("waits.obj", samples::obj())), "accepted"); }

TEST_F(Worker, WhatIsNoFileOrTooLargeIsRefusedUnread) {
  EXPECT_THAT(failure(folder / "gone.obj"), HasSubstr("no such file"));
  EXPECT_THAT(failure(folder), HasSubstr("not a regular file"));
  const auto sparse = write("large.obj", "");
  resize_file(sparse, kMostFileBytes + 1);
  EXPECT_THAT(failure(sparse), HasSubstr("limit of 2 GiB"));
}

TEST_F(Worker, SeveralThreadsImportAtOnce) {
  const auto model = write("a.fbx", samples::fbx({{"Wall"}}));
  std::vector<std::future<Scene>> imports(6);
  for (std::future<Scene>& scene : imports) {
    scene = std::async(std::launch::async, [&] {
      std::vector<FileRead> tried;
      Diagnostics messages;
      return import_model(model, {}, tried, messages);
    });
  }
  for (std::future<Scene>& scene : imports) expect_box(scene.get());
}

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) {
  if (argc > 2) rubble::misbehave(std::filesystem::path(argv[2]).stem());
  if (const std::optional<int> status = rubble::run_import_worker(argc, argv)) return *status;
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
