#include "core/query/pivot/atom_coder.h"

#include <algorithm>

#include "core/storage/cell_memo.h"

namespace tracepivot {
namespace {

// Codes are dense, so an array by code is never wasted. Plain integers may be sparse.
constexpr uint32_t kMaxDirectCode = 1 << 26;
constexpr uint32_t kMaxDirectInteger = 1 << 20;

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

void AtomCoder::ListKeys(std::vector<AtomKeys>& keys) const {
  if (keys.empty()) return;
  for (AtomKeys& key : keys) key.values.resize(atom_count());
  for (AtomId atom = 0; atom < atom_count(); ++atom) {
    uint32_t id = atom;
    for (size_t level = keys.size() - 1; level > 0; --level) {
      keys[level].values[atom] = values_[level].value(pairs_[level].inner(id));
      id = pairs_[level].outer(id);
    }
    keys[0].values[atom] = values_[0].value(id);
  }
}

}  // namespace tracepivot
