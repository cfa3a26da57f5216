// Carries out the commands of a transcript: a text in which each line that starts with `$ ` is a
// command, and the lines after it are what the command must print.
//
//   cat NAME               Makes a file of the lines after it. Other names are real paths
//   open FILE FLAG...      Starts a session, and does no more
//   query [FILE] FLAG...   As on the command line, but CSV by default
//   totals [FILE] FLAG...  Evaluates what stands before ` => ` in each line after it
//   set [FILE] FLAG...     Sets the view, and prints its lines
//   sql [FILE] FLAG...     Prints the view as SQL
//   export [TABLE]         Prints all that is exported of a table, or of each
//   edit JSON              Edits that view as wire/edits.js says, and prints it and its lines
//   lookup FILE            Opens it for `--lookup FILE:KEY`, and prints its columns
//
// A file starts a new session. The other commands ask that session, and are named after its calls:
// describe, ids, view, divisions, explain LINE COLUMN, runs LINE COLUMN, details ROW, filter LINE
// COLUMN [exclude], drill LINE [COLUMN], find TEXT AFTER, hottest LINE, flame MIN_SHARE [KEY...],
// lanes PIXELS, spans PIXELS, series BUCKETS, distribution BUCKETS TIME_BUCKETS, modules FRAME,
// keys FILE, check USE FORMULA, and comparison. A stack transform is `--transform KIND:TEXT`.

#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/query/pivot/tuning.h"
#include "tests/support/session_with_view.h"

namespace tracepivot::test {

class Shell {
 public:
  using Words = std::vector<std::string>;

  explicit Shell(LoaderSettings settings, Tuning tuning = {})
      : settings_(std::move(settings)), tuning_(tuning) {}

  // `following` is the lines after the command. A failure is printed too.
  std::string Run(const Words& command, const std::string& following);

  Session& session() { return *session_; }
  // The view, as JSON, that `set` would make of these flags.
  Result<std::string> ViewOf(std::span<const std::string> flags);

 private:
  struct Request {
    View view;
    FlatOptions options;
    std::string format = "csv";
  };

  Result<std::string> Dispatch(const Words& command, const std::string& following);
  // Opens a new session, if the words name files.
  Result<Request> Parse(std::span<const std::string> words);
  Status ApplyFlag(const std::string& flag, const std::string& value, Request& request);
  Result<std::shared_ptr<DataSet>> OpenFiles(const Words& names);
  Result<std::string> Edit(const std::string& edit);
  Result<std::string> Query(const Request& request);
  std::string Totals(Request request, const std::string& lines);

  LoaderSettings settings_;
  Tuning tuning_;
  std::map<std::string, std::string> files_;
  std::shared_ptr<DataSet> data_;
  std::unique_ptr<SessionWithView> session_;
  ViewResult current_;
};

struct Exchange {
  size_t line = 0;
  std::string command;
  std::string output;
};

// The commands of a transcript. An output ends at a blank line. What follows is comment.
std::vector<Exchange> ExchangesOf(const std::string& path);

// Each line of a view that is open, after its notices.
Result<std::string> PrintLines(ViewHandle& handle, const ViewResult& view);

// Splits a text at line ends, which are dropped.
std::vector<std::string> LinesOf(const std::string& text);

// Splits a command at spaces, with a POSIX shell's quotes.
Shell::Words WordsOf(const std::string& command);

}  // namespace tracepivot::test
