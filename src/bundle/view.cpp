#include "bundle/view.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <string_view>

#include "bundle/file_layout.h"

namespace rubble {
namespace {

std::string_view purpose_of(std::string_view type) {
  constexpr std::pair<std::string_view, std::string_view> kPurposes[] = {
      {"IMGB", "images"},
      {"STRS MATL TEXR IMGS SURF SNDS", "names and materials"},
      {"PART TAGS CHNK CLST PCHK", "parts and chunks"},
      {"BOND CBND OVLP PBND", "bonds"},
      {"CLDR HPTS HFCS SCLD PCLD PSTN PDEB", "colliders"},
      {"PINT", "intact meshes"},
      {"PREG PFAC", "chunk meshes"},
      {"MESH RNGS TRIS TNBR POSN NORM TANG", "meshes"},
      {"CHIP CCHP CLNK TCHP PCHP", "chips"}};
  if (type.starts_with("UVS") || type.starts_with("COL")) return "meshes";
  for (const auto& [types, purpose] : kPurposes) {
    if (types.find(type) != std::string_view::npos) return purpose;
  }
  return "other";
}

}  // namespace

std::vector<ByteShare> byte_shares(std::span<const uint8_t> bytes) {
  FileHeader header;
  std::memcpy(&header, bytes.data(), sizeof header);
  std::map<std::string_view, uint64_t> sums{{"other", bytes.size()}};
  for (uint32_t i = 0; i < header.section_count; ++i) {
    DirectoryRow section;
    std::memcpy(&section, bytes.data() + sizeof header + i * sizeof section, sizeof section);
    const uint64_t size = uint64_t{section.count} * section.stride;
    sums[purpose_of({section.type.data(), section.type.size()})] += size;
    sums["other"] -= size;
  }
  std::vector<ByteShare> shares;
  shares.reserve(sums.size());
  for (const auto& [what, size] : sums) shares.push_back({std::string(what), size});
  std::ranges::stable_sort(shares, std::greater(), &ByteShare::bytes);
  return shares;
}

}  // namespace rubble
