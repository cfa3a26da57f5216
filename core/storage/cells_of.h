#pragma once

#include <vector>

#include "core/storage/cell_column.h"

namespace tracepivot {

// CellColumn::Read(), into a list of its own.
inline std::vector<Cell> CellsOf(const CellColumn& column, RowBatch rows) {
  std::vector<Cell> cells(rows.size());
  column.Read(rows, cells.data());
  return cells;
}

}  // namespace tracepivot
