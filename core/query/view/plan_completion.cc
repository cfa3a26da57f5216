#include "core/query/view/plan_completion.h"

#include <algorithm>
#include <utility>

#include "core/query/output/format.h"
#include "core/query/regions/regions.h"

namespace tracepivot {
namespace {

// Adds a notice once. A plan is completed a second time if the cache has dropped its result.
void Note(ViewPlan& plan, std::string text) {
  if (!std::ranges::contains(plan.notices, text)) plan.notices.push_back(std::move(text));
}

std::string SpreadLabel(const Spread& spread, uint32_t column) {
  const Spread::Column& chosen = spread.columns()[column];
  if (chosen.is_other()) return "Other";
  if (chosen.value.is_null()) return "(none)";
  const std::string label =
      Format({chosen.value, spread.meaning().type.is_real}, spread.meaning(), {.is_exact = true});
  const bool is_taken = std::ranges::any_of(spread.columns(), [&](const Spread::Column& other) {
    return other.is_other() ? label == "Other" : other.value.is_null() && label == "(none)";
  });
  return is_taken ? SpellText(label) : label;
}

void AddCells(const Spread& spread, ViewPlan& plan, ExprPool& pool) {
  std::vector<PlannedField> cells;
  for (uint32_t index = 0; index < spread.size(); ++index) {
    const CellKey& key = spread.columns()[index].key;
    const std::string value = key.empty() || !key[0] ? SpreadLabel(spread, index) : *key[0];
    for (const PlannedField& selection : plan.columns) {
      PlannedField& cell = cells.emplace_back(selection);
      cell.expr = ExprBuilder(pool).Scope(Op::kCell, SpellCell(key), selection.expr);
      cell.field.cell = key;
      cell.info.name = Concat(value, ": ", selection.info.name);
      cell.info.spread_index = index;
      cell.info.sort_index.reset();
      const auto term = std::ranges::find(plan.sort, cell.expr, &SortTerm::value);
      if (term != plan.sort.end()) cell.info.sort_index = term - plan.sort.begin();
    }
  }
  plan.columns.insert(plan.columns.begin(), cells.begin(), cells.end());
}

void NoteSpread(const Spread& spread, ViewPlan& plan) {
  const std::string key = Excerpt(plan.spread->info.name);
  if (spread.merged_count() > 0) {
    Note(plan, Concat("`", key, "` has more than ", kMaxSpreadValues, " values, so the ",
                      spread.merged_count(), " with the fewest rows are in `Other`."));
  }
  for (size_t i = 0; i < plan.sort.size(); ++i) {
    const ExprPtr& value = plan.sort[i].value;
    if (!value || value->op != Op::kCell || spread.Find(*value) < spread.size()) continue;
    const CellKey& wanted = *plan.view.sort[i].cell;
    Note(plan,
         Concat("`", key, "` has no column `",
                Excerpt(wanted.empty() ? "Other" : wanted[0].value_or("(none)")), "` to sort by."));
  }
}

std::string Several(size_t count, std::string_view thing) {
  return Concat(count, " ", thing, count == 1 ? "" : "s");
}

// If some files have times, only those count: a kallsyms beside a perf.data is no second recording.
size_t CountRecordings(const Table& table) {
  const auto timed = std::ranges::count_if(table.files(), [](const FileTimes& file) {
    return file.clock != 0 || file.span.start != 0 || file.span.end != 0;
  });
  return timed > 0 ? static_cast<size_t>(timed) : table.files().size();
}

void NoteRuns(const GroupTree& tree, const std::vector<ExprPtr>& formulas, ViewPlan& plan) {
  const auto any = [&formulas](auto test) {
    return std::ranges::any_of(formulas, [&](const ExprPtr& expr) { return expr && test(*expr); });
  };
  const AtomTable& atoms = tree.atoms();
  if (any(UsesRuns) && atoms.has_rows_in_no_run()) {
    Note(plan, Concat("Rows where `", Excerpt(plan.run->info.name), "` is null are in no run."));
  }
  if (!plan.is_compared()) return;
  if (any(TestsRuns) && !CanTestRuns(tree)) {
    Note(plan, Concat("Too few runs to tell whether a change is real: this side has ",
                      Several(atoms.runs(Side::kMain)->size(), "run"), " and the baseline ",
                      atoms.runs(Side::kBaseline)->size(), ", and each needs at least 2."));
  }

  const bool compares_sums =
      any([](const Expr& expr) { return Uses(expr, Op::kBaseline) && !UsesRuns(expr); });
  if (plan.run && compares_sums) {
    const size_t runs = atoms.runs(Side::kMain)->size();
    const size_t baseline_runs = atoms.runs(Side::kBaseline)->size();
    if (runs == baseline_runs) return;
    Note(plan, Concat("This side has ", Several(runs, "run"), " and the baseline ", baseline_runs,
                      ", so their sums are not comparable. Compare them with per_run()."));
    return;
  }
  const size_t files = CountRecordings(plan.table());
  const size_t baseline_files = CountRecordings(*plan.names.baseline);
  if (files == baseline_files || (any(UsesRuns) && !compares_sums)) return;
  Note(plan, Concat("This side has ", Several(files, "file"), " and the baseline ", baseline_files,
                    ", so their sums are not comparable. If they are repeated runs, compare them ",
                    "with `--run file` and per_run()."));
}

}  // namespace

std::string CellPrefix(const GroupTree& tree, const PlannedField& column) {
  const std::optional<uint32_t> cell = column.info.spread_index;
  return cell ? SpreadLabel(*tree.atoms().spread(), *cell) + ": " : "";
}

bool CanTestRuns(const GroupTree& tree) {
  return tree.atoms().runs(Side::kMain)->size() >= 2 &&
         tree.atoms().runs(Side::kBaseline)->size() >= 2;
}

void DescribeDivisions(const GroupTree& tree, const ViewPlan& plan, ViewResult& out) {
  const RowSelection& selection = *tree.main().selection();
  if (selection.regions()) {
    const TimeRange range = selection.context().read.range.value_or(kAllTime);
    const auto count = std::ranges::count_if(selection.regions()->all(), [&](const Region& region) {
      return region.time.start < range.end && range.start < region.time.end;
    });
    const int64_t length = selection.context().range_length;
    out.regions = {static_cast<uint32_t>(count), length, Format(length, {kDurationType})};
  }
  if (const Spread* spread = tree.atoms().spread()) {
    out.spread = {plan.spread->info};
    for (uint32_t column = 0; column < spread->size(); ++column) {
      out.spread->labels.push_back(SpreadLabel(*spread, column));
      out.spread->cells.push_back(spread->columns()[column].key);
    }
  }
  if (plan.run) {
    out.runs = {plan.run->info, tree.atoms().runs(Side::kMain)->size()};
    if (plan.is_compared()) out.runs->baseline_count = tree.atoms().runs(Side::kBaseline)->size();
  }
}

void CompletePlan(const GroupTree& tree, const ExprPtr& check, ViewPlan& plan, ExprPool& pool) {
  std::erase_if(plan.columns,
                [](const PlannedField& column) { return column.field.cell.has_value(); });
  std::vector<ExprPtr> formulas = {check, plan.having};
  for (const PlannedField& column : plan.columns) formulas.push_back(column.expr);
  for (const SortTerm& term : plan.sort) formulas.push_back(term.value);
  NoteRuns(tree, formulas, plan);
  if (const Spread* spread = tree.atoms().spread()) {
    NoteSpread(*spread, plan);
    AddCells(*spread, plan, pool);
  }
}

}  // namespace tracepivot
