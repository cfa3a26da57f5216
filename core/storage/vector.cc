#include "core/storage/vector.h"

#include <bit>

#include "core/storage/cell_pair.h"

namespace tracepivot {

Vector Vector::Unfilled(size_t size, bool is_real) {
  Vector vector(0, is_real);
  vector.cells_.resize(size);
  return vector;
}

bool Vector::MayReach(Cell bound, bool upwards) const {
  if (has_wide() || size() % 2 == 1) return true;
  const auto edge = static_cast<uint64_t>(bound.integer());
  IntegerPair all_short = ~IntegerPair{};
  // Negating turns one direction into the other. Null then stays the smallest integer, or is 0.0.
  if (is_real_) {
    const uint64_t sign = upwards ? 0 : uint64_t{1} << 63;
    const auto limit = std::bit_cast<double>(edge ^ sign);
#pragma unroll 4
    for (size_t i = 0; i < size(); i += 2) {
      all_short &= std::bit_cast<RealPair>(LoadPair(data() + i) ^ sign) < limit;
    }
  } else {
    const uint64_t flip = upwards ? 0 : ~uint64_t{0};
    const auto limit = static_cast<int64_t>((edge ^ flip) - flip);
#pragma unroll 4
    for (size_t i = 0; i < size(); i += 2) {
      all_short &= std::bit_cast<IntegerPair>((LoadPair(data() + i) ^ flip) - flip) < limit;
    }
  }
  return (all_short[0] & all_short[1]) == 0;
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
