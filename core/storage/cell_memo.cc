#include "core/storage/cell_memo.h"

#include <algorithm>
#include <cstdint>

namespace tracepivot {
namespace {

constexpr uint64_t kMaxDirectKey = 1 << 24;

// A result that happens to have these bits is still right: it is only computed again.
constexpr Cell kUnknown = Cell::Integer(Cell::kNullBits + 1);

// Stops at the first cell that needs work. A call inside the loop would slow every turn of it.
[[gnu::noinline]] Cell* MapKnown(Cell* cell, const Cell* end, std::span<const Cell> results) {
#pragma unroll 4
  for (; cell != end; ++cell) {
    const auto key = static_cast<uint64_t>(cell->integer());
    if (key >= results.size()) [[unlikely]] {
      if (cell->is_null()) continue;
      break;
    }
    const Cell known = results[static_cast<size_t>(key)];
    if (known == kUnknown) break;
    *cell = known;
  }
  return cell;
}

}  // namespace

bool AreAlike(std::span<const Cell> cells) {
  if (cells.empty() || cells.front() != cells.back()) return false;
  int64_t changed_bits = 0;
#pragma clang loop interleave_count(4)
  for (const Cell cell : cells) changed_bits |= cell.integer() ^ cells.front().integer();
  return changed_bits == 0;
}

void CellMemo::Map(std::span<Cell> cells, const std::function<Cell(Cell)>& compute) {
  const bool are_alike = AreAlike(cells);
  const Cell* const end = cells.data() + (are_alike ? 1 : cells.size());
  for (Cell* cell = cells.data(); (cell = MapKnown(cell, end, direct_)) != end; ++cell) {
    *cell = MapOne(*cell, compute);
  }
  if (are_alike) std::ranges::fill(cells, Cell(cells.front()));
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
