#include "wasm/from_js.h"

namespace tracepivot::wasm {
namespace {

bool IsMissing(const val& value) { return value.isUndefined() || value.isNull(); }

std::optional<TimeRange> WindowOf(const val& request) {
  const val window = request["window"];
  if (IsMissing(window)) return std::nullopt;
  return TimeRange{window["start"].as<int64_t>(), window["end"].as<int64_t>()};
}

std::optional<KeyPath> PathOf(const val& request, const char* property) {
  const val path = request[property];
  return IsMissing(path) ? std::nullopt : std::optional(KeyPathFromJs(path));
}

}  // namespace

size_t IndexOfName(const val& name, std::initializer_list<std::string_view> names) {
  const auto* const found = std::ranges::find(names, name.as<std::string>());
  return found == names.end() ? 0 : static_cast<size_t>(found - names.begin());
}

std::string TextOf(const val& object, const char* property) {
  const val text = object[property];
  return text.isString() ? text.as<std::string>() : std::string();
}

Severity SeverityFromJs(const val& name) {
  return EnumFromJs<Severity>(name, {"note", "warning", "error"});
}

KeyPath KeyPathFromJs(const val& path) {
  KeyPath keys;
  for (const val& key : path) {
    keys.push_back(key.isString() ? std::optional(key.as<std::string>()) : std::nullopt);
  }
  return keys;
}

SeriesRequest SeriesRequestFromJs(const val& request) {
  return {.buckets = request["buckets"].as<uint32_t>(),
          .top = request["top"].as<uint32_t>(),
          .window = WindowOf(request),
          .highlight = PathOf(request, "highlight")};
}

LanesRequest LanesRequestFromJs(const val& request) {
  return {.window = WindowOf(request),
          .pixels = request["pixels"].as<uint32_t>(),
          .highlight = PathOf(request, "highlight")};
}

FlameRequest FlameRequestFromJs(const val& request) {
  return {.root = PathOf(request, "root").value_or(KeyPath()),
          .min_share = request["minShare"].as<double>()};
}

}  // namespace tracepivot::wasm
