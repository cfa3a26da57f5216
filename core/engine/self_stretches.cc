#include "core/engine/self_stretches.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/query/pivot/row_times.h"

namespace tracepivot {
namespace {

using Entry = StretchList::Entry;

// A part of a row's interval, and how much of the part is self time.
struct Part {
  Entry where;
  int64_t self_time = 0;
};

// Tries three places in turn. The first two finish a part whose self time lies all at its start, or
// all at its end. The third halves it, so that the search always ends.
int64_t WhereToCut(const Part& part, int round) {
  const TimeRange time = part.where.time;
  if (round % 3 == 2) return std::midpoint(time.start, time.end);
  return round % 3 == 0 ? time.start + part.self_time : time.end - part.self_time;
}

// For rows whose stretches are not listed: cuts each part until it is all self time, or none.
void FindByCutting(const Projection& self_times, RowBatch rows, std::vector<Part> parts,
                   std::vector<Entry>& out) {
  for (int round = 0; !parts.empty(); ++round) {
    std::vector<RowId> asked;
    std::vector<TimeRange> heads;
    for (const Part& part : parts) {
      asked.push_back(rows[part.where.index]);
      heads.push_back({part.where.time.start, WhereToCut(part, round)});
    }
    std::vector<Cell> found(parts.size());
    self_times.ReadWithin(RowBatch(asked), heads.data(), found.data());
    std::vector<Part> mixed;
    const auto add = [&](uint32_t index, TimeRange time, int64_t self_time) {
      if (self_time <= 0) return;
      if (self_time >= time.end - time.start) return out.push_back({index, time});
      mixed.push_back({{index, time}, self_time});
    };
    for (size_t i = 0; i < parts.size(); ++i) {
      const auto& [where, self_time] = parts[i];
      add(where.index, heads[i], found[i].integer());
      add(where.index, {heads[i].end, where.time.end}, self_time - found[i].integer());
    }
    parts = std::move(mixed);
  }
}

std::vector<Entry> SortedAndJoined(std::vector<Entry> entries) {
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.index != b.index ? a.index < b.index : a.time.start < b.time.start;
  });
  std::vector<Entry> joined;
  for (const Entry& next : entries) {
    const bool goes_on = !joined.empty() && joined.back().index == next.index &&
                         joined.back().time.end == next.time.start;
    if (goes_on) {
      joined.back().time.end = next.time.end;
    } else {
      joined.push_back(next);
    }
  }
  return joined;
}

}  // namespace

std::vector<Entry> ListSelfStretches(const Projection& self_times, const TableRoles& roles,
                                     RowBatch rows) {
  std::vector<Cell> own(rows.size());
  self_times.Read({}, rows, own.data());
  const Vector starts = ReadRole(roles.start, rows);
  const Vector durations = ReadRole(roles.duration, rows);
  std::vector<Part> wholes;
  std::vector<RowId> mixed;
  for (uint32_t i = 0; i < rows.size(); ++i) {
    const int64_t start = starts[i].integer();
    const int64_t self_time = own[i].integer();
    if (starts[i].is_null() || self_time <= 0 || self_time >= durations[i].integer()) continue;
    wholes.push_back({{i, {start, EndOf(start, durations[i].integer())}}, self_time});
    mixed.push_back(rows[i]);
  }

  std::vector<Entry> entries;
  if (const auto* lengths = dynamic_cast<const LengthProjection*>(&self_times);
      lengths != nullptr && !mixed.empty()) {
    StretchList list;
    lengths->ListStretches(RowBatch(mixed), list);
    std::vector<bool> is_unlisted(mixed.size());
    std::vector<Part> unlisted;
    for (const uint32_t index : list.unlisted) {
      is_unlisted[index] = true;
      unlisted.push_back(wholes[index]);
    }
    for (const auto& [index, time] : list.entries) {
      if (is_unlisted[index] || time.end <= time.start) continue;
      entries.push_back({wholes[index].where.index, time});
    }
    wholes = std::move(unlisted);
  }
  FindByCutting(self_times, rows, std::move(wholes), entries);
  return SortedAndJoined(std::move(entries));
}

}  // namespace tracepivot
