// A chunk's triangles keep their ranges and what covers them. Their order within a range is the order in which the rim
// reaches them, and the second side of a cut face takes the triangles of the first.
#include <utility>

#include "bundle/pack/lenders.h"
#include "bundle/pack/outlines.h"
#include "bundle/pack/styles.h"

namespace rubble {
namespace {

class FacePacker {
 public:
  FacePacker(Packing& packing, PolygonMaker& polygons, LenderFinder& lenders, rubble_span chunks)
      : packing_(packing),
        tables_(packing.tables),
        piece_(packing.piece),
        out_(packing.streams[PK_FACES]),
        polygons_(polygons),
        styles_(packing),
        lenders_(lenders),
        end_chunk_(chunks.first + chunks.count),
        mailboxes_(packing.mailboxes) {
    pk_start_habits(&habits_);
    packing.last_tangent = pk_first_tangent();
  }

  void pack_chunk(uint32_t chunk) {
    mesh_ = &packing_.mesh_of(chunk);
    pack_layout(packing_, out_, odds_.layout, tables_.meshes[tables_.chunks[chunk].part], *mesh_);
    polygons_.start_chunk(chunk);
    const rubble_span chips = packing_.chips_of(chunk);
    if (chips.count == 0) pack_piece({chunk, RUBBLE_NONE}, 0);
    for (uint32_t i = 0; i < chips.count; ++i) {
      pack_piece({chunk, chips.first + i}, i);
      pack_chip(packing_, chip_odds_, own_.chip, covers_);
    }
  }

 private:
  void pack_piece(pk_cover own, uint32_t number) {
    own_ = own;
    last_spelt_ = RUBBLE_NONE;
    covers_.count = 0;
    plain_vertices_.clear();
    packing_.used.piece_triangles = std::max(packing_.used.piece_triangles, polygons_.start_piece(number));
    pk_start_piece(&piece_);
    pack_mirrors();
    pack_faces_of_kind(PK_SKIN);
    pack_faces_of_kind(PK_INNER);
    packing_.used.vertices += piece_.vertex_count;
  }

  void pack_mirrors() {
    for (uint32_t next = mailboxes_[pk_mailbox(own_, tables_.chunks.size())]; next != RUBBLE_NONE;) {
      const pk_offer& offer = offers_[next];
      next = offer.earlier;
      if (!out_.bit(odds_.mirrors, polygons_.take_mirror(rows_in(offer_corners_, offer.corners), offer.from, face_)))
        continue;
      pk_use_turned_face(&piece_, face_.corners.data(), face_.corners.size(), area_.data());
      pack_inner_face(&offer);
    }
  }

  void pack_faces_of_kind(int kind) {
    for (pk_tour tour = pk_start_tour(&piece_);;) {
      const pk_edge* gate = pk_next_gate(&piece_, &tour);
      const bool has_face = gate != nullptr ? out_.bit(odds_.beyond[kind][gate->note != RUBBLE_NONE ? 1 : 0],
                                                       polygons_.take_beyond(*gate, kind, face_))
                                            : out_.bit(odds_.seed[kind], polygons_.take_any(kind, face_));
      if (!has_face) {
        if (gate == nullptr) return;
      } else if (kind == PK_SKIN) {
        pack_skin_face(gate);
      } else {
        area_ = pack_outline(packing_, odds_, own_.chunk, face_.corners, gate != nullptr, nullptr);
        pack_inner_face(nullptr);
      }
    }
  }

  void pack_range(pk_odds& same) {
    if (!out_.bit(same, face_.range == habits_.range)) out_.number(odds_.range, face_.range);
    habits_.range = face_.range;
  }

  void pack_covering_chunk(uint32_t chunk) {
    if (chunk == RUBBLE_NONE || chunk == own_.chunk)
      return out_.rank(odds_.chunk, chunk == RUBBLE_NONE ? PK_NO_ROW : PK_OWN_ROW, PK_ANY_ROW);
    const rubble_span bonds = tables_.chunks[own_.chunk].bonds;
    for (uint32_t rank = 0; rank < pk_least(bonds.count, PK_MOST_CANDIDATES); ++rank) {
      const uint32_t* ends = tables_.bonds[packing_.chunk_bonds[bonds.first + bonds.count - 1 - rank]].chunks;
      if (ends[0] != chunk && ends[1] != chunk) continue;
      out_.rank(odds_.chunk, PK_NEAR_ROW, PK_ANY_ROW);
      return out_.number(odds_.bond, rank);
    }
    require_packable(chunk < tables_.chunks.size());
    out_.rank(odds_.chunk, PK_ANY_ROW, PK_ANY_ROW);
    out_.below(chunk, tables_.chunks.size());
  }

