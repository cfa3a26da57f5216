// CSV and TSV, as programs, spreadsheets and people write them.

#include "core/ingest/plugin.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "plugins/csv/dialect.h"
#include "plugins/csv/table_reader.h"
#include "plugins/csv/tokenizer.h"

namespace tracepivot::csv {
namespace {

struct NamedSeparator {
  std::string_view name;
  char separator;
};

constexpr std::array kSeparators = std::to_array<NamedSeparator>(
    {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"pipe", '|'}});

DialectChoices ChoicesOf(const ImportContext& context) {
  DialectChoices choices;
  for (const auto& [name, separator] : kSeparators) {
    if (name == context.option("separator")) choices.separator = separator;
  }
  if (!context.option("header").empty()) choices.has_header = context.option("header") == "yes";
  return choices;
}

class CsvImporter final : public Importer {
 public:
  CsvImporter(ImportContext& context, const Dialect& dialect)
      : reader_(context, dialect),
        tokenizer_(dialect.separator,
                   [this](std::span<const Record> records) { return reader_.Read(records); }) {}

  Status Feed(std::string_view chunk) override {
    // Stays set if the call fails, or memory runs out: the tokenizer is then in mid-record.
    is_broken_ = true;
    Status fed = tokenizer_.Feed(chunk);
    is_broken_ = !fed;
    if (is_broken_) static_cast<void>(reader_.Finish());  // It holds the last whole rows.
    return fed;
  }

  Status Finish() override {
    if (is_broken_) return {};
    const Status split = tokenizer_.Finish();
    const Status read = reader_.Finish();
    return split ? read : split;
  }

 private:
  TableReader reader_;
  Tokenizer tokenizer_;
  bool is_broken_ = false;
};

// Detecting a small file's dialect costs more than reading it, so the importer takes the sniffer's.
struct LastSniffed {
  std::string whole_file;
  Dialect dialect;
};

std::unique_ptr<Importer> Create(ImportContext& context, const LastSniffed& last) {
  const Prefix prefix = context.prefix();
  const DialectChoices choices = ChoicesOf(context);
  const bool is_known = !choices.separator && !choices.has_header && prefix.is_whole_file &&
                        !prefix.bytes.empty() && prefix.bytes == last.whole_file;
  return std::make_unique<CsvImporter>(context,
                                       is_known ? last.dialect : DetectDialect(prefix, choices));
}

// Text may hold a stray NUL or some colour codes, but not this many control bytes.
bool IsBinary(std::string_view bytes) {
  constexpr size_t kChecked = 4096;
  bytes = bytes.substr(0, kChecked);
  const auto controls = std::ranges::count_if(
      bytes, [](char c) { return static_cast<uint8_t>(c) < ' ' && !IsSpace(c) && c != '\x1B'; });
  return static_cast<size_t>(controls) * 40 > bytes.size();
}

bool IsJsonOrMarkup(std::string_view text) {
  if (!text.starts_with('[')) return text.starts_with('{') || text.starts_with('<');
  // "[ms],name" is a header.
  const std::string_view inside = Trim(text.substr(1));
  return inside.empty() || !IsAsciiLetter(inside.front());
}

Confidence Sniff(Prefix prefix, LastSniffed& last) {
  if (IsBinary(prefix.bytes) || IsJsonOrMarkup(Trim(prefix.bytes))) return Confidence::kNo;
  const Dialect dialect = DetectDialect(prefix, {});
  if (prefix.is_whole_file) last = {std::string(prefix.bytes), dialect};
  return dialect.looks_like_table ? Confidence::kPossible : Confidence::kNo;
}

std::vector<ImportOption> Options() {
  std::vector<ImportOption> options = {
      {"separator", "Separator", "What stands between the fields of a row."},
      {"header", "Header", "Whether the first row names the columns.", {"yes", "no"}},
      {"total-row", "Total row", "Whether the last row holds totals, to leave out.", {"yes", "no"}},
      rows::DecimalOption()};
  for (const NamedSeparator& named : kSeparators) options[0].choices.emplace_back(named.name);
  std::ranges::move(rows::TimeOptions(), std::back_inserter(options));
  return options;
}

}  // namespace

Plugin MakePlugin() {
  const auto last = std::make_shared<LastSniffed>();
  return {.id = "csv",
          .label = "CSV and TSV",
          .sniff = [last](Prefix prefix) { return Sniff(prefix, *last); },
          .create = [last](ImportContext& context) { return Create(context, *last); },
          .options = Options(),
          .reads = Reads::kText};
}

}  // namespace tracepivot::csv
