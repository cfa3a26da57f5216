// The `build_steps` table: a row for each command of each build.

#pragma once

#include <string_view>

#include "core/ingest/workspace.h"
#include "core/storage/cell_column.h"
#include "plugins/ninja/builds.h"

namespace tracepivot::ninja {

class BuildSteps final : public TableSource {
 public:
  explicit BuildSteps(Workspace& workspace) : workspace_(workspace) {}

  StringPool& outputs() { return paths_; }
  OutputSet& scratch_outputs() { return scratch_outputs_; }
  void Add(SourceFile& file, int64_t number, const Build& build);

  void FinishFile(SourceFile& file) override;
  void AddTables(TableCatalog& catalog) override;

 private:
  // Where steps ran one after another: a slot of one build of one file.
  struct Lane {
    FileId file = 0;
    int64_t build = 0;
    std::optional<uint32_t> slot;
  };

  void AddColumns(PluginTableBuilder& table);

  Workspace& workspace_;
  StringPool paths_;
  OutputSet scratch_outputs_;  // It grows with `paths_`, so all files share it.
  std::vector<Lane> lanes_;

  CellColumn lane_ids_;
  CellColumn outputs_;
  CellColumn output_counts_;
  CellColumn starts_;
  CellColumn durations_;
  CellColumn weighted_times_;
};

}  // namespace tracepivot::ninja
