#include "core/storage/vector.h"

#include <algorithm>
#include <bit>

#include "core/storage/cell_pair.h"

namespace tracepivot {

Vector Vector::Unfilled(size_t size, bool is_real) {
  Vector vector(0, is_real);
  vector.cells_.resize(size);
  return vector;
}

size_t Vector::SkipShortOf(Cell bound, bool upwards, size_t from) const {
  if (has_wide()) return std::min(from, size());
  const auto skip = [from, cells = data(), count = size()](auto falls_short) {
    size_t first = from;
    for (; first + kBlock <= count; first += kBlock) {
      IntegerPair all_short = ~IntegerPair{};
#pragma unroll
      for (size_t i = 0; i < kBlock; i += 2) all_short &= falls_short(LoadPair(cells + first + i));
      if ((all_short[0] & all_short[1]) == 0) break;
    }
    return std::min(first, count);
  };
  // Negating turns one direction into the other. Null then stays the smallest integer, or is 0.0.
  const auto edge = static_cast<uint64_t>(bound.integer());
  if (is_real_) {
    const uint64_t sign = upwards ? 0 : uint64_t{1} << 63;
    const auto limit = std::bit_cast<double>(edge ^ sign);
    return skip([=](CellPair pair) { return std::bit_cast<RealPair>(pair ^ sign) < limit; });
  }
  const uint64_t flip = upwards ? 0 : ~uint64_t{0};
  const auto limit = static_cast<int64_t>((edge ^ flip) - flip);
  return skip(
      [=](CellPair pair) { return std::bit_cast<IntegerPair>((pair ^ flip) - flip) < limit; });
}

void Vector::Resize(size_t size) {
  if (has_wide()) wide_.resize(size);
  cells_.resize(size, Cell::Null());
}

void Vector::Append(const Vector& more) {
  const size_t first = size();
  if (!has_wide() && !more.has_wide() && is_real_ == more.is_real_) {
    cells_.insert(cells_.end(), more.cells_.begin(), more.cells_.end());
    return;
  }
  Resize(first + more.size());
  for (size_t i = 0; i < more.size(); ++i) Set(first + i, more.Get(i));
}

void Vector::ConvertToReal() {
  if (is_real_) return;
  if (has_wide()) {
    for (size_t i = 0; i < size(); ++i) cells_[i] = Cell::Real(Get(i).ToDouble());
  } else {
    for (Cell& cell : cells_) {
      if (!cell.is_null()) cell = Cell::Real(static_cast<double>(cell.integer()));
    }
  }
  wide_.clear();
  is_real_ = true;
}

}  // namespace tracepivot
