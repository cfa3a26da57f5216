#include "core/storage/cell_column.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "core/base/load.h"
#include "core/storage/cell_pair.h"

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

constexpr size_t kWidened = 8;

// For widths that divide a word, one load serves several rows. `count` is a multiple of kWidened.
template <uint32_t kWidth>
void Widen(const uint8_t* bytes, uint64_t base, uint64_t mask, size_t count, Cell* out) {
  constexpr uint32_t kInWord = sizeof(uint64_t) / kWidth;
#pragma unroll 2
  for (const Cell* end = out + count; out != end; out += kInWord, bytes += sizeof(uint64_t)) {
    const uint64_t word = LoadWord(bytes);
    const CellPair words = {word, word >> (8 * kWidth)};
#pragma unroll
    for (uint32_t i = 0; i < kInWord; i += 2) {
      StorePair(((words >> (8 * kWidth * i)) & mask) + base, out + i);
    }
  }
}

constexpr uint32_t kBlock = 32;

// Whether a block of rows counts up from `first`.
bool IsRun(const RowId* block, RowId first) {
  if (block[kBlock - 1] != first + kBlock - 1) return false;
  RowId strays = 0;
  for (uint32_t i = 0; i < kBlock; ++i) strays |= block[i] - i - first;
  return strays == 0;
}

struct Extent {
  int64_t smallest = 0;
  int64_t largest = 0;
  uint32_t nulls = 0;
};

// Most chunks have no null and lie within 2^31 of their first value, and 32-bit minima are cheap.
std::optional<Extent> NarrowExtentOf(const Cell* cells) {
  using Quad = uint32_t __attribute__((vector_size(16)));
  constexpr int64_t kReach = int64_t{1} << 31;
  const int64_t first = cells[0].integer();
  if (first <= INT64_MIN + kReach || first > INT64_MAX - kReach) return std::nullopt;
  const auto origin = static_cast<uint64_t>(first - kReach);
  Quad low = ~Quad{};
  Quad high{};
#pragma unroll 4
  for (uint32_t i = 0; i < CellColumn::kChunkRows; i += 2) {
    const auto halves = std::bit_cast<Quad>(LoadPair(cells + i) - origin);
    low = __builtin_elementwise_min(low, halves);
    high = __builtin_elementwise_max(high, halves);
  }
  if ((high[1] | high[3]) != 0) return std::nullopt;
  return Extent{first - kReach + std::min(low[0], low[2]),
                first - kReach + std::max(high[0], high[2])};
}

Extent ExtentOf(const Cell* cells) {
  if (const std::optional<Extent> narrow = NarrowExtentOf(cells)) return *narrow;
  // Null is the smallest int64. Taking one off wraps it to the largest, out of the minimum's way.
  int64_t below_smallest = INT64_MAX;
  int64_t largest = Cell::kNullBits;
  uint32_t nulls = 0;
  for (uint32_t i = 0; i < CellColumn::kChunkRows; ++i) {
    const int64_t value = cells[i].integer();
    const auto below = static_cast<int64_t>(static_cast<uint64_t>(value) - 1);
    below_smallest = std::min(below_smallest, below);
    largest = std::max(largest, value);
    nulls += cells[i].is_null() ? 1 : 0;
  }
  return {static_cast<int64_t>(static_cast<uint64_t>(below_smallest) + 1), largest, nulls};
}

// Each store is of eight bytes, and the next overwrites the excess.
void StoreDistances(const Cell* cells, uint64_t base, uint32_t width, uint8_t* out) {
#pragma unroll 4
  for (uint32_t i = 0; i < CellColumn::kChunkRows; i += 2, out += size_t{2} * width) {
    const CellPair pair = LoadPair(cells + i);
    const CellPair distances = (pair - base) | std::bit_cast<CellPair>(pair == kNullPair);
    const uint64_t first = distances[0];
    const uint64_t second = distances[1];
    std::memcpy(out, &first, sizeof first);
    std::memcpy(out + width, &second, sizeof second);
  }
}

}  // namespace

CellColumn::Chunk CellColumn::NullChunk() {
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  return {.bytes = std::make_unique<uint8_t[]>(sizeof(Listed)), .has_nulls = true};
}

