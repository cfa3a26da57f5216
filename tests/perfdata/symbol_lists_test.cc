// kallsyms and perf maps, as an editor or a copy from a terminal leaves them.

#include <gmock/gmock.h>

#include "tests/perfdata/writer.h"
#include "tests/support/imported.h"

namespace tracepivot {
namespace perfdata {
Plugin MakePlugin();
}
namespace symbols {
Plugin MakePlugin();
}
}  // namespace tracepivot

namespace tracepivot::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(SymbolListsTest, IgnoresBlankLinesAndStrayBlanks) {
  constexpr uint64_t kText = 0xffffffff81000000;
  constexpr uint64_t kModule = 0xffffffffc0000000;
  PerfWriter writer;
  writer.Map({0}, kText, 0x300, "[kernel.kallsyms]_text", kText)
      .Map({0}, kModule, 0x100, "/ext4.ko")
      .Map({1}, 0x7f0000000000, 0x9000, "//anon");
  writer.Chain({2}, {kKernel, kModule + 0x10, kText + 0x210, kUser, 0x7f0000002004});

  for (const auto& [clean, stray] :
       {std::pair("\n", "\n\n"), {"\n", "\n  \n"}, {"\n", " \t\r\n"}, {"\t", "    "}}) {
    SCOPED_TRACE(stray);
    std::vector<TestFile> files = {{"perf.data", writer.File()}};
    for (const char* name : {"kallsyms", "perf-7.map"}) {
      const std::string list = ReadFile(Concat("tests/data/symbols/", name));
      files.push_back({name, "\n" + ReplaceAll(list, clean, stray)});
    }
    const Imported imported({perfdata::MakePlugin(), symbols::MakePlugin()}, files);
    EXPECT_THAT(imported.Rows("samples", {"stack"}), ElementsAre("Interpreter;vfs_read;ext4_read"));
    EXPECT_THAT(imported.Diagnostics(), IsEmpty());
  }
}

}  // namespace
}  // namespace tracepivot::test
