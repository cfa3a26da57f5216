// The session's calls, and the tasks through which the long ones run.

#include <utility>

#include "core/engine/session.h"
#include "wasm/data_set_bindings.h"
#include "wasm/flat_result_bindings.h"
#include "wasm/from_js.h"
#include "wasm/script_values.h"
#include "wasm/table_bindings.h"
#include "wasm/to_js.h"

namespace tracepivot::wasm {
namespace {

template <TypeText Name>
using Started = Js<Name, Wrapping::kTask>;

// Deleting it cancels the work.
struct TaskHandle {
  [[nodiscard]] Outcome<"boolean"> Step(double milliseconds) const {
    return Attempt([&] { return ToJs(job->Step(milliseconds)); });
  }
  [[nodiscard]] Outcome<"unknown"> Value() const { return Attempt(value_to_js); }

  std::shared_ptr<Session> session;  // Before the job, so that it is destroyed after it.
  std::shared_ptr<Job> job;
  std::function<Result<val>()> value_to_js;
};

class SessionHandle {
 public:
  explicit SessionHandle(const DataSetHandle& data)
      : data_(data.data), session_(std::make_shared<Session>(data_)) {}

  void SetBaseline(const DataSetHandle& baseline) {
    baseline_ = baseline.data;
    session_->SetBaseline(baseline_);
  }

  void CloseBaseline() { SetBaseline({}); }

  Outcome<"void"> DefineColumn(const std::string& table,
                               const Js<"Wire.ColumnConfiguration">& configuration,
                               const Js<"Wire.Composition">& composition) {
    return Attempt([&] {
      return ToJs(session_->DefineColumn(table, ConfigurationFromJs(configuration),
                                         CompositionFromJs(composition)));
    });
  }

  Started<"Wire.ViewOutline"> SetView(const std::string& view) {
    const auto to_js = [data = data_](const ViewResult& result) -> val {
      const Table& table = *result.table;
      return Object()
          .Set("view", ParseJson(result.view_json))
          .Set("keys", result.keys)
          .Set("columns", result.columns)
          .Set("lineCount", result.line_count)
          .Set("matchedRows", result.matched_rows)
          .Set("tableRows", table.row_count())
          .Set("compared", result.compared)
          .Set("notices", result.notices)
          .Set("definedColumns", TableToJs(data, table, data->duration(), result.defined_columns));
    };
    return Attempt([&] { return TaskToJs(session_->SetView(view), to_js); });
  }

  Outcome<"Wire.Page"> ReadPage(uint32_t first, uint32_t count) {
    return Attempt([&] { return ToJs(session_->ReadPage(first, count)); });
  }

  Outcome<"Wire.KeyPath"> PathOf(uint32_t line) {
    return Attempt([&] { return ToJs(session_->PathOf(line)); });
  }

  Outcome<"number | null"> LineOf(const Js<"Wire.KeyPath">& path) {
    return Attempt([&] { return ToJs(session_->LineOf(KeyPathFromJs(path))); });
  }

  Outcome<"number | null"> RowOf(uint32_t line) {
    return Attempt([&] { return ToJs(session_->RowOf(line)); });
  }

  Outcome<"Wire.Explanation"> Explain(uint32_t line, uint32_t column) {
    return Attempt([&] { return ToJs(session_->Explain(line, column)); });
  }

  Outcome<"Wire.RowDetail[]"> RowDetails(RowId row) {
    return Attempt([&] { return ToJs(session_->RowDetails(row)); });
  }

  Outcome<"string | null"> FilterFor(uint32_t line, int32_t column, bool exclude) {
    return Attempt([&] { return ToJs(session_->FilterFor(line, column, exclude)); });
  }

  Outcome<"Wire.FullView"> DrillDown(uint32_t line) {
    return Attempt([&] { return session_->DrillDown(line).transform(ParseJson); });
  }

  Started<"Wire.KeyPath"> HottestPath(uint32_t line) {
    return Attempt([&] { return TaskToJs(session_->HottestPath(line)); });
  }

  Started<"Wire.Match | null"> Find(const std::string& text, uint32_t after) {
    return Attempt([&] { return TaskToJs(session_->Find(text, after)); });
  }

  Started<"Wire.SeriesResult"> ComputeSeries(const Js<"Wire.SeriesRequest">& request) {
    return Attempt([&] { return TaskToJs(session_->ComputeSeries(SeriesRequestFromJs(request))); });
  }