CellColumn::Chunk CellColumn::Pack(const Cell* cells, uint32_t min_width) {
  const auto [smallest, largest, nulls] = ExtentOf(cells);
  if (const uint32_t values = kChunkRows - nulls; min_width == 0 && values <= kMostListed) {
    Chunk list = NullChunk();
    for (uint32_t index = 0; list.listed < values; ++index) list.AddToList(index, cells[index]);
    return list;
  }

  Chunk chunk{.base = static_cast<uint64_t>(smallest), .has_nulls = nulls > 0};
  const uint64_t spread = static_cast<uint64_t>(largest) - chunk.base;
  chunk.width = std::max(min_width, spread == 0 && nulls == 0 ? 0U : 1U);
  while (chunk.width > 0 && chunk.width < 8 && spread >= MaskOf(chunk.width)) ++chunk.width;
  chunk.mask = MaskOf(chunk.width);
  if (min_width > 0) {
    // A chunk that is being rewritten gets room on both sides, and at full width it holds anything.
    chunk.base = chunk.width == 8 ? static_cast<uint64_t>(Cell::kNullBits) + 1
                                  : chunk.base - ((chunk.mask - spread - 1) / 2);
  }

  const size_t size = size_t{kChunkRows} * chunk.width;
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  chunk.bytes = std::make_unique_for_overwrite<uint8_t[]>(size + sizeof(uint64_t));
  std::memset(&chunk.bytes[size], 0, sizeof(uint64_t));
  if (chunk.width > 0) StoreDistances(cells, chunk.base, chunk.width, chunk.bytes.get());
  return chunk;
}

void CellColumn::Chunk::AddToList(uint32_t index, Cell cell) {
  if (cell.is_null()) return;
  if (std::has_single_bit(listed)) {
    // NOLINTNEXTLINE(*-avoid-c-arrays)
    auto doubled = std::make_unique<uint8_t[]>(size_t{2} * listed * sizeof(Listed));
    std::memcpy(doubled.get(), bytes.get(), listed * sizeof(Listed));
    bytes = std::move(doubled);
  }
  const Listed entry{index, cell};
  std::memcpy(&bytes[listed++ * sizeof entry], &entry, sizeof entry);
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
  const Packing packed = packing();
  const uint8_t* from = &bytes[size_t{first} * width];
  if (!has_nulls && count % kWidened == 0) {
    if (width == 1) return Widen<1>(from, base, mask, count, out);
    if (width == 2) return Widen<2>(from, base, mask, count, out);
  }
  const size_t step = width;
  const auto next_distances = [&from, step, mask = packed.mask] {
    const CellPair words = {LoadWord(from), LoadWord(from + step)};
    from += 2 * step;
    return words & mask;
  };
  Cell* const end = out + (count & ~size_t{1});
  if (has_nulls) {
#pragma unroll 4
    for (; out != end; out += 2) {
      const CellPair distances = next_distances();
      StorePair(distances == packed.mask ? kNullPair : distances + packed.base, out);
    }
  } else {
#pragma unroll 4
    for (; out != end; out += 2) StorePair(next_distances() + packed.base, out);
  }
  if (count % 2 == 1) *out = packed.Get(first + static_cast<uint32_t>(count) - 1);
}

void CellColumn::SealTail() {
  chunks_.push_back(Pack(tail_.data(), 0));
  tail_rows_ = 0;
}

void CellColumn::AppendWithoutRoom(Cell cell) {
  if (unused_rows_ > 0) {
    if (Chunk& last = chunks_.back(); last.width == 0 && last.listed < kMostListed) {
      last.AddToList(kChunkRows - unused_rows_, cell);
      --unused_rows_;
      return;
    }
    Reopen(size());
  } else if (tail_rows_ == kChunkRows) {
    SealTail();
  } else {
    tail_.resize(std::clamp(tail_rows_ * 2, 2U, kChunkRows));
  }
  tail_[tail_rows_++] = cell;
}

void CellColumn::AppendAll(std::span<const Cell> cells) {
  while (!cells.empty()) {
    Append(cells.front());
    const size_t count = std::min(cells.size() - 1, tail_.size() - tail_rows_);
    std::copy_n(cells.data() + 1, count, tail_.data() + tail_rows_);
    tail_rows_ += static_cast<uint32_t>(count);
    cells = cells.subspan(1 + count);
  }
}

