// Shorthand for the tests of the `rows` table.

#pragma once

#include <string>
#include <vector>

#include "tests/support/imported.h"

namespace tracepivot::test {

// The named columns, with " / " between rows.
inline std::string Cells(const Imported& imported, const std::vector<std::string>& columns) {
  return Join(imported.Rows("rows", columns), " / ");
}

// "name:type" for each column but the last, which names the file.
inline std::string Schema(const Imported& imported) {
  const Table* table = imported.table("rows");
  if (table == nullptr) return "no table";
  std::vector<std::string> columns;
  for (const DataColumnPtr& column : table->columns()) {
    columns.push_back(
        Concat(column->configuration.name, ":", TypeName(column->values.projection->type())));
  }
  columns.pop_back();
  return Join(columns, " ");
}

// "kind x count" for each diagnostic.
inline std::string Told(const Imported& imported) { return Join(imported.Diagnostics(), ", "); }

}  // namespace tracepivot::test
