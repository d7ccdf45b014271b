#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "geometry/bounds.h"
#include "import/read_model.h"

namespace rubble {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A scratch folder, and imports from it in this process.
class ImportTest : public testing::Test, private import::ReadObserver {
 protected:
  ImportTest() { create_directories(folder); }
  ~ImportTest() override { remove_all(folder); }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    create_directories((folder / name).parent_path());
    // Some file systems wait for the disk when a file is written over.
    remove(folder / name);
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  }

  Scene read(const std::string& name, const std::string& bytes, const ImportOptions& options = {}) {
    diagnostics = {};
    files.clear();
    return import::read_model(write(name, bytes), options, *this, diagnostics);
  }

  /// The cause, or "accepted".
  std::string refusal(const std::string& name, const std::string& bytes) {
    try {
      read(name, bytes);
      return "accepted";
    } catch (const Error& error) {
      EXPECT_EQ(error.fault(), Fault::input);
      return error.what();
    }
  }

  static std::vector<std::string> codes(const std::vector<Message>& messages) {
    std::vector<std::string> list;
    list.reserve(messages.size());
    for (const Message& message : messages) list.push_back(message.code);
    return list;
  }
  std::vector<std::string> warnings() const { return codes(diagnostics.warnings); }
  std::vector<std::string> notes() const { return codes(diagnostics.notes); }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("rubble import é " + std::to_string(getpid()));
  Diagnostics diagnostics;
  std::vector<FileRead> files;

 private:
  void looked_at(FileRead file) override { files.push_back(std::move(file)); }
  void expect_work(uint64_t /*bytes*/) override {}
};

struct Measures {
  Bounds bounds;
  double volume = 0;
  double area = 0;
  size_t triangles = 0;
};

inline Measures measure(const Scene& scene) {
  Measures total;
  for (const Part& part : scene.parts) {
    const Mesh& mesh = scene.meshes[part.mesh];
    const double sign = determinant(part.transform.linear) < 0 ? -1 : 1;
    for (const Triangle& triangle : mesh.triangles) {
      std::array<Vec3, 3> points{};
      for (int corner = 0; corner < 3; ++corner) {
        total.bounds.add(points[corner] = part.transform * mesh.positions.at(triangle[corner]));
      }
      total.volume += sign * dot(points[0], cross(points[1], points[2])) / 6;
      total.area += length(area_vector(points[0], points[1], points[2]));
      ++total.triangles;
    }
  }
  return total;
}

inline void expect_near(const Vec3& got, const Vec3& wanted, double tolerance = 1e-5) {
  EXPECT_LE(length(got - wanted), tolerance) << got.x << ", " << got.y << ", " << got.z;
}

/// The scene is one whole box, the right way out.
inline void expect_box(const Scene& scene, const Vec3& low = {0, 0, 0}, const Vec3& high = {1, 3, 2}) {
  const Measures got = measure(scene);
  const Vec3 size = high - low;
  expect_near(got.bounds.low, low);
  expect_near(got.bounds.high, high);
  EXPECT_NEAR(got.volume / (size.x * size.y * size.z), 1, 1e-4);
  EXPECT_EQ(got.triangles, 12);
}

inline std::vector<std::string> paths_of(const Scene& scene) {
  std::vector<std::string> paths;
  for (const Part& part : scene.parts) {
    std::string& path = paths.emplace_back();
    for (const std::string& name : part.lineage) path += (path.empty() ? "" : "/") + name;
  }
  return paths;
}

inline std::vector<std::string> hidden_in(const Scene& scene) {
  std::vector<std::string> names;
  for (const Part& part : scene.parts) {
    if (part.hidden) names.push_back(part.lineage.back());
  }
  return names;
}

inline Json material_of(const Scene& scene, size_t index = 0) { return Json::parse(scene.materials.at(index).gltf); }

}  // namespace rubble
