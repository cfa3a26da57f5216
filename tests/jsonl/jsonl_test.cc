#include <gtest/gtest.h>

#include "tests/csv/read_csv.h"

namespace tracepivot::jsonl {
Plugin MakePlugin();
}

namespace tracepivot::test {
namespace {

Imported Read(std::string text) { return {jsonl::MakePlugin(), std::move(text)}; }

TEST(JsonLines, OneTableReadsAlikeHoweverItIsSaved) {
  for (const char* text : {
           "{\"zone\":\"Zürich\",\"cost\":1.234}\n\n{\"cost\":2,\"zone\":\"Oslo\"}",
           "{\"zone\":\"Z\\u00fcrich\",\"cost\":1234e-3}\r\n{\"zone\":\"Oslo\",\"cost\":\"2\"}\r\n",
           "[\n {\n  \"zone\": \"Zürich\",\n  \"cost\": 1.234\n },\n "
           "{\"zone\":\"Oslo\",\"cost\":2}]",
       }) {
    const Imported imported = Read(text);
    EXPECT_EQ(Schema(imported), "zone:text cost:real") << text;
    EXPECT_EQ(Cells(imported, {"zone", "cost"}), "Zürich|1.234 / Oslo|2") << text;
    EXPECT_EQ(Told(imported), "") << text;
  }
}

TEST(JsonLines, NestedKeysGetDottedNames) {
  const Imported imported = Read(R"({"http":{"status":200,"tags":[1, "a"]},"ok":true,"no":null}
{"http":{"url":{"host":""}},"http.status":404,"id":812345678901234567})");
  EXPECT_EQ(Schema(imported),
            "http.status:integer http.tags:text ok:boolean no:text http.url.host:text id:id");
  EXPECT_EQ(Cells(imported, {"http.status", "http.tags", "ok", "http.url.host", "id"}),
            "200|[1,\"a\"]|true|null|null / 404|null|null||812345678901234567");
}

TEST(JsonLines, ALateValueWidensAndTextKeepsItsSpelling) {
  EXPECT_EQ(Cells(Read(R"({"a":1.50} {"a":1E3} {"a":false} {"a":"x"})"), {"a"}),
            "1.50 / 1E3 / false / x");
}

TEST(JsonLines, DatesGetTheTimeVariants) {
  EXPECT_EQ(
      Cells(Read(R"({"@timestamp":"1970-01-01T00:00:02Z"} {"@timestamp":"1970-01-01T00:00:01Z"})"),
            {"@timestamp", "@timestamp@utc"}),
      "1000000000|2000000000 / 0|1000000000");
}

TEST(JsonLines, DamageCostsOneRecordAndIsCounted) {
  const Imported imported =
      Read("// log\n{\"a\":1}\n{\"a\":2,\"b\"\n{\"a\":3,\"a\":4}\n{\"a\":5}\n{\"a\":6");
  EXPECT_EQ(Cells(imported, {"a"}), "1 / 3 / 5");
  EXPECT_EQ(Told(imported), "comment_row x 1, damaged_json x 1, duplicate_key x 1, truncated x 1");
}

TEST(JsonLines, RefusesOtherJson) {
  for (const char* text : {"[]", "{}", "[1,2,3]", "[[1],[2]]", "{\"data\":[{\"a\":1},{\"a\":2}]}",
                           "{\n\"name\":\"settings\"\n}\n", "[section]\na=1\n"}) {
    EXPECT_EQ(Told(Read(text)), "unreadable x 1") << text;
  }
}

TEST(JsonLines, SharesItsTableWithCsv) {
  const Imported imported({jsonl::MakePlugin(), csv::MakePlugin()},
                          {{"a", "{\"n\":1.234}\n"}, {"b", "m;n\n1;2,5\n"}});
  EXPECT_EQ(Cells(imported, {"file", "n", "m"}), "a|1.234|null / b|2.5|1");
}

}  // namespace
}  // namespace tracepivot::test
