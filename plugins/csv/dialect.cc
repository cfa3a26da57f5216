#include "plugins/csv/dialect.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/base/numbers.h"
#include "core/scan/byte_search.h"
#include "core/storage/string_pool.h"
#include "plugins/csv/sample.h"

namespace tracepivot::csv {
namespace {

using Records = std::span<const SampleRecord>;

// Of two that fit equally well the earlier wins, since it is the less likely inside a value.
constexpr std::string_view kSeparators = "\t;|,";
constexpr size_t kMaxTitleRecords = 40;

// A name, and beneath it nothing but numbers or dates, which may have decimal commas.
bool IsOneColumn(const Sample& sample) {
  size_t typed = 0;
  size_t words = 0;
  for (const SampleRecord& record : sample.records) {
    if (record.is_comment) continue;
    if (record.fields.size() > 1 || (record.words > 0 && (typed > 0 || ++words > 1))) return false;
    if (record.words > 0 && record.fields[0].find_first_of(kSeparators) != std::string::npos) {
      return false;
    }
    if (words == 0 && record.fields[0].contains(',')) return false;
    typed += record.typed;
  }
  return typed >= 2 || (typed == 1 && words == 1);
}

// Whether the first line has a comma, and is no comment and no quoted field.
bool StartsWithCommaList(std::string_view text) {
  const size_t stop = FindFirst(text, [](auto c) { return c == ',' || c == '\r' || c == '\n'; });
  return stop != kNotFound && text[stop] == ',' && IsAsciiLetter(text.front());
}

Sample ChooseSeparator(Prefix prefix, std::optional<char> chosen) {
  constexpr std::string_view kExcelHint = "sep=";
  if (!chosen && prefix.bytes.starts_with(kExcelHint) && prefix.bytes.size() > kExcelHint.size() &&
      kSeparators.contains(prefix.bytes[kExcelHint.size()])) {
    chosen = prefix.bytes[kExcelHint.size()];
  }
  if (chosen) return Sample::Take(prefix, *chosen);

  const auto fit = [](const Sample& sample) {
    return sample.filled_width < 2 ? 0 : sample.agreement + (sample.typed_share / 2);
  };
  // Most files are plainly neither split by tabs nor one column, and taking a sample is costly.
  const bool skips_tabs =
      FindByte(prefix.bytes, '\t') == kNotFound && StartsWithCommaList(prefix.bytes);
  Sample best = skips_tabs ? Sample() : Sample::Take(prefix, '\t');
  if (IsOneColumn(best)) return best;
  for (const char separator : kSeparators.substr(1)) {
    // One column fits no better than any.
    if (FindByte(prefix.bytes, separator) == kNotFound) continue;
    Sample sample = Sample::Take(prefix, separator);
    if (fit(sample) > fit(best)) best = std::move(sample);
  }
  return skips_tabs && best.records.empty() ? Sample::Take(prefix, '\t') : std::move(best);
}

size_t CountNames(const SampleRecord& record) {
  StringPool names;
  for (const std::string& field : record.fields) {
    if (!field.empty()) names.Intern(field);
  }
  return names.size();
}

bool IsMostlyTyped(Records records, size_t field) {
  ptrdiff_t lead = 0;
  for (const SampleRecord& record : records) {
    if (!record.is_comment)
      lead += record.IsTyped(field) ? 1 : -static_cast<int>(record.IsWord(field));
  }
  return lead > 0;
}

bool HasOnlyNames(const SampleRecord& record) { return record.words > 0 && record.typed == 0; }

bool HasWordAboveValues(const SampleRecord& top, Records rest) {
  for (size_t field = 0; field < top.fields.size(); ++field) {
    if (top.IsWord(field) && IsMostlyTyped(rest, field)) return true;
  }
  return false;
}

// It has short words above numbers and nothing else, or only dashes.
bool IsUnitsRow(const SampleRecord& row, Records rest) {
  constexpr size_t kMaxUnitBytes = 16;
  const auto is_rule = [](const std::string& text) {
    return text.find_first_not_of('-') == std::string::npos;
  };
  if (row.fields.size() > 1 && std::ranges::all_of(row.fields, is_rule)) return true;
  if (!HasOnlyNames(row)) return false;
  for (size_t field = 0; field < row.fields.size(); ++field) {
    if (!row.IsWord(field)) continue;
    if (row.fields[field].size() > kMaxUnitBytes || !IsMostlyTyped(rest, field)) return false;
  }
  return row.fields.size() > 1;
}

// Whether the first record only names groups of the columns that the second names.
bool NamesGroups(Records records) {
  if (records.size() < 3 || records[1].words != records[1].filled) return false;
  return CountNames(records[1]) > CountNames(records[0]) &&
         HasWordAboveValues(records[1], records.subspan(2));
}

// Finds a header that stands beneath titles, export details or the names of groups of columns:
//
//   Exported by,cachetool,,
//   zone,hits,misses,size
//   eu,80,10,3
//
// It is the first record that has only words, names most of the columns, and stands out from those
// above it: by having more names, or by a blank line above and values beneath.
std::optional<size_t> FindHeaderBeneathTitles(const Sample& sample, size_t first) {
  const Records records = sample.records;
  size_t fullest = 0;  // The most names that a record above has.
  for (size_t i = first; i < std::min(records.size(), first + kMaxTitleRecords); ++i) {
    const SampleRecord& record = records[i];
    if (record.is_comment) continue;
    if (record.typed == 0 && record.fields.size() == sample.width &&
        NamesGroups(records.subspan(i)))
      return i + 1;
    const size_t names = CountNames(record);
    const bool precedes_values = i + 1 < records.size() && records[i + 1].typed > 0;
    const bool stands_out = names > fullest || (record.follows_blank && precedes_values);
    // Two names alone may be one more detail of the export, such as "Region,Europe".
    const bool is_set_apart = names > 2 || record.follows_blank || sample.filled_width <= 2;
    if (record.words == record.filled && names * 2 > sample.filled_width && stands_out &&
        (is_set_apart || fullest <= 1)) {
      // The record above may be the header itself, with some names left blank, and this one a row
      // of text. So beneath two or more names, this is the header only if values follow it.
      return i == first || fullest <= 1 || precedes_values ? std::optional(i) : std::nullopt;
    }
    // A record with this many names is no title, so the table has begun.
    if (names > std::max<size_t>(2, sample.filled_width / 2)) break;
    fullest = std::max(fullest, names);
  }
  return std::nullopt;
}

// Finds a header beneath titles that hold the separator, and so were split as if they were rows:
//
//   Cache report, March
//   zone,hits,misses
//
// Such titles are narrower than the table, or have a space after a separator, as prose does, or
// end at a blank line. Above a table that has only text, it takes both of the first two.
std::optional<size_t> FindHeaderBeneathSplitTitles(const Sample& sample, size_t first) {
  const Records records = sample.records;
  bool are_narrower = true;
  bool are_prose = true;
  for (size_t i = first; i + 1 < std::min(records.size(), first + kMaxTitleRecords); ++i) {
    const SampleRecord& record = records[i];
    if (record.is_comment) continue;
    const bool is_full = record.fields.size() == sample.width;
    if (is_full && record.typed > 0 && !record.has_spaced_separator) break;
    if (i > first && is_full && record.words == record.filled && record.filled * 2 > sample.width) {
      const bool follows_prose = are_prose && !record.has_spaced_separator;
      const bool is_set_apart = record.follows_blank && !records[i + 1].follows_blank;
      const bool has_values = HasWordAboveValues(record, records.subspan(i + 1));
      if (has_values ? are_narrower || follows_prose || is_set_apart
                     : are_narrower && follows_prose) {
        return i;
      }
    }
    are_narrower = are_narrower && record.fields.size() < sample.width;
    are_prose = are_prose && record.has_spaced_separator;
  }
  return std::nullopt;
}

// The header, or else the first row.
size_t FindTableStart(const Sample& sample) {
  const Records records = sample.records;
  const auto is_title = [&](const SampleRecord& record) {
    if (record.is_comment) return true;
    if (sample.filled_width < 2) return false;
    return record.filled == 1 && record.IsWord(0);
  };
  const auto first =
      static_cast<size_t>(std::ranges::find_if_not(records, is_title) - records.begin());
  if (first == records.size()) return 0;
  if (const std::optional<size_t> header = FindHeaderBeneathSplitTitles(sample, first))
    return *header;
  if (const std::optional<size_t> header = FindHeaderBeneathTitles(sample, first)) {
    const bool has_text_rows = *header + 1 < records.size() && records[*header + 1].typed == 0;
    const bool is_beneath_comment = *header > 0 && records[*header - 1].is_comment;
    if (!has_text_rows || !is_beneath_comment) return *header;
  }
  // "# time,value" and "#,name" are headers.
  if (first > 0 && records[first - 1].is_comment && sample.width > 1 &&
      records[first - 1].fields.size() == sample.width) {
    const std::string& name = records[first - 1].fields[0];
    if (records[first].typed > 0 || !name.starts_with("# ")) {
      size_t start = first - 1;
      while (start > 0 && !HasOnlyNames(records[start]) &&
             records[start - 1].fields.size() == sample.width) {
        --start;
      }
      return start;
    }
  }
  return first;
}

// "zone,2023,2024"
bool ListsYears(const SampleRecord& record) {
  constexpr int64_t kFirstYear = 1900;
  constexpr int64_t kLastYear = 2100;
  int64_t previous = kFirstYear - 1;
  for (size_t field = 0; field < record.fields.size(); ++field) {
    if (!record.IsTyped(field)) continue;
    const int64_t year = ParseInteger(record.fields[field]).value_or(0);
    if (year <= previous || year > kLastYear) return false;
    previous = year;
  }
  return record.typed >= 2 && record.IsWord(0);
}

bool IsHeader(const SampleRecord& top, Records rest) {
  if (HasWordAboveValues(top, rest)) return true;
  if (ListsYears(top) && std::ranges::none_of(rest, ListsYears)) return true;
  if (top.typed > 0) {
    // A matrix has numbers for names, and a blank corner above the names of its rows.
    return top.fields[0].empty() && !rest.empty() &&
           std::ranges::none_of(rest,
                                [](const SampleRecord& row) { return row.fields[0].empty(); });
  }
  // A name is not among its column's values, unless the whole header is repeated.
  std::vector<bool> recurs(top.fields.size());
  for (const SampleRecord& row : rest) {
    if (row.fields == top.fields) continue;
    for (size_t field = 0; field < top.fields.size(); ++field) {
      if (row.IsWord(field) && row.fields[field] == top.fields[field]) recurs[field] = true;
    }
  }
  const auto recurring = static_cast<size_t>(std::ranges::count(recurs, true));
  return recurring * 2 < top.filled;
}

// Without a header, "eu,," above "us,3,4" is a row that lacks values, and no title.
size_t FirstRow(const Sample& sample, size_t start) {
  const Records records = sample.records;
  while (start > 0 && records[start].IsWord(0) && !records[start].follows_blank &&
         !records[start - 1].is_comment && records[start - 1].fields.size() == sample.width) {
    --start;
  }
  return start;
}

// R's write.table() quotes its names, and has none for the first column.
bool HasRowNames(const SampleRecord& header, Records rows) {
  return header.starts_with_quote && !rows.empty() &&
         std::ranges::all_of(rows, [&](const SampleRecord& row) {
           return row.starts_with_quote && row.fields.size() == header.fields.size() + 1 &&
                  !row.fields.back().empty();
         });
}

bool IsSentence(const std::string& text) {
  constexpr ptrdiff_t kMaxSpacesInName = 7;
  const ptrdiff_t spaces = std::ranges::count(text, ' ');
  const bool has_ending = !text.empty() && std::string_view(".!:{").contains(text.back());
  return spaces > kMaxSpacesInName || (has_ending && text.size() > 4);
}

// Where the first time of day, such as 10:15:00, ends. Nothing if the text has none.
std::optional<size_t> EndOfClock(std::string_view text) {
  constexpr std::string_view kShape = "00:00:00";
  const auto found = std::ranges::search(
      text, kShape, [](char c, char shape) { return shape == '0' ? IsDigit(c) : c == shape; });
  return found.empty() ? std::nullopt : std::optional<size_t>(found.end() - text.begin());
}

// It starts with a time or a level, and no separator comes between that and the message.
bool IsLogLine(const SampleRecord& record) {
  const std::string_view first = record.fields.front();
  const std::optional<size_t> clock = EndOfClock(first);
  if (clock == first.size() && record.fields.size() > 1) {
    // The comma is that of "10:15:00,023 INFO ready".
    const size_t digits = record.fields[1].find_first_not_of("0123456789");
    return record.IsWord(1) && (digits == 3 || digits == 6 || digits == 9);
  }
  if (!record.IsWord(0)) return false;
  if (clock) {
    const auto words = std::ranges::count(first.substr(*clock), ' ');
    return words > (record.has_spaced_separator ? 0 : 3);
  }
  constexpr auto kLevels = std::to_array<std::string_view>({"DEBUG", "INFO", "WARN", "ERROR"});
  const std::string_view start = first.substr(first.starts_with('[') ? 1 : 0);
  return first.find_first_of(" :") != std::string_view::npos &&
         std::ranges::any_of(kLevels,
                             [start](std::string_view level) { return start.starts_with(level); });
}

// Lines of several words each side of a comma and a space, with no header of short names.
bool IsProseLine(const SampleRecord& record) {
  const auto is_phrase = [](const std::string& text) { return std::ranges::count(text, ' ') > 2; };
  return record.typed == 0 && (record.has_spaced_separator || record.fields.size() == 1) &&
         std::ranges::any_of(record.fields, is_phrase);
}

bool IsLogOrProse(const Sample& sample, Records table) {
  if (sample.separator != ',' && sample.separator != ';') return false;
  return std::ranges::any_of(std::array{IsLogLine, IsProseLine}, [table](auto is_such) {
    return is_such(table.front()) && std::ranges::count_if(table, is_such) * 2 > std::ssize(table);
  });
}

bool LooksLikeTable(const Sample& sample, Records table) {
  if (sample.filled_width < 2) return IsOneColumn(sample);
  if (IsLogOrProse(sample, table)) return false;
  // Closing messages say nothing against a header with rows of values.
  while (table.size() > 3 && table.back().fields.size() == 1 && HasOnlyNames(table[0]) &&
         table[1].typed > 0 && table[2].typed > 0) {
    table = table.first(table.size() - 1);
  }
  size_t rows = 0;
  size_t regular = 0;
  size_t split = 0;
  size_t typed = 0;
  for (const SampleRecord& record : table) {
    if (record.is_comment && record.fields.size() != sample.width) continue;
    ++rows;
    regular += record.fields.size() == sample.width ? 1 : 0;
    split += record.fields.size() > 1 ? 1 : 0;
    typed += record.typed > 0 ? 1 : 0;
  }
  const SampleRecord& top = table.front();
  const bool has_names = top.filled > 1 && std::ranges::none_of(top.fields, IsSentence);
  if (typed * 2 >= rows) return regular * 2 > rows || (has_names && split * 3 >= rows * 2);
  return has_names && regular * 4 >= rows * 3;
}

}  // namespace

Dialect DetectDialect(Prefix prefix, const DialectChoices& choices) {
  const Sample sample = ChooseSeparator(prefix, choices.separator);
  Dialect dialect{.separator = sample.separator, .width = sample.width};
  if (sample.records.empty()) return dialect;

  const size_t start = FindTableStart(sample);
  const Records table = Records(sample.records).subspan(start);
  dialect.has_header = choices.has_header.value_or(IsHeader(table[0], table.subspan(1)));
  dialect.table_offset =
      sample.records[dialect.has_header ? start : FirstRow(sample, start)].offset;
  dialect.has_row_names = dialect.has_header && HasRowNames(table[0], table.subspan(1));
  if (dialect.has_header && table.size() > 2 && IsUnitsRow(table[1], table.subspan(2))) {
    dialect.units_offset = table[1].offset;
  }
  const bool is_lone_phrase =
      table.size() == 1 && table[0].typed == 0 && prefix.bytes.contains(", ");
  dialect.looks_like_table = !is_lone_phrase && LooksLikeTable(sample, table);
  return dialect;
}

}  // namespace tracepivot::csv
