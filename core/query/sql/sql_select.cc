#include "core/query/sql/sql_select.h"

#include <algorithm>
#include <utility>

#include "core/query/sql/sql_groups.h"

namespace tracepivot {
namespace {

// For a view that lists rows. Follows RowDomain in core/query/pivot.
class ListedRows final : public SqlDomain {
 public:
  ListedRows(SqlWriter& writer, SqlGroups& groups, JoinedLines& from)
      : SqlDomain(writer), groups_(groups), from_(from) {}

  Sql Listed(std::string_view hint, const Sql& value) {
    if (value.is_literal) return value;
    const std::string column = from_.lines->Select(writer(), Concat("row_", hint), value.text);
    return {Concat(from_.lines->name, ".", column), value.bits};
  }

 private:
  Sql Supply(const Expr& expr) override {
    switch (expr.op) {
      case Op::kColumn:
      case Op::kAggregate: {
        const bool is_of_column = !expr.args.empty() && expr.args[0]->op == Op::kColumn;
        return Listed(is_of_column ? expr.args[0]->spelling : expr.spelling,
                      groups_.rows().Write(expr));
      }
      case Op::kRangeLength:
        return groups_.rows().RangeLength();
      case Op::kSelf:
      case Op::kInclusive:
        return Write(*expr.args[0]);
      case Op::kTotal:
      case Op::kParent:
        return groups_.Write(*expr.args[0], from_, {});
      default:
        return WriteNull(expr.type());
    }
  }

  SqlGroups& groups_;
  JoinedLines& from_;
};

class SelectWriter {
 public:
  SelectWriter(SqlWriter& writer, const SqlSource& source, const ViewPlan& plan)
      : writer_(writer),
        source_(source),
        plan_(plan),
        groups_(writer, source, plan),
        lists_rows_(plan.keys.empty() && !plan.asks_for_total),
        place_{plan.keys.size()},
        from_{&groups_.Find(lists_rows_ ? Subquery::Of::kRows : Subquery::Of::kGroups, place_)},
        listed_(writer, groups_, from_) {}

  std::string Write(std::optional<uint32_t> limit) {
    for (size_t level = 0; level < plan_.keys.size(); ++level) {
      AddColumn(plan_.keys[level].info.name, {groups_.KeyOf(from_, level)}, KeyMeaning(level));
    }
    for (const PlannedField& column : plan_.columns) {
      AddColumn(column.info.name, ValueOf(*column.expr), column.expr->meaning);
    }
    if (columns_.empty())
      writer_.Refuse("A view whose columns are all hidden", "it selects nothing");
    const std::string having = plan_.having ? "\nWHERE " + ValueOf(*plan_.having).text : "";
    if (plan_.having) writer_.RequireSetting(kNoPrewhere);
    if (lists_rows_ || !plan_.keys.empty()) Sort();

    std::vector<std::string> columns;
    for (const auto& [value, name] : columns_) columns.push_back(Concat(value, " AS ", name));
    const std::vector<std::string> subqueries = groups_.Definitions();
    std::vector<std::string> with = writer_.Definitions();
    with.append_range(subqueries);
    return Concat("WITH\n  ", Join(with, ",\n  "), "\nSELECT\n  ", Join(columns, ",\n  "),
                  groups_.FromClause(from_, ""), having, order_.empty() ? "" : "\nORDER BY ",
                  Join(order_, ", "), limit ? Concat("\nLIMIT ", *limit) : "",
                  writer_.settings().empty() ? "" : "\nSETTINGS ", Join(writer_.settings(), ", "));
  }

 private:
  Sql ValueOf(const Expr& expr) {
    return lists_rows_ ? listed_.Write(expr) : groups_.Write(expr, from_, place_);
  }

  // A key's frames are already in the order in which they are read.
  [[nodiscard]] Meaning KeyMeaning(size_t level) const {
    const ValueType type = plan_.keys[level].expr->type();
    return {type == kPathType && !groups_.Nests(level) ? kTextType : type};
  }

