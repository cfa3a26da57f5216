// A column as consumers see it: a configuration and values, whatever their type.

#pragma once

#include <memory>
#include <string>
#include <utility>

#include "core/table/aggregation.h"
#include "core/table/composition.h"
#include "core/table/projection.h"

namespace tracepivot {

struct ColumnConfiguration {
  std::string name;  // What formulas call it. Unique in its table.
  std::string label;
  Aggregation aggregation = Aggregation::kDefault;
  std::string description;
  bool is_detail = false;  // Left out of views that name no columns, as `args.*` are.

  bool operator==(const ColumnConfiguration&) const = default;
};

// Where a column or a variant gets its values: exactly one of the two is set.
struct ColumnValues {
  // NOLINTBEGIN(google-explicit-constructor)
  ColumnValues(ProjectionPtr values) : projection(std::move(values)) {}
  ColumnValues(Composition values);
  // NOLINTEND(google-explicit-constructor)

  ProjectionPtr projection;
  std::shared_ptr<const Composition> composition;
};

// A variant is a DataColumn too, with the configuration of its base column.
struct DataColumn {
  ColumnConfiguration configuration;
  ColumnValues values;
};

using DataColumnPtr = std::shared_ptr<const DataColumn>;

DataColumnPtr MakeDataColumn(ColumnConfiguration configuration, ColumnValues values);

}  // namespace tracepivot
