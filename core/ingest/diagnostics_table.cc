#include "core/ingest/diagnostics_table.h"

#include "core/table/projections.h"

namespace tracepivot {

std::string_view SeverityName(Severity severity) {
  if (severity == Severity::kNote) return "note";
  return severity == Severity::kWarning ? "warning" : "error";
}

void DiagnosticsTable::AddTables(TableCatalog& catalog) {
  for (FileId id = 0; id < workspace_.file_count(); ++id) {
    const SourceFile& file = workspace_.file(id);
    for (const Diagnostic& entry : file.diagnostics.list()) rows_.push_back({&file, entry});
  }
  const ProjectionPtr row_ids = FromRow([](RowId row) { return row; });
  const auto column = [&](auto value_of) {
    return Lookup(row_ids, [this, value_of](int64_t row) { return value_of(rows_[row]); });
  };

  PluginTableBuilder& table =
      catalog.AddTable({"diagnostics", "Diagnostics", "What the import skipped or repaired."},
                       static_cast<RowId>(rows_.size()));
  table.AddColumn({"file", "File"}, column([](const Row& row) { return row.file->name; }));
  table.AddColumn({"severity", "Severity"},
                  column([](const Row& row) { return SeverityName(row.diagnostic.severity); }));
  table.AddColumn({"kind", "Kind"}, column([](const Row& row) { return row.diagnostic.kind; }));
  table.AddColumn({"count", "Count"}, column([](const Row& row) { return row.diagnostic.count; }));
  table.AddColumn({"first_offset", "First at byte", Aggregation::kMin},
                  column([](const Row& row) { return row.diagnostic.first_offset; }));
  table.AddColumn({"message", "Message"},
                  column([](const Row& row) { return row.diagnostic.message; }));
  table.AddPreset({.name = "All diagnostics", .priority = -1});
}

}  // namespace tracepivot
