#include "core/query/view/stack_transforms.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/table/path_projections.h"

namespace tracepivot {
namespace {

// In the order in which they apply. without_module() is first, as it takes only a bare column.
constexpr auto kFunctionOfKind = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"hide_module", "without_module"},
    {"hide_frame", "without_frame"},
    {"hide_pattern", "without"},
    {"fold", "without_callees"},
});

bool Drops(const StackTransform& transform) { return transform.kind == "drop"; }

// A function stays chosen when the user switches between full, short and generic names.
struct Target {
  std::string text;  // Shortened as the stack's names are: among short names, `f<int>` is `f`.
  // If `text` is shorter than the stack's names, as `f` is than `f<int>`: the variant that has it.
  std::optional<ColumnChoice> shorter;
};

// Only a `#` for a number sets a generic name apart. One before a letter may be the name's own, as
// in Ruby's `Job#run`, and must not mean `Job7run`.
bool LooksGeneric(std::string_view name) {
  for (size_t at = name.find('#'); at != std::string_view::npos; at = name.find('#', at + 1)) {
    if (at + 1 == name.size() || !IsAsciiLetter(name[at + 1])) return true;
  }
  return false;
}

Target TargetOf(const StackTransform& transform, const PlannedField& stack, const Names& names,
                Side side) {
  const bool names_frame = transform.kind != "hide_module" && transform.kind != "hide_pattern";
  if (!names_frame || stack.expr->op != Op::kColumn) return {transform.text};
  const Projection& shown = *stack.expr->projection;
  Target target{AsLabelOf(shown, transform.text)};
  const std::optional<NamedColumn> column = names.Find(stack.info.column.value_or(""), side, true);
  if (!column) return target;
  for (const char* name : {LooksGeneric(target.text) ? "generic" : "short", "short"}) {
    const ColumnChoice choice{*column, FindVariant(*column->variants, name)};
    const ProjectionPtr& paths = choice.data().values.projection;
    if (!choice.variant || !paths || AsLabelOf(*paths, target.text) != target.text) continue;
    const std::vector<ProjectionPtr> longer = LongerFormsOf(*paths);
    if (longer.size() > LongerFormsOf(shown).size() && IsMadeFrom(shown, *longer.back())) {
      target.shorter = choice;
    }
    break;
  }
  return target;
}

std::string TestOfKeptRows(const ViewPlan& plan, Side side, const PlannedField& stack) {
  std::vector<std::string> tests;
  for (const StackTransform& transform : plan.view.transforms) {
    if (!Drops(transform)) continue;
    const auto [text, shorter] = TargetOf(transform, stack, plan.names, side);
    tests.push_back(Concat("callers(", shorter ? shorter->Spelling() : stack.operand, ", ",
                           SpellText(text), ") is null"));
  }
  return Join(tests, " and ");
}

std::optional<PlannedField> StackOfTable(FieldPlanner& fields, const Table& table, Side side) {
  for (const DataColumnPtr& column : table.columns()) {
    if (!column->values.projection || column->values.projection->type() != kPathType) continue;
    Result<PlannedField> stack = fields.PlanKey(SpellName(column->configuration.name), side, "");
    if (stack) return std::move(*stack);
  }
  return std::nullopt;
}

}  // namespace

Status TransformKey(FieldPlanner& fields, const ViewPlan& plan, Side side, PlannedField& key) {
  const std::vector<StackTransform>& transforms = plan.view.transforms;
  if (transforms.size() > kMaxStackTransforms) {
    return Fail(ErrorCode::kLimit, "A view can have at most ", kMaxStackTransforms,
                " stack transforms. One pattern can leave out many functions.");
  }
  ExprBuilder& make = fields.build();
  const PlannedField stack = key;
  for (const auto& [kind, function] : kFunctionOfKind) {
    for (const StackTransform& transform : transforms) {
      if (transform.kind != kind) continue;
      const auto [text, shorter] = TargetOf(transform, stack, plan.names, side);
      ExprBuilder::Args args = {key.expr, make.Text(text)};
      if (shorter)
        args.push_back(make.Column(shorter->data().values.projection, shorter->Spelling()));
      const Result<ExprPtr> changed = make.Apply(function, std::move(args));
      // Only `hide_module` can fail. A saved view may be opened on a format whose frames have no
      // modules, so that is a notice and no error.
      if (!changed) {
        fields.Notice(Concat(side == Side::kMain ? "These" : "The baseline's",
                             " stacks have no modules, so ", Excerpt(transform.text),
                             " is not left out."));
        continue;
      }
      key.expr = *changed;
      key.operand = Concat(function, "(", key.operand, ", ", SpellText(text),
                           shorter ? ", " + shorter->Spelling() : "", ")");
    }
  }
  return {};
}

Status DropRows(FieldPlanner& fields, ViewPlan& plan, Side side, std::optional<PlannedField> stack,
                ExprPtr& filter) {
  const std::vector<StackTransform>& transforms = plan.view.transforms;
  if (!std::ranges::all_of(transforms, Drops)) {
    if (!stack) {
      fields.Notice("Frames are left out or folded only where a stack is among the group keys.");
    } else if (plan.table().roles().depth) {
      fields.Notice("The slices of a frame that is left out or folded count as its caller's own.");
    }
  }
  if (!stack && std::ranges::any_of(transforms, Drops)) {
    stack = StackOfTable(fields, *plan.names.table(side), side);
    if (!stack) fields.Notice("This table has no stacks, so no rows are dropped.");
  }
  if (!stack) return {};
  if (side == Side::kMain) plan.stack = *stack;
  TP_ASSIGN_OR_RETURN(
      const ExprPtr is_kept,
      fields.PlanCondition(TestOfKeptRows(plan, side, *stack), {Level::kRow, side}, "transforms"));
  if (!is_kept) return {};
  TP_ASSIGN_OR_RETURN(filter, filter ? fields.build().Apply("and", {filter, is_kept}) : is_kept);
  return {};
}

std::string TestOfKeptRows(const ViewPlan& plan) {
  return plan.stack.expr ? TestOfKeptRows(plan, Side::kMain, plan.stack) : "";
}

}  // namespace tracepivot
