#include "core/scan/line_scanner.h"

#include <gmock/gmock.h>

#include "core/scan/words.h"

namespace tracepivot {
namespace {

using testing::ElementsAre;

// Each line as "offset:text", with a '?' after one that may be cut.
std::vector<std::string> Scan(std::string_view text, size_t chunk_size, Diagnostics& diagnostics) {
  LineScanner scanner(diagnostics);
  std::vector<std::string> lines;
  const auto drain = [&] {
    while (const std::optional<Line> line = scanner.Next()) {
      lines.push_back(Concat(line->offset, ":", line->text, line->may_be_cut ? "?" : ""));
    }
  };
  for (size_t at = 0; at < text.size(); at += chunk_size) {
    const std::string chunk(text.substr(at, chunk_size));
    scanner.Feed(chunk);
    drain();
  }
  scanner.Finish();
  drain();
  return lines;
}

TEST(LineScannerTest, SplitsAtEveryKindOfLineEndWhereverChunksSplit) {
  const std::string text = "a line longer than a block\r\nb\n\nné\r\rc\r\n\r\nlast";
  for (size_t size = 1; size <= text.size(); ++size) {
    Diagnostics diagnostics;
    EXPECT_THAT(Scan(text, size, diagnostics),
                ElementsAre("0:a line longer than a block", "28:b", "30:", "31:né", "35:", "36:c",
                            "39:", "41:last?"));
    EXPECT_TRUE(diagnostics.list().empty());
  }
}

TEST(LineScannerTest, ReadsOtherBytesAsWindows1252AndCountsTheLines) {
  for (const size_t size : {1, 100}) {
    Diagnostics diagnostics;
    EXPECT_THAT(Scan("ok\ncaf\xE9 \x80 é\n\xFF\n", size, diagnostics),
                ElementsAre("0:ok", "3:café € é", "13:ÿ"));
    EXPECT_THAT(diagnostics.list(),
                ElementsAre(testing::FieldsAre("invalid_utf8", testing::_, testing::_, 2, 3U)));
  }
}

TEST(LineScannerTest, SkipsALinePastTheLimitAndReadsOn) {
  Diagnostics diagnostics;
  const std::string text = "a\n" + std::string(LineScanner::kMaxLineBytes + 1, 'x') + "\nb\n";
  EXPECT_THAT(Scan(text, size_t{1} << 24, diagnostics),
              ElementsAre("0:a", Concat(text.size() - 2, ":b")));
  EXPECT_THAT(diagnostics.list(),
              ElementsAre(testing::FieldsAre("line_too_long", testing::HasSubstr("64 MiB"),
                                             testing::_, 1, 2U)));
}

TEST(LineScannerTest, LeavesOutALineThatGoesOnBehindAPrefix) {
  for (const bool is_whole_file : {false, true}) {
    LineScanner scanner(Prefix{"a\nb", is_whole_file});
    EXPECT_EQ(scanner.Next()->text, "a");
    EXPECT_EQ(scanner.Next().has_value(), is_whole_file);
  }
}

TEST(WordsTest, ReadsSecondsExactlyOrNotAtAll) {
  EXPECT_EQ(ParseSeconds("1700000000.123456789"), 1'700'000'000'123'456'789);
  EXPECT_EQ(ParseSeconds("12.5"), 12'500'000'000);
  for (const char* word : {"", "12", "12.", ".5", "-1.5", "1.5x", "1.1234567890", "9999999999.0"}) {
    EXPECT_EQ(ParseSeconds(word), std::nullopt) << word;
  }
}

TEST(ByteSearchTest, FindsAByteAtEveryPlace) {
  for (size_t at = 0; at < 40; ++at) {
    std::string text(40, '.');
    text[at] = 'x';
    EXPECT_EQ(FindByte(text, 'x'), at);
    EXPECT_EQ(FindLastByte(text, 'x'), at);
    EXPECT_EQ(FindByte(text, 'x', at + 1), kNotFound);
  }
}

}  // namespace
}  // namespace tracepivot
