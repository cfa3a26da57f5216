// A growing column of cells. Full chunks never move, and each is as narrow as its values allow:
// it stores distances from its smallest value in 0 to 8 bytes. One that is nearly all null lists
// its few values instead.

#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "core/storage/cell.h"
#include "core/storage/row_batch.h"

namespace tracepivot {

class CellColumn {
 public:
  // Small, so that a chunk of sorted times spans little, and 5,000 open columns fit in memory.
  static constexpr uint32_t kChunkRows = 4096;

  [[nodiscard]] RowId size() const {
    return static_cast<RowId>((chunks_.size() * kChunkRows) + tail_rows_ - unused_rows_);
  }

  void Append(Cell cell) {
    if (tail_rows_ == tail_.size()) [[unlikely]] {
      return AppendWithoutRoom(cell);
    }
    tail_[tail_rows_++] = cell;
  }
  void Append(int64_t value) { Append(Cell::Integer(value)); }
  void Append(double value) = delete;  // Say Cell::Real().
  void Append(uint32_t value) { Append(Cell::Integer(value)); }
  void Append(int value) { Append(Cell::Integer(value)); }
  void AppendAll(std::span<const Cell> cells);

  // Appends nulls, or drops the last rows. A long stretch of nulls costs next to nothing.
  void Resize(RowId rows);

  // A chunk that cannot hold the value is packed again, wider. That happens at most eight times.
  void Set(RowId row, Cell cell);

  Cell operator[](RowId row) const {
    const size_t chunk = row / kChunkRows;
    return chunk < chunks_.size() ? chunks_[chunk].Get(row % kChunkRows) : tail_[row % kChunkRows];
  }

  void Read(RowBatch rows, Cell* out) const;

  // The first row from `row` on that is not null, or size(). Quick over long stretches of nulls.
  [[nodiscard]] RowId SkipNulls(RowId row) const;

  // How many rows from `first` on hold its cell, from 1 to `most`. Quick over chunks of one value.
  [[nodiscard]] size_t StreakLength(RowId first, size_t most) const;

  // As an integer, no value is further from zero than this. It is quick, and may be too large.
  [[nodiscard]] double MagnitudeBound() const;

 private:
  // A copy of what it takes to read a chunk, which a loop can keep in registers.
  struct Packing {
    const uint8_t* bytes;
    uint64_t base;
    uint64_t mask;
    uint64_t null_distance;
    uint32_t width;

    [[nodiscard]] Cell Get(uint32_t index) const {
      uint64_t distance = 0;
      std::memcpy(&distance, bytes + (size_t{index} * width), sizeof distance);
      distance &= mask;
      return Cell::Integer(distance == null_distance ? Cell::kNullBits
                                                     : static_cast<int64_t>(base + distance));
    }
  };

  struct Chunk {
    // Padded, so that a load of eight bytes is safe at every row.
    std::unique_ptr<uint8_t[]> bytes;  // NOLINT(*-avoid-c-arrays)
    uint64_t base = 0;
    uint64_t mask = 0;  // All the bits of a distance. As a distance it means null.
    uint32_t width = 0;
    bool has_nulls = false;
    // If not 0, the chunk is null but for so many rows, which `bytes` lists in order.
    uint16_t listed = 0;

    [[nodiscard]] Packing packing() const {
      return {bytes.get(), base, mask, has_nulls ? mask : ~uint64_t{0}, width};
    }
    [[nodiscard]] Cell Get(uint32_t index) const {
      return listed == 0 ? packing().Get(index) : GetListed(index);
    }
    [[nodiscard]] Cell GetListed(uint32_t index) const;
    void Unpack(uint32_t first, size_t count, Cell* out) const;
    void AddToList(uint32_t index, Cell cell);
  };

  static Chunk Pack(const Cell* cells, uint32_t min_width);
  static Chunk NullChunk();
  void AppendWithoutRoom(Cell cell);
  // Makes the chunk that holds the last of so many rows the tail again, and drops all after them.
  void Reopen(RowId rows);
  void SealTail();
  void Gather(std::span<const RowId> rows, Cell* out) const;
  void ResizeTail(uint32_t rows);

  std::vector<Chunk> chunks_;
  // Has room for more than its rows. With push_back(), Append() would be too large to inline.
  std::vector<Cell> tail_;
  uint32_t tail_rows_ = 0;
  // While a column is sparse it has no tail, and grows within its last chunk, into these rows.
  uint32_t unused_rows_ = 0;
};

}  // namespace tracepivot
