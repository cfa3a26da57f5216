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

namespace tracepivot::csv {

// Valid until the next record.
struct Record {
  std::span<const std::string_view> fields;  // At least one, in valid UTF-8.
  uint64_t offset = 0;
  bool is_comment = false;  // It starts with a `#` outside quotes.
  bool has_line_end = true;
  bool has_stray_quote = false;
  bool was_windows_1252 = false;
};

class Tokenizer {
 public:
  static constexpr size_t kMaxRecordBytes = size_t{64} << 20;
  static constexpr size_t kMaxFields = 100'000;

  using OnRecord = std::function<Status(const Record&)>;

  Tokenizer(char separator, OnRecord on_record)
      : separator_(separator), on_record_(std::move(on_record)) {}

  Status Feed(std::string_view chunk);
  Status Finish() { return Scan(true); }

 private:
  enum class Escapes : uint8_t { kDoubled, kBackslash };

  struct Escaped {
    size_t field;
    Escapes escapes;
  };

  Status Scan(bool is_last);
  // Each returns where it stopped, or null if it needs more input.
  const char* SplitRecord(const char* at);
  const char* TakeQuoted(const char* quote);
  const char* TryQuoted(const char* quote, Escapes escapes);
  void Unescape(Escaped escaped);
  void RepairEncoding();

  char separator_;
  OnRecord on_record_;

  std::string window_;  // What is not read yet. A copy, since scanning needs padding after it.
  uint64_t window_offset_ = 0;
  size_t next_scan_size_ = 0;
  const char* end_ = nullptr;
  bool is_last_ = false;

  Record record_;
  std::vector<std::string_view> fields_;
  std::vector<Escaped> escaped_;
  bool may_be_non_ascii_ = false;
  std::vector<std::string> repaired_;
};

}  // namespace tracepivot::csv
