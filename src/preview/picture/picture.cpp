#include "preview/picture/picture.h"

#include <tbb/parallel_for.h>

#include <bit>

#include "diagnostics/diagnostics.h"
#include "preview/picture/camera.h"
#include "preview/picture/raster.h"
#include "preview/picture/shading.h"
#include "preview/section.h"

namespace rubble {
namespace {

/// A pixel has 4 x 4 samples of what is in front, and each face among them is shaded once.
constexpr int kSamplesAcross = 4, kSamples = kSamplesAcross * kSamplesAcross;
constexpr int kTilePixels = 32, kTileSamples = kTilePixels * kSamplesAcross;
/// How many see-through faces are peeled away before the backdrop shows.
constexpr int kMostLayers = 8;
constexpr float kHidden = 1.0F / 512;
constexpr uint32_t kLongestSide = 16384;

/// The share of its colour that a section keeps at a place, in pixels.
double hatching(Vec2 place) {
  const double from_line = std::abs(std::remainder(place.x + place.y, kHatchPixels));
  return 1 - kHatchShade * std::clamp(1.5 - from_line, 0.0, 1.0);
}

/// All that the tiles share.
struct Shot {
  const Stage& stage;
  const Paint& paint;
  const Lighting& lighting;
  const Camera& camera;
  std::vector<Vec3> projected;  ///< The stage's points, in samples.
};

/// One square of the picture, drawn front to back.
class Tile {
 public:
  Tile(const Shot& shot, int left, int top)
      : shot_(shot),
        window_{left * kSamplesAcross, top * kSamplesAcross, left * kSamplesAcross + kTileSamples,
                top * kSamplesAcross + kTileSamples} {}

  void draw(const std::vector<uint32_t>& faces) {
    if (faces.empty()) return;
    samples_.resize(static_cast<size_t>(kTileSamples) * kTileSamples);
    bool more = true;
    for (int layer = 0; layer < kMostLayers && more; ++layer) {
      find_nearest(faces);
      more = false;
      for (int pixel = 0; pixel < kTilePixels * kTilePixels; ++pixel) more = shade_pixel(pixel) || more;
    }
  }

  void copy_to(Pixels& picture) const {
    const int left = window_.left / kSamplesAcross, top = window_.top / kSamplesAcross;
    for (int y = top; y < std::min<int>(top + kTilePixels, picture.height); ++y) {
      for (int x = left; x < std::min<int>(left + kTilePixels, picture.width); ++x) {
        const Coat& coat = coats_[(y - top) * kTilePixels + x - left];
        const Vec3 behind =
            backdrop((2.0 * x + 1) / picture.width - 1, (2.0 * y + 1) / picture.height - 1, floor_light(x, y));
        const Vec3 colour = coat.colour + behind * (1 - coat.alpha);
        uint8_t* out = &picture.rgba[4 * (static_cast<size_t>(y) * picture.width + x)];
        for (int channel = 0; channel < 3; ++channel) {
          out[channel] = static_cast<uint8_t>(first_sample(colour[channel] * 255, 0, 255));
        }
      }
    }
  }

 private:
  struct Sample {
    uint32_t face = kNone;
    float nearness = 0;
    float peeled = 1;  ///< The nearness of the last face drawn. Only faces behind it are left.
    float clear = 1;   ///< The share of light that passes the faces drawn so far.
  };

  void find_nearest(const std::vector<uint32_t>& faces) {
    for (const uint32_t face : faces) {
      const auto [a, b, c] = shot_.stage.faces[face].points;
      rasterise(shot_.projected[a], shot_.projected[b], shot_.projected[c], window_, [&](int x, int y, float nearness) {
        Sample& sample = samples_[(y - window_.top) * kTileSamples + x - window_.left];
        if (nearness <= sample.nearness || nearness >= sample.peeled) return;
        sample.nearness = nearness;
        sample.face = face;
      });
    }
  }

  /// True if something may still show through.
  bool shade_pixel(int pixel) {
    const int left = pixel % kTilePixels * kSamplesAcross, top = pixel / kTilePixels * kSamplesAcross;
    const auto sample_at = [&](int k) -> Sample& {
      return samples_[(top + k / kSamplesAcross) * kTileSamples + left + k % kSamplesAcross];
    };
    bool more = false;
    for (int first = 0; first < kSamples; ++first) {
      const uint32_t face = sample_at(first).face;
      if (face == kNone) continue;
      // The mean of a face's samples lies on it, as the pixel's centre may not.
      Vec2 sum{};
      uint32_t covered = 0;
      for (int k = first; k < kSamples; ++k) {
        if (sample_at(k).face != face) continue;
        const int column = k % kSamplesAcross, line = k / kSamplesAcross;
        sum = sum + Vec2{window_.left + left + column + 0.5, window_.top + top + line + 0.5};
        covered |= 1U << k;
      }
      const Coat coat = shade_face(shot_.stage.faces[face], sum * (1.0 / std::popcount(covered)));
      double share = 0;
      for (; covered != 0; covered &= covered - 1) {
        Sample& sample = sample_at(std::countr_zero(covered));
        share += sample.clear * coat.alpha / kSamples;
        const auto clear = static_cast<float>(sample.clear * (1 - coat.alpha));
        sample = {kNone, 0, clear > kHidden ? sample.nearness : 0, clear};
        more = more || clear > kHidden;
      }
      coats_[pixel].colour += coat.colour * share;
      coats_[pixel].alpha += share;
    }
    return more;
  }

