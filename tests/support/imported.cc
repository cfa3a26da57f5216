#include "tests/support/imported.h"

#include <zlib.h>

#include "core/table/raw_text.h"
#include "tests/support/compression.h"

namespace tracepivot::test {
namespace {

std::vector<std::string> ReadTexts(const Projection& values, RowId count, ReadContext context) {
  std::vector<Cell> cells(count);
  for (RowId first = 0; first < count; first += kBatchSize) {
    values.Read(context, RowBatch(0, count).Slice(first, kBatchSize), &cells[first]);
  }
  std::vector<std::string> texts;
  texts.reserve(count);
  for (const Cell cell : cells) {
    texts.push_back(cell.is_null() ? "null"
                                   : RawText({cell, values.type().is_real}, MeaningOf(values)));
  }
  return texts;
}

ProjectionPtr FindProjection(const Table& table, std::string_view spelling) {
  const size_t at = table.FindColumn(spelling) ? std::string_view::npos : spelling.rfind('@');
  DataColumnPtr column = table.FindColumn(spelling.substr(0, at));
  if (column && at != std::string_view::npos) {
    const auto variant =
        FindVariant(*table.registrar().TreeOf(column->configuration.name), spelling.substr(at + 1));
    column = variant ? variant->column : nullptr;
  }
  return column ? column->values.projection : nullptr;
}

}  // namespace

Result<std::string> InflateWithZlib(std::string_view compressed, size_t max_bytes) {
  for (size_t room = 4096;; room *= 4) {
    std::string out(std::min(room, max_bytes), '\0');
    uLongf size = out.size();
    const int code =
        uncompress(reinterpret_cast<Bytef*>(out.data()), &size,
                   reinterpret_cast<const Bytef*>(compressed.data()), compressed.size());
    if (code == Z_OK) return out.substr(0, size);
    if (code != Z_BUF_ERROR || room >= max_bytes) return Fail(ErrorCode::kInput, "zlib: ", code);
  }
}

Imported::Imported(std::vector<Plugin> plugins, const std::vector<TestFile>& files,
                   const ImportSettings& settings)
    : context_{settings.range} {
  // The loader joins the chunks of a prefix, so small chunks are cut again behind it.
  class Rechunker final : public Importer {
   public:
    Rechunker(std::unique_ptr<Importer> inner, size_t size)
        : inner_(std::move(inner)), size_(size) {}
    Status Feed(std::string_view chunk) override {
      for (size_t at = 0; at < chunk.size(); at += size_) {
        // An exact copy, so that ASan sees any read past the chunk or after the call.
        const std::string_view part = chunk.substr(at, size_);
        const std::vector<char> copy(part.begin(), part.end());
        TP_RETURN_IF_ERROR(inner_->Feed({copy.data(), copy.size()}));
      }
      return {};
    }
    Status Finish() override { return inner_->Finish(); }

   private:
    std::unique_ptr<Importer> inner_;
    size_t size_;
  };
  for (Plugin& plugin : plugins) {
    plugin.create = [create = plugin.create, size = settings.chunk_size](ImportContext& context) {
      return std::make_unique<Rechunker>(create(context), size);
    };
  }

  Loader loader(*workspace_,
                {std::move(plugins), settings.options, InflateWithZlib, OpenNativeZstd});
  for (const TestFile& file : files) {
    loader.BeginFile(file.name);
    for (size_t at = 0; at < file.bytes.size(); at += settings.chunk_size) {
      loader.Feed(std::string_view(file.bytes).substr(at, settings.chunk_size));
    }
    loader.EndFile();
  }
  tables_ = workspace_->BuildTables();
}

Imported::Imported(const Plugin& plugin, std::string bytes, const ImportSettings& settings)
    : Imported(std::vector{plugin}, std::vector<TestFile>{{"test", std::move(bytes)}}, settings) {}

const Table* Imported::table(std::string_view id) const {
  for (const Table& candidate : tables_) {
    if (candidate.descriptor().id == id) return &candidate;
  }
  return nullptr;
}

std::vector<std::string> Imported::Rows(std::string_view table_id,
                                        const std::vector<std::string>& columns) const {
  const Table* found = table(table_id);
  if (found == nullptr) return {Concat("no table ", table_id)};
  std::vector<std::string> rows(found->row_count());
  std::string_view separator;
  for (const std::string& column : columns) {
    const ProjectionPtr values = FindProjection(*found, column);
    if (!values) return {Concat("no stored column ", column)};
    const std::vector<std::string> texts = ReadTexts(*values, found->row_count(), context_);
    for (size_t row = 0; row < rows.size(); ++row) rows[row] += Concat(separator, texts[row]);
    separator = "|";
  }
  return rows;
}

std::vector<std::string> Imported::Diagnostics() const {
  std::vector<std::string> lines;
  for (FileId id = 0; id < workspace_->file_count(); ++id) {
    for (const Diagnostic& entry : file(id).diagnostics.list()) {
      lines.push_back(Concat(entry.kind, " x ", entry.count));
    }
  }
  return lines;
}

std::string Imported::Dump() const {
  std::string out;
  for (const Table& dumped : tables_) {
    const auto add = [&](const std::string& title, const ProjectionPtr& values) {
      if (!values) return;
      out += Concat(dumped.descriptor().id, ".", title, ": ",
                    Join(ReadTexts(*values, dumped.row_count(), context_), "|"), "\n");
    };
    for (const DataColumnPtr& column : dumped.columns()) {
      const std::string& name = column->configuration.name;
      add(name, column->values.projection);
      for (const ColumnVariant& variant : FlattenVariants(*dumped.registrar().TreeOf(name))) {
        add(name + "@" + variant.identifier.name, variant.column->values.projection);
      }
    }
  }
  return out;
}

}  // namespace tracepivot::test
