#include "core/query/formula/operands.h"

#include "core/query/formula/type_rules.h"
#include "core/table/written_numbers.h"

namespace tracepivot {

std::unexpected<Error> Needs(std::string_view user, std::string_view wanted, ValueType found) {
  return Fail(ErrorCode::kFormula, "`", user == "negate" ? "-" : user, "` needs ", wanted, ", not ",
              DescribeType(found));
}

Status CheckNumbers(const ExprBuilder::Args& args, std::string_view user) {
  for (const ExprPtr& arg : args) {
    if (!IsNumberOrNull(arg->type())) return Needs(user, "a number", arg->type());
  }
  return {};
}

Status CheckCondition(const Expr& condition, std::string_view user) {
  if (condition.type() == kBooleanType || condition.type().kind == Kind::kNull) return {};
  return Needs(user, "a condition", condition.type());
}

bool CanSpell(ValueType type) { return !type.has_unit(); }

bool IsTextConstant(const Expr& expr) {
  return expr.op == Op::kConstant && expr.type() == kTextType;
}

ExprPtr AsWritten(ExprBuilder& build, ExprPtr value) {
  if (const auto* written = dynamic_cast<const WrittenNumbers*>(value->projection.get())) {
    return build.Column(written->spellings(), value->spelling);
  }
  if (value->op != Op::kAggregate || value->args.size() != 1) return value;
  // In a group, the column stands for its aggregate. The text is the one that all rows agree on.
  const bool is_pick =
      value->aggregate == AggregateOp::kMin || value->aggregate == AggregateOp::kMax;
  const ExprPtr text = AsWritten(build, value->args[0]);
  const bool counts =
      value->aggregate == AggregateOp::kCount || value->aggregate == AggregateOp::kDistinct;
  if (text == value->args[0] || counts) return value;
  return *build.Aggregate({is_pick ? value->aggregate : AggregateOp::kUnique,
                           {text},
                           0,
                           value->side,
                           is_pick ? value->spelling : Concat("unique(", text->spelling, ")")});
}

}  // namespace tracepivot
