#include "core/storage/cell_memo.h"

#include <algorithm>
#include <cstdint>

namespace tracepivot {
namespace {

constexpr uint64_t kMaxDirectKey = 1 << 24;

// A result that happens to have these bits is still right: it is only computed again.
constexpr Cell kUnknown = Cell::Integer(Cell::kNullBits + 1);

}  // namespace

void CellMemo::Map(std::span<Cell> cells, const std::function<Cell(Cell)>& compute) {
  for (Cell& cell : cells) {
    const auto key = static_cast<uint64_t>(cell.integer());
    const Cell known = key < direct_.size() ? direct_[static_cast<size_t>(key)] : kUnknown;
    if (known != kUnknown) {
      cell = known;
    } else if (!cell.is_null()) {
      cell = MapOne(cell, compute);
    }
  }
}

Cell CellMemo::MapOne(Cell key, const std::function<Cell(Cell)>& compute) {
  if (static_cast<uint64_t>(key.integer()) < kMaxDirectKey) {
    direct_.resize(std::max<size_t>(direct_.size(), key.code() + 1), kUnknown);
    return direct_[key.code()] = compute(key);
  }
  const uint32_t id = other_keys_.Insert(key.integer());
  other_results_.resize(other_keys_.size(), kUnknown);
  if (other_results_[id] == kUnknown) other_results_[id] = compute(key);
  return other_results_[id];
}

}  // namespace tracepivot
