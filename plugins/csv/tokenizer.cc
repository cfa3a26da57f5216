#include "plugins/csv/tokenizer.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/scan/line_scanner.h"

namespace tracepivot::csv {
namespace {

// The window stays in the processor's cache.
constexpr size_t kPieceBytes = size_t{64} * 1024;

// If the fast path, SplitPlainRecords(), stops within kWorthwhileBytes, the next kCarefulRecords
// records take the slow path before it is tried again.
constexpr ptrdiff_t kWorthwhileBytes = 256;
constexpr int kCarefulRecords = 128;

// Fixed-width exports pad a text with zeros. A hole has data after it, fills a sector or ends the
// file.
bool LostData(std::span<const std::string_view> fields, bool has_line_end) {
  constexpr size_t kSectorBytes = 512;
  return (!has_line_end && HasHole(fields.back())) ||
         std::ranges::any_of(fields, [](std::string_view field) {
           const std::string_view text = field.substr(0, field.find_last_not_of('\0') + 1);
           return HasHole(text) || field.size() - text.size() >= kSectorBytes;
         });
}

}  // namespace

Status Tokenizer::Feed(std::string_view chunk) {
  while (!chunk.empty()) {
    const std::string_view piece = chunk.substr(0, kPieceBytes);
    chunk.remove_prefix(piece.size());
    window_ += piece;
    if (window_.size() >= next_scan_size_) TP_RETURN_IF_ERROR(Scan(false));
  }
  return {};
}

Status Tokenizer::Scan(bool is_last) {
  const size_t size = window_.size();
  window_.append(kStride, '\n');
  end_ = window_.data() + size;
  is_last_ = is_last;

  const char* at = window_.data();
  Stops stops(at, separator_);
  for (int careful = 0; at < end_; --careful) {
    if (careful <= 0) {
      TP_RETURN_IF_ERROR(HandOut());
      const char* const first = std::exchange(at, SplitPlainRecords(at));
      const bool paid = at - first >= kWorthwhileBytes;
      TP_RETURN_IF_ERROR(HandOut());
      careful = paid ? 1 : kCarefulRecords;
      if (paid) continue;
    }
    const uint64_t offset = OffsetOf(at);
    const char* const stop = SplitRecord(at, stops);
    if (static_cast<size_t>((stop != nullptr ? stop : end_) - at) > kMaxRecordBytes ||
        fields_.size() - first_field_ > kMaxFields) {
      TP_RETURN_IF_ERROR(HandOut());
      return Fail(ErrorCode::kLimit, "The record at byte ", offset, " is past the limit of ",
                  kMaxRecordBytes >> 20, " MiB or ", kMaxFields, " fields. Is a quote left open?");
    }
    if (stop == nullptr) break;
    const bool has_zeros = FindByte(at, stop, 0) != stop;  // A plain record has none.
    for (const Escaped escaped : escaped_) Unescape(escaped);
    records_.push_back({.offset = offset,
                        .is_comment = *at == '#',
                        .has_line_end = stop != end_,
                        .has_stray_quote = has_stray_quote_,
                        .has_hole = has_zeros && LostData(std::span(fields_).subspan(first_field_),
                                                          stop != end_)});
    record_ends_.push_back(fields_.size());
    if (records_.size() == kMaxBatch || fields_.size() > kMaxFields) TP_RETURN_IF_ERROR(HandOut());
    at = std::min(end_, stop + (stop[0] == '\r' && stop[1] == '\n' ? 2 : 1));
  }
  TP_RETURN_IF_ERROR(HandOut());

  const auto used = static_cast<size_t>(at - window_.data());
  window_.resize(size);
  window_.erase(0, used);
  window_offset_ += used;
  // A long record is tried again only when its input has doubled, which keeps the work linear.
  next_scan_size_ = std::min(window_.size() * 2, kMaxRecordBytes + 1);
  return {};
}

[[gnu::noinline]] const char* Tokenizer::SplitPlainRecords(const char* at) {
  const std::span<const char*> stops = ListPlainStops(at, end_, separator_, plain_stops_);
  fields_.resize(stops.size());
  const char separator = separator_;
  std::string_view* field = fields_.data();
  const char* next_field = at;
  const auto* const end = stops.data() + stops.size();
  for (const auto* stop = stops.data(); stop < end && records_.size() < kMaxBatch;) {
    do {
      *field++ = {next_field, static_cast<size_t>(*stop - next_field)};
      next_field = *stop++ + 1;
    } while (next_field[-1] == separator && stop != end);
    if (next_field[-1] == separator) break;
    if (next_field[-1] == '\r' && *next_field == '\n') {
      if (stop++ == end) break;
      ++next_field;
    }
    records_.push_back({.offset = OffsetOf(at), .is_comment = *at == '#'});
    record_ends_.push_back(static_cast<size_t>(field - fields_.data()));
    at = next_field;
  }
  return at;
}

Status Tokenizer::HandOut() {
  for (size_t i = 0, first = 0; i < records_.size(); first = record_ends_[i++]) {
    records_[i].fields = {&fields_[first], record_ends_[i] - first};
  }
  Status status = on_records_(records_);
  records_.clear();
  record_ends_.clear();
  fields_.clear();
  return status;
}

[[gnu::always_inline]] inline const char* Tokenizer::SplitRecord(const char* at, Stops& stops) {
  first_field_ = fields_.size();
  has_stray_quote_ = false;
  escaped_.clear();
  const char separator = separator_;
  const auto is_padding = [separator](char c) { return c == ' ' || (c == '\t' && c != separator); };
  for (size_t count = 1;; ++at, ++count) {
    const char* first = at;
    // One comparison passes nearly every field: quotes and spaces come before digits and letters.
    if (static_cast<uint8_t>(*at) <= '"') [[unlikely]] {
      while (is_padding(*first)) ++first;
      at = *first == '"' ? TakeQuoted(first) : first;
      if (at == nullptr) return nullptr;
    }
    if (at == first) {
      at = stops.Find(at);
      const char* last = at;
      while (last != first && last[-1] <= ' ' && is_padding(last[-1])) --last;
      fields_.emplace_back(first, static_cast<size_t>(last - first));
    }
    if (*at != separator || count > kMaxFields) break;
  }
  // The next chunk may go on with the field, or with the LF of a CRLF.
  return at + (*at == '\r' ? 1 : 0) >= end_ && !is_last_ ? nullptr : at;
}

// Returns `quote` itself if that does not open a well-formed field.
const char* Tokenizer::TakeQuoted(const char* quote) {
  const char* stop = TryQuoted(quote, Escapes::kDoubled);
  if (stop == quote) stop = TryQuoted(quote, Escapes::kBackslash);
  has_stray_quote_ |= stop == quote;
  return stop;
}

const char* Tokenizer::TryQuoted(const char* quote, Escapes escapes) {
  bool has_escapes = false;
  const char* closing = quote + 1;
  while (true) {
    if (closing >= end_) return is_last_ ? quote : nullptr;
    const ByteBlock block = LoadBlock(closing);
    const uint32_t quotes = MatchBits(block == '"');
    closing += std::countr_zero(quotes | (1U << kBlockSize));
    if (quotes == 0) continue;
    if (escapes == Escapes::kDoubled ? closing[1] != '"' : closing[-1] != '\\') break;
    closing += escapes == Escapes::kDoubled ? 2 : 1;
    has_escapes = true;
  }
  const char* stop = closing + 1;
  while (*stop == ' ') ++stop;
  if (*stop != separator_ && *stop != '\n' && *stop != '\r') return quote;
  if (has_escapes) escaped_.push_back({fields_.size(), escapes});
  fields_.emplace_back(quote + 1, static_cast<size_t>(closing - quote - 1));
  return stop;
}

// In place, which is safe only once the record is whole.
void Tokenizer::Unescape(Escaped escaped) {
  std::string_view& field = fields_[escaped.field];
  char* const out = &window_[static_cast<size_t>(field.data() - window_.data())];
  const char escape = escaped.escapes == Escapes::kDoubled ? '"' : '\\';
  size_t size = 0;
  for (size_t i = 0; i < field.size(); ++i) {
    if (field[i] == escape && i + 1 < field.size() && field[i + 1] == '"') ++i;
    out[size++] = field[i];
  }
  field = {out, size};
}

}  // namespace tracepivot::csv
