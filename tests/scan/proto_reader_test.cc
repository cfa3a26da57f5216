#include "core/scan/proto_reader.h"

#include <gmock/gmock.h>

#include <tuple>
#include <utility>

#include "tests/support/proto_writer.h"

namespace tracepivot::test {
namespace {

using testing::ElementsAre;

TEST(ProtoReader, TakesVarintsOfEveryLengthWhateverFollows) {
  for (int bits = 0; bits < 64; ++bits) {
    const uint64_t top = uint64_t{1} << bits;
    for (const uint64_t value : {top - 1, top, top | (0x5A3C'96E1'7B2D'48F6 & (top - 1))}) {
      for (size_t after = 0; after <= 8; ++after) {
        const std::string bytes = Varint(value) + std::string(after, '\xFF');
        std::string_view rest = bytes;
        EXPECT_EQ(TakeLongVarint(rest), value);
        EXPECT_EQ(rest.size(), after);
      }
    }
  }
}

TEST(ProtoReader, LeavesAVarintThatIsCutOrTooLong) {
  for (size_t size = 0; size <= 12; ++size) {
    const std::string bytes = std::string(size, '\x80') + (size < kMaxVarintBytes ? "" : "\1");
    std::string_view rest = bytes;
    EXPECT_EQ(TakeLongVarint(rest), std::nullopt);
    EXPECT_EQ(rest, bytes);
  }
}

using Seen = std::tuple<uint32_t, WireType, uint64_t, std::string_view>;

Seen Describe(const ProtoField& field) {
  return {field.number, field.type, field.value, field.bytes};
}

TEST(ProtoReader, VisitsFieldsOfEveryShape) {
  const std::string text(128, 'x');
  const std::string bytes = Int(1, 127) + Int(15, 128) + Int(16, -1) + Len(2, "") +
                            Len(3, text.substr(1)) + Len(4, text) + Len(200, "a") + Real(5, 0);
  bool is_damaged = false;
  std::vector<Seen> seen;
  ProtoField{1, WireType::kBytes, 0, bytes, &is_damaged}.ForEachField(
      [&](const ProtoField& field) { seen.push_back(Describe(field)); });
  using enum WireType;
  EXPECT_THAT(seen, ElementsAre(Seen{1, kVarint, 127, ""}, Seen{15, kVarint, 128, ""},
                                Seen{16, kVarint, UINT64_MAX, ""}, Seen{2, kBytes, 0, ""},
                                Seen{3, kBytes, 0, std::string_view(text).substr(1)},
                                Seen{4, kBytes, 0, text}, Seen{200, kBytes, 0, "a"},
                                Seen{5, kFixed64, 0, ""}));
  EXPECT_FALSE(is_damaged);
}

TEST(ProtoReader, BothLoopsAgreeOnEveryTagAndEveryCut) {
  for (int tag = 0; tag < 256; ++tag) {
    for (const int next : {0, 1, 2, 0x7F, 0x80, 0x81}) {
      const std::string whole = {static_cast<char>(tag), static_cast<char>(next), 0, 8, 1};
      for (size_t size = 0; size <= whole.size(); ++size) {
        const std::vector<char> bytes(whole.data(), whole.data() + size);  // With nothing behind.
        bool is_damaged = false;
        const ProtoField message{1, WireType::kBytes, 0, {bytes.data(), size}, &is_damaged};
        std::vector<Seen> expected;
        for (const ProtoField& field : message.fields()) expected.push_back(Describe(field));
        const bool was_damaged = std::exchange(is_damaged, false);
        std::vector<Seen> seen;
        message.ForEachField([&](const ProtoField& field) { seen.push_back(Describe(field)); });
        ASSERT_EQ(seen, expected);
        ASSERT_EQ(is_damaged, was_damaged);
      }
    }
  }
}

}  // namespace
}  // namespace tracepivot::test
