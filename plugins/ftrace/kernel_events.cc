#include "plugins/ftrace/kernel_events.h"

#include <utility>

#include "core/scan/words.h"
#include "core/table/projections.h"
#include "core/trace/appending.h"
#include "core/trace/columns.h"
#include "core/trace/presets.h"

namespace tracepivot::ftrace {
namespace {

// Where the key before an equals sign starts, if there is one and it starts a word.
size_t FindKeyStart(std::string_view text, size_t equals) {
  size_t start = equals;
  const auto is_key_letter = [](char c) { return IsAsciiLetter(c) || IsDigit(c) || c == '_'; };
  while (start > 0 && is_key_letter(text[start - 1])) --start;
  const bool starts_word = start == 0 || IsBlank(text[start - 1]);
  return start < equals && starts_word && !IsDigit(text[start]) ? start : kNotFound;
}

}  // namespace

void KernelEvents::Add(const EventLine& line, ThreadId thread, uint64_t offset) {
  SourceFile& file = threads_.file(thread);
  if (!AdmitTime(file, line.time, offset)) return;
  const std::string_view details = ReadFields(line.details);
  thread_ids_.Append(thread);
  times_.Append(line.time);
  cpus_.Append(line.cpu);
  events_.Append(names_.Intern(line.event));
  details_.Append(details.empty() ? Cell::Null() : Cell::Integer(texts_.Intern(details)));
  arg_lists_.Append(args_.Store(&fields_, file.diagnostics, offset));
}

// A value may hold spaces, so it runs to the next key.
std::string_view KernelEvents::ReadFields(std::string_view details) {
  fields_.Clear();
  std::string_view preface = details;
  std::string_view key;
  size_t value_start = 0;
  for (size_t at = FindByte(details, '='); at != kNotFound; at = FindByte(details, '=', at + 1)) {
    const size_t start = FindKeyStart(details, at);
    if (start == kNotFound || details.substr(at).starts_with("==")) continue;
    const std::string_view before = details.substr(value_start, start - value_start);
    if (key.empty()) {
      preface = before;
    } else {
      AddField(key, before);
    }
    key = details.substr(start, at - start);
    value_start = at + 1;
  }
  if (!key.empty()) AddField(key, details.substr(value_start));
  DropTrailingBlanks(preface);
  return preface;
}

void KernelEvents::AddField(std::string_view key, std::string_view value) {
  DropTrailingBlanks(value);
  std::string_view unit = value;
  const std::optional<int64_t> number = TakeInteger(unit);
  // CPUs are padded to three digits. A longer run with a zero in front is a mask or an address.
  const bool is_code = value.starts_with('0') && value.size() - unit.size() > 3;
  if (number && !is_code && (unit.empty() || unit == "," || unit == " [ns]")) {
    fields_.AddInteger(args_.Key(key), *number);
  } else {
    fields_.AddText(args_.Key(key), value);
  }
}

void KernelEvents::FinishFile(SourceFile& /*file*/) {
  TrimToShortest({&thread_ids_, &times_, &cpus_, &events_, &details_, &arg_lists_});
}

void KernelEvents::AddTables(TableCatalog& catalog) {
  if (arg_lists_.size() == 0) return;
  PluginTableBuilder& table = catalog.AddTable(
      {"kernel_events", "Other kernel events", "The ftrace events that no other table holds."},
      arg_lists_.size());
  const ProjectionPtr threads = Stored(thread_ids_, kIdType);
  const ProjectionPtr files = threads_.Files(threads);
  TableRoles roles{.start = AddTimeColumn(table, {"time", "Time"}, workspace_, files, times_),
                   .lane = threads,
                   .lane_label = threads_.Descriptions(threads),
                   .label = Stored(events_, names_)};
  table.AddColumn({"event", "Event"}, roles.label);
  table.AddColumn({"cpu", "CPU"}, Stored(cpus_, kIdType));
  threads_.AddProcessColumn(table, threads);
  threads_.AddThreadColumn(table, threads);
  table.AddColumn({"details", "Details", {}, "The event's text, less its key=value fields."},
                  Stored(details_, texts_));
  AddFileColumn(table, workspace_, files);
  args_.AddColumns(table, arg_lists_);
  table.SetRoles(std::move(roles));

  table.AddPreset({"Events by thread", "How often each event happened, and in which threads.",
                   Ranking({"event", "thread"}, {Labelled("count()", "Count")}),
                   kSecondaryPriority});
  table.AddPreset({.name = "All events"});
}

}  // namespace tracepivot::ftrace
