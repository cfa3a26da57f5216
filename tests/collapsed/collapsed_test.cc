#include <gmock/gmock.h>

#include "tests/support/imported.h"

namespace tracepivot::collapsed {

Plugin MakePlugin();

namespace {

using test::Imported;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> Rows(const Imported& imported) {
  return imported.Rows("samples", {"stack", "weight"});
}

TEST(CollapsedTest, TakesTheLastFieldAsTheCount) {
  const Imported imported(MakePlugin(),
                          "# by hand\nmain;walk tree;walk tree;step 2 3\n\n#main;f (a.py:1)  "
                          "9007199254740993 \n 4\n");
  EXPECT_THAT(Rows(imported), ElementsAre("main;walk tree;walk tree;step 2|3",
                                          "#main;f (a.py:1)|9007199254740993", "null|4"));
  EXPECT_THAT(imported.Diagnostics(), IsEmpty());
}

TEST(CollapsedTest, ReadsFractionalCounts) {
  EXPECT_THAT(Rows({MakePlugin(), "a;b 2\na;c 1.5\n"}), ElementsAre("a;b|2", "a;c|1.5"));
}

TEST(CollapsedTest, SkipsComments) {
  EXPECT_THAT(Rows({MakePlugin(), "# run 1\n// of 2\n//lib:a;b 2\n#c 1\n"}),
              ElementsAre("//lib:a;b|2", "#c|1"));
}

TEST(CollapsedTest, CountsWhatItSkipsOrDoubts) {
  const Imported imported(MakePlugin(), "a;b 1\na;;c 2\na 3\nno count\na;d;e");
  EXPECT_THAT(Rows(imported), ElementsAre("a;b|1", "a;c|2", "a|3"));
  EXPECT_THAT(imported.Diagnostics(),
              ElementsAre("empty_frame x 1", "unreadable_line x 1", "cut_short x 1"));
  EXPECT_THAT(Imported(MakePlugin(), "a;b 12").Diagnostics(), ElementsAre("no_final_line_end x 1"));
}

TEST(CollapsedTest, ReadsAStackThatIsLongerThanThePrefix) {
  std::string stack;
  for (int depth = 0; depth < 100'000; ++depth) stack += "walk;";
  stack += "leaf";
  EXPECT_TRUE(Rows({MakePlugin(), stack + " 7\n"}) == std::vector{stack + "|7"});
}

TEST(CollapsedTest, LeavesTablesAlone) {
  for (const char* text :
       {"name;room\nAnn;Room 12\nBo;Room 7\n", "a; 12\nb; 13\n", "a, 12\nb, 13\n",
        "a;1 234\nb;2 000\n", "name\tcount\na;b\t12\na;c\t1\n", "1 2\n3 4\n", "a\t1\nb\t2\n",
        "1,Room 12\n2,Room 7\n", "12\n13\n", "GET /a 200 512\nGET /b;v=1 200 9\nGET /c 404 0\n"}) {
    EXPECT_EQ(MakePlugin().sniff({text, true}), Confidence::kNo) << text;
  }
}

}  // namespace
}  // namespace tracepivot::collapsed
