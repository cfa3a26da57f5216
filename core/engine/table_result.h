// A table for programs: its columns, and a flat list of each column's variants. How the variants
// relate is left out; a driver that needs it visits the trees in Table::registrar().

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/query/results.h"
#include "core/table/table.h"

namespace tracepivot {

struct ColumnDescription {
  ColumnConfiguration configuration;
  std::string formula;  // The name as a formula spells it.
  ValueType type;
  std::optional<Aggregation> aggregation;  // None for a composed column.
};

class TableResult {
 public:
  // `own_columns` are those of a view or a session. Both tables must outlive this.
  explicit TableResult(const Table& table, int64_t trace_duration = 0,
                       const Table* own_columns = nullptr)
      : table_(table), trace_duration_(trace_duration), own_columns_(own_columns) {}

  [[nodiscard]] const Table& table() const { return table_; }

  [[nodiscard]] Result<DataColumnPtr> FetchColumn(std::string_view name) const;
  [[nodiscard]] Result<std::vector<ColumnVariantIdentifier>> Variants(
      std::string_view column) const;
  [[nodiscard]] Result<DataColumnPtr> FetchVariant(std::string_view column,
                                                   std::string_view name_or_guid) const;

  // These take a column or a variant, composed or not.
  [[nodiscard]] ColumnDescription Describe(const DataColumn& column) const;
  // Rows past the end are left out.
  [[nodiscard]] Result<ColumnData> Read(const DataColumn& column, RowId first, RowId count) const;

 private:
  const Table& table_;
  int64_t trace_duration_;
  const Table* own_columns_;
};

}  // namespace tracepivot
