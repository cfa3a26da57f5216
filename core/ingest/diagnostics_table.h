#pragma once

#include <vector>

#include "core/ingest/workspace.h"

namespace tracepivot {

// The `diagnostics` table: a row for each kind of diagnostic in each file.
class DiagnosticsTable final : public TableSource {
 public:
  explicit DiagnosticsTable(const Workspace& workspace) : workspace_(workspace) {}

  void AddTables(TableCatalog& catalog) override;

 private:
  struct Row {
    const SourceFile* file;
    Diagnostic diagnostic;
  };

  const Workspace& workspace_;
  std::vector<Row> rows_;
};

std::string_view SeverityName(Severity severity);

}  // namespace tracepivot
