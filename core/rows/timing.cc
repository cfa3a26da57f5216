#include "core/rows/timing.h"

#include <algorithm>
#include <array>
#include <functional>

#include "core/base/calendar.h"
#include "core/base/numbers.h"
#include "core/rows/conversion.h"
#include "core/rows/header_words.h"
#include "core/rows/time_loops.h"
#include "core/table/projections.h"
#include "core/trace/columns.h"

namespace tracepivot::rows {
namespace {

// Numbers count from 1970 if that puts them between 2000 and 2100.
constexpr int64_t kEarliestEpochTime = 946'684'800 * kNanosPerSecond;
constexpr int64_t kLatestEpochTime = 4'102'444'800 * kNanosPerSecond;

constexpr std::array<std::string_view, 4> kUnitNames = {"nanoseconds", "microseconds",
                                                        "milliseconds", "seconds"};

bool IsEpochTime(Cell nanos) {
  return nanos.integer() >= kEarliestEpochTime && nanos.integer() < kLatestEpochTime;
}

bool HoldsBareNumbers(const Column& column) {
  return (column.type == kIntegerType || column.type == kRealType) && column.unit.empty();
}

bool NamesEnd(const HeaderWords& words) {
  return words.HasAny({"end", "ended", "stop", "stopped", "finish", "finished", "completed"});
}

// Not "cpu_time", nor "time" alone, which may as well be how long something took.
bool NamesStart(const HeaderWords& words) {
  if (NamesEnd(words)) return false;
  return words.EndsWithAny({"start", "started", "begin", "timestamp", "ts", "starttime"}) ||
         (words.EndsWithAny({"time", "at", "date", "stamp", "unix"}) && words.size() > 1 &&
          words.HasAny({"start", "started", "begin", "stamp", "unix", "epoch", "event"}));
}

bool NamesTime(const HeaderWords& words) {
  return NamesStart(words) ||
         (words.size() == 1 && words.HasAny({"time", "t", "date", "datetime", "epoch"})) ||
         (!NamesEnd(words) && words.EndsWithAny({"at"}));
}

// The unit in which a column's first number is a plausible date.
std::optional<int> EpochShift(const Column& column) {
  std::optional<int> found;
  column.values.ForEachRun([&](const Run& run) {
    const CellColumn& cells = column.values.cells();
    const RowId row = cells.SkipNulls(run.first);
    if (row >= run.end) return true;
    const auto number =
        ParseSpeltNumber(column.values.Spelling(run.form, cells[row]), run.segment->mark);
    for (int shift = 0; number && shift <= 9; shift += 3) {
      const Cell nanos = Cell::Integer(ParseScaled(number->decimal, shift).value_or(0));
      if (IsEpochTime(nanos)) found = shift;
    }
    return !number;
  });
  return found;
}

// How well a column would serve as the start, the worst first.
enum class Fitness : uint8_t {
  kNone,
  kEndDate,
  kPartsStart,  // "app_start_ms" may as well be how long starting took.
  kTime,        // So may "time", unless it never goes back.
  kAnyDate,
  kTimeDate,
  kStart,
  kStartDate,
};

Fitness FitnessOf(const Column& column) {
  using enum Fitness;
  const bool is_clock = column.type == kDurationType && (column.values.evidence() & kClock) != 0;
  if (column.type != kDateTimeType && !is_clock && !HoldsBareNumbers(column)) return kNone;
  const HeaderWords words(column.name);
  if (column.type == kDateTimeType) {
    if (NamesStart(words)) return kStartDate;
    if (NamesEnd(words)) return kEndDate;
    return NamesTime(words) ? kTimeDate : kAnyDate;
  }
  if (is_clock && (NamesStart(words) || words.HasAny({"day"}))) return kStart;
  if (!NamesStart(words)) return NamesTime(words) ? kTime : kNone;
  const bool is_plain =
      words.HasAny({"timestamp", "ts", "stamp", "unix", "epoch", "at"}) ||
      words.HasOnly({"start", "started", "begin", "starttime", "time", "date", "event"});
  if (is_plain || EpochShift(column)) return kStart;
  return words.HasAny({"cold", "warm", "hot", "until", "to"}) ? kNone : kPartsStart;
}

}  // namespace

void Timing::ChooseColumns(const std::deque<Column>& columns, const Options& options) {
  if (options.time_column.empty()) {
    ChooseStart(columns, options);
  } else {
    ChooseNamedStart(columns, options);
  }
  if (start_ == nullptr) return;
  is_on_calendar_ = is_on_calendar_ || start_->type == kDateTimeType;
  ChooseDuration(columns, options);
}

void Timing::ChooseStart(const std::deque<Column>& columns, const Options& options) {
  std::vector<std::pair<Fitness, const Column*>> ranked;
  for (const Column& column : columns) ranked.emplace_back(FitnessOf(column), &column);
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  const Column* without_unit = nullptr;
  for (const auto& [fitness, column] : ranked) {
    if (fitness == Fitness::kNone) break;
    const bool fits = HoldsBareNumbers(*column)
                          ? TryNumbers(*column, options)
                          : fitness != Fitness::kTime || Rises(column->values.cells(), files_);
    if (fits) {
      start_ = column;
      return;
    }
    if (without_unit == nullptr && NamesStart(HeaderWords(column->name))) without_unit = column;
  }
  if (without_unit == nullptr) return;
  Report(*without_unit, {"time_unit_unknown",
                         Concat("To use `", Excerpt(without_unit->name),
                                "` as the time column, set the import option `time-unit`."),
                         Severity::kNote});
}

void Timing::ChooseNamedStart(const std::deque<Column>& columns, const Options& options) {
  const std::string& name = options.time_column;
  const auto column = std::ranges::find(columns, name, &Column::name);
  std::string problem;
  if (column == columns.end()) {
    if (name == "none" || columns.empty()) return;
    problem = "there is no such column";
  } else if (HoldsBareNumbers(*column)) {
    if (!TryNumbers(*column, options)) problem = "its unit is unknown. Set `time-unit` too";
  } else if (column->type == kDurationType) {
    if ((column->values.evidence() & kClock) == 0) {
      converted_starts_ = ToNanoseconds(*column, 0, workspace_);
    }
  } else if (column->type != kDateTimeType) {
    problem = "its values are not all dates or all numbers";
  }
  if (problem.empty()) {
    start_ = &*column;
    return;
  }
  Report(columns.front(),
         {"time_column_unusable",
          Concat("`", Excerpt(name), "` cannot be the time column: ", problem, ".")});
}

bool Timing::TryNumbers(const Column& column, const Options& options) {
  const HeaderWords words(column.name);
  const std::optional<int> stated = options.time_shift ? options.time_shift : words.time_shift();
  const std::optional<int> shift = stated ? stated : EpochShift(column);
  if (!shift) return false;

  CellColumn nanos = ToNanoseconds(column, *shift, workspace_);
  RowId row = nanos.SkipNulls(0);
  while (row < nanos.size() && IsEpochTime(nanos[row])) row = nanos.SkipNulls(row + 1);
  const bool is_epoch = row == nanos.size();
  const bool is_chosen = options.time_shift || !options.time_column.empty();
  if (!is_epoch && !(stated && (is_chosen || NamesStart(words) || Rises(nanos, files_)))) {
    return false;
  }
  if (!stated) {
    Report(column, {"time_unit_guessed",
                    Concat("`", Excerpt(column.name), "` was taken as ", kUnitNames[*shift / 3],
                           " since 1970. If that is wrong, set the import option `time-unit`."),
                    Severity::kNote});
  }
  is_on_calendar_ = is_epoch;
  converted_starts_ = std::move(nanos);
  return true;
}

void Timing::ChooseDuration(const std::deque<Column>& columns, const Options& options) {
  for (const Column& column : columns) {
    const HeaderWords words(column.name);
    if (end_ == nullptr && IsEnd(column)) end_ = &column;
    if (&column == start_ || duration_ != nullptr) continue;
    // Not "p99_latency" or "dns_duration", which are not how long the row lasts.
    const bool is_whole = words.size() == 1 || words.HasAny({"total", "request", "time"});
    if (!is_whole || !words.HasAny({"duration", "dur", "elapsed", "latency"})) continue;
    const std::optional<int> shift = words.time_shift() ? words.time_shift() : options.time_shift;
    if (column.type == kDurationType || (HoldsBareNumbers(column) && shift)) {
      duration_ = &column;
      duration_shift_ = column.type == kDurationType ? 0 : *shift;
    }
  }
}

void Timing::Report(const Column& column, const DiagnosticKind& kind) const {
  workspace_.file(column.values.segments().front().file).diagnostics.Count(kind, std::nullopt);
}

// Such a column counts from the same moment as the start, so that the two can be subtracted.
bool Timing::IsEnd(const Column& column) const {
  return start_ != nullptr && &column != start_ && start_->type == kDateTimeType &&
         column.type == kDateTimeType && NamesEnd(HeaderWords(column.name));
}

ProjectionPtr Timing::Durations() const {
  if (duration_ != nullptr) {
    const auto nanos_per_unit = static_cast<int64_t>(PowerOfTen(duration_shift_));
    return AsDurations(duration_->Values(), nanos_per_unit);
  }
  if (end_ == nullptr) return nullptr;
  return FromRow([starts = &raw_starts(), ends = &end_->values.cells()](RowId row) {
    return Duration{Number((*ends)[row], false) - Number((*starts)[row], false)};
  });
}

void Timing::SetClocks() {
  if (start_ == nullptr) return;
  if (converted_starts_) converted_starts_->Resize(files_.size());
  const ProjectionPtr lengths = Durations();
  std::vector<Cell> files(kBatchSize);
  std::vector<Cell> starts(kBatchSize);
  std::vector<Cell> durations(kBatchSize);
  for (RowId first = 0; first < files_.size(); first += kBatchSize) {
    const RowBatch batch = RowBatch(0, files_.size()).Slice(first, kBatchSize);
    files_.Read(batch, files.data());
    raw_starts().Read(batch, starts.data());
    if (lengths) lengths->Read({}, batch, durations.data());
    for (size_t i = 0; i < batch.size();) {
      FileClock& clock = workspace_.file(files[i].code()).clock;
      i += ObserveFile({&files[i], batch.size() - i}, &starts[i], &durations[i], clock);
      if (is_on_calendar_ && clock.has_times()) clock.calendar_offset = 0;
    }
  }
}

TableRoles Timing::Roles() const {
  if (start_ == nullptr) return {};
  return {.start = MakeTimes(workspace_, Stored(files_, kIdType), raw_starts()).relative,
          .duration = Durations()};
}

bool Timing::AddColumn(PluginTableBuilder& table, const Column& column) const {
  const ProjectionPtr files = Stored(files_, kIdType);
  const CellColumn& cells = column.values.cells();
  if (IsEnd(column) || (&column == start_ && column.type == kDateTimeType)) {
    AddTimeColumn(table, {column.name}, workspace_, files, cells);
  } else if (&column == start_) {
    AddTimeColumn(table, {column.name}, MakeTimes(workspace_, files, raw_starts()),
                  column.Values());
  } else if (&column == duration_) {
    const TableRoles roles = Roles();
    table.AddColumnWithVariants(
        {column.name}, column.Values(), [&](const RootColumnBuilder& builder) {
          const ChainBuilder typed =
              column.type == kDurationType
                  ? ChainBuilder(builder)
                  : builder.WithToggle({"duration", "As a duration"}, roles.duration);
          typed
              .WithToggle({"clipped", "Clipped to the range"}, Clipped(roles.start, roles.duration))
              .Build();
        });
  } else {
    return false;
  }
  return true;
}

std::string Timing::VariantAsWritten(const Column& column) const {
  return column.type == kDateTimeType && (&column == start_ || IsEnd(column)) ? "utc" : "";
}

}  // namespace tracepivot::rows
