#pragma once

#include "core/storage/cell_column.h"
#include "core/storage/number.h"

namespace tracepivot {

// Holds exact integers until the first value that is not whole, and reals from then on.
class NumberColumn {
 public:
  void Append(Number value);

  [[nodiscard]] bool is_real() const { return is_real_; }
  CellColumn& cells() { return cells_; }
  [[nodiscard]] const CellColumn& cells() const { return cells_; }

 private:
  CellColumn cells_;
  bool is_real_ = false;
};

}  // namespace tracepivot
