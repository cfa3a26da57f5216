#include "core/query/sql/sql_expressions.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "core/base/numbers.h"
#include "core/query/formula/functions.h"
#include "core/query/sql/sql_patterns.h"
#include "core/table/path_projections.h"

namespace tracepivot {
namespace {

// A longer literal is unsigned, and has no type in common with a signed integer.
constexpr int kBitsOfShortLiteral = 31;

// ClickHouse's integers wrap around, so each result gets a type that it cannot outgrow.
int BitsNeeded(const Expr& call, std::span<const Sql> args) {
  int most = 0;
  for (const Sql& arg : args) most = std::max(most, arg.bits);
  if (call.op == Op::kMultiply) return args[0].bits + args[1].bits;
  if (call.op == Op::kRound) return std::max(most + 1, kBitsOfInt128);
  if (call.op == Op::kAdd || call.op == Op::kSubtract || call.op == Op::kBucket) return most + 1;
  if (call.op != Op::kAggregate) return most;
  if (call.aggregate == AggregateOp::kStddev) return 2 * (most + kBitsOfRowCount);
  const bool adds = call.aggregate == AggregateOp::kSum || call.aggregate == AggregateOp::kAvg;
  return adds ? most + kBitsOfRowCount : most;
}

// Past the widest type they become reals, as ours do past 64 bits.
void Widen(SqlWriter& writer, std::span<Sql> numbers, int bits) {
  for (Sql& number : numbers) {
    const bool follows_others = &number != numbers.data() && number.bits <= kBitsOfShortLiteral;
    const bool fits = number.is_literal ? follows_others
                                        : IntegerConversion(number.bits) == IntegerConversion(bits);
    if (bits > kBitsOfInt256) {
      number = WriteReal(writer, number);
    } else if (!fits) {
      number = writer.Fill("{int}({0})", {number}, bits);
    }
  }
}

// Gives alternatives one type, and returns its bits.
int Unify(SqlWriter& writer, std::span<Sql> values) {
  if (!std::ranges::all_of(values, &Sql::is_whole)) {
    for (Sql& value : values) value = WriteReal(writer, value);
    return 0;
  }
  const int bits = std::ranges::max(values, {}, &Sql::bits).bits;
  Widen(writer, values, bits);
  return bits;
}

Sql WriteText(SqlWriter& writer, const Sql& value, const Meaning& meaning) {
  if (meaning.type == kPathType) {
    return writer.Fill("$path_text({0})", {WriteInOrder(writer, value, meaning)});
  }
  if (meaning.type == kBooleanType) return writer.Fill("toString(toBool({0}))", {value});
  return writer.Fill(value.is_whole() ? "toString({0})" : "$real_text({0})", {value});
}

Sql WriteConstant(const Expr& constant) {
  const ValueType type = constant.type();
  if (type == kTextType) return {QuoteText(constant.text), 0, true};
  if (constant.number.is_null()) return WriteNull(type);
  if (type == kBooleanType) return {constant.number == 0 ? "false" : "true", 0, true};
  return WriteNumber(type.is_real ? constant.number.ToDouble() : constant.number);
}

Sql WriteCast(SqlWriter& writer, const Expr& cast, const Sql& value) {
  const ValueType from = cast.args[0]->type();
  if (from.kind == Kind::kNull) return WriteNull(cast.type());
  const bool counts = from == kBooleanType && cast.type() != kBooleanType;
  const Sql number = counts ? writer.Fill("toInt64({0})", {value}, 1) : value;
  return cast.type().is_real ? WriteReal(writer, number) : number;
}

Sql WriteComparison(SqlWriter& writer, const Expr& comparison, const std::vector<Sql>& args) {
  for (const ExprPtr& arg : comparison.args) {
    if (arg->type().kind == Kind::kNull) return WriteNull(kBooleanType);
  }
  const bool orders =
      ((comparison.outcomes & kLess) != 0) != ((comparison.outcomes & kGreater) != 0);
  const std::string& sign = comparison.spelling;
  return writer.Fill(comparison.op == Op::kCompareText && orders
                         ? Concat("$text_order({*}) ", sign, " 0")
                         : Concat("{0} ", sign, " {1}"),
                     args);
}

Sql WriteRegexCall(SqlWriter& writer, const Expr& call, const Sql& subject) {
  const Expr& pattern = *call.args[1];
  if (call.op == Op::kExtract && MaySkipFirstGroup(pattern.text)) {
    return writer.Refuse(Concat("`extract()` with ", Excerpt(pattern.spelling)),
                         "its first group may take no part in a match");
  }
  return WriteCall(writer, call, {subject, {QuoteText(PatternForSql(pattern.text))}});
}

// For without_frame(stack, 'f', stack@short). ClickHouse cannot shorten a name, so the longer names
// that are meant come from the row itself: those that its `stack` has where `stack@short` has `f`.
Sql WriteNamesMeant(SqlDomain& domain, SqlWriter& writer, const Expr& call,
                    const std::vector<Sql>& args) {
  std::vector<Sql> lists = {writer.Fill("[{0}]", {args[1]})};
  const Expr& shorter = *call.args[2];
  for (const ProjectionPtr& longer : LongerFormsOf(*shorter.projection)) {
    const Sql frames = domain.Write({.op = Op::kColumn,
                                     .meaning = MeaningOf(*longer),
                                     .spelling = shorter.spelling,
                                     .projection = longer});
    lists.push_back(writer.Fill("$frames_named({*})", {frames, args[2], args[1]}));
  }
  return writer.Fill("arrayConcat({*})", lists);
}

}  // namespace

Sql WriteNull(ValueType type) {
  if (type == kPathType) return {"emptyArrayString()"};
  if (type == kTextType) return {"CAST(NULL AS Nullable(String))"};
  if (type.is_real) return {"CAST(NULL AS Nullable(Float64))"};
  if (type == kBooleanType) return {"CAST(NULL AS Nullable(Bool))"};
  // Without a type, it may be wanted as a condition or as a number.
  if (type.kind == Kind::kNull) return {"CAST(NULL AS Nullable(UInt8))", 1, true};
  return {"CAST(NULL AS Nullable(Int64))", 1};
}

Sql WriteNumber(Number value) {
  if (value.is_real()) {
    const std::string digits = RealToText(value.ToDouble());
    return {digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits, 0, true};
  }
  const int64_t whole = value.cell().integer();
  return {Concat(whole), std::bit_width(static_cast<uint64_t>(std::abs(whole)) | 1), true};
}

Sql WriteReal(SqlWriter& writer, const Sql& number) {
  return number.is_whole() ? writer.Fill("toFloat64({0})", {number}) : number;
}

Sql WriteChoice(SqlWriter& writer, const Sql& condition, const Sql& chosen, const Sql& otherwise) {
  std::vector<Sql> args = {condition, chosen, otherwise};
  const int bits = Unify(writer, std::span(args).subspan(1));
  return writer.Fill("if({*})", args, bits);
}

Sql WriteInOrder(SqlWriter& writer, const Sql& path, const Meaning& meaning) {
  const bool is_inverted = meaning.hierarchy.order == PathOrder::kInverted;
  return is_inverted ? writer.Fill("arrayReverse({0})", {path}) : path;
}

Sql WriteCall(SqlWriter& writer, const Expr& call, std::vector<Sql> args) {
  const SqlForms& forms = SqlFormsOf(call.spelling.substr(0, call.spelling.find('(')));
  const ValueType subject = call.args.empty() ? ValueType() : call.args[0]->type();
  if (subject == kPathType && forms.path != nullptr) return writer.Fill(forms.path, args);
  if (subject == kTextType && forms.text != nullptr) return writer.Fill(forms.text, args);

  const ValueType type = call.type();
  const char* exact = type.is_time_point() && forms.time != nullptr ? forms.time : forms.whole;
  if (exact == nullptr && call.op != Op::kDivide) {
    const bool is_whole =
        !args.empty() && type != kTextType && type != kBooleanType && !type.is_real;
    return writer.Fill(forms.any, args, is_whole ? args[0].bits : 0);
  }
  // The second argument of these only says how to treat the first.
  const bool has_setting = call.op == Op::kRound || call.op == Op::kAggregate;
  const std::span<Sql> numbers = std::span(args).first(has_setting ? 1 : args.size());
  if (exact != nullptr && std::ranges::all_of(numbers, &Sql::is_whole)) {
    const int bits = BitsNeeded(call, numbers);
    Widen(writer, numbers, bits);
    if (bits <= kBitsOfInt256) return writer.Fill(exact, args, type.is_real ? 0 : bits);
  }
  // ClickHouse has no arithmetic between a wide integer and a real.
  for (Sql& number : numbers) {
    if (number.bits > kBitsOfInt64) number = WriteReal(writer, number);
  }
  return writer.Fill(forms.any, args);
}

Sql SqlDomain::Write(const Expr& expr) {
  if (writer_.refusal()) return {};
  if (expr.op == Op::kConstant) return WriteConstant(expr);
  if (expr.op == Op::kBaseline || ComparesRuns(expr.op)) {
    return writer_.Refuse(Concat("`", expr.spelling, "()`"), SqlFormsOf(expr.spelling).refusal);
  }
  const bool is_supplied = expr.op >= Op::kColumn && expr.op <= Op::kGroupsOnly;
  Sql value = is_supplied ? Supply(expr) : Apply(expr);
  return expr.type().kind == Kind::kNull ? WriteNull(expr.type()) : value;
}

Sql SqlDomain::Apply(const Expr& expr) {
  std::vector<Sql> args;
  for (const ExprPtr& arg : expr.args) args.push_back(Write(*arg));
  switch (expr.op) {
    case Op::kCompose:
      return writer_.Refuse(Concat("`", Excerpt(expr.spelling), "`"),
                            "a plugin's own code works it out. Declare it as a formula");
    case Op::kLookUp:
      return writer_.Refuse(Concat("`", Excerpt(expr.spelling), "`"),
                            "a look-up is not exported. Join its table to the result");
    case Op::kCast:
      return WriteCast(writer_, expr, args[0]);
    case Op::kToText:
      return WriteText(writer_, args[0], expr.args[0]->meaning);
    case Op::kCompare:
    case Op::kCompareText:
      return WriteComparison(writer_, expr, args);
    case Op::kAnd:
    case Op::kOr: {
      std::vector<std::string> operands;
      for (const Sql& arg : args) operands.push_back(AsOperand(arg.text));
      return {Join(operands, expr.op == Op::kAnd ? " AND " : " OR ")};
    }
    case Op::kIf:
    case Op::kCoalesce: {
      const int bits = Unify(writer_, std::span(args).subspan(expr.op == Op::kIf ? 1 : 0));
      return {WriteCall(writer_, expr, std::move(args)).text, bits};
    }
    case Op::kRound: {
      if (args.size() == 2) return WriteCall(writer_, expr, std::move(args));
      if (!expr.args[0]->type().is_real) return args[0];
      const Sql rounded = WriteCall(writer_, expr, {args[0], WriteNumber(0)});
      return writer_.Fill("accurateCast({0}, 'Nullable(Int128)')", {rounded}, kBitsOfInt128);
    }
    case Op::kMatches:
    case Op::kExtract:
      return WriteRegexCall(writer_, expr, args[0]);
    case Op::kWithoutFrame:
    case Op::kWithoutCallees:
      if (args.size() == 2) break;
      return writer_.Fill(
          expr.op == Op::kWithoutFrame ? "$without_any({*})" : "$without_callees_of_any({*})",
          {args[0], WriteNamesMeant(*this, writer_, expr, args)});
    case Op::kStartsWith:
      args[0] = WriteInOrder(writer_, args[0], expr.args[0]->meaning);
      break;
    case Op::kToNumber:
      writer_.RequireSetting("precise_float_parsing = 1");
      break;
    default:
      break;
  }
  return WriteCall(writer_, expr, std::move(args));
}

}  // namespace tracepivot
