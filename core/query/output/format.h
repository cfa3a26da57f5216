// Values as the page shows them.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/query/results.h"
#include "core/storage/vector.h"
#include "core/table/raw_text.h"

namespace tracepivot {

struct FormatStyle {
  std::string_view unit;   // One of UnitsFor() the type. By default, what suits each value.
  bool is_signed = false;  // With a plus sign too.
  bool is_exact = false;   // For keys: no two values may look alike.
};

std::vector<std::string> UnitsFor(ValueType type);

// Empty for null.
std::string Format(Number value, const Meaning& meaning, FormatStyle style = {});

PageColumn FormatColumn(const Vector& values, const Meaning& meaning, FormatStyle style = {});
ColumnData ToColumnData(const Vector& values, const Meaning& meaning);

}  // namespace tracepivot
