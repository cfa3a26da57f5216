#include "plugins/csv/table_reader.h"

#include <algorithm>
#include <array>

#include "core/scan/line_scanner.h"

namespace tracepivot::csv {
namespace {

constexpr DiagnosticKind kTitle{"title_row", "Lines above the table were skipped.",
                                Severity::kNote};
constexpr DiagnosticKind kComment{"comment_row", "Comment lines were skipped.", Severity::kNote};
constexpr DiagnosticKind kNoHeader{
    "no_header",
    "The first row looks like data, so the columns are numbered. If it names them, set the import "
    "option `header` to `yes`.",
    Severity::kNote};
constexpr DiagnosticKind kUnitsRow{"units_row", "The row of units beneath the header was skipped.",
                                   Severity::kNote};
constexpr DiagnosticKind kRepeatedHeader{"repeated_header", "Repeats of the header were skipped.",
                                         Severity::kNote};
constexpr DiagnosticKind kDuplicateName{
    "duplicate_name", "Columns whose name was taken got a number after it.", Severity::kNote};
constexpr DiagnosticKind kRaggedRow{"ragged_row",
                                    "Rows with too few or too many fields were kept: missing "
                                    "values are null, and extra ones are in "
                                    "numbered columns. Their values may be in the wrong columns."};
constexpr DiagnosticKind kMaybeCutShort{
    "no_final_line_end",
    "The last row has no line end. If the file was cut short, so was that row.", Severity::kNote};
constexpr DiagnosticKind kCutValue{"cut_short",
                                   "The file ends in the middle of a value, which is null."};
constexpr DiagnosticKind kRowNames{
    "row_names", "The header is one name short, so the first column was taken to name the rows.",
    Severity::kNote};
constexpr DiagnosticKind kStrayQuote{
    "stray_quote", "Quotes that do not enclose a whole field were kept as characters."};
constexpr DiagnosticKind kTotalSkipped{
    "total_row",
    "The last row holds the totals of the others, so it was left out. To keep it, set the import "
    "option `total-row` to `no`.",
    Severity::kNote};
constexpr DiagnosticKind kLikelyTotal{
    "total_row",
    "The last row does not say that it is a total, but holds the sum of the others, so it was left "
    "out. If that is chance, set the import option `total-row` to `no`."};
constexpr DiagnosticKind kMaybeTotal{"total_row_kept",
                                     "The last row has the sum of the others, perhaps by chance, "
                                     "and was kept. If it is their total, "
                                     "set the import option `total-row` to `yes`.",
                                     Severity::kNote};
constexpr DiagnosticKind kMessage{"trailer_line", "Messages beneath the table were skipped.",
                                  Severity::kNote};
constexpr DiagnosticKind kTotalKept{"total_row_kept",
                                    "The last row says that it is a total, but is not the sum of "
                                    "the others. It was kept as a row."};
constexpr DiagnosticKind kTotalAmongRows{
    "total_row_kept",
    "A row before the last says that it is a total. It was kept, so sums may count values twice "
    "until you filter it out."};
constexpr DiagnosticKind kCutRow{"cut_short",
                                 "The file ends in the middle of a row, which lacks values."};

constexpr size_t kMaxMessages = 50;

std::string_view FirstValue(const Record& record) {
  for (const std::string_view field : record.fields) {
    if (!field.empty()) return field;
  }
  return {};
}

// Whether a file's last bytes are the start of a number or date, which would make its column text.
bool IsCutValue(std::string_view text, const rows::SpeltColumn& column) {
  const rows::Evidence so_far = column.evidence();
  if (text.empty() || (so_far & rows::kWord) != 0 || (so_far & rows::kAnyValue) == 0) return false;
  if (text.starts_with('"')) return true;  // A quote that closes is not part of its field.
  const rows::Evidence own = rows::EvidenceOfAny(text);
  if ((own & so_far & rows::kAnyValue) != 0 || !IsDigit(text.front())) return false;
  if ((so_far & (rows::kDate | rows::kClock)) != 0) return true;
  return (rows::EvidenceOfAny(Concat(text, '0')) & so_far & rows::kAnyValue) != 0;
}

}  // namespace

TableReader::TableReader(ImportContext& context, const Dialect& dialect)
    : rows_(context.workspace().Source<rows::Rows>()),
      diagnostics_(context.file().diagnostics),
      dialect_(dialect),
      first_row_(rows_.size()) {
  rows_.BeginFile(
      context, dialect.separator == ';' ? rows::MarkHint::kEither : rows::MarkHint::kLikelyPoint);
  if (!dialect.has_header && context.option("header").empty()) {
    diagnostics_.Count(kNoHeader, dialect.table_offset);
  }
  if (const std::string_view answer = context.option("total-row"); !answer.empty()) {
    has_total_ = answer == "yes";
  }
}

TableReader::HeldRecord::HeldRecord(const Record& original)
    : texts(original.fields.begin(), original.fields.end()),
      fields(texts.begin(), texts.end()),
      record(original) {
  record.fields = fields;
}

bool TableReader::IsBlankOrComment(const Record& record) const {
  const std::string_view first_value = FirstValue(record);
  return first_value.empty() ||
         (record.fields.size() != width_ && (record.is_comment || first_value.starts_with("```")));
}

Status TableReader::Read(std::span<const Record> records) {
  for (; width_ == 0 && !records.empty(); records = records.subspan(1)) {
    TP_RETURN_IF_ERROR(ReadOther(records.front()));
  }
  size_t last_row = records.size();
  for (; last_row > 0; --last_row) {
    const Record& record = records[last_row - 1];
    if (!IsBlankOrComment(record) && !MayBeMessage(record.fields, named_columns())) break;
  }
  if (last_row > 0) {
    TP_RETURN_IF_ERROR(ReadHeld(0));
    TP_RETURN_IF_ERROR(ReadAll(records.first(last_row - 1)));
    records = records.subspan(last_row - 1);
  }
  for (const Record& record : records) {
    if (!FirstValue(record).empty()) held_.emplace_back(record);
  }
  return ReadHeld(kMaxMessages + 1);
}

Status TableReader::ReadHeld(size_t left) {
  for (; held_.size() > left; held_.pop_front()) {
    TP_RETURN_IF_ERROR(ReadOther(held_.front().record));
  }
  return {};
}

Status TableReader::ReadAll(std::span<const Record> records) {
  while (!records.empty()) {
    size_t count = 0;
    while (count < records.size() && IsOrdinary(records[count])) ++count;
    if (count > 0) AddOrdinaryRows(records.first(count));
    if (count < records.size()) TP_RETURN_IF_ERROR(ReadOther(records[count++]));
    records = records.subspan(count);
  }
  return {};
}

bool TableReader::IsOrdinary(const Record& record) const {
  if (record.fields.size() != width_ || record.offset == dialect_.units_offset) return false;
  if (record.has_stray_quote || record.has_hole || !record.has_line_end) return false;
  return !FirstValue(record).empty() && !std::ranges::equal(record.fields, header_);
}

// A column at a time, so that branches are predictable and look-ups can overlap.
void TableReader::AddOrdinaryRows(std::span<const Record> records) {
  static_assert(Tokenizer::kMaxBatch <= rows::SpeltColumn::kMaxBatch);
  std::array<uint64_t, Tokenizer::kMaxBatch> offsets{};
  std::array<std::string_view, Tokenizer::kMaxBatch> texts;
  for (size_t i = 0; i < records.size(); ++i) offsets[i] = records[i].offset;
  const size_t width = width_;
  for (size_t column = 0; column < width; ++column) {
    const std::string_view* fields = &records.front().fields[column];
#pragma unroll 4
    for (size_t i = 0; i < records.size(); ++i) texts[i] = fields[i * width];
    columns_[column]->AddAll(rows_.size(), {texts.data(), records.size()}, offsets.data());
  }
  rows_.CommitRows(records.size());
}

Status TableReader::ReadOther(const Record& record) {
  if (record.has_hole) diagnostics_.Count(kZeroBytes, record.offset);
  if (record.has_hole || FirstValue(record).empty()) return {};
  return width_ == 0 ? ReadTop(record) : ReadRow(record);
}

Status TableReader::ReadRow(const Record& record) {
  if (IsBlankOrComment(record)) {
    diagnostics_.Count(kComment, record.offset);
    return {};
  }
  const size_t last = record.fields.size() - 1;
  if (!record.has_line_end && last < width_ && IsCutValue(record.fields[last], *columns_[last])) {
    diagnostics_.Count(kCutValue, record.offset);
    std::vector<std::string_view> whole(record.fields.begin(), record.fields.end());
    whole.back() = {};
    return last == 0 ? Status() : AddRow(whole, record.offset);
  }
  if (record.has_stray_quote) diagnostics_.Count(kStrayQuote, record.offset);
  if (!record.has_line_end) {
    const bool is_only_short_row =
        record.fields.size() < named_columns().size() &&
        !std::ranges::contains(diagnostics_.list(), kRaggedRow.name, &Diagnostic::kind);
    diagnostics_.Count(is_only_short_row ? kCutRow : kMaybeCutShort, record.offset);
  }
  return SetAside(record) ? Status() : AddRow(record.fields, record.offset);
}

Status TableReader::ReadTop(const Record& record) {
  if (record.offset < dialect_.table_offset) {
    diagnostics_.Count(record.is_comment ? kComment : kTitle, record.offset);
    return {};
  }
  if (!dialect_.has_header) {
    width_ = std::max<size_t>(dialect_.width, 1);
    while (columns_.size() < width_) TP_RETURN_IF_ERROR(AddColumn("", record.offset));
    return ReadRow(record);
  }
  header_.assign(record.fields.begin(), record.fields.end());
  if (dialect_.has_row_names) {
    header_.emplace(header_.begin());
    diagnostics_.Count(kRowNames, record.offset);
  }
  width_ = header_.size();
  for (const std::string& name : header_) header_names_.Intern(name);
  for (std::string_view name : header_) {
    if (columns_.empty() && record.is_comment && name.size() > 1) name.remove_prefix(1);
    TP_RETURN_IF_ERROR(AddColumn(Trim(name), record.offset));
  }
  return {};
}

Status TableReader::AddColumn(std::string_view name, uint64_t offset) {
  const std::string wanted =
      name.empty() ? Concat("column_", columns_.size() + 1) : std::string(name);
  std::string unique = wanted;
  // A name that we make up must not take one that the header has, even further right.
  if (names_.Find(wanted) || (name.empty() && header_names_.Find(wanted))) {
    int& number = last_numbers_.try_emplace(wanted, 1).first->second;
    while (names_.Find(unique) || header_names_.Find(unique))
      unique = Concat(wanted, "_", ++number);
    if (!name.empty()) diagnostics_.Count(kDuplicateName, offset);
  }
  names_.Intern(unique);
  TP_ASSIGN_OR_RETURN(rows::SpeltColumn * column, rows_.ColumnNamed(unique, name.empty()));
  columns_.push_back(column);
  return {};
}

bool TableReader::SetAside(const Record& record) {
  if (record.offset == dialect_.units_offset) {
    diagnostics_.Count(kUnitsRow, record.offset);
  } else if (std::ranges::equal(record.fields, header_)) {
    diagnostics_.Count(kRepeatedHeader, record.offset);
  } else {
    return false;
  }
  return true;
}

Status TableReader::AddRow(Fields fields, uint64_t offset) {
  if (fields.size() != width_) [[unlikely]] {
    while (fields.size() > width_ && fields.back().empty())
      fields = fields.first(fields.size() - 1);
    const bool lacks_named =
        fields.size() < width_ &&
        (header_.empty() || fields.size() + 1 < width_ || !header_.back().empty());
    if (fields.size() > width_ || lacks_named) diagnostics_.Count(kRaggedRow, offset);
    while (columns_.size() < fields.size()) TP_RETURN_IF_ERROR(AddColumn("", offset));
  }

  for (size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].empty()) columns_[i]->Add(rows_.size(), fields[i], offset);
  }
  rows_.CommitRows(1);
  return {};
}

