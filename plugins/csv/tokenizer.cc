#include "plugins/csv/tokenizer.h"

#include <bit>

#include "core/base/utf8.h"
#include "core/scan/byte_block.h"
#include "core/scan/windows_1252.h"

namespace tracepivot::csv {
namespace {

// The window stays in the processor's cache.
constexpr size_t kPieceBytes = size_t{64} * 1024;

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
  window_.append(kBlockSize, '\n');
  end_ = window_.data() + size;
  is_last_ = is_last;

  const char* at = window_.data();
  while (at < end_) {
    record_ = {.offset = window_offset_ + static_cast<uint64_t>(at - window_.data()),
               .is_comment = *at == '#'};
    const char* const stop = SplitRecord(at);
    if (static_cast<size_t>((stop != nullptr ? stop : end_) - at) > kMaxRecordBytes ||
        fields_.size() > kMaxFields) {
      return Fail(ErrorCode::kLimit, "The record at byte ", record_.offset,
                  " is past the limit of ", kMaxRecordBytes >> 20, " MiB or ", kMaxFields,
                  " fields. Is a quote left open?");
    }
    if (stop == nullptr) break;
    for (const Escaped escaped : escaped_) Unescape(escaped);
    if (may_be_non_ascii_) RepairEncoding();
    record_.fields = fields_;
    record_.has_line_end = stop != end_;
    TP_RETURN_IF_ERROR(on_record_(record_));
    at = std::min(end_, stop + (stop[0] == '\r' && stop[1] == '\n' ? 2 : 1));
  }

  const auto used = static_cast<size_t>(at - window_.data());
  window_.resize(size);
  window_.erase(0, used);
  window_offset_ += used;
  // A long record is tried again only when its input has doubled, which keeps the work linear.
  next_scan_size_ = std::min(window_.size() * 2, kMaxRecordBytes + 1);
  return {};
}

const char* Tokenizer::SplitRecord(const char* at) {
  fields_.clear();
  escaped_.clear();
  may_be_non_ascii_ = false;
  const auto separator = static_cast<signed char>(separator_);
  const auto is_padding = [separator](char c) { return c == ' ' || (c == '\t' && c != separator); };
  ByteBlock seen{};
  for (;; ++at) {
    while (is_padding(*at)) ++at;
    const char* const first = at;
    if (*at == '"') [[unlikely]] {
      at = TakeQuoted(at);
      if (at == nullptr) return nullptr;
    }
    if (at == first) {
      for (uint32_t stops = 0; stops == 0;) {
        const ByteBlock block = LoadBlock(at);
        seen |= block;
        stops = MatchBits((block == separator) | (block == '\n') | (block == '\r'));
        at += std::countr_zero(stops | (1U << kBlockSize));
      }
      const char* last = at;
      while (last != first && is_padding(last[-1])) --last;
      fields_.emplace_back(first, static_cast<size_t>(last - first));
    }
    if (*at != separator || fields_.size() > kMaxFields) break;
  }
  may_be_non_ascii_ |= MatchBits(seen < 0) != 0;
  // The next chunk may go on with the field, or with the LF of a CRLF.
  return at + (*at == '\r' ? 1 : 0) >= end_ && !is_last_ ? nullptr : at;
}

// Returns `quote` itself if that does not open a well-formed field.
const char* Tokenizer::TakeQuoted(const char* quote) {
  const char* stop = TryQuoted(quote, Escapes::kDoubled);
  if (stop == quote) stop = TryQuoted(quote, Escapes::kBackslash);
  record_.has_stray_quote |= stop == quote;
  return stop;
}

const char* Tokenizer::TryQuoted(const char* quote, Escapes escapes) {
  bool has_escapes = false;
  const char* closing = quote + 1;
  while (true) {
    if (closing >= end_) return is_last_ ? quote : nullptr;
    const ByteBlock block = LoadBlock(closing);
    may_be_non_ascii_ |= MatchBits(block < 0) != 0;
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

void Tokenizer::RepairEncoding() {
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (IsValidUtf8(fields_[i])) continue;
    if (repaired_.size() < fields_.size()) repaired_.resize(fields_.size());
    repaired_[i].clear();
    AppendRepairedUtf8(fields_[i], repaired_[i]);
    fields_[i] = repaired_[i];
    record_.was_windows_1252 = true;
  }
}

}  // namespace tracepivot::csv
