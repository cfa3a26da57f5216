// Separators, quotes, headers, and rows that are not data.

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "plugins/csv/tokenizer.h"
#include "tests/csv/read_csv.h"

namespace tracepivot::test {
namespace {

TEST(CsvLayout, OneTableReadsAlikeHoweverItIsSaved) {
  for (const char* text : {
           "zone,hits,cost\nZürich,1,1.5\nOslo,2,1000.5\n",
           "zone\thits\tcost\rZürich\t1\t1.5\rOslo\t2\t1,000.5",
           "zone | hits | cost\nZürich | 1 | 1.5\n  \nOslo | 2 | 1000.5\n",
           "\uFEFFReport;;\r\n\r\nzone;hits;cost\r\nZürich;1;1,5\r\n;;\r\nOslo;2;1.000,5\r\n",
           "\"zone\", \"hits\", \"cost\"\n\"Z\xFCrich\", \"1\", \"1,5\"\nOslo, 2, \"1 000,5\"\n",
           "sep=;\nzone;hits;cost;\nZürich;1;1.5;\nOslo;2;1.0005e3;\n",
           "# Made by a, b, and c\n# v2\nzone,hits,cost\nZürich,1,1.5\n# pause\nOslo,2,1000.5\n",
           "# Export\n# zone,hits,cost\nZürich,1,1.5\nOslo,2,1000.5\n",
           "Exported,2025-01-31\nBy,someone\n\nzone,hits,cost\nZürich,1,1.5\nOslo,2,1000.5\n",
           "Where,Values,\nzone,hits,cost\n,-,USD\nZürich,1,1.5\nOslo,2,1000.5\n",
           "zone,hits,cost\nZürich,1,$1.50\nzone,hits,cost\nOslo,2,\"$1,000.50\"\nTotal,3,1002\n",
           "```csv\nzone,hits,cost\nZürich,1,1.5\nOslo,2,1000.5\n```\n",
       }) {
    const Imported imported = ReadCsv(text);
    EXPECT_EQ(Schema(imported), "zone:text hits:integer cost:real") << text;
    EXPECT_EQ(Cells(imported, {"zone", "hits", "cost"}), "Zürich|1|1.5 / Oslo|2|1000.5") << text;
  }
}

TEST(CsvLayout, CountsWhatItSkips) {
  EXPECT_EQ(Told(ReadCsv("a,b\nx,1\n")), "");
  EXPECT_EQ(Told(ReadCsv("Title\n# c\na,b\n,ms\nx,1\na,b\ny,2\nTotal,3\n")),
            "title_row x 1, comment_row x 1, units_row x 1, repeated_header x 1, total_row x 1");
}

TEST(CsvLayout, ATitleMayHoldTheSeparator) {
  for (const char* title : {"Cache report, March 2024\n", "Report, March\n\n", "For A, B, C\n",
                            "Report, 3 March, 2024\n", "Exported by,Ann\nHost,db1\n\n"}) {
    EXPECT_EQ(Cells(ReadCsv(Concat(title, "a,b,c\n1,2,3\n4,5,6\n")), {"a", "c"}), "1|3 / 4|6")
        << title;
    EXPECT_EQ(Cells(ReadCsv(Concat(title, "a,b\nx,2\ny,5\nz,6\n")), {"b"}), "2 / 5 / 6") << title;
  }
  EXPECT_EQ(Cells(ReadCsv("Report, March\na,b,c\nd,e,f\ng,h,i\n"), {"a"}), "d / g");
  EXPECT_EQ(Cells(ReadCsv("a, b\nx, none yet\ny, 2\nz, 3\n"), {"a"}), "x / y / z");
}

TEST(CsvLayout, AValueThatIsCutShortDoesNotMakeItsColumnText) {
  for (const char* end : {"\"3", "1e"}) {
    const Imported imported = ReadCsv(Concat("a,b\nx,1\ny,2\nz,", end));
    EXPECT_EQ(Cells(imported, {"a", "b"}), "x|1 / y|2 / z|null");
    EXPECT_EQ(Told(imported), "cut_short x 1");
  }
  EXPECT_EQ(Cells(ReadCsv("a,b\n1,2024-03-01\n2,2024-03-02\n3,2024-0"), {"b"}),
            "0 / 86400000000000 / null");
  EXPECT_EQ(Cells(ReadCsv("a,b\nx,1\ny,2\nz,3 or 4"), {"b"}), "1 / 2 / 3 or 4");
}

TEST(CsvLayout, FindsHeadersThatAreUnusual) {
  EXPECT_EQ(Cells(ReadCsv("zone,2023,2024\nx,1,2\ny,3,4\n"), {"2023"}), "1 / 3");
  EXPECT_EQ(Cells(ReadCsv("\"a\",\"b\"\n\"r1\",5,6\n\"r2\",7,8\n"), {"column_1", "a"}),
            "r1|5 / r2|7");
  EXPECT_EQ(Cells(ReadCsv("eu,,\nus,3,4\nx,5,6\n"), {"column_1"}), "eu / us / x");
}

TEST(CsvLayout, SkipsARuleBeneathTheHeader) {
  for (const char* rule : {",-", "----,---"}) {
    const Imported imported = ReadCsv(Concat("name,n\n", rule, "\nx,1\n"));
    EXPECT_EQ(Cells(imported, {"name", "n"}), "x|1");
    EXPECT_EQ(Told(imported), "units_row x 1");
  }
}

TEST(CsvLayout, KeepsRowsThatOnlyLookSpecial) {
  const Imported imported = ReadCsv("name,n\n#1,5\ntotal,7\nx,1\nSum,2\n");
  EXPECT_EQ(Cells(imported, {"name", "n"}), "#1|5 / total|7 / x|1 / Sum|2");
  EXPECT_EQ(Told(imported), "total_row_kept x 1");
  EXPECT_EQ(Cells(ReadCsv("colour,n\n#fff,1\n#000,2\nred,3\n"), {"colour"}), "#fff / #000 / red");
  EXPECT_EQ(Cells(ReadCsv("#,name\n1,a\n2,b\n"), {"#", "name"}), "1|a / 2|b");
  EXPECT_EQ(Cells(ReadCsv("a,b,c\nx,,\ny,1,2\n"), {"a", "b"}), "x|null / y|1");
  EXPECT_EQ(Cells(ReadCsv("a,b,,\nx,y,z,w\np,q,r,s\n"), {"a", "column_4"}), "x|w / p|s");
}

TEST(CsvLayout, QuotesHoldAnything) {
  const Imported imported = ReadCsv(
      "n,text\n1,\"a,\"\"b\"\"\r\nc\"\n2,\" x \"\n3,5\" disk\n4,\"say \\\"hi\\\" now\"\n"
      "5,\"C:\\\"\n");
  EXPECT_EQ(Cells(imported, {"text"}), "a,\"b\"\r\nc /  x  / 5\" disk / say \"hi\" now / C:\\");
  EXPECT_EQ(Told(imported), "");
}

TEST(CsvLayout, AnOpenQuoteSwallowsNothing) {
  const Imported imported = ReadCsv("n,text\n1,\"open\n2,b\n3,\"c\"\n4,d\n5,\"cut");
  EXPECT_EQ(Cells(imported, {"n", "text"}), "1|\"open / 2|b / 3|c / 4|d / 5|\"cut");
  EXPECT_EQ(Told(imported), "stray_quote x 2, no_final_line_end x 1");
}

TEST(CsvLayout, RaggedRowsAreKeptWhole) {
  const Imported imported = ReadCsv("a,b,c\n1,2,3\n4,5\n6,7,8,9\n1,2,3,,\n0,0,0\n");
  EXPECT_EQ(Cells(imported, {"c", "column_4"}), "3|null / null|null / 8|9 / 3|null / 0|null");
  EXPECT_EQ(Told(imported), "ragged_row x 2");
  EXPECT_EQ(imported.file().diagnostics.list()[0].first_offset, 12U);
}

TEST(CsvLayout, AHeaderOneNameShortIsReported) {
  EXPECT_EQ(Told(ReadCsv("a,b\nr1,1,2\nr2,3,4\n")), "ragged_row x 2");
}

TEST(CsvLayout, EveryColumnGetsANameOfItsOwn) {
  EXPECT_EQ(Schema(ReadCsv(",a,a,a_2,column_1,__proto__\n1,2,3,4,5,6\n")),
            "column_1_2:integer a:integer a_3:integer a_2:integer column_1:integer "
            "__proto__:integer");
}

TEST(CsvLayout, AMissingHeaderIsNoticedAndCanBeOverruled) {
  const Imported imported = ReadCsv("x;1,5\ny;2,5\n");
  EXPECT_EQ(Cells(imported, {"column_1", "column_2"}), "x|1.5 / y|2.5");
  EXPECT_EQ(Told(imported), "no_header x 1");
  EXPECT_EQ(Cells(ReadCsv("GET,a\nPUT,b\nGET,c\n"), {"column_2"}), "a / b / c");
  EXPECT_EQ(Cells(ReadCsv("name,2024\nx,7\n", {{"header", "yes"}}), {"2024"}), "7");
  EXPECT_EQ(Cells(ReadCsv("a,b\nc,d\n", {{"header", "no"}}), {"column_1"}), "a / c");
  EXPECT_EQ(Cells(ReadCsv(",0,1\n0,5,6\n1,7,8\n"), {"1"}), "6 / 8");
}

TEST(CsvLayout, TheSeparatorCanBeChosen) {
  EXPECT_EQ(Cells(ReadCsv("a;b,c\nd;e,f\n", {{"separator", "comma"}}), {"a;b"}), "d;e");
  EXPECT_EQ(Cells(ReadCsv("stack,n\na;b;c,1\nd;e;f,2\n"), {"stack"}), "a;b;c / d;e;f");
}

TEST(CsvLayout, OneColumnOfNumbersIsATable) {
  EXPECT_EQ(Cells(ReadCsv("cost\n1,5\n2,25\n"), {"cost"}), "1.5 / 2.25");
  EXPECT_EQ(Cells(ReadCsv("12\n13\n"), {"column_1"}), "12 / 13");
  EXPECT_EQ(Cells(ReadCsv("1,5\n2,25\n"), {"column_2"}), "5 / 25");
}

TEST(CsvLayout, AHeaderAloneIsAnEmptyTable) {
  const Imported imported = ReadCsv("a,b\n");
  EXPECT_EQ(Schema(imported), "a:text b:text");
  EXPECT_EQ(Cells(imported, {"a"}), "");
}

TEST(CsvLayout, RefusesProseCodeAndJunk) {
  using namespace std::string_literals;
  for (const std::string& text : {
           "Hello, world\n"s,
           "one\ntwo\nthree\n"s,
           "Dear reader, this is no table.\nIt has commas, though.\nMany, many of them.\n"s,
           "int main() {\n  int a = 1, b = 2;\n  return a;\n}\n"s,
           "# Title\n\nSome words, and more words\nthat go on\nand on\n"s,
           "\x01\x02,\x03\n\x00\x05,\x06\n"s,
           "{\"a\":1,\"b\":2}\n{\"a\":1,\"b\":2}\n"s,
       }) {
    EXPECT_EQ(Told(ReadCsv(text)), "unreadable x 1") << text;
  }
}

// The importer holds back a long prefix, so small files never reach the tokenizer in pieces.
TEST(CsvTokenizer, YieldsTheSameWhereverTheChunksSplit) {
  const std::string text =
      "a, b \r\n\"x\"\"\r\ny\" ,\"\"\r\"o,p\n\"a long quoted \\\"field\\\" é\",e\n\n,\"z\"\"";
  const auto split = [&text](size_t first, size_t step) {
    std::string out;
    csv::Tokenizer tokenizer(',', [&out](std::span<const csv::Record> records) {
      for (const csv::Record& record : records) {
        out += Concat(record.offset, record.has_stray_quote ? "!" : "");
        for (const std::string_view field : record.fields) out += Concat("<", field, ">");
      }
      return Status();
    });
    for (size_t at = 0, size = first; at < text.size(); at += size, size = step) {
      EXPECT_TRUE(tokenizer.Feed(text.substr(at, size)));
    }
    EXPECT_TRUE(tokenizer.Finish());
    return out;
  };
  for (size_t first = 1; first <= text.size(); ++first) {
    for (const size_t step : {1, 3, 100}) {
      ASSERT_EQ(
          split(first, step),
          "0<a><b>7<x\"\r\ny><>20!<\"o><p>25<a long quoted \"field\" é><e>56<>57!<><\"z\"\">");
    }
  }
}

// Fed byte by byte, the tokenizer never has enough text for its quick way with plain records.
TEST(CsvTokenizer, SplitsPlainRecordsAsItDoesTheOthers) {
  const auto split = [](std::string_view text, size_t step) {
    std::string out;
    csv::Tokenizer tokenizer(',', [&out](std::span<const csv::Record> records) {
      for (const csv::Record& record : records) {
        out += Concat("\n", record.offset, record.is_comment ? "#" : "",
                      record.has_stray_quote ? "!" : "");
        for (const std::string_view field : record.fields) out += Concat("<", field, ">");
      }
      return Status();
    });
    for (size_t at = 0; at < text.size(); at += step) {
      EXPECT_TRUE(tokenizer.Feed(text.substr(at, step)));
    }
    EXPECT_TRUE(tokenizer.Finish());
    return out;
  };
  const std::array<std::string_view, 11> plain = {",",  ",",    ",",   "\n", "\r\n", "\r",
                                                  "ab", "1234", "a b", "#",  "x\ty"};
  const std::array<std::string_view, 6> odd = {" ", "\t", ",\"a,\nb\",", "é", "\xE9", "!"};
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string text;
    for (int i = 0; i < 900; ++i) {
      const bool is_odd = round % 4 != 0 && random() % 300 == 0;
      text += is_odd ? odd[random() % odd.size()] : plain[random() % plain.size()];
    }
    ASSERT_EQ(split(text, text.size()), split(text, 1)) << round;
  }
}

TEST(CsvLimits, TooManyColumnsAreRefusedByName) {
  std::string header = "a";
  for (int i = 0; i < 16'384; ++i) header += Concat(",c", i);
  const Imported imported = ReadCsv(header + "\n", {{"format", "csv"}, {"separator", "comma"}});
  EXPECT_EQ(imported.file().diagnostics.list().at(0).message,
            "The table would have more than 16384 columns, which is the limit.");
}

TEST(CsvLayout, LeavesOutALastRowOfSumsWhateverItsLabel) {
  for (const char* text :
       {"name,n\nx,100\ny,50\nAlt i alt,150\n", "name,n\nx,100\ny,50\n合計,150\n",
        "name,n,p95\nx,100,7\ny,50,9\n,150,8\n\n(3 rows)\n",
        "day,n\n2025-01-01,100\n2025-01-02,50\nBoth,150"}) {
    const Imported imported = ReadCsv(text);
    EXPECT_EQ(Cells(imported, {"n"}), "100 / 50") << text;
    EXPECT_TRUE(Told(imported).contains("total_row x 1")) << text;
  }
  EXPECT_EQ(Cells(ReadCsv("k,n\nx,1\ny,2\nTotal,3\n", {{"total-row", "no"}}), {"n"}), "1 / 2 / 3");
  EXPECT_EQ(Cells(ReadCsv("k,n\nx,1\ny,2\nz,9\n", {{"total-row", "yes"}}), {"n"}), "1 / 2");
}

TEST(CsvLayout, WarnsOfATotalThatIsNotLast) {
  EXPECT_EQ(Told(ReadCsv("k,n\na,10\nb,25\nTotal,35\nAverage,17\n")), "total_row_kept x 1");
  EXPECT_EQ(Told(ReadCsv("k,n\nTotal,35\na,10\nb,25\n")), "total_row_kept x 1");
}

TEST(CsvLayout, ALastRowThatLacksFieldsAndItsEndIsCutShort) {
  EXPECT_EQ(Told(ReadCsv("k,n,m\na,1,2\nb,3,4\nc,5")), "cut_short x 1, ragged_row x 1");
}

TEST(CsvLayout, KeepsALastRowThatIsASumByChance) {
  EXPECT_EQ(Told(ReadCsv("k,n\na,1\nb,2\nc,3\n")), "");
  EXPECT_EQ(Told(ReadCsv("k,n,m\nsmall,100,5\nmedium,200,10\nlarge,300,15\n")), "");
  EXPECT_EQ(Told(ReadCsv("k,n\na,64\nb,64\nc,128\nd,256\ne,512\n")), "");
  EXPECT_EQ(Told(ReadCsv("k,n\na,170\nb,31\na,201\n")), "");
  EXPECT_EQ(Told(ReadCsv("k,n\na,20\nb,30\nc,50\n")), "total_row_kept x 1");
}

TEST(CsvLayout, ALabelThatItsOwnFileHasUsedIsNoTotal) {
  const Imported files = ReadCsvFiles({"k,n\na,1\n", "k,n\na,170\nb,31\na,201\n"});
  EXPECT_EQ(Cells(files, {"n"}), "1 / 170 / 31 / 201");
}

TEST(CsvLayout, WarnsWhenOnlyTheOddsSayThatARowIsATotal) {
  const auto severity = [](const char* text) {
    return ReadCsv(text).file().diagnostics.list().at(0).severity;
  };
  EXPECT_EQ(severity("k,n\na,170\nb,31\nc,201\n"), Severity::kWarning);
  EXPECT_EQ(severity("k,n\na,170\nb,31\nTotal,201\n"), Severity::kNote);
}

TEST(CsvLayout, SkipsAToolsClosingMessages) {
  for (const char* end : {"Exiting, please wait...\nThe command completed successfully.\n",
                          "\n(2 rows)\n", "-----\nElapsed: 00:00:01"}) {
    for (const std::string_view table : {"k,n\nx,1\ny,2\n", "n,k\n1,x\n2,y\n"}) {
      const Imported imported = ReadCsv(Concat(table, end));
      EXPECT_EQ(Cells(imported, {"k", "n"}), "x|1 / y|2") << end;
      EXPECT_TRUE(Schema(imported).contains("n:integer")) << end;
      EXPECT_TRUE(Told(imported).starts_with("trailer_line")) << end;
    }
  }
  EXPECT_EQ(Cells(ReadCsv("k,n\nx,1\ny,2\nNew York,not measured\n"), {"k"}), "x / y / New York");
  EXPECT_EQ(Cells(ReadCsv("k,note\nx,Fine.\ny,Not so.\n"), {"k"}), "x / y");
}

TEST(CsvLayout, ALogIsNoTable) {
  for (const char* line :
       {"2021-05-04 10:15:00,023 INFO ready\n", "May  4 10:15:00 host sshd: accepted, port 22\n",
        "INFO starting, 4 workers\n", "we went down the hill, and then up\n"}) {
    EXPECT_EQ(Told(ReadCsv(Concat(line, line, line))), "unreadable x 1") << line;
  }
  EXPECT_EQ(Cells(ReadCsv("10:15:00,123,ok\n10:15:01,456,ok\n"), {"column_2"}), "123 / 456");
}

TEST(CsvLayout, EachSmallFileHasItsOwnDialect) {
  EXPECT_EQ(Cells(ReadCsvFiles({"k,n\nx,1\n", "k;n\ny;2\n", "k\tn\nz,w\t3\n"}), {"k", "n"}),
            "x|1 / y|2 / z,w|3");
}

TEST(CsvLayout, ARowWithAHoleOfZerosIsSkipped) {
  const Imported imported =
      ReadCsv("k,n\nx,1\nw,3\ny,2" + std::string(9, '\0') + "7\nz,5\n", {{"format", "csv"}});
  EXPECT_EQ(Cells(imported, {"k", "n"}), "x|1 / w|3 / z|5");
  EXPECT_EQ(Told(imported), "zero_bytes x 1");
  const std::string padded = "k,n\nx" + std::string(9, '\0') + ",1\n";
  EXPECT_EQ(Cells(ReadCsv(padded, {{"format", "csv"}}), {"n"}), "1");
}

}  // namespace
}  // namespace tracepivot::test