bool TableReader::LeaveOutIfTotal(const Record& record) {
  if (has_total_ == false) return false;
  const Total total = has_total_ ? Total::kYes : JudgeTotal(record.fields, columns_, first_row_);
  if (total == Total::kYes) diagnostics_.Count(kTotalSkipped, record.offset);
  if (total == Total::kLikely) diagnostics_.Count(kLikelyTotal, record.offset);
  if (total == Total::kByChance) diagnostics_.Count(kMaybeTotal, record.offset);
  if (total == Total::kOnlySaysSo) diagnostics_.Count(kTotalKept, record.offset);
  return total == Total::kYes || total == Total::kLikely;
}

Status TableReader::Finish() {
  // It takes a row to tell what the columns hold.
  while (!held_.empty() && rows_.size() == first_row_)
    TP_RETURN_IF_ERROR(ReadHeld(held_.size() - 1));
  for (; !held_.empty(); held_.pop_back()) {
    const Record& record = held_.back().record;
    if (record.has_hole) break;
    const bool is_comment = IsBlankOrComment(record);
    const bool is_header = std::ranges::equal(record.fields, header_);
    if (!is_comment && !is_header && !IsMessage(record.fields, named_columns())) break;
    diagnostics_.Count(is_comment  ? kComment
                       : is_header ? kRepeatedHeader
                                   : kMessage,
                       record.offset);
  }
  TP_RETURN_IF_ERROR(ReadHeld(1));
  // The texts of a column are those of earlier files too.
  if (first_row_ == 0 && has_total_ != false && HasTotalLabel(columns_)) {
    diagnostics_.Count(kTotalAmongRows, std::nullopt);
  }
  return held_.empty() || LeaveOutIfTotal(held_.back().record) ? Status() : ReadHeld(0);
}

}  // namespace tracepivot::csv
