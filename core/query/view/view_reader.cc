#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/base/json.h"
#include "core/base/numbers.h"
#include "core/query/formula/parser.h"
#include "core/query/view/view_document.h"

namespace tracepivot {
namespace {

using Type = Json::Type;
using Words = std::initializer_list<std::string_view>;

// A place in the document. Reading never stops: the first fault is kept, and the rest is ignored.
class Cursor {
 public:
  Cursor(const Json* value, std::string path, Status& status)
      : value_(value), path_(std::move(path)), status_(status) {}

  [[nodiscard]] bool exists() const { return value_ != nullptr; }
  [[nodiscard]] bool Is(Type type) const { return exists() && value_->type == type; }

  Cursor operator[](std::string_view name) const {
    return {Is(Type::kObject) ? value_->Find(name) : nullptr,
            Concat(path_, path_.empty() ? "" : ".", name), status_};
  }

  void Refuse(std::string_view problem) const {
    if (!status_) return;
    const std::string subject = path_.empty() ? "it" : Concat("`", path_, "`");
    status_ = Fail(ErrorCode::kView, "The view cannot be read: ", subject, " ", problem,
                   problem.ends_with('?') ? "" : ".");
  }

  [[nodiscard]] const Cursor& Required() const {
    if (!exists()) Refuse("is missing");
    return *this;
  }

  void ExpectObject(Words members) const {
    if (!Expect(Type::kObject, "an object")) return;
    for (const std::string& name : value_->names) {
      if (std::ranges::contains(members, name)) continue;
      const std::string nearest =
          NearestName(name, std::vector<std::string>(members.begin(), members.end()));
      Refuse(Concat("has an unknown member `", Excerpt(name), "`",
                    nearest.empty() ? "" : Concat(": did you mean `", nearest, "`?")));
    }
  }

  [[nodiscard]] std::vector<Cursor> Items() const {
    std::vector<Cursor> items;
    if (!Expect(Type::kArray, "a list")) return items;
    for (const Json& item : value_->items) {
      items.emplace_back(&item, Concat(path_, "[", items.size(), "]"), status_);
    }
    return items;
  }

  [[nodiscard]] std::string Text() const {
    return Expect(Type::kString, "text") ? value_->text : "";
  }

  [[nodiscard]] std::string Choice(Words choices) const {
    std::string text = Text();
    if (exists() && !std::ranges::contains(choices, text)) {
      const std::vector<std::string> names(choices.begin(), choices.end());
      Refuse(Concat("must be one of: ", Join(names, ", ")));
    }
    return text;
  }

  [[nodiscard]] std::optional<bool> Flag() const {
    if (!Expect(Type::kBoolean, "true or false")) return std::nullopt;
    return value_->text == "true";
  }

  [[nodiscard]] std::optional<double> Amount() const {
    if (!Expect(Type::kNumber, "a number")) return std::nullopt;
    const double amount = ParseReal(value_->text).value_or(0);
    if (amount < 0) Refuse("must not be negative");
    return std::max(amount, 0.0);
  }

 private:
  [[nodiscard]] bool Expect(Type type, std::string_view description) const {
    if (exists() && !Is(type)) Refuse(Concat("must be ", description));
    return Is(type);
  }

