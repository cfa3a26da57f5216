#include "core/query/sql/sql_groups.h"

#include <algorithm>
#include <utility>

#include "core/query/formula/functions.h"

namespace tracepivot {

using Of = Subquery::Of;

std::string Subquery::Select(SqlWriter& writer, std::string_view hint, const std::string& value) {
  for (const auto& [known, column] : columns) {
    if (known == value) return column;
  }
  return columns.emplace_back(value, writer.NewName(hint)).second;
}

// Follows GroupDomain and GroupTree in core/query/pivot.
class SqlGroups::Domain final : public SqlDomain {
 public:
  Domain(SqlGroups& groups, JoinedLines& from, GroupPlace place)
      : SqlDomain(groups.writer_), groups_(groups), from_(from), place_(place) {}

  Sql RowCount() {
    const std::optional<Sql> only = groups_.TestOfSelf(place_);
    return Aggregated("row_count", only ? writer().Fill("countIf({0})", {*only}) : Sql{"count()"});
  }

 private:
  Sql Supply(const Expr& expr) override {
    switch (expr.op) {
      case Op::kAggregate:
        return Aggregated(expr.args.empty() ? "count_all" : expr.spelling,
                          groups_.rows_.Aggregate(expr, groups_.TestOfSelf(place_)));
      case Op::kRangeLength:
        return is_in_run() ? LengthOfRun() : groups_.rows_.RangeLength();
      case Op::kTotal:
        return At({.by_frames = place_.by_frames}, *expr.args[0]);
      case Op::kParent:
        return InParent(*expr.args[0]);
      case Op::kSelf:
        return At({place_.key_count, place_.frames_up, true, place_.by_frames}, *expr.args[0]);
      case Op::kInclusive:
        return Inclusive(*expr.args[0]);
      case Op::kRunCount:
        return RunCount();
      case Op::kPerRun:
      case Op::kRunStddev:
        return WriteCall(writer(), expr, {ValuesOfRuns(*expr.args[0])});
      default:
        TP_CHECK(expr.op == Op::kGroupsOnly);
        return Write(*expr.args[0]);
    }
  }

  [[nodiscard]] bool is_in_run() const { return from_.lines->of == Of::kGroupsInRuns; }

  Sql At(GroupPlace place, const Expr& expr) { return groups_.Write(expr, from_, place); }

  Sql Aggregated(std::string_view hint, const Sql& aggregate) {
    Subquery& groups = groups_.Find(is_in_run() ? Of::kGroupsInRuns : Of::kGroups, place_);
    return groups_.Reach(from_, groups, place_, hint, aggregate);
  }

  // A frame's parent is its caller, and the outermost frame's is the group of the key before.
  Sql InParent(const Expr& expr) {
    if (place_.key_count == 0) return WriteNull(expr.type());
    const size_t level = place_.key_count - 1;
    Sql outer = At({.key_count = level, .by_frames = place_.by_frames}, expr);
    if (!groups_.Nests(level)) return outer;
    const uint32_t up = place_.frames_up + 1;
    return WriteChoice(writer(), {Concat("length(", groups_.KeyOf(from_, level), ") > ", up)},
                       At({place_.key_count, up, false, place_.by_frames}, expr), outer);
  }

  Sql Inclusive(const Expr& expr) {
    GroupPlace place = place_;
    place.is_self = false;
    if (place.key_count == 0) return At(place, expr);
    std::vector<std::string> tests;
    if (groups_.spec_.frames && !place.by_frames) {
      place.by_frames = true;
      tests.push_back(Domain(groups_, from_, place).RowCount().text + " > 0");
    } else {
      for (size_t level = 0; level < place.key_count; ++level) {
        if (groups_.KeyAt(level, place.by_frames).array_join.empty()) continue;
        const std::string key = groups_.KeyOf(from_, level);
        tests.push_back(Concat(groups_.Nests(level) ? "notEmpty(" : "isNotNull(", key, ")"));
      }
    }
    const Sql none = WriteNull(expr.type());
    return tests.empty() ? none
                         : WriteChoice(writer(), {Join(tests, " OR ")}, At(place, expr), none);
  }

  Sql RunCount() {
    const char* form = SqlFormsOf("run_count").any;
    return groups_.rows_.OverAllRows("run_count", writer().Fill(form, {groups_.RunKey()}));
  }

  // A run in which the group has no rows gives 0 for an amount, and is otherwise left out.
  Sql ValuesOfRuns(const Expr& expr) {
    Subquery& values = groups_.Find(Of::kValuesOfRuns, place_);
    Domain in_run(groups_, values.runs, {place_.key_count, 0, place_.is_self, place_.by_frames});
    const Sql value = WriteReal(writer(), in_run.Write(expr));
    const Sql list = place_.is_self
                         ? writer().Fill("groupArrayIf({0}, {1} > 0)", {value, in_run.RowCount()})
                         : writer().Fill("groupArray({0})", {value});
    Sql found = groups_.Reach(from_, values, place_, "run_values", list);
    return IsAmount(expr) ? writer().Fill("arrayResize({*})", {found, RunCount()}) : found;
  }

