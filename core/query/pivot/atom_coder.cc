#include "core/query/pivot/atom_coder.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/storage/cell_memo.h"

namespace tracepivot {
namespace {

// Codes are dense, so an array by code is never wasted. Plain integers may be sparse.
constexpr uint32_t kMaxDirectCode = 1 << 26;
constexpr uint32_t kMaxDirectInteger = 1 << 20;

// Lists the places of the counts that are not 0. Each is written, so no branch is mispredicted.
std::vector<uint32_t> PlacesInUse(std::span<const uint32_t> counts) {
  std::vector<uint32_t> places(counts.size());
  uint32_t* next = places.data();
#pragma unroll 4
  for (uint32_t place = 0; place < counts.size(); ++place) {
    *next = place;
    next += counts[place] != 0 ? 1 : 0;
  }
  places.resize(next - places.data());
  return places;
}

}  // namespace

AtomCoder::AtomCoder(const std::vector<AtomKeys>& keys, bool direct)
    : pairs_(keys.size(), PairCoder(direct)) {
  for (const AtomKeys& key : keys) {
    const bool is_code = key.meaning.type == kTextType || key.meaning.type == kPathType;
    const uint32_t limit = is_code ? kMaxDirectCode : kMaxDirectInteger;
    values_.emplace_back(direct ? limit : 0);
  }
}

void AtomCoder::Code(size_t level, const Vector& values, std::span<uint32_t> ids) {
  const std::span cells(values.data(), values.size());
  if (level == 0) return values_[0].Code(cells, ids.data());
  inner_.resize(ids.size());
  const bool are_alike = AreAlike(cells);
  values_[level].Code(are_alike ? cells.first(1) : cells, inner_.data());
  if (are_alike) std::ranges::fill(inner_, uint32_t{inner_.front()});
  pairs_[level].Code(ids, CountAt(level - 1), inner_.data(), values_[level].size());
}

void AtomCoder::CodeStreak(Cell value, std::span<uint32_t> ids, RowCounts& counts) {
  RowCounts by_outer;
  CountRows(ids, outer_count(), by_outer);
  const std::vector<uint32_t> outers = PlacesInUse(by_outer);

  uint32_t inner = 0;
  values_.back().Code({&value, 1}, &inner);
  std::vector<AtomId> atoms = outers;
  pairs_.back().CodeWith(atoms, outer_count(), inner, values_.back().size());

  counts.resize(atom_count());
  uint32_t* const by_atom = counts.data();
  // Once a count is handed on, its place is reused to map that outer id to its atom.
  uint32_t* const table = by_outer.data();
  for (const uint32_t* outer = outers.data(); const AtomId atom : atoms) {
    by_atom[atom] += std::exchange(table[*outer++], atom);
  }
  MapIds(ids, table);
}

void AtomCoder::ListKeys(std::vector<AtomKeys>& keys) const {
  for (size_t level = 0; level < keys.size(); ++level) keys[level].values = values_[level].values();
  if (keys.size() == 1) {
    keys[0].places.resize(atom_count());
    std::iota(keys[0].places.begin(), keys[0].places.end(), 0);
  }
  // Each turn takes the places from the combinations of one level to those of the next.
  for (size_t level = 1; level < keys.size(); ++level) {
    auto [outer, inner] = pairs_[level].List();
    keys[level].places = std::move(inner);
    if (level == 1) {
      keys[0].places = std::move(outer);
      continue;
    }
    for (AtomKeys& above : std::span(keys).first(level)) {
      const std::vector<uint32_t> by_outer = std::exchange(above.places, outer);
      MapIds(above.places, by_outer.data());
    }
  }
}

}  // namespace tracepivot