  void AddColumn(std::string name, Sql value, const Meaning& meaning) {
    if (meaning.type == kBooleanType) value = writer_.Fill("toBool({0})", {value});
    if (meaning.type == kPathType) {
      value = writer_.Fill("$path_text({0})", {WriteInOrder(writer_, value, meaning)});
    }
    // No two columns can have one name. `--format parquet` tells them apart in the same way.
    while (std::ranges::contains(columns_, QuoteName(name), &Column::name)) name += '_';
    columns_.push_back({std::move(value.text), QuoteName(name)});
  }

  void SortBy(Sql value, ValueType type, const SortTerm& term = {}) {
    // ClickHouse would take a number for the position of a column.
    if (value.is_literal) return;
    const auto shown = std::ranges::find(columns_, value.text, &Column::value);
    if (shown != columns_.end()) value.text = shown->name;
    std::string_view form = term.absolute ? "abs({0})" : "{0}";
    if (type == kTextType) form = "isNull({0}), $natural_key({0})";
    if (type == kPathType) form = "empty({0}), $path_key({0})";
    const std::string sorted = writer_.Fill(form, {value}).text;
    if (!std::ranges::contains(order_, sorted) &&
        !std::ranges::contains(order_, sorted + " DESC")) {
      order_.push_back(term.descending ? sorted + " DESC" : sorted);
    }
  }

  void SortByKey(size_t level, const SortTerm& term = {}) {
    SortBy({groups_.KeyOf(from_, level)}, KeyMeaning(level).type, term);
  }

  // Nulls come last in either direction, as they do in ClickHouse.
  void Sort() {
    for (const SortTerm& term : plan_.sort) {
      if (term.level) {
        SortByKey(*term.level, term);
      } else {
        SortBy(ValueOf(*term.value), term.value->type(), term);
      }
    }
    for (size_t level = 0; level < plan_.keys.size(); ++level) SortByKey(level);
    if (!lists_rows_) return;
    // Ties keep the engine's order of rows, in which a folder's files follow each other by name.
    const Table& table = plan_.table();
    if (const DataColumnPtr files = table.FindColumn(table.owners(Owner::kFile).column)) {
      order_.push_back(listed_.Listed("file", {QuoteName(files->configuration.name)}).text);
    }
    order_.push_back(listed_.Listed("trace", {QuoteName(source_.trace)}).text);
    order_.push_back(listed_.Listed("number", {QuoteName(source_.row)}).text);
  }

  struct Column {
    std::string value;
    std::string name;
  };

  SqlWriter& writer_;
  const SqlSource& source_;
  const ViewPlan& plan_;
  SqlGroups groups_;
  bool lists_rows_;
  GroupPlace place_;
  JoinedLines from_;
  ListedRows listed_;
  std::vector<Column> columns_;
  std::vector<std::string> order_;
};

void RefuseMembers(const ViewPlan& plan, SqlWriter& writer) {
  if (plan.is_compared() || !plan.names.baseline_problem.empty()) {
    writer.Refuse("A comparison with a baseline", "a query reads one set of traces");
  }
  if (plan.view.during)
    writer.Refuse("`during`", "regions are not exported. Use a range or a filter");
  if (plan.view.spread) {
    writer.Refuse("`spread`", "its columns depend on the data. Make it the last group key");
  }
}

}  // namespace

Result<std::string> WriteSelect(const ViewPlan& plan, const SqlSource& source,
                                std::optional<uint32_t> limit) {
  SqlWriter writer;
  RefuseMembers(plan, writer);
  writer.Reserve(source.from);
  for (const std::string& name : source.column_names) writer.Reserve(name);
  for (const auto* fields : {&plan.keys, &plan.columns}) {
    for (const PlannedField& field : *fields) writer.Reserve(field.info.name);
  }
  std::string select = SelectWriter(writer, source, plan).Write(limit);
  writer.CheckSize(select);
  if (const std::optional<Error>& refusal = writer.refusal()) return std::unexpected(*refusal);
  return select;
}

}  // namespace tracepivot
