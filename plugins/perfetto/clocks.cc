#include "plugins/perfetto/clocks.h"

#include <algorithm>

#include "plugins/perfetto/fields.h"

namespace tracepivot::perfetto {
namespace {

constexpr DiagnosticKind kUnrelatedClock{
    "unrelated_clock",
    "No snapshot ties the clock of these events to the trace's, so they may be shifted in time."};

constexpr bool IsLocal(uint32_t clock_id) { return clock_id >= 64 && clock_id < 128; }

struct Snapped {
  uint32_t id = 0;
  LocalClock clock;
};

}  // namespace

void Clocks::ReadSnapshot(const ProtoField& message, Sequence& sequence) {
  std::vector<Snapped> all;
  for (const ProtoField& field : message.fields()) {
    // A change of clock midway would shift the later events against the earlier.
    if (field.number == snapshot::kPrimaryClock && field.value != 0 && !has_snapshots_) {
      trace_clock_ = field.uint32();
    }
    if (field.number != snapshot::kClock) continue;
    const ProtoMessage entry(field);
    const uint64_t unit = std::max<uint64_t>(entry[clock::kUnitNanos].value, 1);
    all.push_back(
        {entry[clock::kId].uint32(),
         {unit, entry[clock::kIsIncremental].value != 0, entry[clock::kTimestamp].value * unit}});
  }
  if (all.empty()) return;

  const Snapped reference = *std::ranges::min_element(all, {}, [this](const Snapped& snapped) {
    if (snapped.id == trace_clock_) return 0;
    if (IsLocal(snapped.id)) return 3;
    return readings_.contains(snapped.id) ? 1 : 2;
  });
  const bool is_tied = reference.id == trace_clock_ || readings_.contains(reference.id);
  const uint64_t now = is_tied
                           ? static_cast<uint64_t>(Convert(reference.id, reference.clock.latest))
                           : reference.clock.latest;
  has_snapshots_ |= is_tied;

  for (auto& [id, local] : all) {
    if (IsLocal(id)) {
      local.reference_clock = reference.id;
      local.to_reference = reference.clock.latest - local.latest;
      sequence.clocks[id] = local;
      continue;
    }
    if (local.unit_nanos > 1 || !units_.empty()) units_[id] = local.unit_nanos;
    if (id == kRealtimeClock && !file_.clock.calendar_offset) {
      file_.clock.calendar_offset = static_cast<int64_t>(local.latest - now);
    }
    if (id == reference.id) continue;
    std::vector<Reading>& readings = readings_[id];
    if (readings.empty() || readings.back().nanos < local.latest) {
      readings.push_back({local.latest, now - local.latest});
    }
  }
}

int64_t Clocks::Convert(uint32_t clock_id, uint64_t nanos) {
  if (clock_id == 0 || clock_id == trace_clock_) return static_cast<int64_t>(nanos);
  const auto found = readings_.find(clock_id);
  if (found == readings_.end() || found->second.empty()) {
    if (has_snapshots_) file_.diagnostics.Count(kUnrelatedClock, std::nullopt);
    return static_cast<int64_t>(nanos);
  }
  const std::vector<Reading>& readings = found->second;
  auto reading = std::ranges::upper_bound(readings, nanos, {}, &Reading::nanos);
  if (reading != readings.begin()) --reading;
  return static_cast<int64_t>(nanos + reading->to_trace);
}

std::optional<int64_t> Clocks::AdvanceAny(Sequence& sequence, uint32_t clock_id,
                                          uint64_t timestamp) {
  if (!IsLocal(clock_id)) {
    const auto unit = units_.find(clock_id == 0 ? trace_clock_ : clock_id);
    return Convert(clock_id, timestamp * (unit == units_.end() ? 1 : unit->second));
  }
  const auto found = sequence.clocks.find(clock_id);
  if (found == sequence.clocks.end()) return std::nullopt;
  LocalClock& local = found->second;
  local.latest = (local.is_incremental ? local.latest : 0) + (timestamp * local.unit_nanos);
  return Convert(local.reference_clock, local.latest + local.to_reference);
}

}  // namespace tracepivot::perfetto
