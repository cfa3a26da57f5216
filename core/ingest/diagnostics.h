// Counts what an import skipped or repaired, so that nothing is lost silently.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tracepivot {

enum class Severity : uint8_t {
  kNote,     // Nothing is wrong, but the user should know: a guess, or events that we do not read.
  kWarning,  // Something was skipped or repaired.
  kError,    // The file, or the rest of it, was not read.
};

// Declare one as a constant for each thing that can go wrong.
struct DiagnosticKind {
  std::string_view name;     // "unfinished_slice"
  std::string_view message;  // Reads well for any count: "Slices that never end have no duration."
  Severity severity = Severity::kWarning;
};

struct Diagnostic {
  std::string kind;
  std::string message;
  Severity severity = Severity::kWarning;
  int64_t count = 0;
  std::optional<uint64_t> first_offset;
};

// The diagnostics of one file, one for each kind.
class Diagnostics {
 public:
  // The first occurrence sets the message, so it may name that occurrence.
  void Count(const DiagnosticKind& kind, std::optional<uint64_t> offset, int64_t count = 1);

  [[nodiscard]] const std::vector<Diagnostic>& list() const { return list_; }

 private:
  std::vector<Diagnostic> list_;
};

}  // namespace tracepivot
