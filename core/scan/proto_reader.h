// Reads the protobuf wire format in place, with no schema and no allocation. A malformed message
// ends early and sets a flag, which the messages inside it share, so a caller checks once.

#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/load.h"

namespace tracepivot {

enum class WireType : uint8_t { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };

inline constexpr size_t kMaxVarintBytes = 10;

// Takes a varint off the text. If there is no whole one, it leaves the text as it was.
[[gnu::always_inline]] inline std::optional<uint64_t> TakeVarint(std::string_view& text) {
  if (text.empty()) return std::nullopt;
  uint64_t byte = static_cast<uint8_t>(text[0]);
  uint64_t value = byte & 0x7F;
  size_t size = 1;
#pragma clang loop unroll(disable)
  for (; byte >= 0x80; ++size) {
    if (size == text.size() || size == kMaxVarintBytes) return std::nullopt;
    byte = static_cast<uint8_t>(text[size]);
    value |= (byte & 0x7F) << (7 * size);
  }
  text.remove_prefix(size);
  return value;
}

// The same with no loop for up to eight bytes, for a number that may be long, such as a time.
[[gnu::always_inline]] inline std::optional<uint64_t> TakeLongVarint(std::string_view& text) {
  if (text.size() < sizeof(uint64_t)) return TakeVarint(text);
  uint64_t word = LoadWord(text.data());
  const uint64_t last_bytes = ~word & 0x8080'8080'8080'8080;
  if (last_bytes == 0) return TakeVarint(text);
  word &= last_bytes ^ (last_bytes - 1);
  text.remove_prefix((std::countr_zero(last_bytes) / 8) + 1);
  // Joins the groups of 7 bits into groups of 14, of 28, and then one of 56.
  word = (word & 0x007F'007F'007F'007F) | ((word & 0x7F00'7F00'7F00'7F00) >> 1);
  word = (word & 0x0000'3FFF'0000'3FFF) | ((word & 0x3FFF'0000'3FFF'0000) >> 2);
  return (word & 0x0FFF'FFFF) | ((word >> 32) << 28);
}

class ProtoFields;

// A field that is absent, or has another wire type, reads as zero or as empty.
struct ProtoField {
  uint32_t number = 0;
  WireType type = WireType::kVarint;
  uint64_t value = 0;  // Of any type but kBytes.
  std::string_view bytes;
  bool* is_damaged = nullptr;

  explicit operator bool() const { return number != 0; }
  [[nodiscard]] int64_t int64() const { return static_cast<int64_t>(value); }
  [[nodiscard]] int32_t int32() const { return static_cast<int32_t>(value); }
  [[nodiscard]] uint32_t uint32() const { return static_cast<uint32_t>(value); }
  [[nodiscard]] double real() const { return std::bit_cast<double>(value); }
  [[nodiscard]] ProtoFields fields() const;
  // As a loop over fields(), but with no call for each. It is larger, so keep it for hot loops.
  template <typename OnField>
  void ForEachField(OnField on_field) const;

  // For a repeated number, packed or not.
  template <typename OnValue>
  void ForEachVarint(OnValue on_value) const {
    if (type != WireType::kBytes) return on_value(value);
    std::string_view rest = bytes;
    while (const std::optional<uint64_t> next = TakeVarint(rest)) on_value(*next);
    if (!rest.empty()) *is_damaged = true;
  }
  // For a repeated `fixed64` or the bits of a repeated `double`, packed or not.
  template <typename OnValue>
  void ForEachFixed64(OnValue on_value) const {
    if (type != WireType::kBytes) return on_value(value);
    uint64_t next = 0;
    for (size_t at = 0; at + sizeof next <= bytes.size(); at += sizeof next) {
      std::memcpy(&next, &bytes[at], sizeof next);
      on_value(next);
    }
    if (bytes.size() % sizeof next != 0) *is_damaged = true;
  }
  void AppendVarints(std::vector<uint64_t>& values) const {
    ForEachVarint([&values](uint64_t next) { values.push_back(next); });
  }
};

// The name that a table gives to an enum's value or a field's number. Empty past the table's end.
inline std::string_view EnumName(std::span<const std::string_view> names, uint64_t value) {
  return value < names.size() ? names[static_cast<size_t>(value)] : std::string_view();
}

enum class ProtoStep : uint8_t { kField, kIncomplete, kMalformed };