  Sql LengthOfRun() {
    if (!groups_.plan_.table().roles().start) return WriteNumber(0);
    if (!groups_.AreRunsFiles()) {
      return writer().Refuse("`range_length` in a function over runs",
                             "only a run that is a file has a known length");
    }
    if (groups_.rows_.range()) return groups_.rows_.RangeLength();
    const std::string length = Concat("max(", QuoteName(groups_.source_.file_duration), ")");
    return Aggregated("run_length", {length, kBitsOfInt64});
  }

  SqlGroups& groups_;
  JoinedLines& from_;
  GroupPlace place_;
};

SqlGroups::SqlGroups(SqlWriter& writer, const SqlSource& source, const ViewPlan& plan)
    : writer_(writer),
      source_(source),
      plan_(plan),
      spec_(plan.sides.front()),
      rows_(writer, source, spec_.selection),
      run_name_(writer.NewName("key_run")) {
  for (const PlannedField& key : plan.keys) {
    keys_.push_back(PlanKey(key.expr, writer.NewName("key_" + key.info.name)));
  }
  if (spec_.frames) frames_ = PlanKey(spec_.frames, keys_[spec_.frames_level].name);
}

SqlGroups::Key SqlGroups::PlanKey(const ExprPtr& expr, std::string name) {
  Key key{expr, std::move(name), rows_.Write(*expr)};
  if (expr->type() != kPathType) return key;
  const bool is_flat = expr->meaning.hierarchy.order == PathOrder::kFlat;
  const std::vector<Sql> args = {key.value,
                                 {writer_.NewName(is_flat ? "frame_name" : "frame_depth")},
                                 WriteInOrder(writer_, key.value, expr->meaning)};
  key.has_frame = writer_.Fill("notEmpty({0})", args);
  if (is_flat) {
    key.array_join = writer_.Fill("$each_frame({0}) AS {1}", args).text;
    key.value = args[1];
    key.ends_here = writer_.Fill("{1} = {0}[-1]", args);
    return key;
  }
  key.array_join = writer_.Fill("$depths_of({0}) AS {1}", args).text;
  key.value = writer_.Fill("arraySlice({2}, 1, {1})", args);
  // In a tree of callers, a row can end only at the first frame. Names::ends_at_focus says if it
  // does.
  key.ends_here = writer_.Fill(expr->op == Op::kCallers ? "{1} = 1" : "{1} = length({0})", args);
  return key;
}

const SqlGroups::Key& SqlGroups::KeyAt(size_t level, bool by_frames) {
  return by_frames && frames_ && level == spec_.frames_level ? *frames_ : keys_[level];
}

bool SqlGroups::Nests(size_t level) const {
  const Expr& key = *keys_[level].expr;
  return key.type() == kPathType && key.meaning.hierarchy.order != PathOrder::kFlat;
}

std::string SqlGroups::KeyOf(const JoinedLines& from, size_t level) const {
  return Concat(from.lines->name, ".", keys_[level].name);
}

// Whether a row counts for self(): its path ends at the group's frame, in the innermost key for
// which the row has a path.
std::optional<Sql> SqlGroups::TestOfSelf(GroupPlace place) {
  std::optional<Sql> test;
  for (size_t level = 0; place.is_self && level < place.key_count; ++level) {
    const Key& key = KeyAt(level, place.by_frames);
    if (key.array_join.empty()) continue;
    test = writer_.Fill("if({*})", {key.has_frame, key.ends_here, test.value_or(Sql{"true"})});
  }
  return test;
}

bool SqlGroups::AreRunsFiles() const { return rows_.IsFileName(*spec_.run); }

// Files that were exported apart may have the same name.
Sql SqlGroups::RunKey() {
  const Sql key = rows_.Write(*spec_.run);
  return AreRunsFiles() ? writer_.Fill("concat({0}, '/', {1})", {{QuoteName(source_.trace)}, key})
                        : key;
}

Subquery& SqlGroups::Find(Of of, GroupPlace place) {
  const bool by_frames = place.by_frames && place.key_count > spec_.frames_level;
  for (const auto& known : subqueries_) {
    if (known->of == of && known->key_count == place.key_count && known->by_frames == by_frames) {
      return *known;
    }
  }
  std::string hint =
      place.key_count == 0 ? "in_total" : "by_" + plan_.keys[place.key_count - 1].info.name;
  if (by_frames) hint = "inclusive_" + hint;
  if (of == Of::kGroupsInRuns) hint = "each_run_" + hint;
  if (of == Of::kValuesOfRuns) hint = "all_runs_" + hint;
  auto added = std::make_unique<Subquery>(of, place.key_count, by_frames,
                                          writer_.NewName(of == Of::kRows ? "listed" : hint));
  if (of == Of::kValuesOfRuns) added->runs.lines = &Find(Of::kGroupsInRuns, place);
  return *subqueries_.emplace_back(std::move(added));
}

Sql SqlGroups::Write(const Expr& expr, JoinedLines& from, GroupPlace place) {
  return Domain(*this, from, place).Write(expr);
}

Sql SqlGroups::Reach(JoinedLines& from, Subquery& groups, GroupPlace place, std::string_view hint,
                     const Sql& value) {
  const std::string column = groups.Select(writer_, hint, value.text);
  if (&groups == from.lines && place.frames_up == 0) {
    return {Concat(groups.name, ".", column), value.bits};
  }
  auto join = std::ranges::find_if(from.joins, [&](const JoinedLines::Join& known) {
    return known.groups == &groups && known.frames_up == place.frames_up;
  });
  if (join == from.joins.end()) {
    const std::string name = place.frames_up == 0 ? groups.name : writer_.NewName("caller");
    join = from.joins.insert(join, {&groups, place.frames_up, name});
  }
  return {Concat(join->name, ".", column), value.bits};
}

std::string SqlGroups::FromClause(const JoinedLines& from, std::string_view indent) const {
  std::string clause = Concat("\n", indent, "FROM ", from.lines->name);
  for (const auto& [groups, frames_up, name] : from.joins) {
    std::vector<std::string> tests;
    for (size_t level = 0; level < groups->key_count; ++level) {
      std::string own = KeyOf(from, level);
      if (frames_up > 0 && level + 1 == groups->key_count) {
        own = Concat("arraySlice(", own, ", 1, -", frames_up, ")");
      }
      tests.push_back(Concat(own, " IS NOT DISTINCT FROM ", name, ".", keys_[level].name));
    }
    if (groups->of == Of::kGroupsInRuns) {
      tests.push_back(Concat(from.lines->name, ".", run_name_, " = ", name, ".", run_name_));
    }
    clause += Concat("\n", indent, tests.empty() ? "CROSS" : "LEFT", " JOIN ", groups->name);
    if (name != groups->name) clause += " AS " + name;
    if (!tests.empty()) clause += " ON " + Join(tests, " AND ");
  }
  return clause;
}

std::string SqlGroups::SelectOf(const Subquery& subquery) {
  const bool reads_rows = subquery.of != Of::kValuesOfRuns;
  std::vector<std::string> columns;
  std::vector<std::string> key_names;
  std::string from =
      reads_rows ? Concat("\n    FROM ", source_.from) : FromClause(subquery.runs, "    ");
  for (size_t level = 0; level < subquery.key_count; ++level) {
    const Key& key = KeyAt(level, subquery.by_frames);
    columns.push_back(
        Concat(reads_rows ? key.value.text : KeyOf(subquery.runs, level), " AS ", key.name));
    key_names.push_back(key.name);
    if (reads_rows && !key.array_join.empty()) from += "\n    ARRAY JOIN " + key.array_join;
  }
  std::vector<std::string> conditions =
      reads_rows ? rows_.Conditions() : std::vector<std::string>();
  if (subquery.of == Of::kGroupsInRuns) {
    columns.push_back(Concat(RunKey().text, " AS ", run_name_));
    key_names.push_back(run_name_);
    conditions.push_back(run_name_ + " IS NOT NULL");
  }
  if (!conditions.empty()) writer_.RequireSetting(kNoPrewhere);
  for (const auto& [value, name] : subquery.columns) columns.push_back(Concat(value, " AS ", name));
  // A total is one line even if no formula aggregates anything.
  if (columns.empty()) columns.emplace_back("count()");
  if (conditions.size() > 1) std::ranges::transform(conditions, conditions.begin(), AsOperand);
  return Concat("SELECT\n      ", Join(columns, ",\n      "), from,
                conditions.empty() ? "" : "\n    WHERE ", Join(conditions, "\n      AND "),
                key_names.empty() ? "" : "\n    GROUP BY ", Join(key_names, ", "));
}

std::vector<std::string> SqlGroups::Definitions() {
  std::vector<std::string> lines;
  for (const bool reads_others : {false, true}) {
    for (const auto& subquery : subqueries_) {
      if ((subquery->of == Of::kValuesOfRuns) != reads_others) continue;
      lines.push_back(Concat(subquery->name, " AS (\n    ", SelectOf(*subquery), "\n  )"));
    }
  }
  return lines;
}

}  // namespace tracepivot
