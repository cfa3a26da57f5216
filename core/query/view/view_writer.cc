#include <array>
#include <utility>

#include "core/base/json.h"
#include "core/base/numbers.h"
#include "core/query/view/view_document.h"

namespace tracepivot {
namespace {

void SetText(Json& object, std::string_view name, std::string_view text) {
  if (!text.empty()) object.Set(name, Json::String(text));
}

void SetFlag(Json& object, std::string_view name, bool flag) {
  if (flag) object.Set(name, Json::Boolean(true));
}

void SetUnlessEmpty(Json& object, std::string_view name, Json value) {
  if (!value.items.empty()) object.Set(name, std::move(value));
}

template <typename Item>
Json ListOf(const std::vector<Item>& items, Json (*write)(const Item&)) {
  Json list{Json::Type::kArray};
  for (const Item& item : items) list.items.push_back(write(item));
  return list;
}

Json WriteField(const Field& field) {
  Json out{Json::Type::kObject};
  out.Set("formula", Json::String(field.formula));
  SetText(out, "variant", field.variant);
  if (field.aggregation != Aggregation::kDefault) {
    SetText(out, "aggregation", AggregationName(field.aggregation));
  }
  SetText(out, "compare", ComparisonName(field.compare));
  return out;
}

Json WriteColumn(const Field& field) {
  Json out = WriteField(field);
  SetText(out, "label", field.label);
  SetText(out, "unit", field.unit);
  if (field.width) out.Set("width", Json::Number(RealToText(*field.width)));
  SetFlag(out, "hidden", field.hidden);
  if (field.bar) out.Set("bar", Json::Boolean(*field.bar));
  return out;
}

Json WriteSort(const Field& field) {
  Json out = WriteField(field);
  SetFlag(out, "descending", field.descending);
  SetFlag(out, "absolute", field.absolute);
  return out;
}

Json WriteDefinition(const Definition& definition) {
  Json out{Json::Type::kObject};
  out.Set("name", Json::String(definition.name));
  SetText(out, "label", definition.label);
  SetText(out, "formula", definition.formula);
  SetUnlessEmpty(out, "toggles", ListOf(definition.toggles, WriteDefinition));
  Json toggled{Json::Type::kObject};
  if (definition.modes_label) toggled.Set("label", Json::String(*definition.modes_label));
  Json& set = definition.modes_label ? toggled : out;
  SetUnlessEmpty(set, "modes", ListOf(definition.modes, WriteDefinition));
  SetText(set, "defaultMode", definition.default_mode);
  SetUnlessEmpty(out, "toggledModes", std::move(toggled));
  return out;
}

Json WriteRange(const std::optional<TimeRange>& range) {
  Json out{Json::Type::kObject};
  if (!range) return out;
  SetText(out, "start", Concat(range->start));
  SetText(out, "end", Concat(range->end));
  return out;
}

Json WritePath(const KeyPath& path) {
  Json out{Json::Type::kArray};
  for (const auto& step : path) out.items.push_back(step ? Json::String(*step) : Json());
  return out;
}

void WritePresentation(const View& view, Json& out) {
  if (view.focus) {
    Json focus{Json::Type::kObject};
    focus.Set("frame", Json::String(view.focus->frame));
    SetText(focus, "direction", view.focus->callers ? "callers" : "callees");
    out.Set("focus", std::move(focus));
  }
  Json expansion{Json::Type::kObject};
  if (view.expansion.depth != 1) expansion.Set("depth", Json::Number(Concat(view.expansion.depth)));
  SetUnlessEmpty(expansion, "open", ListOf(view.expansion.open, WritePath));
  SetUnlessEmpty(expansion, "closed", ListOf(view.expansion.closed, WritePath));
  SetUnlessEmpty(out, "expansion", std::move(expansion));
  Json chart{Json::Type::kObject};
  SetText(chart, "kind", view.chart.kind);
  if (view.chart.value) chart.Set("value", WriteField(*view.chart.value));
  if (view.chart.color) chart.Set("color", WriteField(*view.chart.color));
  SetUnlessEmpty(out, "chart", std::move(chart));
}

}  // namespace

std::string_view ComparisonName(Comparison comparison) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"", "before", "after", "change", "change_percent"});
  return kNames[static_cast<size_t>(comparison)];
}

std::string WriteView(const View& view) {
  Json out{Json::Type::kObject};
  out.Set("version", Json::Number(Concat(kViewVersion)));
  SetText(out, "table", view.table);
  SetUnlessEmpty(out, "definitions", ListOf(view.definitions, WriteDefinition));
  out.Set("groups", ListOf(view.groups, WriteField));
  out.Set("columns", ListOf(view.columns, WriteColumn));
  SetText(out, "filter", view.filter);
  SetText(out, "having", view.having);
  out.Set("sort", ListOf(view.sort, WriteSort));
  SetUnlessEmpty(out, "range", WriteRange(view.range));
  SetUnlessEmpty(out, "baselineRange", WriteRange(view.baseline_range));
  WritePresentation(view, out);
  std::string text;
  out.AppendTo(text);
  return text;
}

}  // namespace tracepivot
