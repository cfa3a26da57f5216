#include "core/engine/session.h"

#include <utility>

#include "core/query/charts/flame.h"
#include "core/query/charts/lanes.h"
#include "core/query/charts/series.h"
#include "core/query/output/flat_query.h"
#include "core/query/output/navigation.h"
#include "core/query/output/page.h"
#include "core/query/output/view_edits.h"
#include "core/query/pivot/key_paths.h"
#include "core/query/view/view_document.h"

namespace tracepivot {
namespace {

std::unexpected<Error> NoView() { return Fail(ErrorCode::kView, "No view has been set yet."); }

Result<TimedTable> TimedTableOf(const std::shared_ptr<const DataSet>& data, std::string_view id) {
  TP_ASSIGN_OR_RETURN(const Table* table, data->FindTable(id));
  return TimedTable{{data, table}, data->duration()};
}

// Keeps the pivot alive, because a newer view may become current before the work is done.
Steps RunOn(std::shared_ptr<Pivot> pivot, std::function<Steps(Pivot&)> work) {
  if (!pivot) co_return NoView();
  co_await work(*pivot);
  co_return Status();
}

}  // namespace

Session::Session(std::shared_ptr<const DataSet> data)
    : data_(std::move(data)), cache_(std::make_shared<QueryCache>()) {}

Session::~Session() = default;

template <typename T, typename Function>
Result<T> Session::WithCurrent(Function function) {
  Result<T> result = NoView();
  if (!current_) return result;
  TP_RETURN_IF_ERROR(WithinMemory([&] {
    result = function(*current_);
    return Status();
  }));
  return result;
}

template <typename T, typename Function>
TaskPtr<T> Session::TaskOnCurrent(Function function) {
  return std::make_unique<Task<T>>([&](T& out) {
    return RunOn(current_, [function, &out](Pivot& pivot) { return function(pivot, out); });
  });
}

Result<QueryInput> Session::InputFor(View view) const {
  const std::string id = view.table.empty() ? data_->default_preset().view.table : view.table;
  QueryInput input{std::move(view)};
  TP_ASSIGN_OR_RETURN(input.main, TimedTableOf(data_, id));
  if (const auto own = defined_.find(id); own != defined_.end())
    input.session_columns = own->second;
  if (baseline_) {
    input.baseline = TimedTableOf(baseline_, id).value_or(TimedTable());
    if (!input.baseline.table)
      input.baseline_problem = Concat("The baseline has no table `", id, "`.");
  } else if (input.view.baseline_range) {
    input.baseline = input.main;
  }
  return input;
}

Result<ViewPlan> Session::Plan(std::string_view view_json, bool is_on_screen) const {
  TP_ASSIGN_OR_RETURN(View view, ParseView(view_json));
  TP_ASSIGN_OR_RETURN(QueryInput input, InputFor(std::move(view)));
  input.is_on_screen = is_on_screen;
  Result<ViewPlan> plan = PlanView(input, cache_->exprs);
  if (plan || !is_on_screen) return plan;
  // Where a default does not fit its formula, the stale variant is the fault to report.
  input.is_on_screen = false;
  return PlanView(input, cache_->exprs);
}

Status Session::DefineColumn(std::string_view table_id, ColumnConfiguration configuration,
                             Composition composition) {
  const View trial{.table = std::string(table_id), .columns = {SpellName(configuration.name)}};
  TP_ASSIGN_OR_RETURN(QueryInput input, InputFor(trial));
  if (!input.baseline.table) input.baseline = input.main;  // One may be opened later.
  input.session_columns.push_back(MakeDataColumn(std::move(configuration), std::move(composition)));
  TP_RETURN_IF_ERROR(PlanView(input, cache_->exprs));
  defined_[input.main.table->descriptor().id] = input.session_columns;
  return {};
}

Steps Session::ComputeView(std::string view_json, ViewResult& result) {
  const auto pivot = std::make_shared<Pivot>(co_await Plan(view_json, true), cache_);
  co_await pivot->Compute(current_);
  const ViewPlan& plan = pivot->plan();
  result = {.view_json = WriteView(plan.view),
            .defined_columns = plan.own_columns,
            .table = &plan.table(),
            .line_count = pivot->line_count(),
            .matched_rows = pivot->tree()[kRootNode].row_count,
            .compared = plan.is_compared(),
            .notices = plan.notices};
  for (const PlannedField& key : plan.keys) result.keys.push_back(key.info);
  for (const PlannedField& column : plan.columns) result.columns.push_back(column.info);
  // The stages of a baseline that has been closed would keep all its memory.
  if (current_ && current_->plan().is_compared() &&
      current_->plan().names.baseline != plan.names.baseline &&
      current_->plan().names.baseline != current_->plan().names.main) {
    cache_->Clear();
  }
  current_ = pivot;
  co_return Status();
}

TaskPtr<ViewResult> Session::SetView(std::string view_json) {
  return std::make_unique<Task<ViewResult>>(
      [&](ViewResult& out) { return ComputeView(std::move(view_json), out); });
}

Steps Session::ComputeFlat(std::string view_json, FlatOptions options,
                           std::shared_ptr<FlatResult>& out) {
  ViewPlan plan = co_await Plan(view_json, false);
  // A check that compares nothing would pass in silence.
  if (!plan.names.baseline_problem.empty()) {
    co_return Fail(ErrorCode::kView, plan.names.baseline_problem);
  }
  co_await tracepivot::ComputeFlat(std::move(plan), std::move(options), cache_, out);
  co_return Status();
}

TaskPtr<std::shared_ptr<FlatResult>> Session::Query(std::string view_json, FlatOptions options) {
  return std::make_unique<Task<std::shared_ptr<FlatResult>>>([&](std::shared_ptr<FlatResult>& out) {
    return ComputeFlat(std::move(view_json), std::move(options), out);
  });
}

Result<std::string> Session::ComparisonOf(std::string_view view_json) {
  TP_ASSIGN_OR_RETURN(const ViewPlan plan, Plan(view_json, true));
  // Rows have no counterparts, so a list of rows gives way to the table's first grouped preset.
  for (const Preset& preset : plan.table().presets()) {
    if (!plan.keys.empty() || plan.asks_for_total || preset.view.groups.empty()) continue;
    View grouped = preset.view;
    grouped.range = plan.view.range;
    grouped.baseline_range = plan.view.baseline_range;
    return ComparisonOf(WriteView(grouped));
  }
  return WriteView(tracepivot::ComparisonOf(plan));
}

Result<Page> Session::ReadPage(uint32_t first, uint32_t count) {
  return WithCurrent<Page>([&](Pivot& pivot) { return tracepivot::ReadPage(pivot, first, count); });
}

Result<KeyPath> Session::PathOf(uint32_t line) {
  return WithCurrent<KeyPath>([&](Pivot& pivot) {
    return pivot.LineAt(line).transform(
        [&](const Pivot::Line& at) { return PathTo(pivot.tree(), at.group); });
  });
}

Result<std::optional<uint32_t>> Session::LineOf(const KeyPath& path) {
  return WithCurrent<std::optional<uint32_t>>([&](Pivot& pivot) {
    return FindGroup(pivot.tree(), path).transform([&](std::optional<NodeId> group) {
      return group ? pivot.LineOf(*group) : std::nullopt;
    });
  });
}

Result<std::optional<RowId>> Session::RowOf(uint32_t line) {
  return WithCurrent<std::optional<RowId>>([&](Pivot& pivot) {
    return pivot.LineAt(line).transform([](const Pivot::Line& at) { return at.row; });
  });
}

Result<Explanation> Session::Explain(uint32_t line, uint32_t column) {
  return WithCurrent<Explanation>(
      [&](Pivot& pivot) { return tracepivot::Explain(pivot, line, column); });
}

Result<std::vector<RowDetail>> Session::RowDetails(RowId row) {
  return WithCurrent<std::vector<RowDetail>>(
      [&](Pivot& pivot) { return tracepivot::RowDetails(pivot, row); });
}

Result<std::optional<std::string>> Session::FilterFor(uint32_t line, int32_t column, bool exclude) {
  return WithCurrent<std::optional<std::string>>(
      [&](Pivot& pivot) { return tracepivot::FilterFor(pivot, line, column, exclude); });
}

Result<std::string> Session::DrillDown(uint32_t line) {
  return WithCurrent<std::string>(
      [&](Pivot& pivot) { return tracepivot::DrillDown(pivot, line).transform(WriteView); });
}

TaskPtr<KeyPath> Session::HottestPath(uint32_t line) {
  return TaskOnCurrent<KeyPath>(
      [line](Pivot& pivot, KeyPath& out) { return FindHottestPath(pivot, line, out); });
}

TaskPtr<std::optional<Match>> Session::Find(std::string text, uint32_t after) {
  return TaskOnCurrent<std::optional<Match>>(
      [text = std::move(text), after](Pivot& pivot, std::optional<Match>& out) {
        return FindText(pivot, text, after, out);
      });
}

TaskPtr<SeriesResult> Session::ComputeSeries(SeriesRequest request) {
  return TaskOnCurrent<SeriesResult>(
      [request = std::move(request)](Pivot& pivot, SeriesResult& out) {
        return tracepivot::ComputeSeries(pivot, request, out);
      });
}

TaskPtr<LanesResult> Session::ComputeLanes(LanesRequest request) {
  return TaskOnCurrent<LanesResult>([request = std::move(request)](Pivot& pivot, LanesResult& out) {
    return tracepivot::ComputeLanes(pivot, request, out);
  });
}

TaskPtr<FlameResult> Session::ComputeFlame(FlameRequest request) {
  return TaskOnCurrent<FlameResult>([request = std::move(request)](Pivot& pivot, FlameResult& out) {
    return tracepivot::ComputeFlame(pivot, request, out);
  });
}

TaskPtr<FormulaPreview> Session::CheckFormula(std::string formula, FormulaUse use) {
  return TaskOnCurrent<FormulaPreview>(
      [formula = std::move(formula), use](Pivot& pivot, FormulaPreview& out) {
        return PreviewFormula(pivot, formula, use, out);
      });
}

}  // namespace tracepivot
