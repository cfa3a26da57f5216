#include "wasm/to_js.h"

#include "core/ingest/diagnostics_table.h"
#include "core/query/view/view_document.h"

namespace tracepivot::wasm {

void Object::Put(const char* name, const val& value) { object_.set(name, value); }

val ToJs(ValueType type) { return ToJs(TypeName(type)); }

val ToJs(Aggregation aggregation) { return ToJs(AggregationName(aggregation)); }

val ToJs(const ErrorLocation& location) {
  return Object()
      .Set("field", location.field)
      .Set("formula", location.formula)
      .Set("position", static_cast<uint32_t>(location.position))
      .Set("length", static_cast<uint32_t>(location.length))
      .Set("suggestion", location.suggestion);
}

val ToJs(TimeRange range) { return Object().Set("start", range.start).Set("end", range.end); }

val ToJs(const ImportOption& option) {
  return Object()
      .Set("name", option.name)
      .Set("label", option.label)
      .Set("description", option.description)
      .Set("choices", option.choices);
}

val ToJs(const Plugin& plugin) {
  return Object().Set("id", plugin.id).Set("label", plugin.label).Set("options", plugin.options);
}

val ToJs(const SourceFile& file) {
  return Object()
      .Set("name", file.name)
      .Set("size", static_cast<double>(file.size))
      .Set("format", file.format);
}

val ToJs(const FileDiagnostic& found) {
  return Object()
      .Set("file", found.file)
      .Set("kind", found.diagnostic.kind)
      .Set("count", static_cast<double>(found.diagnostic.count))
      .Set("firstOffset", std::optional<double>(found.diagnostic.first_offset))
      .Set("message", found.diagnostic.message)
      .Set("severity", SeverityName(found.diagnostic.severity));
}

val ToJs(const Preset& preset) {
  return Object()
      .Set("name", preset.name)
      .Set("description", preset.description)
      .Set("view", ParseJson(WriteView(preset.view)));
}

val ToJs(const ColumnVariantIdentifier& identifier) {
  return Object()
      .Set("guid", identifier.guid.ToString())
      .Set("name", identifier.name)
      .Set("label", identifier.label)
      .Set("description", identifier.description)
      .Set("header", identifier.header);
}

val ToJs(const ColumnDescription& description) {
  return Object()
      .Set("name", description.configuration.name)
      .Set("formula", description.formula)
      .Set("label", description.configuration.label)
      .Set("description", description.configuration.description)
      .Set("type", description.type)
      .Set("aggregation", description.aggregation)
      .Set("composed", !description.aggregation);
}

val ToJs(const FunctionInfo& function) {
  return Object()
      .Set("name", function.name)
      .Set("signature", function.signature)
      .Set("description", function.description);
}

val ToJs(const FieldInfo& field) {
  return Object()
      .Set("index", field.index)
      .Set("name", field.name)
      .Set("label", field.label)
      .Set("detail", field.detail)
      .Set("description", field.description)
      .Set("type", field.type)
      .Set("column", field.column)
      .Set("variant", field.variant)
      .Set("aggregation", field.aggregation)
      .Set("aggregations", field.aggregations)
      .Set("units", field.units)
      .Set("composed", field.composed)
      .Set("sortIndex", field.sort_index);
}

val ToJs(const PageColumn& column) {
  return Object().Set("text", column.text).Set("values", column.values);
}

val ToJs(const Page& page) {
  return Object()
      .Set("first", page.first)
      .Set("count", page.count)
      .Set("depths", page.depths)
      .Set("flags", page.flags)
      .Set("keyIndexes", page.key_indexes)
      .Set("ranks", page.ranks)
      .Set("siblingCounts", page.sibling_counts)
      .Set("labels", page.labels)
      .Set("columns", page.columns);
}

val ToJs(const Explanation::Input& input) {
  return Object().Set("formula", input.formula).Set("text", input.text).Set("value", input.value);
}

val ToJs(const Explanation& explanation) {
  return Object()
      .Set("text", explanation.text)
      .Set("formula", explanation.formula)
      .Set("substituted", explanation.substituted)
      .Set("inputs", explanation.inputs)
      .Set("rowCount", explanation.row_count);
}

val ToJs(const RowDetail& detail) {
  return Object()
      .Set("column", detail.column)
      .Set("label", detail.label)
      .Set("text", detail.text)
      .Set("frames", detail.frames);
}

val ToJs(const Match& match) { return Object().Set("path", match.path).Set("line", match.line); }

val ToJs(const Series& series) {
  return Object().Set("label", series.label).Set("path", series.path).Set("values", series.values);
}

val ToJs(const SeriesResult& result) {
  return Object()
      .Set("label", result.label)
      .Set("type", result.type)
      .Set("stacked", result.stacked)
      .Set("edges", result.edges)
      .Set("groups", result.groups)
      .Set("total", result.total)
      .Set("highlight", result.highlight);
}

val ToJs(const LanesResult::Lane& lane) {
  return Object().Set("label", lane.label).Set("depthCount", lane.depth_count);
}

val ToJs(const LanesResult& result) {
  return Object()
      .Set("lanes", result.lanes)
      .Set("omittedLanes", result.omitted_lanes)
      .Set("laneIndexes", result.lane_indexes)
      .Set("depths", result.depths)
      .Set("lefts", result.lefts)
      .Set("rights", result.rights)
      .Set("rows", result.rows)
      .Set("rowCounts", result.row_counts)
      .Set("ranks", result.ranks)
      .Set("highlighted", result.highlighted)
      .Set("labels", result.labels);
}

val ToJs(const FlameResult& result) {
  return Object()
      .Set("valueLabel", result.value_label)
      .Set("colorLabel", result.color_label)
      .Set("colorType", result.color_type)
      .Set("parents", result.parents)
      .Set("depths", result.depths)
      .Set("lefts", result.lefts)
      .Set("widths", result.widths)
      .Set("labels", result.labels)
      .Set("keys", result.keys)
      .Set("isFrame", result.is_frame)
      .Set("values", result.values)
      .Set("colors", result.colors);
}

val ToJs(const FormulaPreview::Line& line) {
  return Object().Set("label", line.label).Set("text", line.text);
}

val ToJs(const FormulaPreview& preview) {
  return Object().Set("type", preview.type).Set("lines", preview.lines);
}

val ToJs(const ColumnData& data) {
  return Object()
      .Set("type", data.type)
      .Set("tags", data.tags)
      .Set("bits", data.bits)
      .Set("texts", data.texts);
}

val ToJs(const FlatResult::Column& column) {
  return Object().Set("name", column.name).Set("type", column.type);
}

}  // namespace tracepivot::wasm
