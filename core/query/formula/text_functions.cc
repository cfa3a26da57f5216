// The part of ExprBuilder that types the functions of texts and paths.

#include <utility>

#include "core/query/formula/expr_builder.h"
#include "core/query/formula/operands.h"
#include "core/query/formula/printer.h"
#include "core/query/formula/regex.h"
#include "core/query/formula/type_rules.h"
#include "core/table/path_projections.h"

namespace tracepivot {

Result<ExprPtr> ExprBuilder::TextFunction(Op op, std::string_view name, Args args) {
  const ValueType subject = args[0]->type();
  if (op == Op::kToNumber && !IsTextual(subject)) {
    return Cast(args[0], subject.is_real ? kRealType : kIntegerType);
  }
  const bool tests = op == Op::kContains || op == Op::kLike || op == Op::kStartsWith;
  if (op == Op::kStartsWith && subject != kPathType && args.size() > 2) {
    return Needs(name, "a path to take several frames", subject);
  }
  for (size_t i = 0; i < args.size(); ++i) {
    if (op != Op::kSplit || i != 2) args[i] = AsWritten(*this, args[i]);
    const ValueType type = args[i]->type();
    if (op == Op::kSplit && i == 2) {
      if (!IsNumberOrNull(type) || type.has_unit()) return Needs(name, "a part's number", type);
    } else if (!CanSpell(type)) {
      return Needs(name, "text", type);
    } else if (!(tests && i == 0 && type == kPathType)) {
      args[i] = ToText(args[i]);
    }
  }
  const ValueType produced = op == Op::kToNumber ? kRealType : kTextType;
  return Make(op, name, {tests ? kBooleanType : produced}, std::move(args));
}

Result<ExprPtr> ExprBuilder::RegexFunction(Op op, std::string_view name, Args args) {
  const ValueType subject = args[0]->type();
  if (!CanSpell(subject)) return Needs(name, "text", subject);
  if (!IsTextConstant(*args[1])) {
    return Fail(ErrorCode::kFormula, "`", name, "` needs a pattern in single quotes");
  }
  TP_ASSIGN_OR_RETURN(RegexPtr regex, CompileRegex(args[1]->text));
  // Like `contains`, `matches` looks at each frame of a path.
  if (op == Op::kExtract || subject != kPathType) args[0] = ToText(args[0]);
  return pool_.Intern({.op = op,
                       .meaning = {op == Op::kExtract ? kTextType : kBooleanType},
                       .args = std::move(args),
                       .spelling = std::string(name),
                       .regex = std::move(regex)});
}

Result<ExprPtr> ExprBuilder::FrameFunction(Op op, std::string_view name, Args args) {
  if (args[0]->type() != kPathType) return Needs(name, "a path", args[0]->type());
  if (!IsTextConstant(*args[1])) {
    return Fail(ErrorCode::kFormula, "`", name, "` needs ",
                op == Op::kWithout ? "a pattern" : "a frame's name", " in single quotes");
  }
  if (args.size() == 3 &&
      (args[2]->op != Op::kColumn || LongerFormsOf(*args[2]->projection).empty())) {
    return Fail(ErrorCode::kFormula, "`", name, "` needs a stack with shorter names, such as ",
                "`stack@short`, which `", Excerpt(Print(args[2])), "` is not");
  }
  if (op >= Op::kWithout) {
    const Hierarchy in_same_order{nullptr, args[0]->meaning.hierarchy.order};
    return Make(op, name, {kPathType, nullptr, in_same_order}, std::move(args));
  }
  // A frame's callers are a part of the same path, read upwards. Its callees are a new path.
  const Hierarchy callers{args[0]->meaning.hierarchy.tree, PathOrder::kInverted};
  const Meaning meaning{kPathType, nullptr, op == Op::kCallers ? callers : Hierarchy()};
  return Make(op, name, meaning, std::move(args));
}

// A path holds only the names of frames, so the column has to make its paths anew.
Result<ExprPtr> ExprBuilder::ModuleFunction(std::string_view name, const Args& args) {
  if (!IsTextConstant(*args[1])) {
    return Fail(ErrorCode::kFormula, "`", name, "` needs a module's name in single quotes");
  }
  const Expr& stack = *args[0];
  ProjectionPtr paths =
      stack.op == Op::kColumn ? WithoutModule(*stack.projection, args[1]->text) : nullptr;
  if (!paths) {
    return Fail(ErrorCode::kFormula, "`", name, "` needs a column of stacks whose frames have ",
                "modules, which `", Excerpt(Print(args[0])), "` is not");
  }
  return Column(std::move(paths), Concat(name, "(", stack.spelling, ", ", args[1]->spelling, ")"));
}

}  // namespace tracepivot
