#include <cstdio>
#include <filesystem>
#include <fstream>

#include "generator/glb_writer.h"
#include "generator/models.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: make_test_assets FOLDER\n", stderr);
    return 2;
  }
  for (const auto& [name, scene] : rubble::test_models::all_models()) {
    const std::string path = std::string(argv[1]) + '/' + name;
    std::error_code ignored;  // The write then fails, and says so.
    std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
    if (std::ofstream(path, std::ios::binary) << rubble::test_models::write_glb(scene) << std::flush) continue;
    std::fprintf(stderr, "cannot write %s\n", path.c_str());
    return 3;
  }
  return 0;
}
