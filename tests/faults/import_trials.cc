#include <algorithm>
#include <filesystem>

#include "tests/engine/opened.h"
#include "tests/engine/print_export.h"
#include "tests/faults/trials.h"

namespace tracepivot::test {
namespace {

using Files = std::vector<TestFile>;

bool SaysMemoryRanOut(const DataSet& data) {
  return std::ranges::any_of(data.diagnostics(), [](const FileDiagnostic& entry) {
    return entry.diagnostic.kind == "out_of_memory";
  });
}

enum class Phase : uint8_t { kReading, kMakingTables };

Status OpenWithFault(const Files& files, Phase phase, Fault fault, DataSet& data) {
  const std::function<Status()> read = [&] {
    for (const TestFile& file : files) {
      data.loader().BeginFile(file.name);
      data.loader().Feed(file.bytes);
      data.loader().EndFile();
    }
    return Status();
  };
  const std::function<Status()> make_tables = [&data] { return data.Finish(); };
  const auto run = [&](Phase now, const std::function<Status()>& work) {
    if (now != phase) return work();
    const Armed armed(fault);
    return WithinMemory(work);
  };
  TP_RETURN_IF_ERROR(run(Phase::kReading, read));
  return run(Phase::kMakingTables, make_tables);
}

// Opening may be refused, or give a part and say so. Anything else must be the whole.
Status Check(const Files& files, const std::string& whole, Phase phase, Fault fault) {
  DataSet data({BuiltInPlugins()});
  const Status status = OpenWithFault(files, phase, fault, data);
  if (!status) return status.error().code == ErrorCode::kMemory ? Status() : status;
  // A part is exported too, since it must be safe to read.
  if (PrintExport(data, "") == whole || SaysMemoryRanOut(data)) return {};
  return Fail(ErrorCode::kInput, "The tables are not whole, and no diagnostic says so.");
}

void AddTrials(const std::vector<std::string>& paths, std::vector<Trial>& trials) {
  Files files;
  for (const std::string& path : paths) files.push_back({path, ReadFile(path)});
  for (const Phase phase : {Phase::kReading, Phase::kMakingTables}) {
    const auto run = [files, phase, whole = std::string()](Fault fault) mutable -> Status {
      if (whole.empty()) {
        TP_ASSIGN_OR_RETURN(const auto data, Open(files, {BuiltInPlugins()}));
        whole = PrintExport(*data, "");
      }
      return Check(files, whole, phase, fault);
    };
    trials.push_back(
        {Concat(phase == Phase::kReading ? "reading " : "tables of ", Join(paths, " ")), run});
  }
}

}  // namespace

std::vector<Trial> ImportTrials() {
  std::vector<std::string> paths;
  for (const Plugin& plugin : BuiltInPlugins()) {
    if (plugin.id == "elf" || plugin.id == "symbols") continue;  // They need a recording.
    for (const auto& entry : std::filesystem::directory_iterator("tests/data/" + plugin.id)) {
      if (entry.is_regular_file()) paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  std::erase(paths, "tests/data/perfdata/app.data");  // It needs zstd, which only a host has.
  std::vector<Trial> trials;
  for (const std::string& path : paths) AddTrials({path}, trials);
  AddTrials({"tests/data/symbols/kallsyms", "tests/data/perfdata/generated.pipe",
             "tests/data/symbols/perf-7.map", "tests/data/elf/app"},
            trials);
  return trials;
}

}  // namespace tracepivot::test
