#include "core/trace/presets.h"

namespace tracepivot {

Field InVariant(std::string column, std::string variant) {
  Field field(std::move(column));
  field.variant = std::move(variant);
  return field;
}

View Ranking(std::vector<Field> groups, std::vector<Field> columns, std::string filter) {
  Field order = Descending(columns.front());
  order.label.clear();
  return {.groups = std::move(groups),
          .columns = std::move(columns),
          .filter = std::move(filter),
          .sort = {std::move(order)}};
}

View WithFlameGraph(View view) {
  view.chart.kind = "flame";
  return view;
}

}  // namespace tracepivot
