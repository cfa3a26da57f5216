#include "core/host/host_table.h"

#include <utility>

#include "core/table/path_projections.h"
#include "core/table/projections.h"
#include "core/table/raw_text.h"
#include "core/trace/appending.h"
#include "core/trace/columns.h"

namespace tracepivot {
namespace {

ProjectionPtr AsText(const ProjectionPtr& values) {
  if (values->type() == kTextType) return values;
  return Lookup(values, [meaning = MeaningOf(*values)](int64_t bits) {
    return RawText({Cell::Integer(bits), meaning.type.is_real}, meaning);
  });
}

}  // namespace

HostTable::HostTable(Workspace& workspace, TableDescriptor descriptor, HostRoles roles,
                     DeclareColumns declare)
    : workspace_(workspace),
      descriptor_(std::move(descriptor)),
      roles_(std::move(roles)),
      declare_(std::move(declare)) {}

Status HostTable::Stage(const std::string& key, const HostValues& values) {
  Column& column = columns_.try_emplace(key, values.type).first->second;
  if (column.type != values.type) {
    return Fail(ErrorCode::kInput, "it is ", TypeName(values.type), " here, but was ",
                TypeName(column.type), " in an earlier file. Give it a `type`");
  }
  std::vector<Code> codes;
  codes.reserve(values.texts.size());
  for (const std::string_view text : values.texts) codes.push_back(column.texts.Intern(text));
  std::vector<PathId> nodes = {PathTree::kRoot};
  for (const HostValues::Step step : values.steps) {
    nodes.push_back(column.paths.Child(nodes[step.parent], codes[step.text]));
  }
  const bool is_coded = values.type == kTextType || values.type == kPathType;
  const std::vector<uint32_t>& ours = values.type == kPathType ? nodes : codes;
  column.cells.Resize(row_count_);
  for (const Cell cell : values.cells) {
    column.cells.Append(is_coded && !cell.is_null() ? Cell::Integer(ours[cell.code()]) : cell);
  }
  return {};
}

Status HostTable::AddRows(RowId count) {
  SourceFile& file = workspace_.file(workspace_.file_count() - 1);
  const RowId end = row_count_ + count;
  for (auto& [key, column] : columns_) column.cells.Resize(end);
  TP_RETURN_IF_ERROR(ObserveTimes(file, end));
  const Column* lane = Find(roles_.lane);
  for (RowId row = row_count_; row < end; ++row) {
    files_.Append(file.id);
    if (lane == nullptr) continue;
    const uint32_t value = lane_values_.Insert(lane->cells[row].integer());
    lanes_.Append(lane_index_.Insert(KeyIndex::Pair(file.id, value)));
  }
  row_count_ = end;
  has_file_ = true;
  return {};
}

void HostTable::DropStaged() {
  for (auto& [key, column] : columns_) column.cells.Resize(row_count_);
  files_.Resize(row_count_);
  lanes_.Resize(row_count_);
}

Status HostTable::ObserveTimes(SourceFile& file, RowId end) const {
  const Column* starts = Find(roles_.start);
  if (starts == nullptr) return {};
  const Column* durations = Find(roles_.duration);
  FileClock clock = file.clock;
  if (starts->type == kDateTimeType) clock.calendar_offset = 0;
  for (RowId row = row_count_; row < end; ++row) {
    const Cell start = starts->cells[row];
    if (start.is_null()) continue;
    const int64_t last =
        EndOf(start.integer(), durations != nullptr ? durations->cells[row].integer() : 0);
    if (start.integer() <= -kTimeLimit || last >= kTimeLimit) {
      return Fail(ErrorCode::kLimit, "row ", row - row_count_,
                  " lies more than the limit of 146 years from time 0");
    }
    clock.Observe(start.integer());
    clock.Observe(last);
  }
  file.clock = clock;
  return {};
}

const HostTable::Column* HostTable::Find(const std::string& key) const {
  const auto found = columns_.find(key);
  return found == columns_.end() ? nullptr : &found->second;
}

ProjectionPtr HostTable::Values(const std::string& key) const {
  const Column* column = Find(key);
  if (column == nullptr) return nullptr;
  if (column->type == kTextType) return Stored(column->cells, column->texts);
  if (column->type == kPathType) return Paths(Stored(column->cells, kIdType), column->paths);
  if (column->type != kTimestampType) return Stored(column->cells, column->type);
  return MakeTimes(workspace_, Stored(files_, kIdType), column->cells).relative;
}

ProjectionPtr HostTable::ClippedDurations() const {
  const TableRoles roles = Roles();
  return roles.start && roles.duration ? Clipped(roles.start, roles.duration) : nullptr;
}

void HostTable::AddStartColumn(PluginTableBuilder& table, ColumnConfiguration configuration) const {
  const Column* starts = Find(roles_.start);
  TP_CHECK(starts != nullptr);
  AddTimeColumn(table, std::move(configuration),
                MakeTimes(workspace_, Stored(files_, kIdType), starts->cells),
                starts->type == kDateTimeType ? Values(roles_.start) : nullptr);
}

TableRoles HostTable::Roles() const {
  const Column* starts = Find(roles_.start);
  if (starts == nullptr) return {};
  TableRoles roles{.start = MakeTimes(workspace_, Stored(files_, kIdType), starts->cells).relative,
                   .duration = Values(roles_.duration)};
  if (const ProjectionPtr labels = Values(roles_.label)) roles.label = AsText(labels);
  if (const ProjectionPtr names = Values(roles_.lane)) {
    roles.lane = Stored(lanes_, kIdType);
    roles.lane_label = AsText(names);
  }
  return roles;
}

void HostTable::AddTables(TableCatalog& catalog) {
  if (!has_file_) return;
  PluginTableBuilder& table = catalog.AddTable(descriptor_, row_count_);
  declare_(table);
  std::string file_column = "file";
  while (table.FindColumn(file_column)) file_column.insert(0, "source_");
  AddFileColumn(table, workspace_, Stored(files_, kIdType), file_column);
  table.SetRoles(Roles());
  for (const Preset& preset : presets_) table.AddPreset(preset);
}

}  // namespace tracepivot
