#include "core/query/output/flat_query.h"

#include <algorithm>
#include <utility>

#include "core/query/output/page.h"
#include "core/query/pivot/group_search.h"
#include "core/query/view/idle_range.h"
#include "core/query/view/plan_completion.h"
#include "core/query/view/view_document.h"

namespace tracepivot {
namespace {

enum Verdict : uint8_t { kFailed, kNew, kRemoved };

std::string HeadingOf(const PlannedField& planned) {
  const Field& field = planned.field;
  if (field.compare == Comparison::kNone)
    return field.label.empty() ? planned.info.name : field.label;
  const std::string& label = planned.info.label;
  const std::string form = ReplaceAll(ComparisonName(field.compare), "_percent", " %");
  // Not "Change (change %)".
  if (label == "Change" && form.starts_with("change")) return label + form.substr(label.size());
  return Concat(label, " (", form, ")");
}

class FlatLines final : public FlatResult {
 public:
  FlatLines(ViewPlan plan, std::shared_ptr<QueryCache> cache)
      : plan_(std::move(plan)), cache_(std::move(cache)) {}

  Steps Compute(FlatOptions options) {
    FieldPlanner planner(plan_.names, cache_->exprs);
    fail_if_ = co_await planner.PlanCondition(options.fail_if, {}, "fail-if");
    NoteOnCheck(planner.notices());
    co_await PlanRunsFor(fail_if_, plan_, cache_->exprs);
    const bool lists_rows = plan_.keys.empty() && !plan_.asks_for_total && !fail_if_;
    for (GroupingSpec& side : plan_.sides) {
      if (lists_rows) side.aggregates.clear();
    }
    co_await cache_->TreeFor(plan_.sides, tree_);
    CompletePlan(*tree_, fail_if_, plan_, cache_->exprs);
    if (lists_rows) {
      rows_ = std::make_unique<RowList>(tree_, kRootNode);
      co_await rows_->Compute(plan_.having, plan_.sort, options.limit.value_or(UINT32_MAX),
                              cache_->tuning);
    } else {
      co_await SelectGroups(options.limit);
    }
    const auto all_lines = static_cast<uint32_t>(lists_rows ? rows_->size() : groups_.size());
    line_count = std::min(all_lines, options.limit.value_or(all_lines));
    if (!lists_rows && groups_.size() > 1) co_await SortGroups();
    if (lists_rows) co_await rows_->Prepare(0, line_count);
    groups_.resize(lists_rows ? 0 : line_count);
    if (notes_only_listed_) NoteOneSidedGroups();
    for (const PlannedField& column : plan_.columns) {
      co_await (lists_rows ? rows_->Prepare(column.expr) : tree_->PrepareFor(column.expr, groups_));
    }
    Describe();
    co_return Status();
  }

  Batch Evaluate(uint32_t first, uint32_t count) override {
    first = std::min(first, line_count);
    count = std::min(count, line_count - first);
    const std::vector<uint32_t> ids =
        rows_ ? rows_->Read(first, count)
              : std::vector(groups_.begin() + first, groups_.begin() + first + count);
    std::vector<Values> all;
    for (int level = 0; level < tree_->level_count(); ++level) {
      all.push_back({KeysOf(level, ids), tree_->KeyMeaning(level), {.is_exact = true}});
    }
    for (const PlannedField& column : plan_.columns) {
      Vector cells(0, column.expr->type().is_real);
      for (size_t done = 0; done < count; done += kBatchSize) {
        const auto part = std::span(ids).subspan(done, std::min<size_t>(kBatchSize, count - done));
        cells.Append(rows_ ? rows_->Evaluate(column.expr, RowBatch(part))
                           : tree_->Evaluate(column.expr, part));
      }
      all.push_back({std::move(cells), column.expr->meaning, StyleOf(column)});
    }
    if (fail_if_) {
      Vector verdicts(count, false);
      for (size_t i = 0; i < count; ++i) verdicts[i] = Cell::Integer(verdicts_[ids[i]]);
      all.push_back({std::move(verdicts), {kTextType, &verdict_names_}, {}});
    }
    return {count, std::move(all)};
  }

 private:
  void NoteOnCheck(std::vector<std::string> of_check) {
    if (plan_.view.range && plan_.table().roles().start && FollowsRange(fail_if_)) {
      of_check.push_back(NoticeOfIdleRange("The range", *plan_.view.range, plan_.trace_duration));
    }
    for (std::string& notice : of_check) {
      if (notice.empty() || std::ranges::contains(plan_.notices, notice)) continue;
      plan_.notices.push_back(std::move(notice));
    }
  }

  void Describe() {
    for (const PlannedField& key : plan_.keys) {
      const ValueType type = tree_->KeyMeaning(static_cast<int>(key.info.index)).type;
      columns.push_back({key.info.name, type, HeadingOf(key)});
    }
    for (const PlannedField& column : plan_.columns) {
      // The margins come last, and their names have no value before them.
      const auto margin = std::find_if(
          plan_.columns.rbegin(), plan_.columns.rend(),
          [&](const PlannedField& other) { return other.info.index == column.info.index; });
      columns.push_back(
          {column.info.name, column.expr->type(), CellPrefix(*tree_, column) + HeadingOf(*margin)});
    }
    if (fail_if_) columns.push_back({"status", kTextType, "status"});
    for (const std::string_view name : {kFailedStatus, "new", "removed"})
      verdict_names_.Intern(name);
    notices.insert(notices.begin(), plan_.notices.begin(), plan_.notices.end());
  }