void CellColumn::Reopen(RowId rows) {
  tail_.resize(kChunkRows);
  chunks_[rows / kChunkRows].Unpack(0, kChunkRows, tail_.data());
  chunks_.resize(rows / kChunkRows);
  tail_rows_ = rows % kChunkRows;
  unused_rows_ = 0;
}

void CellColumn::ResizeTail(uint32_t rows) {
  if (rows > tail_.size()) tail_.resize(std::bit_ceil(rows));
  for (uint32_t row = tail_rows_; row < rows; ++row) tail_[row] = Cell::Null();
  tail_rows_ = rows;
}

void CellColumn::Resize(RowId rows) {
  const auto rows_in_chunks = [this] { return static_cast<RowId>(chunks_.size() * kChunkRows); };
  if (rows < rows_in_chunks() - unused_rows_) return Reopen(rows);
  if (tail_rows_ > 0) {
    ResizeTail(std::min(rows - rows_in_chunks(), kChunkRows));
    if (size() == rows) return;
    SealTail();
  }
  tail_.clear();
  // If memory runs out midway, the column has grown by nulls, but not past `rows`.
  for (; rows_in_chunks() < rows; unused_rows_ = 0) chunks_.push_back(NullChunk());
  unused_rows_ = rows_in_chunks() - rows;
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
    const uint64_t word = (LoadWord(at) & ~chunk.mask) | distance;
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
  return std::min(row, size());
}

size_t CellColumn::StreakLength(RowId first, size_t most) const {
  const Cell cell = (*this)[first];
  size_t row = first;
  while (row < first + most && (*this)[static_cast<RowId>(row)] == cell) {
    const size_t chunk = row / kChunkRows;
    const bool has_one_value =
        chunk < chunks_.size() && chunks_[chunk].width == 0 && chunks_[chunk].listed == 0;
    row = has_one_value ? (chunk + 1) * kChunkRows : row + 1;
  }
  return std::min(row - first, most);
}

double CellColumn::MagnitudeBound() const {
  double bound = 0;
  const auto include = [&bound](Cell cell) {
    if (!cell.is_null()) bound = std::max(bound, std::abs(static_cast<double>(cell.integer())));
  };
  for (const Chunk& chunk : chunks_) {
    const auto base = static_cast<double>(static_cast<int64_t>(chunk.base));
    bound = std::max(bound, std::abs(base) + static_cast<double>(chunk.mask));
    for (uint32_t i = 0; i < chunk.listed; ++i) include(ListedAt(chunk.bytes.get(), i).cell);
  }
  for (uint32_t row = 0; row < tail_rows_; ++row) include(tail_[row]);
  return bound;
}

// A filter's rows come in runs, or stay in one chunk for long. Any others are read without a branch
// on their chunk, which could not be predicted.
void CellColumn::Gather(std::span<const RowId> rows, Cell* out) const {
  const Chunk* const chunks = chunks_.data();
  const size_t chunk_count = chunks_.size();
  for (size_t done = 0; done < rows.size();) {
    const RowId* block = &rows[done];
    const RowId first = block[0];
    const size_t index = first / kChunkRows;
    const size_t count = std::min<size_t>(kBlock, rows.size() - done);
    Cell* into = out + done;
    done += count;
    if (count == kBlock && index < chunk_count && chunks[index].listed == 0) {
      // As many blocks as go on with the run, in this chunk.
      const size_t most =
          std::min<size_t>(rows.size() - done + kBlock, kChunkRows - (first % kChunkRows));
      size_t run = 0;
      while (run + kBlock <= most && IsRun(block + run, first + static_cast<RowId>(run)))
        run += kBlock;
      if (run > 0) {
        chunks[index].Unpack(first % kChunkRows, run, into);
        done += run - kBlock;
        continue;
      }
      RowId changed_bits = 0;
      for (uint32_t i = 0; i < kBlock; ++i) changed_bits |= block[i] ^ first;
      if (changed_bits < kChunkRows) {
        const Packing packing = chunks[index].packing();
#pragma unroll 4
        for (uint32_t i = 0; i < kBlock; ++i) into[i] = packing.Get(block[i] % kChunkRows);
        continue;
      }
    }
    for (size_t i = 0; i < count; ++i) {
      const size_t own = block[i] / kChunkRows;
      const bool is_packed = own < chunk_count && chunks[own].listed == 0;
      into[i] = is_packed ? chunks[own].packing().Get(block[i] % kChunkRows) : (*this)[block[i]];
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
