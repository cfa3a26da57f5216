// Finds where a recording proper starts. Chrome also writes a few events from long before, such
// as the start of a page's navigation, and they would squeeze the rest into a sliver.

#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "core/ingest/source_file.h"

namespace tracepivot {

class StrayEvents {
 public:
  // `busy_until` is when the work that the event stands for ends. A gap that is busy is no gap.
  void Observe(int64_t time, int64_t busy_until) {
    ++count_;
    if (time < threshold_) Keep({time, busy_until});
  }

  // Sets the clock's `recording` if a few events lie far before all the others.
  void Finish(SourceFile& file);

 private:
  static constexpr size_t kMostStrays = 1024;

  struct Span {
    int64_t start = 0;
    int64_t end = 0;

    auto operator<=>(const Span&) const = default;
  };

  void Keep(Span span);
  void DropLatest();

  std::vector<Span> earliest_;
  int64_t threshold_ = INT64_MAX;
  size_t count_ = 0;
};

}  // namespace tracepivot
