// The values of one expression for a batch of rows or groups.

#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/storage/cell.h"
#include "core/storage/number.h"

namespace tracepivot {

// Holds reals, or else integers (which include codes). An integer that has outgrown 64 bits is
// kept as a real and marked as "wide", so its neighbours stay exact.
class Vector {
 public:
  Vector() = default;
  Vector(size_t size, bool is_real, Cell fill = Cell::Null())
      : cells_(size, fill), is_real_(is_real) {}
  // For a caller that writes every cell.
  static Vector Unfilled(size_t size, bool is_real);

  [[nodiscard]] size_t size() const { return cells_.size(); }
  [[nodiscard]] bool is_real() const { return is_real_; }
  [[nodiscard]] bool has_wide() const { return !wide_.empty(); }

  Cell* data() { return cells_.data(); }
  [[nodiscard]] const Cell* data() const { return cells_.data(); }
  Cell& operator[](size_t index) { return cells_[index]; }
  Cell operator[](size_t index) const { return cells_[index]; }

  [[nodiscard]] Number Get(size_t index) const {
    return {cells_[index], is_real_ || (has_wide() && wide_[index] != 0)};
  }

  void Set(size_t index, Number value) {
    if (is_real_) {
      cells_[index] = Cell::Real(value.ToDouble());
      return;
    }
    const bool wide = value.is_real() && !value.is_null();
    if (wide) wide_.resize(size());
    if (has_wide()) wide_[index] = wide ? 1 : 0;
    cells_[index] = value.cell();
  }

  // New values are null.
  void Resize(size_t size);
  void Append(const Vector& more);
  void ConvertToReal();

  // Skips, a block at a time, values that fall short of `bound`. Returns where the next block
  // starts that may have one at it or beyond, or else size(). `from` is a multiple of kBlock.
  [[nodiscard]] size_t SkipShortOf(Cell bound, bool upwards, size_t from) const;
  static constexpr size_t kBlock = 16;

 private:
  // NOLINTBEGIN(readability-identifier-naming): the standard's names.
  template <typename T>
  struct UnfillingAllocator : std::allocator<T> {
    template <typename Other>
    struct rebind {
      using other = UnfillingAllocator<Other>;
    };
    // Copies go the usual way. Only a cell without a value is left as it is.
    static void construct(T* /*place*/) {}
  };
  // NOLINTEND(readability-identifier-naming)

  std::vector<Cell, UnfillingAllocator<Cell>> cells_;
  std::vector<uint8_t> wide_;
  bool is_real_ = false;
};

}  // namespace tracepivot
