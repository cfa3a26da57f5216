#include "core/query/view/view_editor.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <utility>

#include "core/query/view/column_edits.h"
#include "core/query/view/comparison_edits.h"
#include "core/query/view/field_identity.h"
#include "core/query/view/own_names.h"

namespace tracepivot {
namespace {

std::optional<ValueType> TypeOf(const NamedColumn& named, const std::string& variant_name) {
  std::optional<ColumnVariant> variant = FindVariant(*named.variants, variant_name);
  if (!variant) variant = DefaultVariant(*named.variants);
  const DataColumn& column = variant ? *variant->column : *named.column;
  if (!column.values.projection) return std::nullopt;
  return column.values.projection->type();
}

class Editor {
 public:
  Editor(const ViewPlan& plan, const ViewEdit& edit)
      : plan_(plan), names_(plan.names), edit_(edit), view_(plan.view) {}

  Result<View> Run() && {
    if (view_.spread) spread_ = {*view_.spread};
    if (edit_.target && !FindTarget(*edit_.target)) return std::move(view_);
    const std::vector<Field> old_spread = spread_;
    TP_RETURN_IF_ERROR(Apply());
    if (spread_ == old_spread) return std::move(view_);
    view_.spread = spread_.empty() ? std::nullopt : std::optional(spread_.front());
    // The old spread's values are gone, so a sort by one of its columns becomes one by their total.
    for (Field& entry : view_.sort) entry.cell.reset();
    return std::move(view_);
  }

 private:
  Status Apply() {
    switch (edit_.kind) {
      case EditKind::kGroup:
      case EditKind::kSpread:
        return AddKey();
      case EditKind::kAdd:
        view_.columns.push_back(GivenField());
        return {};
      case EditKind::kToggle:
        return Toggle();
      case EditKind::kVariant:
        return edit_.target ? SwitchTarget() : SwitchEverywhere();
      case EditKind::kStopComparing:
        StopComparing(view_, names_,
                      edit_.target ? std::optional(Identity(target())) : std::nullopt);
        return {};
      case EditKind::kRename:
        return RenameOwnColumn(view_, names_, edit_.column, edit_.name);
      case EditKind::kSpellOut:
        view_.filter = WithoutOwnNames(view_.filter, names_);
        return {};
      case EditKind::kDelete:
        return DeleteOwnColumn(view_, names_, edit_.column);
      default:
        if (edit_.target) return ApplyToTarget();
        return Fail(ErrorCode::kView, "The edit `", EditKindName(edit_.kind), "` needs a target.");
    }
  }

  Status ApplyToTarget() {
    switch (edit_.kind) {
      case EditKind::kRemove:
        return Remove();
      case EditKind::kMove:
        return Move();
      case EditKind::kStyle:
        return Style();
      case EditKind::kAggregate:
        return Change([&](Field& field) {
          field.aggregation = edit_.aggregation;
          field.unit.clear();
        });
      case EditKind::kCompare:
        return Compare();
      case EditKind::kRewrite:
        return Rewrite();
      default:
        return Sort();
    }
  }

  [[nodiscard]] FieldIdentity Identity(const Field& field) const {
    return IdentityOf(field, names_);
  }
  [[nodiscard]] bool is_key() const { return list_ != FieldList::kColumns; }
  std::vector<Field>& fields() {
    if (list_ == FieldList::kSpread) return spread_;
    return is_key() ? view_.groups : view_.columns;
  }
  [[nodiscard]] std::span<const PlannedField> planned_fields() const {
    if (list_ != FieldList::kSpread) return is_key() ? plan_.keys : plan_.columns;
    return plan_.spread ? std::span(&*plan_.spread, 1) : std::span<const PlannedField>();
  }
  Field& target() { return fields()[index_]; }

  bool FindTarget(const FieldTarget& wanted) {
    list_ = wanted.list;
    const std::vector<Field>& list = fields();
    const auto is_it = [&](const Field& field) { return Identity(field).Text() == wanted.id; };
    index_ = wanted.index;
    if (index_ < list.size() && is_it(list[index_])) return true;
    if (const auto moved = std::ranges::find_if(list, is_it); moved != list.end()) {
      index_ = moved - list.begin();
      return true;
    }
    // A field whose settings have changed is still known by its subject and its place.
    if (index_ >= list.size()) return false;
    const std::string subject = Identity(list[index_]).subject;
    return wanted.id == subject || wanted.id.starts_with(subject + "@") ||
           wanted.id.starts_with(subject + " ");
  }

