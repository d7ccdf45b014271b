#pragma once

#include <cstdint>

namespace rubble {

// What an import refuses. docs/limits.md states the same numbers.
inline constexpr uint64_t kMostFileBytes = uint64_t{2} << 30;
/// What a model unpacks to is at most this many times its size, plus the spare bytes.
inline constexpr uint64_t kMostExpansion = 100;
inline constexpr uint64_t kSpareUnpackedBytes = uint64_t{32} << 20;
/// The same for an archive's XML tags and attributes, each of which takes many times its text in memory.
inline constexpr uint64_t kMostMarksPerByte = 4;
inline constexpr uint64_t kSpareMarks = 4'000'000;
inline constexpr uint64_t kMostTriangles = 20'000'000;  ///< With each instance counted.
inline constexpr uint64_t kMostVertices = 3 * kMostTriangles;
inline constexpr uint64_t kMostParts = 100'000;
inline constexpr uint64_t kMostNodes = 1'000'000;
inline constexpr uint64_t kMostNodeDepth = 1'000;
inline constexpr uint32_t kMostAttributeSets = 8;  ///< Of UVs, and of colours.
/// More unused materials than this are a kit's shared library, whose textures each model should not have to load.
inline constexpr uint64_t kMostSpareMaterials = 16;
inline constexpr double kFarthestMetres = 1e12;

}  // namespace rubble
