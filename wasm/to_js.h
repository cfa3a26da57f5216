// The engine's plain data, as the objects that web/src/protocol declares.

#pragma once

#include <type_traits>

#include "core/engine/session.h"
#include "core/query/formula/functions.h"
#include "wasm/js.h"

namespace tracepivot::wasm {

val ToJs(ValueType type);
val ToJs(Aggregation aggregation);
val ToJs(const ErrorLocation& location);
val ToJs(TimeRange range);

val ToJs(const ImportOption& option);
val ToJs(const Plugin& plugin);
val ToJs(const SourceFile& file);
val ToJs(const FileDiagnostic& found);
val ToJs(const Preset& preset);
val ToJs(const ColumnVariantIdentifier& identifier);
val ToJs(const ColumnDescription& description);
val ToJs(const FunctionInfo& function);

val ToJs(const FieldInfo& field);
val ToJs(const PageColumn& column);
val ToJs(const Page& page);
val ToJs(const Explanation::Input& input);
val ToJs(const Explanation& explanation);
val ToJs(const RowDetail& detail);
val ToJs(const Match& match);
val ToJs(const Series& series);
val ToJs(const SeriesResult& result);
val ToJs(const LanesResult::Lane& lane);
val ToJs(const LanesResult& result);
val ToJs(const FlameResult& result);
val ToJs(const FormulaPreview::Line& line);
val ToJs(const FormulaPreview& preview);
val ToJs(const ColumnData& data);
val ToJs(const FlatResult::Column& column);

// A typed array over the heap, which is valid until the next allocation.
template <typename T>
val ViewOf(const std::vector<T>& numbers) {
  return val(emscripten::typed_memory_view(numbers.size(), numbers.data()));
}

// Numbers become a typed array with a buffer of its own, which can be transferred.
template <typename T>
val ToJs(const std::vector<T>& list) {
  if constexpr (std::is_arithmetic_v<T>) {
    return ViewOf(list).template call<val>("slice");
  } else {
    const val array = val::array();
    for (const T& entry : list) array.call<void>("push", ToJs(entry));
    return array;
  }
}

template <typename T>
val ToJs(const std::optional<T>& value) {
  return value ? ToJs(*value) : val::null();
}

template <typename T>
Result<val> ToJs(const Result<T>& result) {
  if (!result) return std::unexpected(result.error());
  if constexpr (std::is_void_v<T>) {
    return val::undefined();
  } else {
    return ToJs(*result);
  }
}

class Object {
 public:
  template <typename T>
  Object& Set(const char* name, const T& value) {
    Put(name, ToJs(value));
    return *this;
  }

  operator val() const { return object_; }  // NOLINT(google-explicit-constructor)

 private:
  void Put(const char* name, const val& value);

  val object_ = val::object();
};

}  // namespace tracepivot::wasm
