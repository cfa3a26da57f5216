#include "core/engine/export_layout.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/strings.h"
#include "core/table/projections.h"

namespace tracepivot {
namespace {

// Columns that recur, each with its variants.
enum class Shape : uint8_t {
  kFlag,
  kCount,
  kAmount,
  kNanos,
  kWord,
  kName,
  kState,
  kEvent,
  kProcess,
  kThread,
  kTime,
  kLength,
  kLocation,
  kStack,
  kSampledStack,
};

using Suffixes = std::vector<std::pair<std::string_view, Storage>>;

Suffixes SuffixesOf(Shape shape) {
  using enum Storage;
  switch (shape) {
    case Shape::kFlag:
      return {{"", kBoolean}};
    case Shape::kCount:
      return {{"", kInteger}};
    case Shape::kAmount:
      return {{"", kReal}};
    case Shape::kNanos:
      return {{"", kDuration}};
    case Shape::kWord:
      return {{"", kText}};
    case Shape::kName:
      return {{"", kText}, {"@short", kText}, {"@generic", kText}};
    case Shape::kState:
      return {{"", kText}, {"@letter", kText}};
    case Shape::kEvent:
      return {{"", kText}, {"@full", kText}};
    case Shape::kProcess:
      return {{"", kText}, {"@pid", kInteger}, {"@both", kText}};
    case Shape::kThread:
      return {{"", kText}, {"@tid", kInteger}, {"@both", kText}};
    case Shape::kTime:
      return {{"", kDuration}, {"@raw", kInteger}, {"@utc", kDateTime}};
    case Shape::kLength:
      return {{"", kDuration}, {"@clipped", kDuration}};
    case Shape::kLocation:
      return {{"", kText},      {"@file", kText}, {"@directory", kText}, {"@extension", kText},
              {"@host", kText}, {"@tree", kPath}, {"@route", kText}};
    case Shape::kStack:
      return {{"", kPath}, {"@folded", kPath}, {"@short", kPath}, {"@generic", kPath}};
    case Shape::kSampledStack:
      break;
  }
  Suffixes suffixes = SuffixesOf(Shape::kStack);
  suffixes.emplace_back("@modules", kPath);
  return suffixes;
}

// The columns of one shape, with spaces between their names.
struct Listed {
  std::string_view table;
  Shape shape;
  std::string_view names;
};

// What every format gives a table. Files that were exported stay in use, so only ever add to this.
constexpr std::array kListed = std::to_array<Listed>({
    {"slices", Shape::kName, "name"},
    {"slices", Shape::kWord, "category kind lane"},
    {"slices", Shape::kProcess, "process"},
    {"slices", Shape::kThread, "thread"},
    {"slices", Shape::kTime, "start"},
    {"slices", Shape::kLength, "duration"},
    {"slices", Shape::kNanos, "self_time cpu_time running runnable blocked"},
    {"slices", Shape::kCount, "depth"},
    {"slices", Shape::kFlag, "unfinished still_open"},
    {"slices", Shape::kStack, "stack"},

    {"samples", Shape::kTime, "time"},
    {"samples", Shape::kEvent, "event"},
    {"samples", Shape::kAmount, "weight"},
    {"samples", Shape::kProcess, "process"},
    {"samples", Shape::kThread, "thread"},
    {"samples", Shape::kCount, "cpu"},
    {"samples", Shape::kName, "function"},
    {"samples", Shape::kLocation, "module source"},
    {"samples", Shape::kSampledStack, "stack"},
    {"samples", Shape::kFlag, "idle"},

    {"counters", Shape::kTime, "time"},
    {"counters", Shape::kName, "name"},
    {"counters", Shape::kAmount, "value"},
    {"counters", Shape::kWord, "unit"},
    {"counters", Shape::kProcess, "process"},
    {"counters", Shape::kThread, "thread"},
    {"counters", Shape::kCount, "cpu"},
    {"counters", Shape::kLength, "duration"},

    {"cpu_slices", Shape::kCount, "cpu priority cpu_count"},
    {"cpu_slices", Shape::kProcess, "process"},
    {"cpu_slices", Shape::kThread, "thread"},
    {"cpu_slices", Shape::kTime, "start"},
    {"cpu_slices", Shape::kLength, "duration"},
    {"cpu_slices", Shape::kState, "end_state"},
    {"cpu_slices", Shape::kFlag, "idle"},

    {"thread_states", Shape::kState, "state"},
    {"thread_states", Shape::kProcess, "process"},
    {"thread_states", Shape::kThread, "thread waker"},
    {"thread_states", Shape::kCount, "cpu"},
    {"thread_states", Shape::kTime, "start"},
    {"thread_states", Shape::kLength, "duration"},

    {"kernel_events", Shape::kTime, "time"},
    {"kernel_events", Shape::kWord, "event details"},
    {"kernel_events", Shape::kCount, "cpu"},
    {"kernel_events", Shape::kProcess, "process"},
    {"kernel_events", Shape::kThread, "thread"},

    {"build_steps", Shape::kLocation, "output"},
    {"build_steps", Shape::kCount, "build outputs slot"},
    {"build_steps", Shape::kTime, "start"},
    {"build_steps", Shape::kLength, "duration"},
    {"build_steps", Shape::kNanos, "weighted_time"},

    {"spans", Shape::kName, "name root"},
    {"spans", Shape::kWord, "service parent_service status kind trace id parent_id"},
    {"spans", Shape::kTime, "start"},
    {"spans", Shape::kLength, "duration"},
    {"spans", Shape::kNanos, "self_time"},
    {"spans", Shape::kCount, "depth position"},
    {"spans", Shape::kStack, "stack"},

    {"requests", Shape::kLocation, "url"},
    {"requests", Shape::kWord, "method type page"},
    {"requests", Shape::kCount, "status bytes size"},
    {"requests", Shape::kTime, "start"},
    {"requests", Shape::kLength, "duration"},
    {"requests", Shape::kNanos, "blocked dns connect ssl send wait receive"},

    {"disk_io", Shape::kWord, "operation"},
    {"disk_io", Shape::kCount, "bytes disk offset"},
    {"disk_io", Shape::kLocation, "path"},
    {"disk_io", Shape::kProcess, "process"},
    {"disk_io", Shape::kThread, "thread"},
    {"disk_io", Shape::kTime, "start"},
    {"disk_io", Shape::kLength, "duration"},
    {"disk_io", Shape::kNanos, "service_time"},

    {"frames", Shape::kTime, "start"},
    {"frames", Shape::kLength, "duration"},
    {"frames", Shape::kNanos, "expected overrun"},
    {"frames", Shape::kWord, "jank present kind layer"},
    {"frames", Shape::kFlag, "janky"},
    {"frames", Shape::kProcess, "process"},
    {"frames", Shape::kCount, "token"},

    {"logs", Shape::kTime, "time"},
    {"logs", Shape::kWord, "level tag buffer"},
    {"logs", Shape::kName, "message"},
    {"logs", Shape::kProcess, "process"},
    {"logs", Shape::kThread, "thread"},

    {"diagnostics", Shape::kWord, "severity kind message"},
    {"diagnostics", Shape::kCount, "count first_offset"},
});

// Empty for a table that is not built in.
std::vector<ExportedColumn> ListedColumns(std::string_view table) {
  std::vector<ExportedColumn> columns;
  const auto add = [&columns](std::string_view name, Shape shape) {
    for (const auto& [suffix, storage] : SuffixesOf(shape)) {
      const bool is_id = suffix == "@pid" || suffix == "@tid";
      columns.push_back({.name = Concat(name, suffix), .storage = storage, .may_be_text = is_id});
    }
  };
  for (const Listed& listed : kListed) {
    if (listed.table != table) continue;
    for (const auto name : std::views::split(listed.names, ' ')) {
      add(std::string_view(name), listed.shape);
    }
  }
  if (!columns.empty()) add("file", Shape::kLocation);
  return columns;
}

Storage StorageOf(ValueType type) {
  if (type.kind == Kind::kBoolean) return Storage::kBoolean;
  if (type.kind == Kind::kPath) return Storage::kPath;
  if (!type.is_numeric()) return Storage::kText;
  if (type.is_real) return Storage::kReal;
  if (type == kDateTimeType) return Storage::kDateTime;
  return type == kDurationType || type == kTimestampType ? Storage::kDuration : Storage::kInteger;
}

Storage MapFor(Storage storage) {
  using enum Storage;
  if (storage == kInteger || storage == kDuration || storage == kDateTime) return kIntegerMap;
  return storage == kReal ? kRealMap : kTextMap;
}

bool Holds(Storage column, Storage values) {
  return column == values ||
         (MapFor(column) == Storage::kIntegerMap && MapFor(values) == MapFor(column));
}

bool HasSameValues(const Projection& one, const Projection& other) {
  const bool are_paths = one.type() == kPathType && other.type() == kPathType;
  return &one == &other || (are_paths && one.hierarchy().tree == other.hierarchy().tree);
}

// Each column and variant that has values of its own. Local times are left out, since they
// depend on the reader's time zone.
std::vector<MappedValues> ListValues(const Table& table, ExportLayout& layout) {
  std::vector<MappedValues> all;
  for (const DataColumnPtr& column : table.columns()) {
    const std::string& name = column->configuration.name;
    const ProjectionPtr& base = column->values.projection;
    const size_t first = all.size();
    const auto add = [&](std::string key, const ProjectionPtr& values) {
      if (!values || values->type() == kLocalDateTimeType) return;
      for (const MappedValues& earlier : std::span(all).subspan(first)) {
        if (!HasSameValues(*earlier.values, *values)) continue;
        layout.aliases[key] = earlier.key;
        return;
      }
      all.push_back({std::move(key), MapFor(StorageOf(values->type())), values, base});
    };
    add(name, base);
    for (const ColumnVariant& variant : FlattenVariants(*table.registrar().TreeOf(name))) {
      add(Concat(name, "@", variant.identifier.name), variant.column->values.projection);
    }
  }
  return all;
}

// Of the keys that share their values, one that has a column is the one to be written.
void PreferListedKeys(std::vector<MappedValues>& all, ExportLayout& layout) {
  for (const ExportedColumn& column : layout.columns) {
    const auto alias = layout.aliases.find(column.name);
    if (alias == layout.aliases.end()) continue;
    const std::string written = alias->second;
    if (std::ranges::contains(layout.columns, written, &ExportedColumn::name)) continue;
    layout.aliases.erase(alias);
    layout.aliases[written] = written;
    for (auto& [key, target] : layout.aliases) {
      if (target == written) target = column.name;
    }
    std::ranges::find(all, written, &MappedValues::key)->key = column.name;
  }
}

void FillListedColumns(std::vector<MappedValues> all, ExportLayout& layout) {
  PreferListedKeys(all, layout);
  for (ExportedColumn& column : layout.columns) {
    const auto alias = layout.aliases.find(column.name);
    const std::string& key = alias != layout.aliases.end() ? alias->second : column.name;
    const auto found = std::ranges::find(all, key, &MappedValues::key);
    if (found == all.end()) continue;
    const Storage storage = StorageOf(found->values->type());
    // Integers in a column of reals are also mapped, where they stay exact.
    const bool is_widened = column.storage == Storage::kReal && found->map == Storage::kIntegerMap;
    if (Holds(column.storage, storage) || is_widened) column.values = found->values;
  }
  for (MappedValues& values : all) {
    const auto column = std::ranges::find(layout.columns, values.key, &ExportedColumn::name);
    if (column == layout.columns.end() ||
        !Holds(column->storage, StorageOf(values.values->type()))) {
      layout.mapped.push_back(std::move(values));
    }
  }
  // With these, a query can clip a self time to a range.
  const auto self_time = std::ranges::find(layout.columns, "self_time", &ExportedColumn::name);
  if (self_time != layout.columns.end()) {
    layout.columns.push_back({"_self_stretches", Storage::kStretches, self_time->values});
  }
  layout.columns.push_back({"_integers", Storage::kIntegerMap});
  layout.columns.push_back({"_reals", Storage::kRealMap});
  layout.columns.push_back({"_texts", Storage::kTextMap});
}

class Constant final : public Projection {
 public:
  explicit Constant(int64_t nanos) : Projection(kDurationType), cell_(Cell::Integer(nanos)) {}
  explicit Constant(std::string_view text)
      : Projection(kTextType), cell_(Cell::Integer(texts_.Intern(text))) {}

