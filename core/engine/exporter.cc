#include "core/engine/exporter.h"

#include <algorithm>
#include <utility>

#include "core/base/json.h"
#include "core/base/numbers.h"
#include "core/base/utf8.h"
#include "core/engine/raw_lines.h"
#include "core/engine/task.h"
#include "core/engine/text_escapes.h"
#include "core/ingest/diagnostics_table.h"

namespace tracepivot {
namespace {

constexpr uint32_t kLinesInPiece = 2048;
// The terminal's columns fit this many lines. Longer cells further down overhang, and are not cut.
constexpr uint32_t kLinesMeasured = 1000;
constexpr size_t kMaxPaddedWidth = 80;
// Sampled runs differ by chance in hundreds of small groups, which would bury a check's failures.
constexpr uint32_t kMostOneSidedLines = 10;

bool IsRaw(TextFormat format) { return format == TextFormat::kCsv || format == TextFormat::kJson; }

std::string Escape(std::string_view text, TextFormat format) {
  if (format == TextFormat::kCsv) return EscapeForCsv(text);
  if (format == TextFormat::kMarkdown) return EscapeForMarkdown(text);
  if (format == TextFormat::kTable) return EscapeForTerminal(text);
  std::string quoted;
  AppendJsonString(text, quoted);
  return quoted;
}

Json DiagnosticJson(const FileDiagnostic& entry) {
  const Diagnostic& diagnostic = entry.diagnostic;
  Json out{Json::Type::kObject};
  out.Set("file", Json::String(entry.file));
  out.Set("severity", Json::String(SeverityName(diagnostic.severity)));
  out.Set("kind", Json::String(diagnostic.kind));
  out.Set("count", Json::Number(Concat(diagnostic.count)));
  out.Set("first_offset",
          diagnostic.first_offset ? Json::Number(Concat(*diagnostic.first_offset)) : Json());
  out.Set("message", Json::String(diagnostic.message));
  return out;
}

}  // namespace

Exporter::Exporter(std::shared_ptr<FlatResult> result, TextFormat format,
                   std::vector<FileDiagnostic> diagnostics)
    : result_(std::move(result)), format_(format), diagnostics_(std::move(diagnostics)) {}

Result<std::string> Exporter::Next() {
  std::string out;
  if (finished_) return out;
  const double began = NowMilliseconds();
  TP_RETURN_IF_ERROR(WithinMemory([&] {
    if (!std::exchange(started_, true)) {
      if (format_ == TextFormat::kTable) MeasureColumns();
      WriteHeader(out);
    }
    WriteLines(std::min(kLinesInPiece, result_->line_count - next_line_), out);
    return Status();
  }));
  if (timing_) timing_->query_ms += NowMilliseconds() - began;
  finished_ = next_line_ == result_->line_count;
  if (finished_ && format_ == TextFormat::kJson) WriteFooter(out);
  if (finished_ && one_sided_lines_ > kMostOneSidedLines) {
    out += Concat("\nNew or removed, and not listed: ", one_sided_lines_ - kMostOneSidedLines,
                  " more.\n");
  }
  return out;
}

void Exporter::MeasureColumns() {
  const std::vector<PageColumn> sample = result_->ReadFormatted(0, kLinesMeasured);
  for (size_t column = 0; column < sample.size(); ++column) {
    size_t width = CountCodePoints(Escape(result_->columns[column].heading, format_));
    for (const std::string& text : sample[column].text) {
      width = std::max(width, CountCodePoints(Escape(text, format_)));
    }
    widths_.push_back(std::min(width, kMaxPaddedWidth));
  }
}

void Exporter::WriteHeader(std::string& out) const {
  std::vector<std::string> names;
  std::vector<std::string> rules;
  for (const FlatResult::Column& column : result_->columns) {
    names.push_back(Escape(IsRaw(format_) ? column.name : column.heading, format_));
    if (format_ == TextFormat::kTable) rules.emplace_back(widths_[rules.size()], '-');
    if (format_ == TextFormat::kMarkdown)
      rules.emplace_back(column.type.is_numeric() ? "---:" : "---");
  }
  if (format_ == TextFormat::kJson) {
    out += Concat("{\"columns\": [", Join(names, ", "), "], \"rows\": [");
    return;
  }
  if (has_summary()) {
    out += Concat("**", result_->summary, "**\n");
    if (result_->line_count == 0) return;
    out += "\n";
  }
  WriteLine(names, out);
  if (!rules.empty()) WriteLine(rules, out);
}

void Exporter::WriteLines(uint32_t count, std::string& out) {
  if (format_ == TextFormat::kCsv) {
    AppendCsvLines(result_->Evaluate(next_line_, count), out);
  } else if (format_ == TextFormat::kJson) {
    AppendJsonLines(result_->Evaluate(next_line_, count), next_line_ == 0, out);
  } else {
    const std::vector<PageColumn> shown = result_->ReadFormatted(next_line_, count);
    std::vector<std::string> cells(shown.size());
    for (uint32_t line = 0; line < count; ++line) {
      const bool is_one_sided = has_summary() && shown.back().text[line] != kFailedStatus;
      if (is_one_sided && ++one_sided_lines_ > kMostOneSidedLines) continue;
      for (size_t column = 0; column < cells.size(); ++column) {
        cells[column] = Escape(shown[column].text[line], format_);
      }
      WriteLine(cells, out);
    }
  }
  next_line_ += count;
}

void Exporter::WriteLine(const std::vector<std::string>& cells, std::string& out) const {
  if (format_ == TextFormat::kCsv) {
    out += Join(cells, ",") + "\n";
  } else if (format_ == TextFormat::kMarkdown) {
    out += Concat("| ", Join(cells, " | "), " |\n");
  } else {
    std::string line;
    for (size_t column = 0; column < cells.size(); ++column) {
      const size_t width = CountCodePoints(cells[column]);
      const std::string padding(widths_[column] - std::min(width, widths_[column]), ' ');
      const bool to_right = result_->columns[column].type.is_numeric();
      line +=
          to_right ? Concat(padding, cells[column], "  ") : Concat(cells[column], padding, "  ");
    }
    out += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
}

void Exporter::WriteFooter(std::string& out) const {
  Json diagnostics{Json::Type::kArray};
  for (const FileDiagnostic& entry : diagnostics_)
    diagnostics.items.push_back(DiagnosticJson(entry));
  out += "\n], \"diagnostics\": ";
  diagnostics.AppendTo(out);
  if (timing_) {
    out += Concat(R"(, "timing": {"open_ms": )", RealToFixed(timing_->open_ms, 1),
                  R"(, "query_ms": )", RealToFixed(timing_->query_ms, 1), "}");
  }
  out += "}\n";
}

}  // namespace tracepivot
