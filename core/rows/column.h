// One column of the `rows` table, from its first value to its type.

#pragma once

#include <string>

#include "core/rows/spelt_column.h"

namespace tracepivot::rows {

struct Column {
  std::string name;
  bool is_unnamed = false;  // The name is ours, and the column is left out if it stays empty.
  SpeltColumn values;
  // Known once every file is read.
  ValueType type = kTextType;
  bool is_left_out = false;
};

}  // namespace tracepivot::rows
