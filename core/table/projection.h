// A projection maps rows to values, a batch at a time. projections.h has the usual ones.

#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/storage/path_tree.h"
#include "core/storage/row_batch.h"
#include "core/storage/string_pool.h"
#include "core/table/value_type.h"

namespace tracepivot {

// Half-open, in nanoseconds from the start of the trace.
struct TimeRange {
  int64_t start = 0;
  int64_t end = 0;

  // How much of [from, to) lies inside.
  [[nodiscard]] int64_t Overlap(int64_t from, int64_t to) const {
    const int64_t first = std::max(from, start);
    const int64_t last = std::min(to, end);
    return last > first ? last - first : 0;
  }
  bool operator==(const TimeRange&) const = default;
};

// The end of an interval. A negative duration counts as none, and the sum never wraps.
inline int64_t EndOf(int64_t start, int64_t duration) {
  int64_t end = 0;
  return __builtin_add_overflow(start, std::max<int64_t>(duration, 0), &end) ? INT64_MAX : end;
}

struct ReadContext {
  std::optional<TimeRange> range;
};

// How a path is read when it is a group key.
enum class PathOrder : uint8_t {
  kTopDown,
  kInverted,  // From the leaf up.
  kFlat,      // One level, in which a row counts once for each distinct label on its path.
};

struct Hierarchy {
  const PathTree* tree = nullptr;
  PathOrder order = PathOrder::kTopDown;
};

class Projection;

// Reals that are known as whole numbers of, say, thousandths. Those add up quickly and exactly.
struct Decimals {
  std::shared_ptr<const Projection> digits;
  double divisor = 1;  // A power of ten.
};

class Projection {
 public:
  explicit Projection(ValueType type) : type_(type) {}
  Projection(const Projection&) = delete;
  Projection& operator=(const Projection&) = delete;
  virtual ~Projection() = default;

  [[nodiscard]] ValueType type() const { return type_; }

  // Writes one cell for each row. The same row and context always give the same cell.
  virtual void Read(const ReadContext& context, RowBatch rows, Cell* out) const = 0;

  // Whether Read() looks at the context's range. A row that lies wholly inside the range must read
  // as it does with no range.
  [[nodiscard]] virtual bool UsesRange() const { return false; }

  // Read(), with a range of its own for each row. A row that meets several regions is read once
  // for each, and if it holds an amount the values are added up. Override this only for speed.
  virtual void ReadWithin(RowBatch rows, const TimeRange* ranges, Cell* out) const {
    for (size_t i = 0; i < rows.size(); ++i) Read({ranges[i]}, {rows[i], 1}, out + i);
  }

  // How many rows from `first` on are known to read alike, from 1 to `most`. Override this only for
  // speed: a pivot does not read its last key row by row through such a streak.
  [[nodiscard]] virtual size_t StreakLength(RowId /*first*/, size_t /*most*/) const { return 1; }

  // For text, the pool that the codes point into. It may grow during reads, but never moves.
  [[nodiscard]] virtual const StringPool* dictionary() const { return nullptr; }

  // For paths, the tree that the cells point into. It too may grow during reads.
  [[nodiscard]] virtual Hierarchy hierarchy() const { return {}; }

  // For reals, the same values as decimals, if they are stored so.
  [[nodiscard]] virtual const Decimals* decimals() const { return nullptr; }

 private:
  ValueType type_;
};

using ProjectionPtr = std::shared_ptr<const Projection>;

// A projection of type kPathType. A row with no path is null, never PathTree::kRoot.
class HierarchicalProjection : public Projection {
 public:
  HierarchicalProjection() : Projection(kPathType) {}
  [[nodiscard]] Hierarchy hierarchy() const override = 0;
};

using HierarchicalProjectionPtr = std::shared_ptr<const HierarchicalProjection>;

}  // namespace tracepivot
