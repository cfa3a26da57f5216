// Reads the objects that web/src/protocol declares. The script has checked their shapes.

#pragma once

#include <initializer_list>

#include "core/ingest/diagnostics.h"
#include "core/query/results.h"
#include "wasm/js.h"

namespace tracepivot::wasm {

// The place of a name in a list, or 0.
size_t IndexOfName(const val& name, std::initializer_list<std::string_view> names);

// `names` are in the order of the enumerators.
template <typename Enum>
Enum EnumFromJs(const val& name, std::initializer_list<std::string_view> names) {
  return static_cast<Enum>(IndexOfName(name, names));
}

// Empty if the object has no such property.
std::string TextOf(const val& object, const char* property);

Severity SeverityFromJs(const val& name);
KeyPath KeyPathFromJs(const val& path);
SeriesRequest SeriesRequestFromJs(const val& request);
LanesRequest LanesRequestFromJs(const val& request);
FlameRequest FlameRequestFromJs(const val& request);

}  // namespace tracepivot::wasm
