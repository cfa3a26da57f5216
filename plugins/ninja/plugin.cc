// `.ninja_log`: after a version line, "start end stamp output hash" with tabs between them.

#include "core/ingest/plugin.h"

#include <algorithm>
#include <string>

#include "core/base/hash_map.h"
#include "core/base/numbers.h"
#include "core/scan/eight_digits.h"
#include "core/scan/line_scanner.h"
#include "core/scan/text_batch.h"
#include "core/scan/words.h"
#include "plugins/ninja/build_steps.h"

namespace tracepivot::ninja {
namespace {

constexpr DiagnosticKind kRecompacted{
    "recompacted",
    "Ninja has recompacted this log, so build 1 holds the latest run of each command, from any "
    "number of builds. These steps have a duration, but no start or weighted time."};

struct LogLine {
  uint32_t start = 0;
  uint32_t end = 0;
  int64_t modified = 0;
  std::string_view output;
  std::string_view command;
};

std::optional<int64_t> ParseVersion(std::string_view text) {
  return TakePrefix(text, "# ninja log v") ? TakeInteger(text) : std::nullopt;
}

// ParseInteger() of the next field, and far quicker for the plain digits that it nearly always has.
[[gnu::always_inline]] inline std::optional<int64_t> TakeNumber(std::string_view& text) {
  constexpr size_t kDigitsThatCannotWrap = 19;
  uint64_t value = 0;
  size_t size = 0;
  for (; size + 8 <= text.size() && NonDigits(LoadDigits(&text[size])) == 0; size += 8) {
    value = (value * 100'000'000) + ValueOfEightDigits(LoadDigits(&text[size]));
  }
  for (; size < text.size() && IsDigit(text[size]); ++size)
    value = (value * 10) + (text[size] - '0');
  if (size == 0 || size > kDigitsThatCannotWrap || size == text.size() || text[size] != '\t' ||
      value > INT64_MAX) {
    return ParseInteger(TakeField(text, '\t'));
  }
  text.remove_prefix(size + 1);
  return static_cast<int64_t>(value);
}

std::optional<LogLine> ParseLine(std::string_view text) {
  const std::optional<int64_t> start = TakeNumber(text);
  const std::optional<int64_t> end = TakeNumber(text);
  const std::optional<int64_t> modified = TakeNumber(text);
  const std::string_view output = TakeField(text, '\t');
  DropTrailingBlanks(text);
  if (!start || !end || !modified || output.empty() || text.empty()) return std::nullopt;
  if (*start < 0 || *end < *start || *end > INT32_MAX) return std::nullopt;
  return LogLine{static_cast<uint32_t>(*start), static_cast<uint32_t>(*end), *modified, output,
                 text};
}

class LogImporter final : public LineImporter {
 public:
  explicit LogImporter(ImportContext& context)
      : LineImporter(context.file().diagnostics),
        file_(context.file()),
        table_(context.workspace().Source<BuildSteps>()) {}

 private:
  void ReadLine(const Line& line) override {
    if (std::ranges::all_of(line.text, IsSpace) || line.text.front() == '#') {
      version_ = ParseVersion(line.text).value_or(version_);
      return;
    }
    const std::optional<LogLine> parsed = ParseLine(line.text);
    if (!parsed || (line.may_be_cut && IsPartOfLastCommand(*parsed))) return SkipLine(line);
    if (entries_.empty()) first_offset_ = line.offset;
    entries_.push_back(
        {parsed->start, parsed->end, parsed->modified, 0, StringHash()(parsed->command)});
    waiting_outputs_.Add(parsed->output);
    last_command_ = parsed->command;
    if (waiting_outputs_.is_full()) InternOutputs();
  }

  void InternOutputs() {
    for (const Code code : waiting_outputs_.InternIn(table_.outputs())) {
      entries_[with_outputs_++].output = code;
    }
  }

  // With its hash cut short, a command's second output would count as another command.
  [[nodiscard]] bool IsPartOfLastCommand(const LogLine& line) const {
    if (entries_.empty()) return false;
    const LogEntry& last = entries_.back();
    const std::string_view hash = last_command_;
    return line.start == last.start && line.end == last.end && hash != line.command &&
           hash.starts_with(line.command);
  }

  Status AfterLastLine() override {
    InternOutputs();
    entries_.resize(with_outputs_);  // Memory may have run out in the middle of a line.
    if (entries_.empty()) {
      return Fail(ErrorCode::kInput,
                  "This .ninja_log has no steps. Run a build, and open it again.");
    }
    int64_t number = 0;
    ForEachBuild(entries_, version_, table_.scratch_outputs(), [&](const Build& build) {
      table_.Add(file_, ++number, build);
      if (!build.is_recompacted) return;
      diagnostics().Count(kRecompacted, first_offset_, std::ssize(build.steps));
    });
    return {};
  }

  SourceFile& file_;
  BuildSteps& table_;
  int64_t version_ = 0;
  uint64_t first_offset_ = 0;
  std::string last_command_;
  std::vector<LogEntry> entries_;
  size_t with_outputs_ = 0;  // The outputs of the other entries wait.
  TextBatch waiting_outputs_;
};

// Without its version line, a log is a table like any other.
Confidence Sniff(Prefix prefix) {
  return ParseVersion(Trim(prefix.bytes)) ? Confidence::kCertain : Confidence::kNo;
}

}  // namespace

Plugin MakePlugin() {
  return {.id = "ninja",
          .label = ".ninja_log",
          .sniff = Sniff,
          .create = [](ImportContext& context) { return std::make_unique<LogImporter>(context); },
          .reads = Reads::kText};
}

}  // namespace tracepivot::ninja
