#include "core/query/view/own_names.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "core/query/view/field_identity.h"
#include "core/query/view/lookup_columns.h"

namespace tracepivot {
namespace {

// `owner` is the own column that the formula helps to define, if there is one.
using FormulaVisitor = std::function<void(std::string& formula, const std::string& owner)>;

void VisitDefinition(Definition& part, const std::string& owner, const FormulaVisitor& visit) {
  visit(part.formula, owner);
  for (auto* parts : {&part.toggles, &part.modes}) {
    for (Definition& inner : *parts) VisitDefinition(inner, owner, visit);
  }
}

std::vector<std::optional<Field>*> LoneFields(View& view) {
  return {&view.chart.value, &view.chart.color, &view.chart.of, &view.spread, &view.run};
}

// Only the left of "zone = site" is about the view. "zone" alone stands for both sides.
void VisitKey(std::string& on, const FormulaVisitor& visit) {
  const Result<KeySides> sides = SplitLookupKey(on);
  if (!sides) return;
  std::string formula = sides->formula;
  visit(formula, "");
  if (formula != sides->formula) on = Concat(formula, " = ", SpellName(sides->column));
}

void VisitFormulas(View& view, const FormulaVisitor& visit) {
  const auto visit_field = [&visit](Field& field) {
    visit(field.formula, SplitName(field.formula).name);
  };
  for (Definition& column : view.definitions) VisitDefinition(column, column.name, visit);
  for (auto* fields : {&view.groups, &view.columns, &view.sort}) {
    std::ranges::for_each(*fields, visit_field);
  }
  for (auto* field : LoneFields(view)) {
    if (*field) visit_field(**field);
  }
  for (ViewLookup& lookup : view.lookups) VisitKey(lookup.on, visit);
  visit(view.filter, "");
  visit(view.having, "");
  if (view.during && (view.during->table.empty() || view.during->table == view.table)) {
    visit(view.during->filter, "");
  }
}

void FindUses(const Syntax& node, const Names& names, const std::string& name,
              std::vector<Span>& uses) {
  if (node.type == Syntax::Type::kName) {
    const std::optional<NamedColumn> named = names.Find(node.text, Side::kMain, true);
    if (named && named->is_own && named->column->configuration.name == name) {
      uses.push_back(node.name_span);
    }
  }
  for (const Syntax& argument : node.arguments) FindUses(argument, names, name, uses);
}

// Where a formula names a column, last place first. In that column's own formula there are none,
// since there its name means the table's column.
std::vector<Span> UsesIn(const std::string& formula, const std::string& owner, const Names& names,
                         const std::string& name) {
  std::vector<Span> uses;
  const Result<ParsedFormula> parsed = ParseFormula(formula);
  if (parsed && owner != name) FindUses(parsed->root, names, name, uses);
  std::ranges::sort(uses, std::greater(), &Span::begin);
  return uses;
}

void FindNames(const Syntax& node, std::vector<const Syntax*>& found) {
  if (node.type == Syntax::Type::kName) found.push_back(&node);
  for (const Syntax& argument : node.arguments) FindNames(argument, found);
}

// `owners` are the columns that are being spelt out, inside which their names mean the table's.
std::string SpellOut(std::string formula, const Names& names, std::vector<std::string> owners) {
  const Result<ParsedFormula> parsed = ParseFormula(formula);
  if (!parsed) return formula;
  std::vector<const Syntax*> uses;
  FindNames(parsed->root, uses);
  std::ranges::sort(uses, std::greater(), [](const Syntax* use) { return use->name_span.begin; });
  for (const Syntax* use : uses) {
    const std::optional<NamedColumn> named = names.Find(use->text, Side::kMain, true);
    if (!named || !named->is_own) continue;
    std::optional<ColumnVariant> variant = FindVariant(*named->variants, use->variant);
    if (!variant) variant = DefaultVariant(*named->variants);
    const DataColumn& column = variant ? *variant->column : *named->column;
    const std::string& name = column.configuration.name;
    const auto& composition = column.values.composition;
    if (std::ranges::contains(owners, name) || !composition || composition->formula.empty())
      continue;
    owners.push_back(name);
    const size_t end = std::max(use->name_span.end, use->variant_span.end);
    formula.replace(use->name_span.begin, end - use->name_span.begin,
                    Concat("(", SpellOut(composition->formula, names, owners), ")"));
    owners.pop_back();
  }
  return formula;
}

Status CheckIsOwn(const View& view, const std::string& name) {
  const auto gives_name = [&name](const Field& field) {
    return SplitName(field.formula).name == name;
  };
  if (std::ranges::contains(view.definitions, name, &Definition::name) ||
      std::ranges::any_of(view.groups, gives_name) ||
      std::ranges::any_of(view.columns, gives_name)) {
    return {};
  }
  return Fail(ErrorCode::kView, "The view has no column `", Excerpt(name), "` of its own.");
}

}  // namespace

std::string WithoutOwnNames(std::string formula, const Names& names) {
  return SpellOut(std::move(formula), names, {});
}

bool IsOwnColumnUsed(const View& view, const Names& names, const std::string& name) {
  bool is_used = false;
  View copy = view;
  VisitFormulas(copy, [&](const std::string& formula, const std::string& owner) {
    is_used = is_used || !UsesIn(formula, owner, names, name).empty();
  });
  return is_used;
}

Status RenameOwnColumn(View& view, const Names& names, const std::string& name,
                       const std::string& new_name) {
  TP_RETURN_IF_ERROR(CheckIsOwn(view, name));
  if (Trim(new_name).empty()) return Fail(ErrorCode::kView, "A column needs a name.");
  // The formulas that use the other column would come to mean this one.
  const std::optional<NamedColumn> other = names.Find(new_name, Side::kMain, true);
  if (other && new_name != name && other->column->configuration.name == new_name) {
    return Fail(ErrorCode::kView, "There is a column `", Excerpt(new_name), "` already.");
  }
  VisitFormulas(view, [&](std::string& formula, const std::string& owner) {
    for (const Span use : UsesIn(formula, owner, names, name)) {
      formula.replace(use.begin, use.end - use.begin, SpellName(new_name));
    }
    if (const NamedFormula parts = SplitName(formula); parts.name == name) {
      formula = NamedFormula{parts.body, new_name}.Text();
    }
  });
  // A label would go on showing the old name.
  for (Definition& column : view.definitions) {
    if (column.name != name) continue;
    column.name = new_name;
    column.label.clear();
  }
  for (Field& column : view.columns) {
    if (SplitName(column.formula).name == new_name) column.label.clear();
  }
  return {};
}

Status DeleteOwnColumn(View& view, const Names& names, const std::string& name) {
  TP_RETURN_IF_ERROR(CheckIsOwn(view, name));
  const auto is_it = [&](const Field& field) {
    return IdentityOf(field, names).subject == SpellName(name);
  };
  std::erase_if(view.definitions, [&](const Definition& column) { return column.name == name; });
  std::erase_if(view.columns, is_it);
  std::erase_if(view.sort, is_it);
  if (std::erase_if(view.groups, is_it) > 0) view.expansion = {};
  for (auto* field : LoneFields(view)) {
    if (*field && is_it(**field)) field->reset();
  }
  if (!IsOwnColumnUsed(view, names, name)) return {};
  return Fail(ErrorCode::kView, "`", Excerpt(name),
              "` cannot be deleted while a filter or another formula uses it.");
}

}  // namespace tracepivot
