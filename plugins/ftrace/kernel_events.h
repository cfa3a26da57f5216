// The `kernel_events` table: the events that no other table holds, with their fields as args.

#pragma once

#include <cstdint>

#include "core/trace/args.h"
#include "core/trace/threads.h"
#include "plugins/ftrace/event_line.h"

namespace tracepivot::ftrace {

class KernelEvents final : public TableSource {
 public:
  explicit KernelEvents(Workspace& workspace)
      : workspace_(workspace), threads_(workspace.Source<Threads>()) {}

  void Add(const EventLine& line, ThreadId thread, uint64_t offset);

  void FinishFile(SourceFile& file) override;
  void AddTables(TableCatalog& catalog) override;

 private:
  // Returns the text before the first `key=value`.
  std::string_view ReadFields(std::string_view details);
  void AddField(std::string_view key, std::string_view value);

  Workspace& workspace_;
  Threads& threads_;
  StringPool names_;
  StringPool texts_;
  ArgStore args_;
  ArgList fields_;

  CellColumn thread_ids_;
  CellColumn times_;
  CellColumn cpus_;
  CellColumn events_;
  CellColumn details_;
  CellColumn arg_lists_;
};

}  // namespace tracepivot::ftrace