  Coat shade_face(const StageFace& face, Vec2 place) const {
    std::array<Vec2, 3> from_place{};
    for (size_t k = 0; k < 3; ++k) {
      from_place[k] = Vec2{shot_.projected[face.points[k]].x, shot_.projected[face.points[k]].y} - place;
    }
    Vec3 weights{}, point{};
    double twice_area = 0;
    for (int k = 0; k < 3; ++k) {
      const double opposite = std::abs(cross(from_place[(k + 1) % 3], from_place[(k + 2) % 3]));
      weights[k] = opposite * shot_.projected[face.points[k]].z;
      twice_area += opposite;
    }
    weights = twice_area > 0 ? weights / (weights.x + weights.y + weights.z) : Vec3{1, 0, 0};
    for (int k = 0; k < 3; ++k) point += shot_.stage.points[face.points[k]] * weights[k];
    Finish finish = shot_.paint.at({face, weights, 2 * kSamples / twice_area});
    if (face.is_section) finish.colour = finish.colour * hatching(place * (1.0 / kSamplesAcross));
    return shade(finish, shot_.lighting, point, unit(shot_.stage.area_of(face)), shot_.camera.eye());
  }

  double floor_light(int x, int y) const {
    const Vec3 eye = shot_.camera.eye(), ray = shot_.camera.ray(Vec2{x + 0.5, y + 0.5} * kSamplesAcross);
    if (ray.y >= 0 || eye.y <= shot_.stage.floor) return 1;
    const Vec3 met = eye + ray * ((shot_.stage.floor - eye.y) / ray.y);
    return shot_.lighting.floor_light(met.x, met.z);
  }

  const Shot& shot_;
  Window window_;
  std::vector<Sample> samples_;
  std::array<Coat, static_cast<size_t>(kTilePixels) * kTilePixels> coats_{};
};

/// For each tile, the faces that look at the camera and may cover it.
std::vector<std::vector<uint32_t>> sort_into_tiles(const Shot& shot, int columns, int lines) {
  std::vector<std::vector<uint32_t>> tiles(static_cast<size_t>(columns) * lines);
  for (uint32_t face = 0; face < shot.stage.faces.size(); ++face) {
    const Triangle& corners = shot.stage.faces[face].points;
    const Vec3 &a = shot.projected[corners[0]], &b = shot.projected[corners[1]], &c = shot.projected[corners[2]];
    if (cross(b - a, c - a).z >= 0) continue;
    const Vec3 low = min(a, min(b, c)), high = max(a, max(b, c));
    const auto tile_of = [](double edge, int count) {
      return first_sample(edge, 0, count * kTileSamples - 1) / kTileSamples;
    };
    for (int y = tile_of(low.y, lines); y <= tile_of(high.y, lines); ++y) {
      for (int x = tile_of(low.x, columns); x <= tile_of(high.x, columns); ++x) tiles[y * columns + x].push_back(face);
    }
  }
  return tiles;
}

}  // namespace

Pixels draw_picture(const rubble_bundle& bundle, const PreviewOptions& options) {
  if (std::min(options.width, options.height) == 0 || std::max(options.width, options.height) > kLongestSide) {
    throw Error(Fault::usage, "a picture's sides must be from 1 to " + std::to_string(kLongestSide) + " pixels");
  }
  const Stage stage = set_stage(bundle, options);
  const Paint paint(bundle, stage, options);
  const Lighting lighting(stage, paint.shadow_casters(), options.yaw, options.pitch);
  const Camera camera(stage.points, view_axes(options.yaw, options.pitch), options.width * kSamplesAcross,
                      options.height * kSamplesAcross);
  Shot shot{stage, paint, lighting, camera, {}};
  shot.projected.reserve(stage.points.size());
  for (const Vec3& point : stage.points) shot.projected.push_back(camera.project(point));

  const int columns = static_cast<int>(options.width + kTilePixels - 1) / kTilePixels;
  const int lines = static_cast<int>(options.height + kTilePixels - 1) / kTilePixels;
  const std::vector<std::vector<uint32_t>> tiles = sort_into_tiles(shot, columns, lines);
  Pixels picture{options.width, options.height, std::vector<uint8_t>(size_t{4} * options.width * options.height, 255)};
  tbb::parallel_for(0, columns * lines, [&](int index) {
    Tile tile(shot, index % columns * kTilePixels, index / columns * kTilePixels);
    tile.draw(tiles[index]);
    tile.copy_to(picture);
  });
  return picture;
}

}  // namespace rubble
