#include "core/table/data_column.h"

namespace tracepivot {

ColumnValues::ColumnValues(Composition values)
    : composition(std::make_shared<Composition>(std::move(values))) {}

DataColumnPtr MakeDataColumn(ColumnConfiguration configuration, ColumnValues values) {
  if (configuration.label.empty()) configuration.label = configuration.name;
  return std::make_shared<DataColumn>(std::move(configuration), std::move(values));
}

}  // namespace tracepivot
