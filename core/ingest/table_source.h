// Owns the storage behind tables, for all the files of a data set. Importers write into it, and it
// declares the tables when the last file has been read.

#pragma once

#include <string_view>

#include "core/ingest/source_file.h"
#include "core/table/plugin_table_builder.h"

namespace tracepivot {

class TableCatalog {
 public:
  virtual ~TableCatalog() = default;

  // An id that is taken gets a number appended.
  virtual PluginTableBuilder& AddTable(TableDescriptor descriptor, RowId row_count) = 0;
  // Null if there is no such table.
  virtual PluginTableBuilder* FindTable(std::string_view id) = 0;
};

// Get one through Workspace::Source(). Its constructor takes the Workspace.
class TableSource {
 public:
  TableSource() = default;
  TableSource(const TableSource&) = delete;
  TableSource& operator=(const TableSource&) = delete;
  virtual ~TableSource() = default;

  // After each file's importer has finished or failed, whichever plugin it belongs to. If memory
  // ran out, the last row may be missing from some columns.
  virtual void FinishFile(SourceFile& /*file*/) {}

  // After the last file, before the clocks are aligned: the last chance to observe times.
  virtual void FinishImport() {}

  // After the last file, when the clocks are aligned.
  virtual void AddTables(TableCatalog& /*catalog*/) {}

  // After every source has added its tables: to add columns and presets to another source's.
  virtual void ExtendTables(TableCatalog& /*catalog*/) {}
};

}  // namespace tracepivot
