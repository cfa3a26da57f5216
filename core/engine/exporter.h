// Writes a flat result as text, a piece at a time. Users' text stays text in each format.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/data_set.h"
#include "core/query/output/flat_result.h"

namespace tracepivot {

// CSV and JSON hold raw values. Markdown and the terminal's table hold what the page shows.
enum class TextFormat : uint8_t { kCsv, kJson, kMarkdown, kTable };

class Exporter {
 public:
  // Only JSON includes the diagnostics.
  Exporter(std::shared_ptr<FlatResult> result, TextFormat format,
           std::vector<FileDiagnostic> diagnostics);

  // Adds "timing" to JSON. The time that Next() takes is added to `query_ms`.
  void SetTiming(double open_ms, double query_ms) { timing_ = {open_ms, query_ms}; }

  // Empty after the last piece.
  Result<std::string> Next();

 private:
  struct Timing {
    double open_ms;
    double query_ms;
  };

  // Whether this is a check over runs, written for a pull request.
  [[nodiscard]] bool has_summary() const {
    return format_ == TextFormat::kMarkdown && !result_->summary.empty();
  }
  void MeasureColumns();
  void WriteHeader(std::string& out) const;
  void WriteLines(uint32_t count, std::string& out);
  void WriteFooter(std::string& out) const;
  void WriteLine(const std::vector<std::string>& cells, std::string& out) const;

  std::shared_ptr<FlatResult> result_;
  TextFormat format_;
  std::vector<FileDiagnostic> diagnostics_;
  std::optional<Timing> timing_;
  std::vector<size_t> widths_;
  bool started_ = false;
  bool finished_ = false;
  uint32_t next_line_ = 0;
  uint32_t one_sided_lines_ = 0;  // Counted only with a summary.
};

}  // namespace tracepivot