  void pack_covering_chip(pk_cover cover) {
    const rubble_span chips = cover.chunk != RUBBLE_NONE ? tables_.chunk_chips[cover.chunk] : rubble_span{};
    const uint32_t kind = cover.chip == RUBBLE_NONE                ? PK_NO_ROW
                          : cover.chip == own_.chip                ? PK_OWN_ROW
                          : cover.chip - chips.first < chips.count ? PK_NEAR_ROW
                                                                   : PK_ANY_ROW;
    require_packable(kind == PK_NO_ROW || cover.chip < tables_.chips.size());
    out_.rank(odds_.chip[pk_chunk_class(cover.chunk, own_)], kind, PK_ANY_ROW);
    if (kind == PK_NEAR_ROW) out_.below(cover.chip - chips.first, chips.count);
    if (kind == PK_ANY_ROW) out_.below(cover.chip, tables_.chips.size());
  }

  void pack_cover(int kind) {
    if (out_.bit(odds_.same_cover[kind], pk_same_cover(face_.cover, habits_.cover[kind]) != 0)) return;
    habits_.cover[kind] = face_.cover;
    pack_covering_chunk(face_.cover.chunk);
    if (!tables_.chips.empty()) pack_covering_chip(face_.cover);
  }

  [[gnu::flatten]] void pack_skin_face(const pk_edge* gate) {
    if (gate == nullptr || gate->note == RUBBLE_NONE || !out_.bit(odds_.across, gate->note == face_.source))
      out_.signed_number(odds_.source, int64_t{face_.source} - habits_.source);
    habits_.source = face_.source;
    const pk_stock stock = pk_stock_of(piece_.points, packing_.sources.data(), face_.source);
    const bool is_whole =
        out_.bit(odds_.whole[pk_corners_at(stock.source, gate)][habits_.whole], face_.corners.empty());
    habits_.whole = is_whole ? 1 : 0;
    if (is_whole) {
      for (const uint32_t point : stock.source->points) {
        face_.corners.push_back({point, 0});
        pk_use(&piece_, point);
      }
    } else {
      pack_outline(packing_, odds_, own_.chunk, face_.corners, gate != nullptr, &stock);
    }
    pack_range(odds_.same_range[PK_SKIN]);
    pack_cover(PK_SKIN);

    uint8_t edges[PK_MOST_CORNERS];
    for (size_t i = 0; i < face_.corners.size(); ++i) {
      const uint32_t point = face_.corners[i].point;
      const pk_spot spot = pk_spot_of(&stock, piece_.points, point);
      edges[i] = static_cast<uint8_t>(spot.edges);
      if (pk_find_vertex(&piece_, point, spot.key) == RUBBLE_NONE) add_vertex(point, spot.key, RUBBLE_NONE);
    }
    pk_add_cover(&covers_, face_.cover.chip, own_.chip);
    pk_add_skin_edges(&piece_, &stock, face_.corners.data(), edges, face_.corners.size());
  }

  void add_vertex(uint32_t point, uint64_t key, uint32_t plain) {
    pk_add_vertex(&piece_, point, key);
    plain_vertices_.push_back(plain);
  }

  void pack_flat_normal(const pk_offer* offer, int32_t direction[3]) {
    round_direction(tables_.normals[face_.vertices[0]].v, PK_FLAT_NORMAL_BITS, direction);
    pk_kept_normal& kept = *pk_normal_for(&habits_, face_.cover);
    for (int i = 0; i < 3 && offer != nullptr; ++i) kept.normal[i] = -offer->normal[i];
    pk_odds& same = odds_.same_normal[offer != nullptr ? 2 : pk_same_cover(kept.cover, face_.cover)];
    if (!out_.bit(same, std::equal(direction, direction + 3, kept.normal)))
      out_.direction(odds_.normal, direction, area_.data(), PK_FLAT_NORMAL_BITS);
    kept = {face_.cover, {direction[0], direction[1], direction[2]}};
  }

