// Finds the columns that say when each row starts and how long it lasts, and gives them their roles
// and variants. A column of numbers keeps them as its values, so formulas mean what the file says.

#pragma once

#include <deque>
#include <optional>
#include <string>

#include "core/ingest/workspace.h"
#include "core/rows/column.h"
#include "core/rows/options.h"

namespace tracepivot::rows {

class Timing {
 public:
  Timing(Workspace& workspace, const CellColumn& files) : workspace_(workspace), files_(files) {}

  // After the types are chosen, and before the cells are converted.
  void ChooseColumns(const std::deque<Column>& columns, const Options& options);
  // After the cells are converted.
  void SetClocks();

  // Returns false, and adds nothing, for a column that has no part in the timing.
  bool AddColumn(PluginTableBuilder& table, const Column& column) const;
  // The variant that shows a column as its file does, where the column itself does not.
  [[nodiscard]] std::string VariantAsWritten(const Column& column) const;
  [[nodiscard]] TableRoles Roles() const;

 private:
  void ChooseStart(const std::deque<Column>& columns, const Options& options);
  void ChooseNamedStart(const std::deque<Column>& columns, const Options& options);
  bool TryNumbers(const Column& column, const Options& options);
  void ChooseDuration(const std::deque<Column>& columns, const Options& options);
  void Report(const Column& column, const DiagnosticKind& kind) const;

  [[nodiscard]] const CellColumn& raw_starts() const {
    return converted_starts_ ? *converted_starts_ : start_->values.cells();
  }
  [[nodiscard]] bool IsEnd(const Column& column) const;
  [[nodiscard]] ProjectionPtr Durations() const;

  Workspace& workspace_;
  const CellColumn& files_;
  const Column* start_ = nullptr;
  std::optional<CellColumn> converted_starts_;  // In nanoseconds, if the column holds numbers.
  bool is_on_calendar_ = false;
  const Column* duration_ = nullptr;
  int duration_shift_ = 0;
  const Column* end_ = nullptr;  // Serves if there is no duration.
};

}  // namespace tracepivot::rows
