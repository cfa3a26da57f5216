// Lists that name the functions of a recording: perf maps and kallsyms.

#include "core/ingest/plugin.h"

#include <utility>

#include "core/ingest/range_importer.h"
#include "core/scan/line_scanner.h"
#include "core/trace/symbol_files.h"
#include "plugins/symbols/sniff.h"
#include "plugins/symbols/symbol_line.h"

namespace tracepivot::symbols {
namespace {

class ListImporter final : public LineImporter {
 public:
  explicit ListImporter(ImportContext& context)
      : LineImporter(context.file().diagnostics), context_(context) {}

 private:
  void ReadLine(const Line& text) override {
    if (Trim(text.text).empty()) return;
    const std::optional<SymbolLine> line = SniffSymbolLine(text.text);
    if (!line) return SkipLine(text);
    NoteIfMaybeCut(text);
    // The first line that can only be of one kind decides, so both are filled until the end.
    if (!kind_ && (!line->size || line->type == 0)) {
      kind_ = line->size ? SymbolFile::Kind::kPerfMap : SymbolFile::Kind::kKallsyms;
    }
    if (line->size && kind_ != SymbolFile::Kind::kKallsyms) {
      map_.Add({line->address, ByteRange{line->address, *line->size}.end()}, line->name);
    }
    if (line->type != 0 && kind_ != SymbolFile::Kind::kPerfMap) AddKernelSymbol(*line);
  }

  void AddKernelSymbol(SymbolLine line) {
    // Without a size, a module's last function would hold all that lies up to the next module.
    constexpr uint64_t kMaxSize = uint64_t{1} << 20;
    if (!std::string_view("tTwWdDbB").contains(line.type) || line.name.starts_with('$')) return;
    has_addresses_ = has_addresses_ || line.address != 0;
    kallsyms_.Add(
        {.start = line.address, .end = ByteRange{line.address, kMaxSize}.end(), .is_sized = false},
        FirstWord(line.name));
  }

  Status AfterLastLine() override {
    const bool is_kernel = kind_ == SymbolFile::Kind::kKallsyms;
    if (is_kernel && !has_addresses_) {
      return Fail(ErrorCode::kInput,
                  "This copy of kallsyms has no addresses, as the kernel hides them from ordinary "
                  "users. Run `sudo cat /proc/kallsyms > kallsyms`.");
    }
    SymbolFile& symbols = is_kernel ? kallsyms_ : map_;
    symbols.file = &context_.file();
    context_.workspace().Source<SymbolFiles>().Add(std::move(symbols));
    return {};
  }

  ImportContext& context_;
  std::optional<SymbolFile::Kind> kind_;
  SymbolFile map_{SymbolFile::Kind::kPerfMap};
  SymbolFile kallsyms_{SymbolFile::Kind::kKallsyms};
  bool has_addresses_ = false;
};

}  // namespace

Plugin MakePlugin() {
  return {.id = "symbols",
          .label = "perf map or kallsyms",
          .sniff = Sniff,
          .create = [](ImportContext& context) { return std::make_unique<ListImporter>(context); },
          .reads = Reads::kText};
}

}  // namespace tracepivot::symbols
