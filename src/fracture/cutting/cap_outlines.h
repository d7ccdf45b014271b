#pragma once

#include <tuple>

#include "fracture/cutting/probe.h"
#include "fracture/piece.h"
#include "geometry/disjoint_sets.h"

namespace rubble {

/// The outlines of one solid's caps on one cell. They start as the open edges of the clipped skin, and are completed
/// by the stretches of the cell's edges that lie inside the solid. Those follow from counting alone: wherever the
/// skin's border passes from one face of the cell to another, the edge between the two goes into the solid or comes
/// out.
class CapOutlines {
 public:
  void reset(const Cell& cell);
  void add(uint32_t face, Edge edge) { outlines_[face].push_back(edge); }

  /// The first points of `piece` are the cell's corners. The solid winds `winding_at_exit` times round the point where
  /// the probe leaves the cell. Points that all but coincide on a cell's edge become one, in the piece's triangles too.
  void complete(Piece& piece, const Probe& probe, int winding_at_exit, double tolerance);

  std::span<const Edge> operator[](uint32_t face) const { return outlines_[face]; }

 private:
  /// A point at which a face's outline has an edge too many leaving, or arriving.
  struct LooseEnd {
    uint32_t point;
    bool leaves;
    uint32_t face;
    bool operator<(const LooseEnd& o) const {
      return std::tie(point, leaves, face) < std::tie(o.point, o.leaves, o.face);
    }
  };
  /// A change of the winding number along one of the cell's edges.
  struct WindingChange {
    uint32_t edge;
    double along;
    uint32_t point;
    int step;
    bool operator<(const WindingChange& o) const {
      return std::tie(edge, along, point, step) < std::tie(o.edge, o.along, o.point, o.step);
    }
  };
  struct Stretch {
    uint32_t edge;
    Edge ends;
    int winding;
  };

  void find_loose_ends(size_t point_count);
  void connect(const Piece& piece, uint32_t point, uint32_t from_face, uint32_t to_face);
  void note_change(const Piece& piece, uint32_t point, uint32_t edge, uint32_t from_face);
  void find_stretches();
  int winding_at(const Piece& piece, const Probe& probe) const;
  void merge_close_points(Piece& piece, double tolerance);

  const Cell* cell_ = nullptr;
  std::vector<std::vector<Edge>> outlines_;
  std::vector<int> balance_, corner_windings_;
  std::vector<LooseEnd> loose_ends_;
  std::vector<WindingChange> changes_;
  std::vector<Stretch> stretches_;
  DisjointSets same_points_;
};

}  // namespace rubble
