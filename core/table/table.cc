#include "core/table/table.h"

namespace tracepivot {

VariantsNodePtr ColumnVariantsRegistrar::TreeOf(std::string_view column) const {
  const auto found = trees_.find(column);
  return found == trees_.end() ? NoVariants() : found->second;
}

DataColumnPtr Table::FindColumn(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

}  // namespace tracepivot
