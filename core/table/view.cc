#include "core/table/view.h"

namespace tracepivot {

Field Labelled(Field field, std::string label) {
  field.label = std::move(label);
  return field;
}

Field Aggregated(Field field, Aggregation aggregation) {
  field.aggregation = aggregation;
  return field;
}

Field Descending(Field field) {
  field.descending = true;
  return field;
}

}  // namespace tracepivot
