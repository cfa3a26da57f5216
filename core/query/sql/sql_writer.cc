#include "core/query/sql/sql_writer.h"

#include <algorithm>

#include "core/query/sql/sql_macros.h"

namespace tracepivot {
namespace {

// ClickHouse's default `max_query_size`.
constexpr size_t kMaxQueryBytes = 262'144;
constexpr size_t kMaxNameLength = 40;

// https://clickhouse.com/docs/sql-reference/syntax#string. Names have the same escapes.
std::string Quote(std::string_view text, char quote) {
  constexpr std::string_view kHexDigits = "0123456789ABCDEF";
  std::string quoted(1, quote);
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (byte < ' ' || byte == 0x7F) {
      quoted += Concat("\\x", kHexDigits[byte >> 4], kHexDigits[byte & 15]);
      continue;
    }
    if (c == quote || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + quote;
}

bool IsInName(char c) { return IsAsciiLetter(c) || IsDigit(c) || c == '_'; }

std::string JoinTexts(std::span<const Sql> args) {
  std::vector<std::string> texts;
  for (const Sql& arg : args) texts.push_back(arg.text);
  return Join(texts, ", ");
}

}  // namespace

std::string_view IntegerConversion(int bits) {
  if (bits <= kBitsOfInt64) return "toInt64";
  return bits <= kBitsOfInt128 ? "toInt128" : "toInt256";
}

std::string QuoteText(std::string_view text) { return Quote(text, '\''); }
std::string QuoteName(std::string_view name) { return Quote(name, '`'); }

// An operator shows as a leading sign, or as a space outside all brackets and quotes.
std::string AsOperand(const std::string& text) {
  bool has_operator = text.starts_with('-');
  int depth = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size() && !has_operator; ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '`') {
      quote = c;
    } else {
      depth += int{c == '(' || c == '['} - int{c == ')' || c == ']'};
      has_operator = c == ' ' && depth == 0;
    }
  }
  return has_operator ? Concat("(", text, ")") : text;
}

void SqlWriter::Reserve(std::string_view name) {
  // `a.b` could be taken for a column of the table `a`, so each word counts.
  std::string word;
  for (const char c : Concat(name, " ")) {
    if (IsInName(c)) {
      word += c;
    } else if (!word.empty()) {
      taken_.push_back(std::exchange(word, {}));
    }
  }
}

std::string SqlWriter::NewName(std::string_view hint) {
  std::string stem;
  for (const char c : hint.substr(0, std::min(hint.find('\''), kMaxNameLength))) {
    const char letter = IsInName(c) ? c : '_';
    if (letter != '_' || !stem.ends_with('_')) stem += letter;
  }
  if (stem.ends_with('_')) stem.pop_back();
  std::string name = stem;
  for (int number = 2; std::ranges::contains(taken_, name); ++number) {
    name = Concat(stem, "_", number);
  }
  return taken_.emplace_back(name);
}

Sql SqlWriter::Fill(std::string_view form, const std::vector<Sql>& args, int bits) {
  std::string text;
  while (!form.empty() && !refusal_) {
    size_t length = 1;
    if (form.size() > 1 && form[0] == '$' && IsAsciiLetter(form[1])) {
      while (IsInName(form[length])) ++length;
      const std::string_view macro = form.substr(1, length - 1);
      text += Define(macro, Fill(MacroNamed(macro), {}).text);
    } else if (form.starts_with("{int}")) {
      length = form.find('}') + 1;
      text += IntegerConversion(bits);
    } else if (form.starts_with("{*}") || form.starts_with("{+}")) {
      length = 3;
      text += JoinTexts(std::span(args).subspan(form[1] == '+' ? 1 : 0));
    } else if (form[0] == '{') {
      length = 3;
      const std::string& arg = args[form[1] - '0'].text;
      const bool opens = text.empty() || text.ends_with('(') || text.ends_with(", ");
      const bool closes = form.size() == length || form[length] == ')' || form[length] == ',';
      text += opens && closes ? arg : AsOperand(arg);
    } else {
      text += form[0];
    }
    form.remove_prefix(length);
  }
  CheckSize(text);
  return {std::move(text), bits};
}

std::string SqlWriter::Define(std::string_view hint, const std::string& value) {
  for (const auto& [known, name] : defined_) {
    if (known == value) return name;
  }
  return defined_.emplace_back(value, NewName(hint)).second;
}

std::vector<std::string> SqlWriter::Definitions() const {
  std::vector<std::string> lines;
  for (const auto& [value, name] : defined_) lines.push_back(Concat(value, " AS ", name));
  return lines;
}

void SqlWriter::RequireSetting(std::string_view setting) {
  if (!std::ranges::contains(settings_, setting)) settings_.emplace_back(setting);
}

Sql SqlWriter::Refuse(std::string_view what, std::string_view why) {
  if (!refusal_)
    refusal_ = Fail(ErrorCode::kView, what, " cannot be written as SQL: ", why, ".").error();
  return {};
}

void SqlWriter::CheckSize(const std::string& text) {
  if (text.size() <= kMaxQueryBytes) return;
  Refuse("This view", Concat("it passes ClickHouse's limit of ", kMaxQueryBytes, " bytes"));
}

}  // namespace tracepivot
