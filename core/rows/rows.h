// The `rows` table: the records of all the CSV, TSV and JSON Lines files of a data set, with their
// columns matched by name. Importers give it text, and it finds the types after the last file.

#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/hash_map.h"
#include "core/ingest/plugin.h"
#include "core/rows/column.h"
#include "core/rows/timing.h"
#include "core/rows/typing.h"

namespace tracepivot::rows {

class Rows final : public TableSource {
 public:
  static constexpr size_t kMaxColumns = 16'384;  // As many as a spreadsheet has.

  explicit Rows(Workspace& workspace) : workspace_(workspace) {}

  // The calls that follow are for this file.
  void BeginFile(ImportContext& context, MarkHint hint);
  // Finds or adds a column, which never moves. An unnamed one is left out if it stays empty.
  Result<SpeltColumn*> ColumnNamed(std::string_view name, bool is_unnamed = false);
  // Completes the rows from size() on. They are null in each column that was given no value.
  void CommitRows(size_t count) {
    for (; count > 0; --count) files_.Append(file_);
  }
  [[nodiscard]] RowId size() const { return files_.size(); }

  void FinishFile(SourceFile& file) override;
  void FinishImport() override;
  void AddTables(TableCatalog& catalog) override;

 private:
  [[nodiscard]] std::string FileColumnName() const;

  Workspace& workspace_;
  Options options_;
  FileId file_ = 0;
  std::vector<MarkHint> hints_;  // By file.
  CellColumn files_;
  std::deque<Column> columns_;
  StringMap<Column*> by_name_;
  std::optional<Timing> timing_;
};

}  // namespace tracepivot::rows