  // Which entry of the view's `sort` is the target. Only the plan can tell, since the sort
  // `sum(duration)` and the column `duration` are one value in two spellings.
  [[nodiscard]] std::optional<uint32_t> SortIndex() const {
    if (edit_.target && edit_.target->cell) {
      for (uint32_t i = 0; i < view_.sort.size(); ++i) {
        if (view_.sort[i].cell == edit_.target->cell && IsCellOfTarget(view_.sort[i])) return i;
      }
      return std::nullopt;
    }
    for (const PlannedField& planned : planned_fields()) {
      if (planned.info.index == index_) return planned.info.sort_index;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool IsCellOfTarget(const Field& entry) const {
    return entry.cell && !is_key() && Identity(entry) == Identity(plan_.view.columns[index_]);
  }

  // The other sides of a compared column change too, so that they still measure the same.
  Status Change(const std::function<void(Field&)>& change) {
    const FieldIdentity old = Identity(target());
    for (size_t i = 0; i < fields().size(); ++i) {
      Field& field = fields()[i];
      if (i != index_ && !IsSideOf(field, old, names_)) continue;
      const std::string unit = field.unit;
      change(field);
      if (i != index_ && field.compare == Comparison::kChangePercent) field.unit = unit;
    }
    const std::optional<uint32_t> sorted = SortIndex();
    for (size_t i = 0; i < view_.sort.size(); ++i) {
      Field& entry = view_.sort[i];
      if (sorted == i || IsSideOf(entry, old, names_) || IsCellOfTarget(entry))
        CopyValue(target(), entry);
    }
    return {};
  }

  [[nodiscard]] Field GivenField() const {
    Field field = edit_.field;
    if (!edit_.name.empty()) {
      field.formula = NamedFormula{SplitName(field.formula).body, edit_.name}.Text();
    }
    return field;
  }

  // Open groups and the focus are stored as values of the keys, so they do not outlive those.
  void Regrouped() {
    view_.expansion = {};
    view_.focus.reset();
  }

  Status AddKey() {
    const bool spreads = edit_.kind == EditKind::kSpread;
    const Field given = edit_.target ? target() : GivenField();
    const bool had_keys = !view_.groups.empty() || !spread_.empty();
    if (edit_.target && is_key()) {
      if (const auto sorted = SortIndex()) view_.sort.erase(view_.sort.begin() + *sorted);
      fields().erase(fields().begin() + static_cast<ptrdiff_t>(index_));
      Regrouped();
    }
    if (spreads) std::ranges::move(std::exchange(spread_, {}), std::back_inserter(view_.groups));
    Field key(given.formula);
    key.variant = given.variant;
    // A name is given once: grouping by the column `a / b as rate` adds the key `rate`.
    const std::string name = SplitName(key.formula).name;
    if (!name.empty() && std::ranges::contains(view_.columns, key.formula, &Field::formula)) {
      key.formula = SpellName(name);
    }
    FitColumnsToNewKey(view_, plan_, key, had_keys);
    (spreads ? spread_ : view_.groups).push_back(std::move(key));
    return {};
  }

  // The last visible column stays.
  Status Toggle() {
    const FieldIdentity wanted = Identity(edit_.field);
    std::vector<Field>& columns = view_.columns;
    const auto found = std::ranges::find_if(
        columns, [&](const Field& column) { return Identity(column) == wanted; });
    if (found == columns.end()) {
      columns.push_back(edit_.field);
    } else {
      found->hidden = !found->hidden && std::ranges::count(columns, false, &Field::hidden) > 1;
    }
    return {};
  }

  Status Remove() {
    const Field removed = target();
    if (const auto sorted = SortIndex()) view_.sort.erase(view_.sort.begin() + *sorted);
    std::erase_if(view_.sort, [this](const Field& entry) { return IsCellOfTarget(entry); });
    fields().erase(fields().begin() + static_cast<ptrdiff_t>(index_));
    const FieldIdentity identity = Identity(removed);
    const auto has_rows = [&](const Field& field) { return Identity(field).HasRowsOf(identity); };
    if (is_key()) {
      if (list_ == FieldList::kGroups) Regrouped();
      SetColumnsOfKeyHidden(view_, names_, removed, false);
      // A condition on groups would go on to test single rows, and few of those pass it.
      if (view_.groups.empty()) view_.having.clear();
      // Rows that are no longer beneath any key need its column to say what they are.
      if (view_.groups.empty() && spread_.empty() &&
          std::ranges::none_of(view_.columns, has_rows)) {
        view_.columns.insert(view_.columns.begin(), removed);
      }
    }
    // A name that other formulas use outlives the field that gave it.
    const auto [body, name] = SplitName(removed.formula);
    const auto gives_name = [&](const Field& field) {
      return SplitName(field.formula).name == name;
    };
    if (!name.empty() && std::ranges::none_of(view_.columns, gives_name) &&
        IsOwnColumnUsed(view_, names_, name)) {
      view_.definitions.push_back({name, removed.label, body});
    }
    return {};
  }

  Status Move() {
    const size_t to = std::min<size_t>(edit_.to, fields().size() - 1);
    if (to == index_) return {};
    const Field moved = target();
    fields().erase(fields().begin() + static_cast<ptrdiff_t>(index_));
    fields().insert(fields().begin() + static_cast<ptrdiff_t>(to), moved);
    if (is_key()) Regrouped();
    return {};
  }

  Status Sort() {
    const std::optional<uint32_t> sorted = SortIndex();
    Field entry;
    CopyValue(target(), entry);
    entry.compare = target().compare;
    entry.absolute = edit_.absolute;
    entry.cell = edit_.target->cell;
    const bool reverses = edit_.kind == EditKind::kToggleSort && sorted;
    entry.descending = reverses ? !view_.sort[*sorted].descending : edit_.descending;
    if (!edit_.adding) view_.sort.clear();
    (edit_.adding && sorted ? view_.sort[*sorted] : view_.sort.emplace_back()) = std::move(entry);
    return {};
  }

  Status Style() {
    if (edit_.width) target().width = edit_.width;
    if (edit_.hidden) target().hidden = *edit_.hidden;
    if (edit_.bar) target().bar = edit_.bar;
    return edit_.unit ? Change([&](Field& field) { field.unit = *edit_.unit; }) : Status();
  }

  Status SwitchTarget() {
    const std::optional<NamedColumn> named = ColumnOf(target().formula, names_);
    if (!named) return Fail(ErrorCode::kView, "Only a column has variants, and not a formula.");
    const std::string& column = named->column->configuration.name;
    const std::optional<ColumnVariant> variant = FindVariant(*named->variants, edit_.variant);
    if (!variant && !edit_.variant.empty()) {
      std::vector<std::string> known;
      for (const ColumnVariant& other : FlattenVariants(*named->variants)) {
        known.push_back(other.identifier.name);
      }
      return Fail(ErrorCode::kView, "\"", Excerpt(column), "\" has no variant \"",
                  Excerpt(edit_.variant),
                  "\". It has: ", known.empty() ? "none" : Join(known, ", "), ".");
    }
    const std::string chosen = variant ? variant->identifier.name : "";
    TP_ASSIGN_OR_RETURN(const ParsedFormula parsed, ParseFormula(target().formula));
    const std::string active = target().variant.empty() ? parsed.root.variant : target().variant;
    const std::optional<ValueType> type = TypeOf(*named, chosen);
    const bool keeps_type = type && type == TypeOf(*named, active);
    return Change([&](Field& field) {
      if (!parsed.root.variant.empty()) {
        field.formula = NamedFormula{SpellName(column), parsed.name}.Text();
      }
      field.variant = chosen;
      if (keeps_type) return;
      // They may not suit the new type.
      field.aggregation = Aggregation::kDefault;
      field.unit.clear();
    });
  }

  Status SwitchEverywhere() {
    bool is_used = false;
    for (const FieldList list : {FieldList::kGroups, FieldList::kSpread, FieldList::kColumns}) {
      list_ = list;
      for (const PlannedField& planned : planned_fields()) {
        if (planned.info.column != edit_.column) continue;
        index_ = planned.info.index;
        TP_RETURN_IF_ERROR(SwitchTarget());
        is_used = true;
      }
    }
    if (is_used) return {};
    return Fail(ErrorCode::kView, "The view neither groups by \"", Excerpt(edit_.column),
                "\" nor shows it.");
  }

  Status Compare() {
    if (is_key()) return Fail(ErrorCode::kView, "Only a column can be compared, and not a key.");
    if (target().compare != Comparison::kNone) return {};
    if (const auto sorted = SortIndex()) view_.sort[*sorted].compare = Comparison::kAfter;
    CompareColumn(view_, index_);
    return {};
  }

  Status Rewrite() {
    const NamedFormula old = SplitName(target().formula);
    const NamedFormula given = SplitName(GivenField().formula);
    const bool is_renamed = !old.name.empty() && !given.name.empty() && old.name != given.name;
    TP_RETURN_IF_ERROR(Change([&](Field& field) {
      field.formula = NamedFormula{given.body, is_renamed ? old.name : given.name}.Text();
      // The old settings and label belong to the old formula.
      if (given.body != old.body || given.name != old.name) field.label.clear();
      if (given.body == old.body) return;
      field.variant.clear();
      field.aggregation = Aggregation::kDefault;
      field.unit.clear();
    }));
    return is_renamed ? RenameOwnColumn(view_, names_, old.name, given.name) : Status();
  }

  const ViewPlan& plan_;
  const Names& names_;
  const ViewEdit& edit_;
  View view_;
  std::vector<Field> spread_;  // The view's, as a list like the other two.
  // The target.
  FieldList list_ = FieldList::kColumns;
  size_t index_ = 0;
};

}  // namespace

Result<View> EditView(const ViewPlan& plan, const ViewEdit& edit) {
  return Editor(plan, edit).Run();
}

}  // namespace tracepivot
