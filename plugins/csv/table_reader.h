// Takes the records of one file to the `rows` table: names its columns, and counts each record that
// is not an ordinary row.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/rows/rows.h"
#include "plugins/csv/dialect.h"
#include "plugins/csv/tokenizer.h"

namespace tracepivot::csv {

class TableReader {
 public:
  TableReader(ImportContext& context, const Dialect& dialect);

  Status Read(std::span<const Record> records);
  Status Finish();

 private:
  using Fields = std::span<const std::string_view>;

  // A row that says "Total". It is held back, since at the end of the file it may be one.
  struct HeldRow {
    std::vector<std::string> fields;
    uint64_t offset = 0;
  };

  // Nearly all records are: they need no diagnostic, and have a field for each column.
  [[nodiscard]] bool IsOrdinary(const Record& record) const;
  void AddOrdinaryRows(std::span<const Record> records);
  Status ReadOther(const Record& record);
  Status ReadTop(const Record& record);
  Status ReadRow(const Record& record);
  // Skips or holds back a record that is no ordinary row, and then returns true.
  bool SetAside(const Record& record, std::string_view first_value);
  Status AddRow(Fields fields, uint64_t offset);
  Status AddHeldRow();
  Status AddColumn(std::string_view name, uint64_t offset);
  [[nodiscard]] bool IsSumOfRows(const HeldRow& row) const;

  rows::Rows& rows_;
  Diagnostics& diagnostics_;
  Dialect dialect_;
  RowId first_row_ = 0;
  size_t width_ = 0;  // 0 until the table starts.
  std::vector<std::string> header_;
  StringPool header_names_;
  StringPool names_;             // Of the columns so far.
  StringMap<int> last_numbers_;  // Put after each name that was taken.
  std::vector<rows::SpeltColumn*> columns_;
  std::optional<HeldRow> held_;
};

}  // namespace tracepivot::csv