  void pack_inner_vertex(uint32_t point, uint32_t plain, bool is_styled) {
    if (pk_vertex_at(&piece_, point, 0) != RUBBLE_NONE) {
      const uint32_t rank = rank_of_vertex(piece_, point, plain_vertices_.data(), plain);
      out_.rank(odds_.vertex[face_.is_flat ? 1 : 0][is_styled ? 1 : 0], rank, PK_MOST_STEPS);
      if (rank > 0) return;
    }
    if (is_styled) return add_vertex(point, PK_STYLED_KEY, plain);
    const uint32_t copied = pk_copied_at(&piece_, point), guess = copied != RUBBLE_NONE ? copied : habits_.lender;
    const uint32_t lender = lenders_.find(own_.chunk, plain, face_.is_flat, guess);
    const int has_copy = copied != RUBBLE_NONE ? 1 : 0;
    habits_.borrows =
        out_.bit(odds_.borrows[face_.is_flat ? 1 : 0][has_copy][habits_.borrows], lender != RUBBLE_NONE) ? 1 : 0;
    if (lender != RUBBLE_NONE) {
      out_.signed_number(odds_.lender[has_copy], int64_t{lender} - guess);
      habits_.lender = lender;
      add_vertex(point, PK_BORROWED_KEY | lender, plain);
    } else {
      pack_spelt_vertex(point, plain);
    }
    pack_tangent(packing_, out_, odds_.attributes, *mesh_, plain);
  }

  void pack_spelt_vertex(uint32_t point, uint32_t plain) {
    const uint32_t twin = pk_find_vertex(&piece_, point, PK_SPELT_KEY);
    add_vertex(point, PK_SPELT_KEY, plain);
    if (!face_.is_flat) {
      int32_t direction[3];
      round_direction(tables_.normals[plain].v, PK_NORMAL_BITS, direction);
      out_.direction(odds_.attributes.normal, direction, area_.data(), PK_NORMAL_BITS);
    }
    const pk_kin kin{twin == RUBBLE_NONE ? twin : plain_vertices_[twin], last_spelt_, RUBBLE_NONE, RUBBLE_NONE};
    pack_channels(packing_.shades, out_, odds_.attributes, *mesh_, kin, plain);
    last_spelt_ = plain;
  }

  [[gnu::flatten]] void pack_inner_face(const pk_offer* offer) {
    const bool is_mirror = offer != nullptr;
    pack_range(odds_.same_range[PK_INNER + (is_mirror ? 1 : 0)]);
    if (!is_mirror) pack_cover(PK_INNER);
    habits_.flat = out_.bit(odds_.flat[habits_.flat], face_.is_flat) ? 1 : 0;
    pk_offer made{{static_cast<uint32_t>(offer_corners_.size()), static_cast<uint32_t>(face_.corners.size())}, own_};
    bool is_styled = false;
    if (face_.is_flat) {
      pack_flat_normal(offer, made.normal);
      float normal[3];
      pk_unit_vector(made.normal, normal);
      uint32_t& name = habits_.styles[tables_.ranges[mesh_->ranges.first + face_.range].material % PK_STYLES_KEPT];
      is_styled = styles_.pack(odds_, own_.chunk, face_, normal, is_mirror, name);
    }
    for (size_t i = 0; i < face_.corners.size(); ++i)
      pack_inner_vertex(face_.corners[i].point, face_.vertices[i], is_styled);
    pk_add_cover(&covers_, face_.cover.chip, own_.chip);
    pk_add_inner_edges(&piece_, face_.corners.data(), face_.corners.size(), is_mirror ? 1 : 0);
    if (is_mirror || pk_is_later(face_.cover, own_, end_chunk_) == 0) return;
    made.earlier = std::exchange(mailboxes_[pk_mailbox(face_.cover, tables_.chunks.size())], packing_.used.offers++);
    offers_.push_back(made);
    offer_corners_.insert(offer_corners_.end(), face_.corners.begin(), face_.corners.end());
    packing_.used.offer_corners = offer_corners_.size();
  }

  Packing& packing_;
  const BundleTables& tables_;
  pk_piece& piece_;
  StreamWriter& out_;
  PolygonMaker& polygons_;
  StylePacker styles_;
  LenderFinder& lenders_;
  uint32_t end_chunk_;
  pk_face_odds odds_{};
  pk_chip_odds chip_odds_{};
  pk_habits habits_{};
  std::span<uint32_t> mailboxes_;
  std::vector<pk_offer> offers_;
  std::vector<pk_corner> offer_corners_;

  const rubble_mesh* mesh_ = nullptr;
  pk_cover own_{};
  pk_covers covers_{};
  std::vector<uint32_t> plain_vertices_;  ///< For each vertex of the piece. RUBBLE_NONE for one of the skin.
  uint32_t last_spelt_ = RUBBLE_NONE;
  PackedPolygon face_;
  std::array<int64_t, 3> area_{};
};

}  // namespace

void pack_faces(Packing& packing, PolygonMaker& polygons, LenderFinder& lenders, rubble_span chunks) {
  FacePacker packer(packing, polygons, lenders, chunks);
  for (uint32_t chunk = chunks.first; chunk < chunks.first + chunks.count; ++chunk) packer.pack_chunk(chunk);
}

}  // namespace rubble
