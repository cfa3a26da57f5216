// The answer to a query, as exact columns or as text.

#include "wasm/flat_result_bindings.h"

#include <utility>

#include "core/engine/exporter.h"
#include "wasm/from_js.h"
#include "wasm/to_js.h"

namespace tracepivot::wasm {
namespace {

struct ExporterHandle {
  void SetTiming(double open_ms, double query_ms) const { exporter->SetTiming(open_ms, query_ms); }

  [[nodiscard]] Outcome<"Uint8Array<ArrayBuffer>"> Next() const {
    return Attempt([&]() -> Result<val> {
      TP_ASSIGN_OR_RETURN(const std::string piece, exporter->Next());
      return BytesView(piece).call<val>("slice");
    });
  }

  std::shared_ptr<const void> owner;
  std::shared_ptr<Exporter> exporter;
};

struct FlatResultHandle {
  [[nodiscard]] Js<"Wire.FlatOutline"> Outline() const {
    return ToJs(Object()
                    .Set("columns", result->columns)
                    .Set("lineCount", result->line_count)
                    .Set("notices", result->notices)
                    .Set("checkedCount", result->checked_count)
                    .Set("failedCount", result->failed_count)
                    .Set("newCount", result->new_count)
                    .Set("removedCount", result->removed_count));
  }

  [[nodiscard]] Outcome<"Wire.ColumnData[]"> Read(uint32_t first, uint32_t count) const {
    return Attempt([&] { return ToJs(result->Read(first, count)); });
  }

  [[nodiscard]] Outcome<"Exporter"> Export(const Js<"Wire.TextFormat">& name) const {
    return Attempt([&] {
      const auto format = EnumFromJs<TextFormat>(name, {"csv", "json", "markdown", "table"});
      return val(ExporterHandle{owner, std::make_shared<Exporter>(result, format, diagnostics)});
    });
  }

  std::shared_ptr<const void> owner;
  std::shared_ptr<FlatResult> result;
  std::vector<FileDiagnostic> diagnostics;
};

}  // namespace

val FlatResultToJs(std::shared_ptr<const void> owner, std::shared_ptr<FlatResult> result,
                   std::vector<FileDiagnostic> diagnostics) {
  return val(FlatResultHandle{std::move(owner), std::move(result), std::move(diagnostics)});
}

EMSCRIPTEN_BINDINGS(flat_results) {
  emscripten::class_<ExporterHandle>("Exporter")
      .function("setTiming(openMs, queryMs)", &ExporterHandle::SetTiming)
      .function("next", &ExporterHandle::Next);
  emscripten::class_<FlatResultHandle>("FlatResult")
      .function("outline", &FlatResultHandle::Outline)
      .function("read(first, count)", &FlatResultHandle::Read)
      .function("export(format)", &FlatResultHandle::Export);
}

}  // namespace tracepivot::wasm