// Takes a field off the text. For one that is incomplete, it leaves the text as it was, sets what
// it can of `field`, and puts the length of the bytes, if that is known, in its `value`.
[[gnu::always_inline]] inline ProtoStep TakeField(std::string_view& text, ProtoField& field) {
  std::string_view rest = text;
  const auto no_varint = [&rest] {
    return rest.size() < kMaxVarintBytes ? ProtoStep::kIncomplete : ProtoStep::kMalformed;
  };
  field.value = 0;
  field.bytes = {};
  const std::optional<uint64_t> tag = TakeVarint(rest);
  if (!tag) return no_varint();
  if (*tag < 8 || *tag > UINT32_MAX) return ProtoStep::kMalformed;
  field.number = static_cast<uint32_t>(*tag >> 3);
  field.type = static_cast<WireType>(*tag & 7);

  if (field.type == WireType::kVarint || field.type == WireType::kBytes) {
    const std::optional<uint64_t> value = TakeVarint(rest);
    if (!value) return no_varint();
    field.value = *value;
    if (field.type == WireType::kBytes) {
      if (*value > rest.size()) return ProtoStep::kIncomplete;
      field.bytes = {rest.data(), static_cast<size_t>(*value)};
      field.value = 0;
      rest.remove_prefix(field.bytes.size());
    }
  } else if (field.type == WireType::kFixed64 || field.type == WireType::kFixed32) {
    const size_t size = field.type == WireType::kFixed64 ? 8 : 4;
    if (size > rest.size()) return ProtoStep::kIncomplete;
    field.value = size == 8 ? LoadWord(rest.data()) : LoadWord<uint32_t>(rest.data());
    rest.remove_prefix(size);
  } else {
    return ProtoStep::kMalformed;
  }
  text = rest;
  return ProtoStep::kField;
}

// Most fields are a tag of one byte, and then a number or a short text. Each of those two gets a
// copy of `on_field` of its own, which the compiler trims to that wire type.
template <typename OnField>
[[gnu::always_inline]] inline void ProtoField::ForEachField(OnField on_field) const {
  bool* const damaged = is_damaged;
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); at != end;) {
    const auto tag = static_cast<uint8_t>(at[0]);
    if (end - at >= 2 && tag >= 8) [[likely]] {
      const uint32_t own_number = tag >> 3;
      const auto next = static_cast<uint8_t>(at[1]);
      const auto tag_but_number = static_cast<WireType>(tag & 0x87);
      if (tag_but_number == WireType::kVarint) {
        uint64_t own_value = next;
        at += 2;
        if (next >= 0x80) {
          std::string_view rest(at - 1, end);
          const std::optional<uint64_t> longer = TakeLongVarint(rest);
          if (!longer) {
            *damaged = true;
            return;
          }
          own_value = *longer;
          at = rest.data();
        }
        on_field(ProtoField{own_number, WireType::kVarint, own_value, {}, damaged});
        continue;
      }
      if (tag_but_number == WireType::kBytes && next < 0x80 && next <= end - at - 2) {
        on_field(ProtoField{own_number, WireType::kBytes, 0, {at + 2, next}, damaged});
        at += 2 + next;
        continue;
      }
    }
    std::string_view rest(at, end);
    ProtoField field{.is_damaged = damaged};
    if (TakeField(rest, field) != ProtoStep::kField) {
      *damaged = true;
      return;
    }
    at = rest.data();
    on_field(field);
  }
}

// The fields of a message, for a range-based `for`.
class ProtoFields {
 public:
  ProtoFields(std::string_view message, bool* is_damaged)
      : rest_(message), field_{.is_damaged = is_damaged} {}

  // NOLINTBEGIN(readability-identifier-naming): the names that `for` looks for.
  [[nodiscard]] ProtoFields begin() const {
    ProtoFields first(rest_, field_.is_damaged);
    ++first;
    return first;
  }
  static std::default_sentinel_t end() { return {}; }
  // NOLINTEND(readability-identifier-naming)

  const ProtoField& operator*() const { return field_; }
  bool operator==(std::default_sentinel_t /*end*/) const { return field_.number == 0; }
  [[gnu::noinline]] ProtoFields& operator++() {
    if (rest_.empty()) {
      field_.number = 0;
    } else if (TakeField(rest_, field_) != ProtoStep::kField) {
      field_.number = 0;
      *field_.is_damaged = true;
    }
    return *this;
  }

 private:
  std::string_view rest_;
  ProtoField field_;
};

inline ProtoFields ProtoField::fields() const { return {bytes, is_damaged}; }

// A small message, whose fields up to number `Last` are looked up by number. Of a repeated field
// it has the last value.
template <uint32_t Last = 8>
class ProtoMessage {
 public:
  explicit ProtoMessage(const ProtoField& message) {
    for (const ProtoField& field : message.fields()) {
      if (field.number <= Last) fields_[field.number] = field;
    }
  }

  const ProtoField& operator[](uint32_t number) const { return fields_[number]; }

 private:
  std::array<ProtoField, Last + 1> fields_;
};

}  // namespace tracepivot
