// Storage for a table whose values come from outside C++: a host's own arrays, or what a run-time
// plugin read. Each file adds its rows a whole column at a time.

#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/ingest/workspace.h"
#include "core/storage/cell_column.h"
#include "core/storage/key_index.h"

namespace tracepivot {

// One file's values of a column or a variant.
struct HostValues {
  // Extends the path `parent`, which is 0 for none or else the number of an earlier step, from 1.
  struct Step {
    uint32_t parent;
    uint32_t text;
  };

  ValueType type;
  std::vector<Cell> cells;  // For text, an index into `texts`. For a path, the number of a step.
  std::vector<std::string_view> texts;
  std::vector<Step> steps;
};

// The keys of the values that have each role. Empty for none.
struct HostRoles {
  std::string start;
  std::string duration;
  std::string lane;
  std::string label;
};

class HostTable final : public TableSource {
 public:
  using DeclareColumns = std::function<void(PluginTableBuilder&)>;

  // `declare` is called after the last file. The column `file` and the roles are added for it.
  HostTable(Workspace& workspace, TableDescriptor descriptor, HostRoles roles,
            DeclareColumns declare);

  // Gives values to the rows that the next AddRows() adds. A key keeps its first type.
  Status Stage(const std::string& key, const HostValues& values);
  // The rows belong to the workspace's last file. Keys that were not staged are null in them.
  Status AddRows(RowId count);
  void DropStaged();

  void AddPreset(Preset preset) { presets_.push_back(std::move(preset)); }

  // These three are for `declare`. Timestamps count from the start of the trace.
  [[nodiscard]] ProjectionPtr Values(const std::string& key) const;
  [[nodiscard]] ProjectionPtr ClippedDurations() const;
  void AddStartColumn(PluginTableBuilder& table, ColumnConfiguration configuration) const;

  void AddTables(TableCatalog& catalog) override;

 private:
  struct Column {
    ValueType type;
    CellColumn cells;
    StringPool texts;
    PathTree paths{texts};
  };

  [[nodiscard]] const Column* Find(const std::string& key) const;
  Status ObserveTimes(SourceFile& file, RowId end) const;
  [[nodiscard]] TableRoles Roles() const;

  Workspace& workspace_;
  TableDescriptor descriptor_;
  HostRoles roles_;
  DeclareColumns declare_;
  std::vector<Preset> presets_;
  std::map<std::string, Column> columns_;
  bool has_file_ = false;  // A table that was refused in every file is not declared.
  RowId row_count_ = 0;
  CellColumn files_;
  // Equal lane values in two files are two lanes.
  KeyIndex lane_values_;
  KeyIndex lane_index_;
  CellColumn lanes_;
};

}  // namespace tracepivot
