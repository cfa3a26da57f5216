#include "core/storage/vector.h"

namespace tracepivot {

void Vector::Resize(size_t size) {
  if (has_wide()) wide_.resize(size);
  cells_.resize(size);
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
