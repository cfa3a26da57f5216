#include "core/scan/proto_importer.h"

#include <algorithm>
#include <utility>

#include "core/base/utf8.h"

namespace tracepivot {
namespace {

constexpr DiagnosticKind kDamaged{"damaged_record",
                                  "Damaged protobuf records were read up to the damage."};
constexpr DiagnosticKind kLostTrack{
    "damaged_file", "The file stops being protobuf here. Everything before that was read."};
constexpr DiagnosticKind kCutShort{
    "truncated", "The file is cut short. Everything before its last, partial record was read."};
constexpr DiagnosticKind kInvalidUtf8{"invalid_utf8", "Bytes that are not UTF-8 were replaced."};

bool IsAscii(const char* bytes, size_t size) {
  uint64_t bits = 0;
  if (size < sizeof bits) {
#pragma clang loop vectorize(disable) unroll(disable)
    for (size_t i = 0; i < size; ++i) bits |= LoadWord<uint8_t>(bytes + i);
  } else {
    bits = LoadWord(bytes + size - sizeof bits);
#pragma clang loop vectorize(disable) unroll(disable)
    for (size_t i = 0; i + sizeof bits < size; i += sizeof bits) bits |= LoadWord(bytes + i);
  }
  return (bits & 0x8080'8080'8080'8080) == 0;
}

}  // namespace

Status ProtoImporter::Feed(std::string_view chunk) {
  while (!partial_.empty() && !chunk.empty() && !has_stopped_) {
    const size_t taken = std::min(chunk.size(), missing_);
    partial_ += chunk.substr(0, taken);
    chunk.remove_prefix(taken);
    std::string_view rest = partial_;
    TP_RETURN_IF_ERROR(ReadFields(rest));
    if (rest.empty()) partial_.clear();
  }
  if (chunk.empty() || has_stopped_) return {};
  TP_RETURN_IF_ERROR(ReadFields(chunk));
  if (!has_stopped_) partial_ = chunk;
  return {};
}

Status ProtoImporter::ReadFields(std::string_view& text) {
  ProtoField field{.is_damaged = &is_damaged_};
  // A copy, which can stay in registers.
  for (std::string_view rest(text.data(), text.size()); !rest.empty(); text = rest) {
    const size_t size_before = rest.size();
    const ProtoStep step = TakeField(rest, field);
    if (step == ProtoStep::kMalformed) {
      // Nothing marks where a record starts, so there is no finding the next one.
      has_stopped_ = true;
      Count(kLostTrack);
      return {};
    }
    if (step == ProtoStep::kIncomplete) {
      has_stopped_ = field.value > kMaxFieldBytes;
      missing_ = field.value > text.size() ? static_cast<size_t>(field.value) - text.size() : 1;
      if (!has_stopped_) return {};
      return Fail(ErrorCode::kLimit, "The record at byte ", offset_,
                  " is damaged, or longer than the limit of 256 MiB. What came before was read.");
    }
    ReadField(field);
    if (is_damaged_) CountDamage();
    offset_ += size_before - rest.size();
  }
  return {};
}

Status ProtoImporter::Finish() {
  if (!partial_.empty() && !has_stopped_) Count(kCutShort);
  AfterLastField();
  CountDamage();
  return {};
}

void ProtoImporter::CountDamage() {
  if (std::exchange(is_damaged_, false)) Count(kDamaged);
}

bool ProtoImporter::Repair(const char* bytes, size_t size) {
  if (IsAscii(bytes, size) || IsValidUtf8({bytes, size})) return false;
  Count(kInvalidUtf8);
  repaired_ = SanitizeUtf8({bytes, size});
  return true;
}

}  // namespace tracepivot
