#include "core/query/formula/evaluator.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/query/formula/number_kernels.h"
#include "core/query/formula/text_kernels.h"

namespace tracepivot {
namespace {

// SQL's logic of three values: one deciding operand beats any null.
Vector Connect(const Expr& expr, const Domain& domain) {
  const Cell deciding = Cell::Boolean(expr.op == Op::kOr);
  Vector out = Evaluate(expr.args[0], domain);
  for (size_t arg = 1; arg < expr.args.size(); ++arg) {
    const Vector next = Evaluate(expr.args[arg], domain);
    for (size_t i = 0; i < out.size(); ++i) {
      const bool keep = out[i] == deciding || (next[i] != deciding && !next[i].is_null());
      out[i] = keep ? out[i] : next[i];
    }
  }
  return out;
}

// The arguments of a choice between texts each have their own dictionary.
Vector EvaluateAlternative(const Expr& choice, size_t arg, const Domain& domain) {
  Vector values = Evaluate(choice.args[arg], domain);
  if (choice.type() == kTextType) {
    const StringPool& source = *choice.args[arg]->meaning.dictionary;
    choice.memory->memos[arg].Map({values.data(), values.size()}, [&](Cell code) {
      return Cell::Integer(choice.memory->texts.Intern(source[code.code()]));
    });
  }
  return values;
}

Vector Choose(const Expr& expr, const Domain& domain) {
  Vector out = EvaluateAlternative(expr, expr.args.size() - 1, domain);
  if (expr.op == Op::kIf) {
    const Vector condition = Evaluate(expr.args[0], domain);
    const Vector chosen = EvaluateAlternative(expr, 1, domain);
    for (size_t i = 0; i < out.size(); ++i) {
      if (condition[i].is_true()) out.Set(i, chosen.Get(i));
    }
    return out;
  }
  for (size_t arg = expr.args.size() - 1; arg-- > 0;) {
    const Vector earlier = EvaluateAlternative(expr, arg, domain);
    for (size_t i = 0; i < out.size(); ++i) {
      if (!earlier[i].is_null()) out.Set(i, earlier.Get(i));
    }
  }
  return out;
}

Vector Compose(const Expr& expr, const std::vector<Vector>& inputs, size_t size) {
  Vector out(size, expr.type().is_real);
  expr.composition->function(inputs, out);
  for (const Vector& input : inputs) {
    for (size_t i = 0; i < size; ++i) {
      if (input[i].is_null()) out[i] = Cell::Null();
    }
  }
  return out;
}

bool IsSmallConstant(const Expr& expr) {
  return expr.op == Op::kConstant && std::abs(expr.number.ToDouble()) < 0x1p53;
}

Vector Test(Op op, Vector values) {
  Vector out = Vector::Unfilled(values.size(), false);
  const std::span<const Cell> cells(values.data(), values.size());
  if (op == Op::kIsNull) {
    std::ranges::transform(cells, out.data(),
                           [](Cell cell) { return Cell::Boolean(cell.is_null()); });
  } else {
    std::ranges::transform(cells, out.data(), [](Cell cell) {
      return cell.is_null() ? cell : Cell::Boolean(!cell.is_true());
    });
  }
  return out;
}

void KeepWhere(const Vector& condition, Vector& values) {
  std::transform(values.data(), values.data() + values.size(), condition.data(), values.data(),
                 [](Cell value, Cell holds) { return holds.is_true() ? value : Cell::Null(); });
}

}  // namespace

Vector Evaluate(const ExprPtr& expr, const Domain& domain) {
  const Op op = expr->op;
  if (op == Op::kConstant) return {domain.size(), expr->type().is_real, expr->number.cell()};
  if (op >= Op::kColumn && op <= Op::kGroupsOnly) return domain.Supply(expr);
  if (op == Op::kAnd || op == Op::kOr) return Connect(*expr, domain);
  if (op == Op::kIf || op == Op::kCoalesce) return Choose(*expr, domain);
  if (op >= Op::kToText) return EvaluateTextOp(*expr, domain);

  std::vector<Vector> inputs;
  inputs.reserve(expr->args.size());
  for (const ExprPtr& arg : expr->args) {
    if (op == Op::kCompare && !inputs.empty() && arg->op == Op::kConstant) {
      inputs.emplace_back(2, arg->type().is_real, arg->number.cell());
    } else {
      inputs.push_back(Evaluate(arg, domain));
    }
  }
  switch (op) {
    case Op::kCompose:
      return Compose(*expr, inputs, domain.size());
    case Op::kCast:
      if (expr->type().is_real) inputs[0].ConvertToReal();
      return std::move(inputs[0]);
    case Op::kWhere:
      KeepWhere(inputs[1], inputs[0]);
      return std::move(inputs[0]);
    case Op::kNot:
    case Op::kIsNull:
      return Test(op, std::move(inputs[0]));
    case Op::kCompare:
      // `ms > 100` is quicker between reals, and as exact.
      if (inputs[0].is_real() && IsSmallConstant(*expr->args[1])) inputs[1].ConvertToReal();
      return CompareNumbers(expr->outcomes, inputs[0], inputs[1]);
    default:
      return Calculate(op, expr->type().is_real, inputs.front(), inputs.back(), inputs.size());
  }
}

}  // namespace tracepivot
