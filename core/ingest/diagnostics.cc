#include "core/ingest/diagnostics.h"

#include <algorithm>

namespace tracepivot {

void Diagnostics::Count(const DiagnosticKind& kind, std::optional<uint64_t> offset, int64_t count) {
  if (count == 0) return;
  auto found = std::ranges::find(list_, kind.name, &Diagnostic::kind);
  if (found == list_.end()) {
    found = list_.insert(found, {std::string(kind.name), std::string(kind.message), kind.severity});
  }
  found->count += count;
  if (offset) found->first_offset = std::min(*offset, found->first_offset.value_or(*offset));
}

}  // namespace tracepivot