  void Read(const ReadContext& /*context*/, RowBatch rows, Cell* out) const override {
    std::fill_n(out, rows.size(), cell_);
  }
  [[nodiscard]] const StringPool* dictionary() const override { return &texts_; }

 private:
  StringPool texts_;
  Cell cell_;
};

// The duration of each row's file. It is the trace's, unless that is an archive of several files.
ProjectionPtr FileDurations(const Table& table) {
  const ProjectionPtr& files = table.owners(Owner::kFile).ids;
  if (!files) return nullptr;
  return Lookup(files, [&table](int64_t file) {
    const TimeRange span = table.files()[static_cast<size_t>(file)].span;
    return Duration{span.Overlap(span.start, span.end)};
  });
}

}  // namespace

ExportLayout LayOut(const Table& table, std::string_view trace, int64_t trace_duration) {
  ExportLayout layout{.columns = ListedColumns(table.descriptor().id), .roles = table.roles()};
  std::vector<MappedValues> all = ListValues(table, layout);
  layout.is_fixed = !layout.columns.empty();
  if (!layout.is_fixed) {
    for (const MappedValues& each : all) {
      layout.columns.push_back({each.key, StorageOf(each.values->type()), each.values});
    }
    layout.columns.push_back({"_start", Storage::kDuration, table.roles().start});
    layout.columns.push_back({"_duration", Storage::kDuration, table.clipped_duration()});
  } else {
    FillListedColumns(std::move(all), layout);
  }
  layout.columns.push_back({"_lane", Storage::kInteger, table.roles().lane});
  layout.columns.push_back(
      {"_row", Storage::kInteger, FromRow([](RowId row) { return Count{int64_t{row}}; })});
  layout.columns.push_back({"_trace", Storage::kText, std::make_shared<Constant>(trace)});
  layout.columns.push_back(
      {"_trace_duration", Storage::kDuration, std::make_shared<Constant>(trace_duration)});
  layout.columns.push_back({"_file_duration", Storage::kDuration, FileDurations(table)});

  // A table's own column keeps its name.
  std::set<std::string> names;
  for (ExportedColumn& column : layout.columns) {
    while (!names.insert(column.name).second) column.name += '_';
  }
  return layout;
}

}  // namespace tracepivot