  // Their cells are merely empty on one side, which is easy to miss.
  void NoteOneSidedGroups() {
    constexpr size_t kMostNamed = 5;
    if (!plan_.is_compared() || plan_.keys.empty()) return;
    for (const bool is_new : {true, false}) {
      std::string names;
      size_t count = 0;
      for (const NodeId group : groups_) {
        const GroupTree::Node& node = (*tree_)[group];
        if (is_new ? node.in_baseline : node.row_count > 0) continue;
        if (++count > kMostNamed) continue;
        names += Concat(count > 1 ? ", " : "", "`", Excerpt(LabelText(*tree_, group)), "`");
      }
      if (count > kMostNamed) names += Concat(" and ", count - kMostNamed, " more");
      if (count == 0) continue;
      notices.push_back(Concat(is_new ? "Not in" : "Only in", " the baseline: ", names, "."));
    }
  }

  // The view's own, and then the keys.
  [[nodiscard]] std::vector<SortTerm> SortTerms() const {
    std::vector<SortTerm> terms = plan_.sort;
    for (int level = 0; level < tree_->level_count(); ++level) terms.push_back({.level = level});
    return terms;
  }

  Steps SelectGroups(std::optional<uint32_t> limit) {
    // A check counts past the limit. So does the note on groups that only one side has, but for the
    // frames of stacks, of which there may be millions.
    const bool looks_at_all = fail_if_ || (plan_.is_compared() && !tree_->nests());
    notes_only_listed_ = limit && !looks_at_all;
    GroupSearch search{plan_.having, looks_at_all ? std::nullopt : limit, SortTerms()};
    co_await FindInnermost(*tree_, std::move(search), cache_->tuning, groups_);
    if (!fail_if_) {
      if (!notes_only_listed_) NoteOneSidedGroups();
      co_return Status();
    }

    Vector passes;
    checked_count = static_cast<uint32_t>(groups_.size());
    co_await tree_->EvaluateInSteps(fail_if_, groups_, passes);
    for (size_t i = 0; i < groups_.size(); ++i) {
      const GroupTree::Node& node = (*tree_)[groups_[i]];
      const bool in_main = node.row_count > 0;
      if (passes[i].is_true()) {
        verdicts_[groups_[i]] = kFailed;
        ++failed_count;
      } else if (plan_.is_compared() && in_main != node.in_baseline) {
        verdicts_[groups_[i]] = in_main ? kNew : kRemoved;
        ++(in_main ? new_count : removed_count);
      }
    }
    std::erase_if(groups_, [this](NodeId group) { return !verdicts_.contains(group); });
    co_return TestsRuns(*fail_if_) ? SummarizeRuns() : Status();
  }

  Status SummarizeRuns() {
    const uint32_t runs = tree_->atoms().runs(Side::kMain)->size();
    const uint32_t baseline_runs = tree_->atoms().runs(Side::kBaseline)->size();
    // With no verdict for any group, the check would pass in silence.
    if (failed_count == 0 && !CanTestRuns(*tree_)) {
      return Fail(ErrorCode::kView, "The check cannot pass: there are too few runs to tell. This ",
                  "side has ", runs, " and the baseline ", baseline_runs,
                  ", and each needs at least 2.");
    }
    summary = Concat(failed_count, " of ", checked_count, checked_count == 1 ? " group" : " groups",
                     " failed the check, over ", runs, " runs against the baseline's ",
                     baseline_runs, ".");
    if (new_count + removed_count > 0) {
      summary += Concat(" Besides: ", new_count, " new, ", removed_count, " removed.");
    }
    return {};
  }

  [[nodiscard]] Vector KeysOf(int level, std::span<const NodeId> groups) const {
    Vector keys(groups.size(), tree_->KeyMeaning(level).type.is_real);
    for (size_t i = 0; i < groups.size(); ++i) keys[i] = tree_->KeyOf(groups[i], level);
    return keys;
  }

  Steps SortGroups() {
    const std::vector<SortTerm> terms = SortTerms();
    std::vector<SortKey> keys;
    std::vector<Vector> values;
    for (const SortTerm& term : terms) {
      const Meaning meaning = term.level ? tree_->KeyMeaning(*term.level) : term.value->meaning;
      keys.push_back({meaning, term.descending, term.absolute});
      values.push_back(term.level ? KeysOf(*term.level, groups_) : Vector());
      if (!term.level) co_await tree_->EvaluateInSteps(term.value, groups_, values.back());
    }
    Ordering ordering(std::move(keys), groups_.size(), cache_->tuning);
    ordering.Add(std::move(values));
    ordering.FinishAdding();
    co_await ordering.SettleInSteps(0, line_count);
    std::vector<NodeId> sorted(line_count);
    for (uint32_t i = 0; i < line_count; ++i) sorted[i] = groups_[ordering[i]];
    groups_ = std::move(sorted);
    co_return Status();
  }

  ViewPlan plan_;
  std::shared_ptr<QueryCache> cache_;
  std::shared_ptr<GroupTree> tree_;
  std::unique_ptr<RowList> rows_;  // Either this, or the groups.
  std::vector<NodeId> groups_;
  bool notes_only_listed_ = false;
  ExprPtr fail_if_;
  HashMap<NodeId, Verdict> verdicts_;
  StringPool verdict_names_;
};

}  // namespace

Steps ComputeFlat(ViewPlan plan, FlatOptions options, std::shared_ptr<QueryCache> cache,
                  std::shared_ptr<FlatResult>& out) {
  const auto lines = std::make_shared<FlatLines>(std::move(plan), std::move(cache));
  co_await lines->Compute(std::move(options));
  out = lines;
  co_return Status();
}

}  // namespace tracepivot
