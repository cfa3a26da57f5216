#include "core/rows/options.h"

namespace tracepivot::rows {

Options Options::Of(const ImportContext& context) {
  Options options{.time_column = std::string(context.option("time-column"))};
  if (const std::string_view mark = context.option("decimal"); !mark.empty()) {
    options.decimal_mark = mark == "comma" ? DecimalMark::kComma : DecimalMark::kPoint;
  }
  if (const std::string_view order = context.option("date-order"); !order.empty()) {
    options.is_month_first = order == "month-first";
  }
  if (const std::optional<Unit> unit = FindUnit(context.option("time-unit"))) {
    options.time_shift = unit->shift;
  }
  return options;
}

ImportOption DecimalOption() {
  return {"decimal",
          "Decimal mark",
          "What comes before a number's fraction. The other mark separates thousands.",
          {"point", "comma"}};
}

std::vector<ImportOption> TimeOptions() {
  return {
      {"date-order", "Date order", "How to read 01/02/2025.", {"day-first", "month-first"}},
      {"time-column", "Time column", "The column that says when each row starts, or `none`."},
      {"time-unit",
       "Time unit",
       "The unit of a time column that holds numbers.",
       {"s", "ms", "us", "ns"}},
  };
}

}  // namespace tracepivot::rows
