#include "tests/engine/shell.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "core/base/numbers.h"
#include "core/query/formula/parser.h"
#include "core/query/pivot/query_cache.h"
#include "core/query/view/view_document.h"
#include "tests/engine/opened.h"
#include "tests/engine/print_export.h"

namespace tracepivot::test {
namespace {

using Printed = Result<std::string>;

std::string Digits(double value) { return __builtin_isnan(value) ? "null" : RealToText(value); }

std::string PathText(const KeyPath& path) {
  Shell::Words steps;
  for (const auto& step : path) steps.push_back(step.value_or("null"));
  return ReplaceAll(Join(steps, " > "), "\x1f", "\\x1f");
}

std::string Notices(const std::vector<std::string>& notices) {
  std::string out;
  for (const std::string& notice : notices) out += Concat("notice: ", notice, "\n");
  return out;
}

Result<TimeRange> ParseRange(const std::string& text) {
  TP_ASSIGN_OR_RETURN(const int64_t start, ParseTime(text.substr(0, text.find(".."))));
  TP_ASSIGN_OR_RETURN(const int64_t end, ParseTime(text.substr(text.find("..") + 2)));
  return TimeRange{start, end};
}

std::string PrintFields(const ViewResult& view) {
  std::string out;
  for (const auto* fields : {&view.keys, &view.columns}) {
    for (const FieldInfo& field : *fields) {
      out += Concat(field.name, ": ", TypeName(field.type), ", \"", field.label, "\", \"",
                    field.detail, "\"", field.sort_index ? ", sorted" : "", "\n");
    }
  }
  return out;
}

std::string PrintIdentities(const ViewResult& view) {
  std::string out = Concat("preset: ", view.preset.value_or("none"), "\n");
  for (const auto* fields : {&view.keys, &view.columns}) {
    for (const FieldInfo& field : *fields) out += field.id + "\n";
  }
  for (const HiddenColumn& column : view.hidden_columns) out += column.id + " (hidden)\n";
  return out;
}

std::string PrintExplanation(const Explanation& why) {
  std::string out =
      Concat(why.text, " = ", why.substituted, "\n", why.formula, " of ", why.row_count, " rows\n");
  for (const Explanation::Input& input : why.inputs) {
    out += Concat(input.formula, ": ", Digits(input.value), "\n");
  }
  return out;
}

std::string PrintDetails(const std::vector<RowDetail>& details) {
  std::string out;
  for (const RowDetail& detail : details) {
    out += Concat(detail.column, ": ",
                  detail.frames.empty() ? detail.text : Join(detail.frames, " > "), "\n");
  }
  return out;
}

std::string PrintMatch(const std::optional<Match>& match) {
  if (!match) return "none\n";
  return Concat(match->line ? Concat("line ", *match->line) : "hidden",
                match->path.empty() ? "" : ": ", PathText(match->path), "\n");
}

std::string PrintFlame(const FlameResult& flame) {
  std::string out = Concat(flame.value_label, " | ", flame.color_label.value_or("-"), "\n");
  for (size_t i = 0; i < flame.labels.size(); ++i) {
    const int32_t parent = flame.parents[i];
    out += Concat(parent < 0 ? "" : flame.labels[parent] + " > ", flame.labels[i], " | at ",
                  RealToFixed(flame.lefts[i], 2), " for ", RealToFixed(flame.widths[i], 2), " | ",
                  flame.values.text[i], flame.colors ? " | " + flame.colors->text[i] : "", "\n");
  }
  return out;
}

std::string PrintLanes(const LanesResult& lanes) {
  std::string out;
  for (size_t lane = 0; lane < lanes.lanes.size(); ++lane) {
    out += Concat(lanes.lanes[lane].label, ", ", lanes.lanes[lane].depth_count, " deep\n");
    for (size_t i = 0; i < lanes.labels.size(); ++i) {
      if (lanes.lane_indexes[i] != lane) continue;
      out += Concat("  ", lanes.labels[i], " | depth ", lanes.depths[i], " | ",
                    RealToFixed(lanes.lefts[i], 1), " to ", RealToFixed(lanes.rights[i], 1), " | ",
                    lanes.row_counts[i], " rows | rank ", lanes.ranks[i], "\n");
    }
  }
  return out;
}

std::string PrintSeries(SeriesResult chart) {
  std::string out = Concat(chart.label, chart.stacked ? ", stacked\n" : "\n");
  chart.groups.push_back(chart.total);
  for (const Series& series : chart.groups) {
    out += series.label + ":";
    for (const double value : series.values) out += " " + Digits(value);
    out += "\n";
  }
  return out;
}

std::string PrintDivisions(const ViewResult& view) {
  std::string out;
  if (view.regions)
    out += Concat(view.regions->count, " regions, ", view.regions->length_text, "\n");
  if (view.spread)
    out += Concat(view.spread->key.label, ": ", Join(view.spread->labels, ", "), "\n");
  if (view.runs) {
    out += Concat(view.runs->count, " runs against ", view.runs->baseline_count.value_or(0), "\n");
  }
  return out;
}

std::string PrintSpans(const RegionSpans& spans) {
  std::string out;
  for (size_t i = 0; i < spans.lefts.size(); ++i) {
    out += Concat(RealToFixed(spans.lefts[i], 1), " to ", RealToFixed(spans.rights[i], 1), "\n");
  }
  return out;
}

std::string PrintRuns(const RunValues& runs) {
  std::string out = runs.formula + "\n";
  for (const SideRuns& side : {runs.main, runs.baseline.value_or(SideRuns())}) {
    for (size_t i = 0; i < side.labels.size(); ++i) {
      out += Concat(side.labels[i], " | ", side.text[i], " | ", side.without[i], "\n");
    }
  }
  return out;
}

std::string PrintDistribution(DistributionResult chart) {
  std::string out = Concat(chart.label, chart.logarithmic ? ", logarithmic" : "", ": ",
                           Join(chart.literals, " "), "\n");
  chart.groups.push_back(chart.total);
  if (chart.baseline) chart.groups.push_back(*chart.baseline);
  for (const Series& series : chart.groups) {
    out += series.label + ":";
    for (size_t i = 0; i < series.values.size(); ++i) {
      const bool starts_column = i > 0 && i % (chart.literals.size() - 1) == 0;
      out += Concat(starts_column ? " / " : " ", Digits(series.values[i]));
    }
    out += "\n";
  }
  for (const DistributionMark& mark : chart.marks) out += Concat(mark.label, " ", mark.text, "\n");
  return out;
}

std::string PrintPreview(const FormulaPreview& preview) {
  std::string out = Concat(TypeName(preview.type), "\n");
  for (const auto& [label, text] : preview.lines) out += Concat(label, ": ", text, "\n");
  return out;
}

Printed Ask(SessionWithView& session, const ViewResult& view, const Shell::Words& command) {
  const std::string& call = command[0];
  const auto number = [&command](size_t index) { return std::stoi(command.at(index)); };
  const auto as_line = [](const std::string& text) { return text + "\n"; };
  // Charts cover the first 100 us, so that their edges are round numbers.
  constexpr TimeRange kWindow{0, 100'000};

  if (call == "describe") return PrintFields(view);
  if (call == "ids") return PrintIdentities(view);
  if (call == "divisions") return PrintDivisions(view);
  if (call == "runs")
    return Await(session.ReadRunValues(number(1), number(2))).transform(PrintRuns);
  if (call == "spans") {
    const RegionSpansRequest request{kWindow, static_cast<uint32_t>(number(1))};
    return session.ComputeRegionSpans(request).transform(PrintSpans);
  }
  if (call == "view") return as_line(WriteView(view.view));
  if (call == "comparison") return session.ComparisonOf(WriteView(view.view)).transform(as_line);
  if (call == "explain") return session.Explain(number(1), number(2)).transform(PrintExplanation);
  if (call == "details") return session.RowDetails(number(1)).transform(PrintDetails);
  if (call == "find") return Await(session.Find(command[1], number(2))).transform(PrintMatch);
  if (call == "hottest") {
    return Await(session.HottestPath(number(1))).transform(PathText).transform(as_line);
  }
  if (call == "filter") {
    TP_ASSIGN_OR_RETURN(const auto filter,
                        session.FilterFor(number(1), number(2), command.size() > 3));
    return as_line(filter.value_or("none"));
  }
  if (call == "drill") {
    const auto column = command.size() > 2 ? std::optional<uint32_t>(number(2)) : std::nullopt;
    TP_ASSIGN_OR_RETURN(const std::string rows_view, session.DrillDown(number(1), column));
    TP_ASSIGN_OR_RETURN(const auto rows, Await(session.Query(rows_view, {})));
    const View drilled = *ParseView(rows_view);
    const std::string keep = drilled.during ? drilled.during->keep : "";
    return Concat(rows->line_count, " rows where ", drilled.filter,
                  keep.empty() ? "" : ", keeping ", keep, "\n");
  }
  if (call == "flame") {
    const FlameRequest request{{command.begin() + 2, command.end()}, std::stod(command[1])};
    return Await(session.ComputeFlame(request)).transform(PrintFlame);
  }
  if (call == "lanes") {
    const LanesRequest request{kWindow, static_cast<uint32_t>(number(1))};
    return Await(session.ComputeLanes(request)).transform(PrintLanes);
  }
  if (call == "series") {
    const SeriesRequest request{static_cast<uint32_t>(number(1)), 3, kWindow};
    return Await(session.ComputeSeries(request)).transform(PrintSeries);
  }
  if (call == "distribution") {
    const DistributionRequest request{.buckets = static_cast<uint32_t>(number(1)),
                                      .top = 3,
                                      .time_buckets = static_cast<uint32_t>(number(2))};
    return Await(session.ComputeDistribution(request)).transform(PrintDistribution);
  }
  if (call == "modules") {
    TP_ASSIGN_OR_RETURN(const Shell::Words modules, session.ModulesOf(command[1]));
    return as_line(Join(modules, ", "));
  }
  if (call == "keys") {
    TP_ASSIGN_OR_RETURN(const Shell::Words keys,
                        Await(session.SuggestLookupKeys(WriteView(view.view), command[1])));
    return as_line(Join(keys, ", "));
  }
  TP_CHECK(call == "check");
  const std::map<std::string, FormulaUse> uses = {{"column", FormulaUse::kColumn},
                                                  {"group", FormulaUse::kGroup},
                                                  {"filter", FormulaUse::kFilter},
                                                  {"having", FormulaUse::kHaving}};
  return Await(session.CheckFormula(command[2], uses.at(command[1]))).transform(PrintPreview);
}

}  // namespace

std::string Shell::Run(const Words& command, const std::string& following) {
  const Printed printed = Dispatch(command, following);
  return printed ? *printed : Concat("error: ", printed.error().message, "\n");
}

Printed Shell::Dispatch(const Words& command, const std::string& following) {
  const std::string& name = command[0];
  if (name == "cat") return files_[command[1]] = following;
  if (name == "edit") return Edit(command[1]);
  if (name == "lookup") {
    TP_ASSIGN_OR_RETURN(const auto file, OpenFiles({command[1]}));
    TP_ASSIGN_OR_RETURN(const LookupInfo info, session_->OpenLookup(command[1], file));
    return Join(info.columns, ", ") + "\n";
  }
  if (name == "export") return PrintExport(*data_, command.size() > 1 ? command[1] : "");
  if (!std::ranges::contains(std::array{"open", "query", "totals", "set", "sql"}, name)) {
    return Ask(*session_, current_, command);
  }
  TP_ASSIGN_OR_RETURN(const Request request, Parse(std::span(command).subspan(1)));
  if (name == "open") return "";
  if (name == "sql")
    return session_->Sql(WriteView(request.view), {}).transform([](const SqlQuery& query) {
      return query.text;
    });
  if (name == "query") return Query(request);
  if (name == "totals") return Totals(request, following);
  TP_ASSIGN_OR_RETURN(current_, Await(session_->SetView(WriteView(request.view))));
  return PrintLines(*session_, current_);
}

Result<std::string> Shell::ViewOf(std::span<const std::string> flags) {
  TP_ASSIGN_OR_RETURN(const Request request, Parse(flags));
  return WriteView(request.view);
}

Printed Shell::Edit(const std::string& edit) {
  TP_ASSIGN_OR_RETURN(const std::string view, session_->EditView(WriteView(current_.view), edit));
  TP_ASSIGN_OR_RETURN(current_, Await(session_->SetView(view)));
  TP_ASSIGN_OR_RETURN(const std::string lines, PrintLines(*session_, current_));
  return Concat(view.substr(view.find("\"table\"")), "\n", lines);
}

Result<Shell::Request> Shell::Parse(std::span<const std::string> words) {
  Request request;
  Words names;
  Words baseline_names;
  for (size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("--")) {
      names.push_back(words[i]);
    } else if (const std::string& flag = words[i++]; flag == "--baseline") {
      baseline_names.push_back(words[i]);
    } else {
      TP_RETURN_IF_ERROR(ApplyFlag(flag, words[i], request));
    }
  }
  if (names.empty()) return request;
  TP_ASSIGN_OR_RETURN(data_, OpenFiles(names));
  session_ = std::make_unique<SessionWithView>(data_);
  session_->cache().tuning = tuning_;
  if (baseline_names.empty()) return request;
  TP_ASSIGN_OR_RETURN(const auto baseline, OpenFiles(baseline_names));
  session_->SetBaseline(baseline);
  return request;
}

Status Shell::ApplyFlag(const std::string& flag, const std::string& value, Request& request) {
  View& view = request.view;
  const std::map<std::string, std::string*> texts = {{"--table", &view.table},
                                                     {"--where", &view.filter},
                                                     {"--having", &view.having},
                                                     {"--fail-if", &request.options.fail_if},
                                                     {"--format", &request.format}};
  if (flag == "--view") {
    TP_ASSIGN_OR_RETURN(view, ParseView(files_.contains(value) ? files_[value] : value));
  } else if (flag == "--range" || flag == "--baseline-range") {
    std::optional<TimeRange>& range = flag == "--range" ? view.range : view.baseline_range;
    TP_ASSIGN_OR_RETURN(range, ParseRange(value));
  } else if (flag == "--group" || flag == "--select") {
    (flag == "--group" ? view.groups : view.columns).emplace_back(value);
  } else if (flag.starts_with("--during")) {
    During& during = view.during ? *view.during : view.during.emplace();
    (flag == "--during" ? during.filter : flag == "--during-on" ? during.on : during.table) = value;
  } else if (flag == "--spread" || flag == "--run") {
    (flag == "--spread" ? view.spread : view.run) = value;
  } else if (flag == "--sort-cell") {
    view.sort.back().cell = {value};
  } else if (flag == "--sort") {
    const bool descending = value.ends_with(":desc");
    view.sort.push_back(descending ? Descending(value.substr(0, value.rfind(':'))) : value);
  } else if (flag == "--lookup") {
    view.lookups.push_back({value.substr(0, value.find(':')), value.substr(value.find(':') + 1)});
  } else if (flag == "--transform") {
    view.transforms.push_back(
        {value.substr(0, value.find(':')), value.substr(value.find(':') + 1)});
  } else if (flag == "--limit") {
    request.options.limit = std::stoi(value);
  } else if (flag == "--depth") {
    view.expansion.depth = std::stoi(value);
  } else {
    *texts.at(flag) = value;
  }
  return {};
}

Result<std::shared_ptr<DataSet>> Shell::OpenFiles(const Words& names) {
  std::vector<TestFile> files;
  for (const std::string& name : names) {
    files.push_back({name, files_.contains(name) ? files_[name] : ReadFile(name)});
  }
  return Open(files, settings_);
}

Printed Shell::Query(const Request& request) {
  const std::map<std::string, TextFormat> formats = {{"csv", TextFormat::kCsv},
                                                     {"json", TextFormat::kJson},
                                                     {"markdown", TextFormat::kMarkdown},
                                                     {"table", TextFormat::kTable}};
  TP_ASSIGN_OR_RETURN(const auto result,
                      Await(session_->Query(WriteView(request.view), request.options)));
  TP_ASSIGN_OR_RETURN(const std::string text, Export(result, formats.at(request.format)));
  return Notices(result->notices) + text;
}

// A raw value as JSON spells it, or with `--format table` as the page shows it.
std::string Shell::Totals(Request request, const std::string& lines) {
  const bool is_shown = request.format == "table";
  if (!is_shown) request.format = "json";
  std::string out;
  for (const std::string& line : LinesOf(lines)) {
    const std::string formula = line.substr(0, line.find(" => "));
    request.view.columns = {"count()", std::string(Trim(formula))};
    const Printed printed = Query(request);
    if (!printed) {
      out += Concat(formula, " => ", printed.error().message, "\n");
      continue;
    }
    const std::string cells(Trim(LinesOf(*printed)[is_shown ? 2 : 1]));
    const size_t start = std::min(cells.find(' '), cells.size());
    const std::string_view cell = Trim(std::string_view(cells).substr(start));
    out += Concat(formula, " => ", is_shown ? cell : cell.substr(0, cell.size() - 1), "\n");
  }
  return out;
}

std::vector<Exchange> ExchangesOf(const std::string& path) {
  std::vector<Exchange> exchanges;
  bool is_output = false;
  for (size_t number = 0; const std::string& line : LinesOf(ReadFile(path))) {
    ++number;
    if (line.starts_with("$ ")) {
      exchanges.push_back({number, line.substr(2)});
      is_output = true;
    } else if (line.empty()) {
      is_output = false;
    } else if (is_output && exchanges.back().command.ends_with('\\')) {
      exchanges.back().command.pop_back();
      exchanges.back().command += line;
    } else if (is_output) {
      exchanges.back().output += line + "\n";
    }
  }
  return exchanges;
}

Printed PrintLines(ViewHandle& handle, const ViewResult& view) {
  TP_ASSIGN_OR_RETURN(const Page page, Await(handle.ComputePage(0, view.line_count)));
  std::string out = Notices(view.notices);
  for (size_t i = 0; i < page.count; ++i) {
    const uint8_t flags = page.flags[i];
    out += std::string(size_t{page.depths[i]} * 2, ' ');
    out += i == 0 ? "total" : (flags & line_flag::kRow) != 0 ? "row" : page.labels[i];
    if ((flags & line_flag::kAdded) != 0) out += " (added)";
    if ((flags & line_flag::kRemoved) != 0) out += " (removed)";
    if ((flags & line_flag::kMuted) != 0) out += " (muted)";
    for (const PageColumn& column : page.columns) {
      out += " | " + (column.text[i].empty() ? "-" : column.text[i]);
    }
    out += "\n";
  }
  return out;
}

std::vector<std::string> LinesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

Shell::Words WordsOf(const std::string& command) {
  Shell::Words words;
  bool is_in_word = false;
  char quote = 0;
  for (const char letter : command) {
    if (quote == 0 && letter == ' ') {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else {
      words.back() += letter;
    }
  }
  return words;
}

}  // namespace tracepivot::test
