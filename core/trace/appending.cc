#include "core/trace/appending.h"

#include <algorithm>

namespace tracepivot {

void CountWildTime(SourceFile& file, uint64_t offset) {
  constexpr DiagnosticKind kWildTime{
      "time_out_of_range", "Events that start or end more than 146 years from zero were skipped."};
  file.diagnostics.Count(kWildTime, offset);
}

void TrimToShortest(std::initializer_list<CellColumn*> columns) {
  const RowId rows = std::ranges::min(columns, {}, &CellColumn::size)->size();
  for (CellColumn* column : columns) {
    if (column->size() != rows) column->Resize(rows);
  }
}

}  // namespace tracepivot
