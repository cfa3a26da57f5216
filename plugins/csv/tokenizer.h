// Splits delimited text into records of fields, as its chunks arrive. What it yields does not
// depend on where they split.
//
// Lines end in LF, CRLF or CR. Quoted fields may hold separators, line ends and doubled quotes.
// Spaces around a field are dropped. A quote that never closes properly is an ordinary character,
// so one bad quote cannot swallow the rows after it.

#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "plugins/csv/stops.h"

namespace tracepivot::csv {

// Valid during the call that hands it out.
struct Record {
  std::span<const std::string_view> fields;  // At least one.
  uint64_t offset = 0;
  bool is_comment = false;  // It starts with a `#` outside quotes.
  bool has_line_end = true;
  bool has_stray_quote = false;
  bool has_hole = false;  // A run of zero bytes.
};

class Tokenizer {
 public:
  static constexpr size_t kMaxRecordBytes = size_t{64} << 20;
  static constexpr size_t kMaxFields = 100'000;

  static constexpr size_t kMaxBatch = 256;

  // The fields of each record directly follow those of the one before.
  using OnRecords = std::function<Status(std::span<const Record>)>;

  Tokenizer(char separator, OnRecords on_records)
      : separator_(separator), on_records_(std::move(on_records)) {}

  Status Feed(std::string_view chunk);
  Status Finish() { return Scan(true); }

 private:
  enum class Escapes : uint8_t { kDoubled, kBackslash };

  struct Escaped {
    size_t field;
    Escapes escapes;
  };

  Status Scan(bool is_last);
  // Takes whole records for as long as they are plain and the batch has room. Returns their end.
  const char* SplitPlainRecords(const char* at);
  [[nodiscard]] uint64_t OffsetOf(const char* at) const {
    return window_offset_ + static_cast<uint64_t>(at - window_.data());
  }
  // Each returns where it stopped, or null if it needs more input.
  const char* SplitRecord(const char* at, Stops& stops);
  const char* TakeQuoted(const char* quote);
  const char* TryQuoted(const char* quote, Escapes escapes);
  void Unescape(Escaped escaped);
  Status HandOut();

  char separator_;
  OnRecords on_records_;

  std::string window_;  // What is not read yet. A copy, since scanning needs padding after it.
  uint64_t window_offset_ = 0;
  size_t next_scan_size_ = 0;
  const char* end_ = nullptr;
  bool is_last_ = false;
  std::vector<const char*> plain_stops_ = std::vector<const char*>(2048);

  // The batch that is not handed out yet.
  std::vector<Record> records_;
  std::vector<size_t> record_ends_;
  std::vector<std::string_view> fields_;

  // The record that is being split.
  size_t first_field_ = 0;
  std::vector<Escaped> escaped_;
  bool has_stray_quote_ = false;
};

}  // namespace tracepivot::csv
