// Queries over one data set and its baseline: what the page, the API and the command line all
// call. Views come and go as JSON. web/src/protocol/session.ts documents the calls.

#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/data_set.h"
#include "core/engine/table_result.h"
#include "core/engine/task.h"
#include "core/query/output/flat_result.h"
#include "core/query/results.h"

namespace tracepivot {

class Pivot;
class QueryCache;
struct QueryInput;
struct ViewPlan;

struct ViewResult {
  std::string view_json;
  std::vector<FieldInfo> keys;
  std::vector<FieldInfo> columns;
  // The view's definitions and named formulas, to be described by TableResult(*table, 0, these).
  std::shared_ptr<const Table> defined_columns;
  const Table* table = nullptr;
  uint32_t line_count = 0;
  uint32_t matched_rows = 0;
  bool compared = false;
  std::vector<std::string> notices;
};

class Session {
 public:
  explicit Session(std::shared_ptr<const DataSet> data);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Null closes the baseline. The current view keeps its old one until it is set again.
  void SetBaseline(std::shared_ptr<const DataSet> baseline) { baseline_ = std::move(baseline); }

  // Adds a composed column that later views of the table can use. A wrong formula, an unknown
  // dependency and a cycle are refused.
  Status DefineColumn(std::string_view table_id, ColumnConfiguration configuration,
                      Composition composition);

  // The view becomes current when its task succeeds. The calls below answer for the current view.
  TaskPtr<ViewResult> SetView(std::string view_json);

  Result<Page> ReadPage(uint32_t first, uint32_t count);
  Result<KeyPath> PathOf(uint32_t line);
  Result<std::optional<uint32_t>> LineOf(const KeyPath& path);
  Result<std::optional<RowId>> RowOf(uint32_t line);
  Result<Explanation> Explain(uint32_t line, uint32_t column);
  Result<std::vector<RowDetail>> RowDetails(RowId row);
  Result<std::optional<std::string>> FilterFor(uint32_t line, int32_t column, bool exclude);
  // The view, as JSON, that lists exactly the rows of a line's group.
  Result<std::string> DrillDown(uint32_t line);
  TaskPtr<KeyPath> HottestPath(uint32_t line);
  TaskPtr<std::optional<Match>> Find(std::string text, uint32_t after);
  TaskPtr<SeriesResult> ComputeSeries(SeriesRequest request);
  TaskPtr<LanesResult> ComputeLanes(LanesRequest request);
  TaskPtr<FlameResult> ComputeFlame(FlameRequest request);
  TaskPtr<FormulaPreview> CheckFormula(std::string formula, FormulaUse use);

  // These two do not touch the current view.
  Result<std::string> ComparisonOf(std::string_view view_json);
  TaskPtr<std::shared_ptr<FlatResult>> Query(std::string view_json, FlatOptions options);

  // For tests, which force the paths that large inputs take.
  QueryCache& cache() { return *cache_; }

 private:
  [[nodiscard]] Result<QueryInput> InputFor(View view) const;
  [[nodiscard]] Result<ViewPlan> Plan(std::string_view view_json, bool is_on_screen) const;
  Steps ComputeView(std::string view_json, ViewResult& result);
  Steps ComputeFlat(std::string view_json, FlatOptions options, std::shared_ptr<FlatResult>& out);

  template <typename T, typename Function>
  Result<T> WithCurrent(Function function);
  template <typename T, typename Function>
  TaskPtr<T> TaskOnCurrent(Function function);

  std::shared_ptr<const DataSet> data_;
  std::shared_ptr<const DataSet> baseline_;
  std::map<std::string, std::vector<DataColumnPtr>, std::less<>> defined_;  // By table.
  std::shared_ptr<QueryCache> cache_;
  std::shared_ptr<Pivot> current_;
};

}  // namespace tracepivot
