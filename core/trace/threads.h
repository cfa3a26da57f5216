// The processes and threads of a data set. Each is an identity within one file, so rows of
// different files never share a lane. Names may arrive at any time, and the last one wins.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ingest/workspace.h"
#include "core/storage/key_index.h"

namespace tracepivot {

using ProcessId = uint32_t;
using ThreadId = uint32_t;

// A pid or tid as a file spells it: a number, a text (which is then also the name), or missing.
// With both, the number is the id and the text the name, and each pair is a task of its own.
struct TaskId {
  std::optional<int64_t> number;
  std::string_view text;
};

class Threads final : public TableSource {
 public:
  explicit Threads(Workspace& workspace) : workspace_(workspace) {}

  // Each of these finds or adds, at the cost of two hash look-ups.
  ProcessId Process(FileId file, TaskId pid);
  ThreadId Thread(ProcessId process, TaskId tid);
  // A thread that its tid alone identifies, as in kernel traces. It has no process until
  // SetProcess(), which also applies to its earlier rows.
  ThreadId KernelThread(FileId file, int64_t tid) { return Thread(Process(file, {}), {tid}); }
  // Owners for rows that have a process but no thread, and for rows that have neither.
  ThreadId WholeProcess(ProcessId process) { return Thread(process, {}); }
  ThreadId WholeFile(FileId file) { return WholeProcess(Process(file, {})); }

  void SetProcess(ThreadId thread, ProcessId process) { threads_[thread].owner = process; }
  // An empty name is ignored. A process without one takes that of the thread whose tid is its pid,
  // if that is a KernelThread().
  void NameProcess(ProcessId process, std::string_view name);
  void NameThread(ThreadId thread, std::string_view name);
  // Shown after the name: "python (GPU 0)".
  void LabelProcess(ProcessId process, std::string_view labels);

  [[nodiscard]] ThreadId size() const { return static_cast<ThreadId>(threads_.size()); }
  [[nodiscard]] ProcessId process(ThreadId thread) const { return threads_[thread].owner; }
  [[nodiscard]] SourceFile& file(ThreadId thread) const { return *threads_[thread].file; }
  [[nodiscard]] std::optional<int64_t> tid(ThreadId thread) const;
  [[nodiscard]] bool has_name(ThreadId thread) const { return threads_[thread].name.has_value(); }
  [[nodiscard]] bool has_process_name(ProcessId process) const {
    return processes_[process].name.has_value();
  }
  // "Renderer (12) / Main (14)"
  [[nodiscard]] std::string Describe(ThreadId thread) const;

  // These take the ThreadId of each row.
  [[nodiscard]] ProjectionPtr Files(const ProjectionPtr& threads) const;
  [[nodiscard]] ProjectionPtr Descriptions(const ProjectionPtr& threads) const;
  void AddProcessColumn(PluginTableBuilder& table, const ProjectionPtr& threads) const;
  void AddThreadColumn(PluginTableBuilder& table, const ProjectionPtr& threads,
                       ColumnConfiguration configuration = {"thread", "Thread"}) const;

  void FinishFile(SourceFile& file) override;

 private:
  struct Task {
    SourceFile* file = nullptr;
    ProcessId owner = 0;  // Of a thread.
    Cell id;              // A number, a code in `texts_`, or null.
    bool id_is_text = false;
    std::optional<Code> name;
    std::optional<Code> labels;
  };

  // `scope` is a file for a process, and a process for a thread.
  uint32_t FindOrAdd(std::vector<Task>& tasks, KeyIndex& index, uint32_t scope, TaskId id,
                     SourceFile& file);
  [[nodiscard]] std::optional<std::string> IdText(const Task& task) const;
  [[nodiscard]] std::optional<std::string> NameText(const Task& task) const;
  [[nodiscard]] std::optional<std::string> BothText(const Task& task) const;
  void AddTaskColumn(PluginTableBuilder& table, ColumnConfiguration configuration,
                     const ProjectionPtr& keys, const std::vector<Task>& tasks,
                     const ColumnVariantIdentifier& id_mode) const;

  Workspace& workspace_;
  StringPool texts_;
  KeyIndex numbers_;
  KeyIndex named_numbers_;
  KeyIndex process_index_;
  KeyIndex thread_index_;
  std::vector<Task> processes_;
  std::vector<Task> threads_;
  ThreadId first_of_file_ = 0;
};

}  // namespace tracepivot
