#include "core/query/view/field_identity.h"

#include <algorithm>
#include <vector>

#include "core/base/numbers.h"

namespace tracepivot {
namespace {

// Empty for the column's default variant.
std::string VariantName(const NamedColumn& named, const std::string& name_or_guid) {
  const std::optional<ColumnVariant> variant = FindVariant(*named.variants, name_or_guid);
  const std::optional<ColumnVariant> usual = DefaultVariant(*named.variants);
  if (!variant || (usual && usual->identifier.name == variant->identifier.name)) return "";
  return variant->identifier.name;
}

std::string WithVariant(const std::string& column, const std::string& variant) {
  return variant.empty() ? column : Concat(column, "@", SpellName(variant));
}

std::string OneSpelling(const Syntax& node, const Names& names) {
  switch (node.type) {
    case Syntax::Type::kName: {
      const std::optional<NamedColumn> named = names.Find(node.text, Side::kMain, true);
      if (!named) return WithVariant(SpellName(node.text), node.variant);
      return WithVariant(SpellName(named->column->configuration.name),
                         VariantName(*named, node.variant));
    }
    case Syntax::Type::kText:
      return SpellText(node.text);
    case Syntax::Type::kNull:
      return "null";
    case Syntax::Type::kNumber:
    case Syntax::Type::kBoolean:
      return Concat(TypeName(node.number_type), " ",
                    node.number.is_real() ? RealToText(node.number.ToDouble())
                                          : Concat(node.number.ToIntegerCell().integer()));
    case Syntax::Type::kCall:
    case Syntax::Type::kOperator:
      break;
  }
  std::vector<std::string> arguments;
  for (const Syntax& argument : node.arguments) arguments.push_back(OneSpelling(argument, names));
  if (node.has_condition) arguments.back().insert(0, "where ");
  return Concat(Lower(node.text), "(", Join(arguments, ", "), ")");
}

std::string ConditionIdentity(const std::string& formula, const Names& names) {
  return IdentityOf(Field(formula), names).Text();
}

// Without repeats, so that the sides of a comparison count as their one column.
std::vector<std::string> SubjectsOf(const std::vector<Field>& fields, const Names& names) {
  std::vector<std::string> subjects;
  for (const Field& field : fields) {
    std::string subject = IdentityOf(field, names).subject;
    if (subjects.empty() || subjects.back() != subject) subjects.push_back(std::move(subject));
  }
  return subjects;
}

// Whether neither the table nor any of its presets has the column.
bool IsUsersOwn(const Field& column, const Names& names) {
  const std::optional<NamedColumn> named = ColumnOf(column.formula, names);
  if (named && !named->is_own && SplitName(column.formula).name.empty()) return false;
  const std::string subject = IdentityOf(column, names).subject;
  const auto is_it = [&](const Field& other) {
    return IdentityOf(other, names).subject == subject;
  };
  return std::ranges::none_of(names.main->presets(), [&](const Preset& preset) {
    return std::ranges::any_of(preset.view.columns, is_it);
  });
}

}  // namespace

std::string FieldIdentity::Text() const {
  std::string text = WithVariant(subject, variant);
  if (aggregation != Aggregation::kDefault) text += Concat(" by ", AggregationName(aggregation));
  if (compare != Comparison::kNone) text += Concat(" as ", ComparisonName(compare));
  return text;
}

FieldIdentity IdentityOf(const Field& field, const Names& names) {
  FieldIdentity identity{std::string(Trim(field.formula)), "", field.aggregation, field.compare};
  const Result<ParsedFormula> parsed = ParseFormula(field.formula);
  if (!parsed) return identity;
  const Syntax& root = parsed->root;
  if (!parsed->name.empty()) {
    identity.subject = SpellName(parsed->name);
    return identity;
  }
  const std::optional<NamedColumn> named =
      root.type == Syntax::Type::kName ? names.Find(root.text, Side::kMain, true) : std::nullopt;
  if (!named) {
    identity.subject = OneSpelling(root, names);
    return identity;
  }
  const DataColumn& column = *named->column;
  identity.subject = SpellName(column.configuration.name);
  identity.variant = VariantName(*named, field.variant.empty() ? root.variant : field.variant);
  if (identity.variant.empty() && column.values.projection &&
      field.aggregation ==
          LegalAggregation(column.configuration.aggregation, column.values.projection->type())) {
    identity.aggregation = Aggregation::kDefault;
  }
  return identity;
}

std::string NamedFormula::Text() const {
  return name.empty() ? body : Concat(body, " as ", SpellName(name));
}

NamedFormula SplitName(const std::string& formula) {
  const Result<ParsedFormula> parsed = ParseFormula(formula);
  if (!parsed || parsed->name.empty()) return {std::string(Trim(formula)), ""};
  return {std::string(Trim(std::string_view(formula).substr(0, parsed->root.span.end))),
          parsed->name};
}

std::optional<NamedColumn> ColumnOf(const std::string& formula, const Names& names) {
  const Result<ParsedFormula> parsed = ParseFormula(formula);
  if (!parsed || parsed->root.type != Syntax::Type::kName) return std::nullopt;
  // In `name@short as name`, the body means the table's column.
  return names.Find(parsed->root.text, Side::kMain, parsed->root.text != parsed->name);
}

HiddenColumn DescribeHidden(const Field& field, uint32_t index, const Names& names) {
  const auto [body, name] = SplitName(field.formula);
  const FieldIdentity identity = IdentityOf(field, names);
  std::string label = field.label.empty() ? name : field.label;
  if (const std::optional<NamedColumn> named = ColumnOf(field.formula, names);
      named && label.empty()) {
    label = named->column->configuration.label;
  }
  if (label.empty()) label = identity.subject == "count()" ? "Count" : body;
  return {index, identity.Text(), label, body};
}

std::optional<std::string> PresetAskedBy(const View& view, const Names& names) {
  const auto identity = [&names](const Field& field) { return IdentityOf(field, names); };
  // When the user picks a preset, their own formulas stay as its last columns. So those do not
  // count.
  std::vector<Field> less_own = view.columns;
  while (!less_own.empty() && IsUsersOwn(less_own.back(), names)) less_own.pop_back();
  for (const Preset& preset : names.main->presets()) {
    const View& asked = preset.view;
    if (!std::ranges::equal(asked.groups, view.groups, {}, identity, identity) ||
        ConditionIdentity(asked.filter, names) != ConditionIdentity(view.filter, names) ||
        ConditionIdentity(asked.having, names) != ConditionIdentity(view.having, names)) {
      continue;
    }
    // A preset without columns leaves them to the engine.
    if (asked.columns.empty() || SubjectsOf(asked.columns, names) == SubjectsOf(less_own, names)) {
      return preset.name;
    }
  }
  return std::nullopt;
}

}  // namespace tracepivot