  const Json* value_;
  std::string path_;
  Status& status_;
};

enum class FieldUse : uint8_t { kPlain, kColumn, kSort };

Field ReadField(const Cursor& at, FieldUse use) {
  if (at.Is(Type::kString)) return at.Text();
  if (use == FieldUse::kColumn) {
    at.ExpectObject({"formula", "variant", "aggregation", "compare", "label", "unit", "width",
                     "hidden", "bar"});
  } else if (use == FieldUse::kSort) {
    at.ExpectObject({"formula", "variant", "aggregation", "compare", "descending", "absolute"});
  } else {
    at.ExpectObject({"formula", "variant", "aggregation", "compare"});
  }
  Field field(at["formula"].Required().Text());
  field.variant = at["variant"].Text();
  if (const Cursor name = at["aggregation"]; name.exists()) {
    field.aggregation = AggregationFromName(name.Text()).value_or(Aggregation::kDefault);
    if (field.aggregation == Aggregation::kDefault) name.Refuse("is not an aggregation");
  }
  const std::string compare = at["compare"].Choice({"before", "after", "change", "change_percent"});
  for (const Comparison comparison :
       {Comparison::kBefore, Comparison::kAfter, Comparison::kChange, Comparison::kChangePercent}) {
    if (compare == ComparisonName(comparison)) field.compare = comparison;
  }
  field.label = at["label"].Text();
  field.unit = at["unit"].Text();
  field.width = at["width"].Amount();
  field.hidden = at["hidden"].Flag().value_or(false);
  field.bar = at["bar"].Flag();
  field.descending = at["descending"].Flag().value_or(false);
  field.absolute = at["absolute"].Flag().value_or(false);
  return field;
}

std::vector<Field> ReadFields(const Cursor& list, FieldUse use) {
  std::vector<Field> fields;
  for (const Cursor& item : list.Items()) fields.push_back(ReadField(item, use));
  return fields;
}

enum class DefinitionUse : uint8_t { kColumn, kMode, kToggle };

Definition ReadDefinition(const Cursor& at, DefinitionUse use) {
  const bool has_root_modes = at["modes"].exists();
  if (use == DefinitionUse::kToggle) {
    at.ExpectObject({"name", "label", "formula"});
  } else if (use == DefinitionUse::kColumn && has_root_modes) {
    at.ExpectObject({"name", "label", "modes", "defaultMode"});
  } else {
    at.ExpectObject({"name", "label", "formula", "toggles", "toggledModes"});
  }
  Definition definition{.name = at["name"].Required().Text(), .label = at["label"].Text()};
  if (!has_root_modes) definition.formula = at["formula"].Required().Text();
  for (const Cursor& toggle : at["toggles"].Items()) {
    definition.toggles.push_back(ReadDefinition(toggle, DefinitionUse::kToggle));
  }
  const Cursor set = has_root_modes ? at : at["toggledModes"];
  if (!set.exists()) return definition;
  if (!has_root_modes) {
    set.ExpectObject({"label", "modes", "defaultMode"});
    definition.modes_label = set["label"].Required().Text();
  }
  for (const Cursor& mode : set["modes"].Required().Items()) {
    definition.modes.push_back(ReadDefinition(mode, DefinitionUse::kMode));
  }
  if (definition.modes.empty()) set["modes"].Refuse("must not be empty");
  definition.default_mode = set["defaultMode"].Text();
  return definition;
}

int64_t ReadTime(const Cursor& at) {
  const std::string text = at.Required().Text();
  const Result<int64_t> time = ParseTime(text);
  if (!time) at.Refuse(Concat("must be a time such as 50us or 1.2s, not `", Excerpt(text), "`"));
  return time.value_or(0);
}

std::optional<TimeRange> ReadRange(const Cursor& at) {
  if (!at.exists()) return std::nullopt;
  at.ExpectObject({"start", "end"});
  const TimeRange range{ReadTime(at["start"]), ReadTime(at["end"])};
  int64_t length = 0;
  if (range.end <= range.start) at.Refuse("must end after it starts");
  if (__builtin_sub_overflow(range.end, range.start, &length)) at.Refuse("is too long");
  return range;
}

std::vector<KeyPath> ReadPaths(const Cursor& list) {
  std::vector<KeyPath> paths;
  for (const Cursor& item : list.Items()) {
    KeyPath& path = paths.emplace_back();
    for (const Cursor& step : item.Items()) {
      path.push_back(step.Is(Type::kNull) ? std::nullopt : std::optional(step.Text()));
    }
  }
  return paths;
}

void ReadPresentation(const Cursor& at, View& view) {
  if (const Cursor focus = at["focus"]; focus.exists()) {
    focus.ExpectObject({"frame", "direction"});
    view.focus = {focus["frame"].Required().Text(),
                  focus["direction"].Required().Choice({"callers", "callees"}) == "callers"};
  }
  const Cursor expansion = at["expansion"];
  expansion.ExpectObject({"depth", "open", "closed"});
  view.expansion = {static_cast<uint32_t>(std::min(expansion["depth"].Amount().value_or(1), 1e9)),
                    ReadPaths(expansion["open"]), ReadPaths(expansion["closed"])};
  const Cursor chart = at["chart"];
  chart.ExpectObject({"kind", "value", "color"});
  view.chart.kind = chart["kind"].Choice({"timeline", "lanes", "flame", "none"});
  if (chart["value"].exists()) view.chart.value = ReadField(chart["value"], FieldUse::kPlain);
  if (chart["color"].exists()) view.chart.color = ReadField(chart["color"], FieldUse::kPlain);
}

}  // namespace

Result<View> ParseView(std::string_view json) {
  const Result<Json> document = Json::Parse(json);
  if (!document) {
    return Fail(ErrorCode::kView, "The view cannot be read: ", document.error().message, ".");
  }
  Status status;
  const Cursor at(&*document, "", status);
  if (!at.Is(Type::kObject)) at.Refuse("must be an object");
  const double version = at["version"].Required().Amount().value_or(kViewVersion);
  if (version > kViewVersion) {
    return Fail(ErrorCode::kView, "This view is from a newer Tracepivot: its version is ",
                RealToText(version), ", and this one reads up to ", kViewVersion,
                ". Update Tracepivot to open it.");
  }
  if (version != kViewVersion) at["version"].Refuse(Concat("must be ", kViewVersion));
  static_cast<void>(at["$schema"].Text());  // For editors.
  at.ExpectObject({"$schema", "version", "table", "definitions", "groups", "columns", "filter",
                   "having", "sort", "range", "baselineRange", "focus", "expansion", "chart"});

  View view{.table = at["table"].Text(),
            .groups = ReadFields(at["groups"], FieldUse::kPlain),
            .columns = ReadFields(at["columns"], FieldUse::kColumn),
            .filter = at["filter"].Text(),
            .having = at["having"].Text(),
            .sort = ReadFields(at["sort"], FieldUse::kSort),
            .range = ReadRange(at["range"]),
            .baseline_range = ReadRange(at["baselineRange"])};
  for (const Cursor& item : at["definitions"].Items()) {
    view.definitions.push_back(ReadDefinition(item, DefinitionUse::kColumn));
  }
  ReadPresentation(at, view);
  TP_RETURN_IF_ERROR(status);
  return view;
}

}  // namespace tracepivot
