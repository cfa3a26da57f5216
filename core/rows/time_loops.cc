#include "core/rows/time_loops.h"

#include <utility>

#include "core/storage/cell_pair.h"
#include "core/storage/number.h"

namespace tracepivot::rows {
namespace {

[[gnu::noinline]] void Multiply(std::span<Cell> cells, int64_t factor) {
#pragma clang loop vectorize(disable) unroll_count(4)
  for (Cell& cell : cells) cell = Cell::Integer(cell.integer() * factor);
}

class ScaledDurations final : public Projection {
 public:
  ScaledDurations(ProjectionPtr values, int64_t nanos_per_unit)
      : Projection(kDurationType), values_(std::move(values)), nanos_per_unit_(nanos_per_unit) {
    const Decimals* decimals = values_->decimals();
    if (decimals == nullptr || decimals->divisor > static_cast<double>(nanos_per_unit)) return;
    nanos_per_unit_ /= static_cast<int64_t>(decimals->divisor);
    values_ = ProjectionPtr(decimals->digits);
  }

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    values_->Read(context, rows, out);
    const bool is_real = values_->type().is_real;
    const int64_t factor = nanos_per_unit_;
    const uint64_t safe_integers = is_real ? 0 : INT64_MAX / factor;
    if (CombinedBits({out, rows.size()}) < safe_integers)
      return Multiply({out, rows.size()}, factor);
    for (Cell& cell : std::span(out, rows.size())) {
      if (static_cast<uint64_t>(cell.integer()) < safe_integers) {
        cell = Cell::Integer(cell.integer() * factor);
        continue;
      }
      // Wasm has no instruction for round(), but between these bounds this is the same.
      const double nanos = cell.real() * static_cast<double>(factor);
      if (is_real && nanos >= 1 && nanos < 0x1p51) {
        cell = Cell::Integer(static_cast<int64_t>(nanos + 0.5));  // NOLINT(*-incorrect-roundings)
      } else {
        cell = (Number(cell, is_real) * factor).ToIntegerCell();
      }
    }
  }

 private:
  ProjectionPtr values_;
  int64_t nanos_per_unit_;
};

}  // namespace

bool Rises(const CellColumn& times, const CellColumn& files) {
  RowId previous = times.SkipNulls(0);
  for (RowId row = previous; row < times.size(); previous = row, row = times.SkipNulls(row + 1)) {
    if (files[row] == files[previous] && times[row].integer() < times[previous].integer()) {
      return false;
    }
  }
  return true;
}

size_t ObserveFile(std::span<const Cell> files, const Cell* starts, const Cell* durations,
                   FileClock& clock) {
  FileClock observed = clock;
  size_t i = 0;
  for (; i < files.size() && files[i] == files[0]; ++i) {
    if (starts[i].is_null()) continue;
    observed.Observe(starts[i].integer());
    observed.Observe(EndOf(starts[i].integer(), durations[i].integer()));
  }
  clock = observed;
  return i;
}

ProjectionPtr AsDurations(ProjectionPtr values, int64_t nanos_per_unit) {
  return std::make_shared<ScaledDurations>(std::move(values), nanos_per_unit);
}

}  // namespace tracepivot::rows
