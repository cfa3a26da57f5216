#include "core/storage/cell_column.h"

#include <algorithm>
#include <bit>

namespace tracepivot {
namespace {

constexpr uint64_t MaskOf(uint32_t width) {
  return width == 8 ? ~uint64_t{0} : (uint64_t{1} << (8 * width)) - 1;
}

// A list of this many takes less room than a chunk of one byte a row.
constexpr uint32_t kMostListed = 64;

struct Listed {
  uint32_t index = 0;
  Cell cell;
};

Listed ListedAt(const uint8_t* bytes, size_t place) {
  Listed entry;
  std::memcpy(&entry, bytes + (place * sizeof entry), sizeof entry);
  return entry;
}

// The first of `count` entries whose row is at or after `index`, or else `count`.
uint32_t PlaceOf(const uint8_t* bytes, uint32_t count, uint32_t index) {
  uint32_t place = 0;
  while (place < count && ListedAt(bytes, place).index < index) ++place;
  return place;
}

template <typename Distance>
void Widen(const uint8_t* bytes, uint64_t base, size_t count, Cell* out) {
#pragma clang loop interleave_count(4)
  for (size_t i = 0; i < count; ++i) {
    Distance distance = 0;
    std::memcpy(&distance, bytes + (i * sizeof distance), sizeof distance);
    out[i] = Cell::Integer(static_cast<int64_t>(base + distance));
  }
}

template <typename Distance>
void Narrow(const Cell* cells, uint64_t base, uint8_t* out) {
  for (size_t i = 0; i < CellColumn::kChunkRows; ++i) {
    const auto distance = static_cast<Distance>(static_cast<uint64_t>(cells[i].integer()) - base);
    std::memcpy(out + (i * sizeof distance), &distance, sizeof distance);
  }
}

}  // namespace

CellColumn::Chunk CellColumn::Pack(const Cell* cells, uint32_t min_width) {
  // Null is the smallest int64. Taking one off wraps it to the largest, out of the minimum's way.
  int64_t below_smallest = INT64_MAX;
  int64_t largest = Cell::kNullBits;
  uint32_t nulls = 0;
  for (uint32_t i = 0; i < kChunkRows; ++i) {
    const int64_t value = cells[i].integer();
    const auto below = static_cast<int64_t>(static_cast<uint64_t>(value) - 1);
    below_smallest = std::min(below_smallest, below);
    largest = std::max(largest, value);
    nulls += cells[i].is_null() ? 1 : 0;
  }

  const uint32_t values = kChunkRows - nulls;
  if (min_width == 0 && values > 0 && values <= kMostListed) return PackAsList(cells, values);

  Chunk chunk{.base = static_cast<uint64_t>(below_smallest) + 1, .has_nulls = nulls > 0};
  const uint64_t spread = static_cast<uint64_t>(largest) - chunk.base;
  const bool constant = spread == 0 && (nulls == 0 || nulls == kChunkRows);
  chunk.width = std::max(min_width, constant ? 0U : 1U);
  while (chunk.width > 0 && chunk.width < 8 && (chunk.width > 4 || spread >= MaskOf(chunk.width))) {
    ++chunk.width;
  }
  chunk.mask = MaskOf(chunk.width);
  if (min_width > 0) {
    // A chunk that is being rewritten gets room on both sides, and at full width it holds anything.
    chunk.base = chunk.width == 8 ? static_cast<uint64_t>(Cell::kNullBits) + 1
                                  : chunk.base - ((chunk.mask - spread - 1) / 2);
  }

  // NOLINTNEXTLINE(*-avoid-c-arrays)
  chunk.bytes = std::make_unique<uint8_t[]>((size_t{kChunkRows} * chunk.width) + sizeof(uint64_t));
  uint8_t* out = chunk.bytes.get();
  const uint32_t width = chunk.width;
  const uint64_t base = chunk.base;
  if (nulls == 0 && width == 1) {
    Narrow<uint8_t>(cells, base, out);
  } else if (nulls == 0 && width == 2) {
    Narrow<uint16_t>(cells, base, out);
  } else if (nulls == 0 && width == 4) {
    Narrow<uint32_t>(cells, base, out);
  } else if (width > 0) {
    for (uint32_t i = 0; i < kChunkRows; ++i, out += width) {
      const uint64_t distance =
          cells[i].is_null() ? ~uint64_t{0} : static_cast<uint64_t>(cells[i].integer()) - base;
      std::memcpy(out, &distance, sizeof distance);  // The next row overwrites the excess.
    }
  }
  return chunk;
}

CellColumn::Chunk CellColumn::PackAsList(const Cell* cells, uint32_t count) {
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  Chunk chunk{.bytes = std::make_unique<uint8_t[]>(count * sizeof(Listed)), .has_nulls = true};
  for (uint32_t index = 0; chunk.listed < count; ++index) {
    if (cells[index].is_null()) continue;
    const Listed entry{index, cells[index]};
    std::memcpy(&chunk.bytes[chunk.listed++ * sizeof entry], &entry, sizeof entry);
  }
  return chunk;
}

Cell CellColumn::Chunk::GetListed(uint32_t index) const {
  const uint32_t place = PlaceOf(bytes.get(), listed, index);
  if (place == listed) return Cell::Null();
  const Listed entry = ListedAt(bytes.get(), place);
  return entry.index == index ? entry.cell : Cell::Null();
}

void CellColumn::Chunk::Unpack(uint32_t first, size_t count, Cell* out) const {
  if (listed > 0) {
    std::fill_n(out, count, Cell::Null());
    for (uint32_t place = PlaceOf(bytes.get(), listed, first); place < listed; ++place) {
      const Listed entry = ListedAt(bytes.get(), place);
      if (entry.index - first < count) out[entry.index - first] = entry.cell;
    }
    return;
  }
  const uint8_t* from = &bytes[size_t{first} * width];
  if (has_nulls || width == 0 || width == 3) {
    const Packing packed = packing();
#pragma unroll 4
    for (uint32_t i = 0; i < count; ++i) out[i] = packed.Get(first + i);
  } else if (width == 1) {
    Widen<uint8_t>(from, base, count, out);
  } else if (width == 2) {
    Widen<uint16_t>(from, base, count, out);
  } else if (width == 4) {
    Widen<uint32_t>(from, base, count, out);
  } else {
    Widen<uint64_t>(from, base, count, out);
  }
}

void CellColumn::SealTail() {
  chunks_.push_back(Pack(tail_.data(), 0));
  tail_rows_ = 0;
}

void CellColumn::MakeRoom() {
  if (tail_rows_ == kChunkRows) return SealTail();
  tail_.resize(std::clamp(tail_rows_ * 2, 2U, kChunkRows));
}

void CellColumn::ResizeTail(uint32_t rows) {
  if (rows > tail_.size()) tail_.resize(std::bit_ceil(rows));
  for (uint32_t row = tail_rows_; row < rows; ++row) tail_[row] = Cell::Null();
  tail_rows_ = rows;
}

void CellColumn::Resize(RowId rows) {
  if (const size_t last = rows / kChunkRows; last < chunks_.size()) {
    ResizeTail(kChunkRows);
    chunks_[last].Unpack(0, kChunkRows, tail_.data());
    chunks_.resize(last);
  }
  while (rows - (chunks_.size() * kChunkRows) > kChunkRows) {
    if (tail_rows_ == 0) {
      // NOLINTNEXTLINE(*-avoid-c-arrays)
      chunks_.push_back(
          {.bytes = std::make_unique<uint8_t[]>(sizeof(uint64_t)), .has_nulls = true});
      continue;
    }
    ResizeTail(kChunkRows);
    SealTail();
  }
  ResizeTail(static_cast<uint32_t>(rows - (chunks_.size() * kChunkRows)));
}

void CellColumn::Set(RowId row, Cell cell) {
  const uint32_t index = row % kChunkRows;
  if (row / kChunkRows == chunks_.size()) {
    tail_[index] = cell;
    return;
  }
  Chunk& chunk = chunks_[row / kChunkRows];
  const uint64_t distance =
      cell.is_null() ? chunk.mask : static_cast<uint64_t>(cell.integer()) - chunk.base;
  if (chunk.width > 0 && (cell.is_null() || distance < chunk.mask)) {
    uint8_t* at = &chunk.bytes[size_t{index} * chunk.width];
    uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    word = (word & ~chunk.mask) | distance;
    std::memcpy(at, &word, sizeof word);
    chunk.has_nulls |= cell.is_null();
  } else if (chunk.Get(index) != cell) {
    std::vector<Cell> cells(kChunkRows);
    chunk.Unpack(0, kChunkRows, cells.data());
    cells[index] = cell;
    chunk = Pack(cells.data(), std::min(chunk.width + 1, 8U));
  }
}

RowId CellColumn::SkipNulls(RowId row) const {
  while (row < size() && (*this)[row].is_null()) {
    const size_t chunk = row / kChunkRows;
    if (chunk == chunks_.size() || chunks_[chunk].width > 0) {
      ++row;
      continue;
    }
    const Chunk& sparse = chunks_[chunk];
    const uint32_t index = row % kChunkRows;
    const uint32_t place = PlaceOf(sparse.bytes.get(), sparse.listed, index);
    row += (place < sparse.listed ? ListedAt(sparse.bytes.get(), place).index : kChunkRows) - index;
  }
  return row;
}

void CellColumn::Gather(std::span<const RowId> rows, Cell* out) const {
  for (size_t i = 0; i < rows.size();) {
    const size_t index = rows[i] / kChunkRows;
    if (index == chunks_.size() || chunks_[index].listed > 0) {
      out[i] = (*this)[rows[i]];
      ++i;
      continue;
    }
    const Packing packing = chunks_[index].packing();
    for (; i < rows.size() && rows[i] / kChunkRows == index; ++i) {
      out[i] = packing.Get(rows[i] % kChunkRows);
    }
  }
}

void CellColumn::Read(RowBatch rows, Cell* out) const {
  if (!rows.is_run()) return Gather(rows.list(), out);
  for (size_t done = 0; done < rows.size();) {
    const RowId row = rows[done];
    const uint32_t index = row % kChunkRows;
    const size_t count = std::min<size_t>(rows.size() - done, kChunkRows - index);
    if (row / kChunkRows < chunks_.size()) {
      chunks_[row / kChunkRows].Unpack(index, count, out + done);
    } else {
      std::copy_n(&tail_[index], count, out + done);
    }
    done += count;
  }
}

}  // namespace tracepivot
