// The stretches of time that a slice's children leave it.

#include <utility>
#include <vector>

#include "core/table/length_projection.h"
#include "core/trace/slice_nesting.h"

namespace tracepivot {
namespace {

// Two clocks may be further apart than 63 bits hold, so these wrap.
int64_t Sum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}
int64_t Difference(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
}

// Goes back through the children of one slice of the batch.
struct Walk {
  uint32_t index;
  RowId child;
  int64_t shift;  // From raw times to the wanted clock.
};

// Each is written and only some are kept, so there is no branch to mispredict.
std::span<Walk> WithChildren(std::span<Walk> walks) {
  size_t kept = 0;
  for (const Walk walk : walks) {
    walks[kept] = walk;
    kept += walk.child != SliceNesting::kNoRow ? 1 : 0;
  }
  return walks.first(kept);
}

}  // namespace

// All the slices step to their next child together. Children lie far apart in memory, and this way
// the processor fetches many at once.
[[gnu::noinline]] void SliceNesting::ListSelfStretches(RowBatch rows, const Cell* starts,
                                                       StretchList& out) {
  if (links_.empty()) Nest();
  const Links* const links = links_.data();
  const auto end_of = [this](RowId row, int64_t start) {
    const Cell duration = rows_.duration[row];
    return duration.is_null() ? End(row) : start + duration.integer();
  };
  std::vector<Walk> all(rows.size());
  // Each slice's first stretch ends where its earliest child so far starts.
  out.entries.reserve(4 * rows.size());
  out.entries.resize(rows.size());
  for (uint32_t i = 0; i < rows.size(); ++i) {
    const RowId row = rows[i];
    const int64_t start = rows_.start[row].integer();
    const int64_t shift = Difference(starts[i].integer(), start);
    all[i] = {i, links[row].last_child, shift};
    out.entries[i] = {i, {starts[i].integer(), Sum(end_of(row, start), shift)}};
  }
  std::span<Walk> walks = WithChildren(all);
  for (int round = 0; !walks.empty() && round < kFewChildren; ++round) {
    out.entries.resize(out.entries.size() + walks.size());
    StretchList::Entry* const firsts = out.entries.data();
    StretchList::Entry* next = firsts + out.entries.size() - walks.size();
    for (Walk& walk : walks) {
      const auto [index, child, shift] = walk;
      const int64_t start = rows_.start[child].integer();
      const int64_t end = end_of(child, start);
      walk.child = links[child].previous_sibling;
      *next++ = {index,
                 {Sum(end, shift), std::exchange(firsts[index].time.end, Sum(start, shift))}};
    }
    walks = WithChildren(walks);
  }
  for (const Walk& walk : walks) out.unlisted.push_back(walk.index);
}

}  // namespace tracepivot
