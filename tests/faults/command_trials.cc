#include <list>

#include "core/query/pivot/query_cache.h"
#include "tests/engine/opened.h"
#include "tests/engine/shell.h"
#include "tests/faults/trials.h"

namespace tracepivot::test {
namespace {

// So that a few rows make many batches, and many pauses.
constexpr Tuning kSmallSteps{.batch_size = 3, .leading_rows = 2, .short_stretch = 2};
constexpr std::string_view kError = "error: ";

// Sets a view on each of several handles of one session, a step of each in turn. A panel that the
// fault strikes is set again while the others go on.
Result<std::string> RunBoard(Shell& shell, const std::string& panel_lines, FaultKind kind) {
  struct Panel {
    Panel(Session& session, std::string json) : handle(session), view(std::move(json)) {}

    ViewHandle handle;
    std::string view;
    TaskPtr<ShownView> task;
  };
  std::list<Panel> panels;
  for (size_t at = 0; at < panel_lines.size(); at = panel_lines.find('\n', at) + 1) {
    const std::string flags = panel_lines.substr(at, panel_lines.find('\n', at) - at);
    TP_ASSIGN_OR_RETURN(std::string view, shell.ViewOf(WordsOf(flags)));
    panels.emplace_back(shell.session(), std::move(view));
  }
  for (bool are_done = false; !std::exchange(are_done, true);) {
    for (Panel& panel : panels) {
      if (!panel.task) panel.task = panel.handle.SetView(panel.view);
      const Result<bool> is_done = StepOrCancel(*panel.task);
      if (!is_done && !IsErrorOf(kind, is_done.error().message))
        return std::unexpected(is_done.error());
      if (!is_done) panel.task.reset();
      are_done = are_done && is_done.value_or(false);
    }
  }
  std::string out;
  for (Panel& panel : panels) {
    TP_ASSIGN_OR_RETURN(const std::string lines, PrintLines(panel.handle, panel.task->value()));
    out += lines;
  }
  return out;
}

std::string Run(Shell& shell, const Exchange& exchange, Fault fault = {}) {
  const Shell::Words words = WordsOf(exchange.command);
  if (words[0] == "forget") {
    // Memory seems to grow all the time, so the cache drops all that it may.
    shell.session().cache().Reset({[in_use = size_t{0}]() mutable { return ++in_use; }});
    return "";
  }
  std::string printed;
  const std::function<Status()> work = [&]() -> Status {
    TP_ASSIGN_OR_RETURN(printed, words[0] == "board" ? RunBoard(shell, exchange.output, fault.kind)
                                                     : shell.Run(words, exchange.output));
    return {};
  };
  const Armed armed(fault);
  const Status status = WithinMemory(work);
  return status ? std::move(printed) : Concat(kError, status.error().message);
}

// The last of some commands, which start with `open`.
class CommandTrial {
 public:
  CommandTrial(std::shared_ptr<Shell> shell, std::vector<Exchange> commands)
      : shell_(std::move(shell)), commands_(std::move(commands)) {}

  Status operator()(Fault fault) {
    if (expected_.empty()) TP_RETURN_IF_ERROR(LearnAnswers());
    const size_t last = commands_.size() - 1;
    for (size_t i = 0; i < last; ++i) Run(*shell_, commands_[i]);
    const std::string printed = Run(*shell_, commands_[last], fault);
    if (!printed.starts_with(kError) ||
        !IsErrorOf(fault.kind, Trim(std::string_view(printed).substr(kError.size())))) {
      TP_RETURN_IF_ERROR(Compare(last, printed, "With the fault"));
    }
    if (fault.point == Fault::kNever) return {};
    // Whichever comes first meets what the fault left in the cache, so they take turns.
    if (fault.point % 2 == 1 && last > 1) {
      TP_RETURN_IF_ERROR(
          Compare(last - 1, Run(*shell_, commands_[last - 1]), "The command before"));
    }
    return Compare(last, Run(*shell_, commands_[last]), "After the fault");
  }

 private:
  // The transcripts and tests/properties show that answers without a fault are right.
  Status LearnAnswers() {
    for (const Exchange& command : commands_) {
      const std::string& printed = expected_.emplace_back(Run(*shell_, command));
      if (printed.starts_with(kError))
        return Fail(ErrorCode::kInput, command.command, ": ", printed);
    }
    return {};
  }

  [[nodiscard]] Status Compare(size_t index, const std::string& printed, const char* when) const {
    if (printed == expected_[index]) return {};
    return Fail(ErrorCode::kInput, when, ", it printed:\n", printed.substr(0, 2000), "\nand not:\n",
                expected_[index].substr(0, 2000));
  }

  std::shared_ptr<Shell> shell_;
  std::vector<Exchange> commands_;
  std::vector<std::string> expected_;
};

}  // namespace

std::vector<Trial> CommandTrials() {
  const auto shell = std::make_shared<Shell>(LoaderSettings{BuiltInPlugins()}, kSmallSteps);
  std::vector<Trial> trials;
  std::vector<Exchange> commands;
  for (const Exchange& exchange : ExchangesOf("tests/faults/commands.txt")) {
    const std::string name = WordsOf(exchange.command)[0];
    if (name == "cat") {
      Run(*shell, exchange);
      continue;
    }
    if (name == "open") commands.clear();
    commands.push_back(exchange);
    if (name == "open" || name == "forget") continue;
    trials.push_back(
        {Concat("commands.txt:", exchange.line, ": ", name), CommandTrial(shell, commands)});
  }
  return trials;
}

}  // namespace tracepivot::test
