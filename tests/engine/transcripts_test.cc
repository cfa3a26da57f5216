// Runs the transcripts beside this file. shell.h lists their commands.

#include <gtest/gtest.h>

#include <filesystem>

#include "core/query/formula/functions.h"
#include "tests/engine/opened.h"
#include "tests/engine/shell.h"

namespace tracepivot::test {
namespace {

std::vector<std::string> TranscriptPaths() {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator("tests/engine/transcripts")) {
    paths.push_back(entry.path());
  }
  return paths;
}

class Transcript : public testing::TestWithParam<std::string> {};

TEST_P(Transcript, PrintsWhatItSays) {
  const std::vector<Exchange> exchanges = ExchangesOf(GetParam());
  ASSERT_FALSE(exchanges.empty());
  Shell shell(NativeSettings());
  for (const auto& [line, command, output] : exchanges) {
    const std::string printed = shell.Run(WordsOf(command), output);
    if (printed == output) continue;
    ADD_FAILURE_AT(GetParam().c_str(), line) << "$ " << command << "\nprinted:\n" << printed;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Transcript, testing::ValuesIn(TranscriptPaths()),
                         [](const testing::TestParamInfo<std::string>& each) {
                           return std::filesystem::path(each.param).stem().string();
                         });

TEST(Manual, NamesEveryFunction) {
  const std::string manual = ReadFile("docs/formulas.md");
  for (const FunctionInfo& function : Functions()) {
    EXPECT_TRUE(manual.contains(Concat("`", function.name, "("))) << function.name;
  }
}

}  // namespace
}  // namespace tracepivot::test