  Started<"Wire.LanesResult"> ComputeLanes(const Js<"Wire.LanesRequest">& request) {
    return Attempt([&] { return TaskToJs(session_->ComputeLanes(LanesRequestFromJs(request))); });
  }

  Started<"Wire.FlameResult"> ComputeFlame(const Js<"Wire.FlameRequest">& request) {
    return Attempt([&] { return TaskToJs(session_->ComputeFlame(FlameRequestFromJs(request))); });
  }

  Started<"Wire.FormulaPreview"> CheckFormula(const std::string& formula,
                                              const Js<"Wire.FormulaUse">& use_name) {
    const auto use = EnumFromJs<FormulaUse>(use_name, {"column", "group", "filter", "having"});
    return Attempt([&] { return TaskToJs(session_->CheckFormula(formula, use)); });
  }

  Outcome<"Wire.FullView"> ComparisonOf(const std::string& view) {
    return Attempt([&] { return session_->ComparisonOf(view).transform(ParseJson); });
  }

  Started<"FlatResult"> Query(const std::string& view, const Js<"Wire.FlatOptions">& given) {
    return Attempt([&] {
      FlatOptions options{.fail_if = TextOf(given, "failIf")};
      if (given["limit"].isNumber()) options.limit = given["limit"].as<uint32_t>();
      return TaskToJs(session_->Query(view, std::move(options)),
                      [self = *this](const std::shared_ptr<FlatResult>& result) {
                        return FlatResultToJs(std::make_shared<SessionHandle>(self), result,
                                              self.DiagnosticsOfBothSides());
                      });
    });
  }

 private:
  template <typename T, typename Convert>
  val TaskToJs(TaskPtr<T> task, Convert to_js) {
    const T* value = &task->value();
    return val(TaskHandle{session_, std::move(task), [value, to_js] { return to_js(*value); }});
  }

  template <typename T>
  val TaskToJs(TaskPtr<T> task) {
    return TaskToJs(std::move(task), [](const T& value) { return ToJs(value); });
  }

  [[nodiscard]] std::vector<FileDiagnostic> DiagnosticsOfBothSides() const {
    std::vector<FileDiagnostic> all = data_->diagnostics();
    if (baseline_) all.append_range(baseline_->diagnostics());
    return all;
  }

  std::shared_ptr<const DataSet> data_;
  std::shared_ptr<const DataSet> baseline_;
  std::shared_ptr<Session> session_;
};

Js<"Wire.FunctionInfo[]"> ListFunctions() {
  return ToJs(std::vector(Functions().begin(), Functions().end()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(sessions) {
  emscripten::function("functions", &ListFunctions);
  emscripten::class_<TaskHandle>("Task")
      .function("step(milliseconds)", &TaskHandle::Step)
      .function("value", &TaskHandle::Value);
  emscripten::class_<SessionHandle>("Session")
      .constructor<const DataSetHandle&>()
      .function("setBaseline(baseline)", &SessionHandle::SetBaseline)
      .function("closeBaseline", &SessionHandle::CloseBaseline)
      .function("defineColumn(table, configuration, composition)", &SessionHandle::DefineColumn)
      .function("setView(viewJson)", &SessionHandle::SetView)
      .function("page(first, count)", &SessionHandle::ReadPage)
      .function("pathOf(line)", &SessionHandle::PathOf)
      .function("lineOf(path)", &SessionHandle::LineOf)
      .function("rowOf(line)", &SessionHandle::RowOf)
      .function("explain(line, column)", &SessionHandle::Explain)
      .function("rowDetails(row)", &SessionHandle::RowDetails)
      .function("filterFor(line, column, exclude)", &SessionHandle::FilterFor)
      .function("drillDown(line)", &SessionHandle::DrillDown)
      .function("hottestPath(line)", &SessionHandle::HottestPath)
      .function("find(text, after)", &SessionHandle::Find)
      .function("series(request)", &SessionHandle::ComputeSeries)
      .function("lanes(request)", &SessionHandle::ComputeLanes)
      .function("flame(request)", &SessionHandle::ComputeFlame)
      .function("checkFormula(formula, use)", &SessionHandle::CheckFormula)
      .function("comparisonOf(viewJson)", &SessionHandle::ComparisonOf)
      .function("query(viewJson, options)", &SessionHandle::Query);
}

}  // namespace tracepivot::wasm
