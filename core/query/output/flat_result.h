// A view as one flat table: keys, then columns, with a line for each innermost group, or each row,
// or a single total. Values are computed as they are read.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/query/output/format.h"

namespace tracepivot {

struct FlatOptions {
  std::optional<uint32_t> limit;
  // A check for CI. Only the lines for which it is true are listed, along with the groups that are
  // on one side of a comparison only. A last column, `status`, says "failed", "new" or "removed".
  std::string fail_if;
  // In place of those lines and of the two above, the lines on screen. See shown_lines.h.
  bool as_shown = false;
};

inline constexpr const char* kFailedStatus = "failed";

class FlatResult {
 public:
  struct Column {
    std::string name;
    ValueType type;
    std::string heading;  // For people: the label that the view gave it, or else the name.
  };

  struct Values {
    Vector cells;
    Meaning meaning;
    FormatStyle style;
  };
  struct Batch {
    size_t line_count = 0;
    std::vector<Values> columns;
    std::unique_ptr<StringPool> own_texts;  // For columns whose texts are in no table.
  };

  virtual ~FlatResult() = default;

  // Lines past the end are left out.
  [[nodiscard]] virtual Batch Evaluate(uint32_t first, uint32_t count) = 0;
  [[nodiscard]] std::vector<ColumnData> Read(uint32_t first, uint32_t count);
  // As the page shows them. One list for each column.
  [[nodiscard]] std::vector<PageColumn> ReadFormatted(uint32_t first, uint32_t count);

  std::vector<Column> columns;
  uint32_t line_count = 0;
  std::vector<std::string> notices;
  // With `fail_if`. They count past the limit too.
  uint32_t checked_count = 0;
  uint32_t failed_count = 0;
  uint32_t new_count = 0;
  uint32_t removed_count = 0;
  std::string summary;  // Of a check that tests runs: a sentence to stand above the table.
};

}  // namespace tracepivot
