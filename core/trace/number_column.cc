#include "core/trace/number_column.h"

#include <utility>

namespace tracepivot {

void NumberColumn::Append(Number value) {
  if (!is_real_) {
    const Cell whole = value.ToIntegerCell();
    if (!value.is_real() || value.is_null() || Number(whole, false) == value) {
      cells_.Append(whole);
      return;
    }
    CellColumn reals;
    for (RowId row = 0; row < cells_.size(); ++row) {
      reals.Append(Cell::Real(Number(cells_[row], false).ToDouble()));
    }
    cells_ = std::move(reals);
    is_real_ = true;
  }
  cells_.Append(Cell::Real(value.ToDouble()));
}

}  // namespace tracepivot
