#include "core/query/sql/sql_rows.h"

#include <utility>

#include "core/query/formula/functions.h"
#include "core/table/markers.h"

namespace tracepivot {
namespace {

int BitsOf(ValueType type) { return type.is_numeric() && !type.is_real ? kBitsOfInt64 : 0; }

// Unlike CAST, accurateCast() fails where a file's real does not fit the integer that is wanted.
std::string_view CastFor(ValueType type) {
  if (type == kTextType) return "CAST({0} AS Nullable(String))";
  if (type == kBooleanType) return "accurateCast({0}, 'Nullable(Bool)')";
  return type.is_real ? "toFloat64({0})" : "accurateCast({0}, 'Nullable(Int64)')";
}

// ClickHouse 26.7 rewrites some aggregates wrongly. count(if(c, NULL, x)) loses the rows where c is
// null, and sum(x * NULL) fails.
void ForbidRewrites(SqlWriter& writer, const Expr& aggregate) {
  if (Uses(aggregate, Op::kIf)) {
    writer.RequireSetting("optimize_rewrite_aggregate_function_with_if = 0");
    writer.RequireSetting("optimize_rewrite_sum_if_to_count_if = 0");
  }
  if (Uses(aggregate, Op::kAdd) || Uses(aggregate, Op::kSubtract) ||
      Uses(aggregate, Op::kMultiply)) {
    writer.RequireSetting("optimize_arithmetic_operations_in_aggregate_functions = 0");
  }
}

}  // namespace

const StoredValues* SqlRows::Find(const Projection& values) const {
  for (const StoredValues& stored : source_.stored) {
    if (stored.values.get() == &values) return &stored;
  }
  return nullptr;
}

Sql SqlRows::ReadMaps(const StoredValues& stored) {
  const ValueType type = stored.values->type();
  std::string_view form = type.is_real ? "$real_at({0})" : "$integer_at({0})";
  if (type == kBooleanType) form = "$flag_at({0})";
  if (type == kTextType) form = "$text_at({0})";
  if (type == kPathType) form = "$path_at({0})";
  Sql value = writer().Fill(form, {{QuoteText(stored.key)}}, BitsOf(type));
  if (stored.witness.empty()) return value;
  const Sql check = writer().Fill(
      "$check_variant({*})",
      {{QuoteText(stored.key)}, {QuoteText(stored.base)}, {QuoteText(stored.witness)}});
  return WriteChoice(writer(), check, WriteNull(type), value);
}

Sql SqlRows::Read(const StoredValues& stored) {
  const ValueType type = stored.values->type();
  if (stored.place == StoredIn::kMaps) return ReadMaps(stored);
  std::string_view form = "{0}";
  if (stored.place == StoredIn::kUntypedColumn) {
    // Else the first file's types would be forced on the others.
    writer().RequireSetting("schema_inference_mode = 'union'");
    form = CastFor(type);
  } else if (stored.place == StoredIn::kIdColumn) {
    form = type == kTextType ? "coalesce(toString({0}), $entry(_texts, {1}))"
                             : "$typed({0}, {1}, mapContains(_texts, {1}))";
  } else if (stored.place == StoredIn::kAmountColumn && !type.is_real) {
    form =
        "$typed($entry(_integers, {1}), {1}, {0} IS NOT NULL AND NOT mapContains(_integers, {1}))";
  }
  if (type == kPathType) form = "CAST({0} AS Array(String))";
  if (stored.is_date) form = "toUnixTimestamp64Nano({0})";
  Sql value = writer().Fill(form, {{QuoteName(stored.key)}, {QuoteText(stored.key)}}, BitsOf(type));
  if (stored.only_event.empty()) return value;
  return writer().Fill("$of_event({*})", {value, {QuoteText(stored.only_event)}}, BitsOf(type));
}

Sql SqlRows::Role(const ProjectionPtr& role) {
  const StoredValues* stored = Find(*role);
  if (stored == nullptr) return writer().Refuse("This table's time", "it is not exported");
  return Read(*stored);
}

std::vector<Sql> SqlRows::IntervalOf(const Sql& start) {
  const Sql end = writer().Fill("{0} + {1}", {start, Role(selection_.table->clipped_duration())});
  if (!range()) return {start, end};
  return {writer().Fill("$later({*})", {start, WriteNumber(range()->start)}),
          writer().Fill("$earlier({*})", {end, WriteNumber(range()->end)})};
}

Sql SqlRows::Column(const Projection& values, std::string_view spelling) {
  const std::string name = Concat("`", Excerpt(spelling), "`");
  if (values.type() == kLocalDateTimeType) {
    return writer().Refuse(name, "local time depends on who looks. Use the variant `utc`");
  }
  const StoredValues* stored = Find(values);
  if (stored == nullptr) {
    const bool lacks_module = values.type() == kPathType;
    return writer().Refuse(name, lacks_module ? SqlFormsOf("without_module").refusal
                                              : "the export has its numbers, not their spelling");
  }
  if (values.type().kind == Kind::kNull) {
    return writer().Refuse(name, "it has no values here, so its type is not known");
  }
  if (!range() || !values.UsesRange()) return Read(*stored);
  if (!IsClipped(values) && stored->stretches.empty()) {
    return writer().Refuse(name + " in a time range", "it is exported only as it is without one");
  }
  const std::vector<Sql> args = {Role(selection_.table->roles().start),
                                 Read(*stored),
                                 WriteNumber(range()->start),
                                 WriteNumber(range()->end),
                                 {QuoteName(stored->stretches)}};
  // A self time without stretches is 0, or the whole of its row.
  return writer().Fill(IsClipped(values) ? "$overlap({0}, {1}, {2}, {3})"
                                         : "if(empty({4}), $overlap({0}, {1}, {2}, {3}), "
                                           "$overlap_of_stretches({4}, {2}, {3}))",
                       args, kBitsOfInt64);
}

std::vector<std::string> SqlRows::Conditions() {
  std::vector<std::string> conditions;
  if (range()) {
    const Table& table = *selection_.table;
    std::vector<Sql> args = {Role(table.roles().start), WriteNumber(range()->start),
                             WriteNumber(range()->end)};
    if (table.clipped_duration()) args.push_back(Role(table.clipped_duration()));
    const std::string_view reaches =
        args.size() > 3 ? "{0} >= {1} OR {0} + {3} > {1}" : "{0} >= {1}";
    conditions = {writer().Fill("{0} < {2}", args).text, writer().Fill(reaches, args).text};
  }
  if (selection_.filter) conditions.push_back(Write(*selection_.filter).text);
  return conditions;
}

Sql SqlRows::OverAllRows(std::string_view hint, const Sql& aggregate) {
  const std::string query = Concat("(SELECT ", aggregate.text, " FROM ", source_.from, ")");
  return {writer().Define(hint, Concat("ifNull(", query, ", 0)")), kBitsOfInt64};
}

Sql SqlRows::RangeLength() {
  if (range()) return WriteNumber(selection_.context.range_length);
  return OverAllRows("longest_trace", {Concat("max(", QuoteName(source_.trace_duration), ")")});
}

bool SqlRows::IsFileName(const Expr& expr) const {
  const Table& table = *selection_.table;
  const DataColumnPtr files = table.FindColumn(table.owners(Owner::kFile).column);
  return files && expr.op == Op::kColumn && expr.projection == files->values.projection;
}

Sql SqlRows::Aggregate(const Expr& aggregate, const std::optional<Sql>& only) {
  using enum AggregateOp;
  const AggregateOp op = aggregate.aggregate;
  ForbidRewrites(writer(), aggregate);
  std::vector<Sql> args;
  if (!aggregate.args.empty()) args.push_back(Write(*aggregate.args[0]));
  if (only && args.empty()) {
    return writer().Fill("toInt64(countIf({0}))", {*only}, kBitsOfRowCount);
  }
  if (only) args[0] = WriteChoice(writer(), *only, args[0], WriteNull(aggregate.args[0]->type()));
  if (op == kWeightedAvg) args.push_back(Write(*aggregate.args[1]));
  if (op == kPercentile) args.push_back(WriteNumber(aggregate.number));
  if (op == kCovered) {
    args = IntervalOf(args[0]);
    // A lane's number means something only in its own trace. A hash is shorter than the name.
    const bool has_lanes = aggregate.args[2]->op == Op::kColumn;
    args.push_back({has_lanes ? Concat("(sipHash128(ifNull(", QuoteName(source_.trace),
                                       ", '')), ifNull(", QuoteName(source_.lane), ", -1))")
                              : "0"});
  }
  const Sql file = op == kUnique ? args[0] : Sql();
  Sql value = WriteCall(writer(), aggregate, std::move(args));
  if (op == kUnique && IsFileName(*aggregate.args[0])) {
    // Two traces may each have a file of this name. Those are two files, so neither is unique.
    const Sql trace{QuoteName(source_.trace)};
    value = writer().Fill("if(minIf({1}, {2}) = maxIf({1}, {2}), {0}, NULL)",
                          {value, trace, writer().Fill("isNotNull({0})", {file})});
  }
  if (op == kCount || op == kDistinct) value.bits = kBitsOfRowCount;
  if (op == kCovered) value.bits = kBitsOfInt64;
  return value;
}

Sql SqlRows::AggregateOfOne(const Expr& aggregate) {
  if (aggregate.args.empty()) return WriteNumber(1);
  Sql value = Write(*aggregate.args[0]);
  switch (aggregate.aggregate) {
    case AggregateOp::kCount:
    case AggregateOp::kDistinct: {
      const bool is_path = aggregate.args[0]->type() == kPathType;
      return writer().Fill(is_path ? "toInt64(notEmpty({0}))" : "toInt64(isNotNull({0}))", {value},
                           1);
    }
    case AggregateOp::kStddev:
      return WriteNull(kRealType);
    case AggregateOp::kCovered:
      return writer().Fill("{1} - {0}", IntervalOf(value), kBitsOfInt64);
    case AggregateOp::kWeightedAvg:
      value =
          writer().Fill("if({1} != 0, {0}, NULL)", {value, Write(*aggregate.args[1])}, value.bits);
      break;
    case AggregateOp::kSum:
    case AggregateOp::kMin:
    case AggregateOp::kMax:
    case AggregateOp::kAvg:
    case AggregateOp::kUnique:
    case AggregateOp::kPercentile:
      break;
  }
  return aggregate.type().is_real ? WriteReal(writer(), value) : value;
}

// The binder lets no scope into a row's formula.
Sql SqlRows::Supply(const Expr& expr) {
  if (expr.op == Op::kColumn) return Column(*expr.projection, expr.spelling);
  if (expr.op == Op::kRangeLength) return RangeLength();
  TP_CHECK(expr.op == Op::kAggregate);
  return AggregateOfOne(expr);
}

}  // namespace tracepivot
