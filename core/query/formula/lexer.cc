#include "core/query/formula/lexer.h"

#include <algorithm>
#include <array>

#include "core/base/numbers.h"
#include "core/base/utf8.h"

namespace tracepivot {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"and", "as", "contains", "false", "in", "is", "like", "not", "null", "or", "true", "where"});

// Longer symbols come first.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"<=", ">=", "!=", "<>", "==", "<", ">", "=", "+", "-", "*", "/", "(", ")", ",", "@"});

struct LiteralUnit {
  std::string_view name;
  ValueType type;
  int decimal_shift;
  int64_t factor;
};

constexpr auto kUnits = std::to_array<LiteralUnit>({
    {"ns", kDurationType, 0, 1},
    {"us", kDurationType, 3, 1},
    {"µs", kDurationType, 3, 1},
    {"ms", kDurationType, 6, 1},
    {"s", kDurationType, 9, 1},
    {"min", kDurationType, 9, 60},
    {"h", kDurationType, 9, 3600},
    {"B", kBytesType, 0, 1},
    {"KB", kBytesType, 3, 1},
    {"MB", kBytesType, 6, 1},
    {"GB", kBytesType, 9, 1},
    {"KiB", kBytesType, 0, int64_t{1} << 10},
    {"MiB", kBytesType, 0, int64_t{1} << 20},
    {"GiB", kBytesType, 0, int64_t{1} << 30},
    {"TiB", kBytesType, 0, int64_t{1} << 40},
});

bool IsNameStart(char c) { return IsAsciiLetter(c) || c == '_' || static_cast<uint8_t>(c) >= 0x80; }
bool IsNamePart(char c) { return IsNameStart(c) || IsDigit(c); }

bool IsKeyword(std::string_view word) { return std::ranges::contains(kKeywords, Lower(word)); }

std::string Quote(std::string_view text, std::string_view quote) {
  return Concat(quote, ReplaceAll(text, quote, Concat(quote, quote)), quote);
}

// Whole numbers of the base unit come straight from the digits, so that they are exact.
Number InBaseUnits(std::string_view digits, double rounded, const LiteralUnit& unit) {
  double scale = 1;
  for (int i = 0; i < unit.decimal_shift; ++i) scale *= 10;
  const std::optional<int64_t> shifted = ParseScaled(digits, unit.decimal_shift);
  const double estimate = rounded * scale;
  const bool is_whole =
      shifted && __builtin_fabs(static_cast<double>(*shifted) - estimate) <= estimate * 1e-15;
  const Number value = (is_whole ? Number(*shifted) : Number(estimate)) * unit.factor;
  const Number whole(value.ToIntegerCell(), false);
  return whole == value ? whole : value;
}

class Lexer {
 public:
  explicit Lexer(std::string_view formula) : formula_(formula) {}

  Result<Token> Next() {
    TakeWhile(IsSpace);
    Token token{.span = {at_, at_}};
    const char first = Peek();
    if (at_ == formula_.size()) return token;
    if (IsDigit(first) || (first == '.' && IsDigit(Peek(1)))) {
      TP_RETURN_IF_ERROR(ReadNumber(token));
    } else if (first == '\'') {
      token.type = Token::Type::kText;
      TP_RETURN_IF_ERROR(ReadQuoted(token.text));
    } else if (first == '"' || IsNameStart(first)) {
      TP_RETURN_IF_ERROR(ReadName(token));
    } else {
      TP_RETURN_IF_ERROR(ReadSymbol(token));
    }
    token.span.end = at_;
    return token;
  }

 private:
  [[nodiscard]] char Peek(size_t ahead = 0) const {
    return at_ + ahead < formula_.size() ? formula_[at_ + ahead] : '\0';
  }

  std::string_view TakeWhile(bool (*matches)(char)) {
    const size_t begin = at_;
    while (matches(Peek())) ++at_;
    return formula_.substr(begin, at_ - begin);
  }

  std::string_view TakeDecimal() {
    const size_t begin = at_;
    TakeWhile(IsDigit);
    if (Peek() == '.') ++at_;
    TakeWhile(IsDigit);
    const size_t sign = Peek(1) == '-' || Peek(1) == '+' ? 1 : 0;
    if ((Peek() == 'e' || Peek() == 'E') && IsDigit(Peek(1 + sign))) {
      at_ += 1 + sign;
      TakeWhile(IsDigit);
    }
    return formula_.substr(begin, at_ - begin);
  }

  Status ReadNumber(Token& token) {
    token.type = Token::Type::kNumber;
    const std::string_view digits = TakeDecimal();
    const std::optional<double> real = ParseReal(digits);
    if (!real) return FailAt(formula_, {token.span.begin, at_}, "This number is too large");
    const std::optional<int64_t> integer = ParseInteger(digits);
    token.number = integer ? Number(*integer) : Number(*real);
    token.number_type = kIntegerType;
    if (Peek() == '%') {
      ++at_;
      token.number = *real / 100;
      token.number_type = kPercentType;
    } else {
      TP_RETURN_IF_ERROR(ReadUnit(digits, *real, token));
    }
    token.number_type.is_real = token.number.is_real();
    return {};
  }

  Status ReadUnit(std::string_view digits, double real, Token& token) {
    const size_t digits_end = at_;
    TakeWhile(IsSpace);
    const size_t begin = at_;
    const std::string_view word = TakeWhile(IsNamePart);
    if (const auto unit = std::ranges::find(kUnits, word, &LiteralUnit::name);
        unit != kUnits.end()) {
      token.number = InBaseUnits(digits, real, *unit);
      token.number_type = unit->type;
      return {};
    }
    if (word.empty() || begin > digits_end) {
      at_ = digits_end;
      return {};
    }
    std::vector<std::string> names;
    for (const LiteralUnit& unit : kUnits) names.emplace_back(unit.name);
    return FailAt(formula_, {begin, at_}, Concat("There is no unit `", Excerpt(word), "`"),
                  NearestName(word, names));
  }

  Status ReadQuoted(std::string& out) {
    const size_t begin = at_;
    const char quote = formula_[at_++];
    for (; at_ < formula_.size(); ++at_) {
      if (Peek() == quote) {
        ++at_;
        if (Peek() != quote) return {};
      }
      out += formula_[at_];
    }
    return FailAt(formula_, {begin, at_}, Concat("The closing ", quote, " is missing"));
  }

  Status ReadName(Token& token) {
    token.type = Token::Type::kName;
    for (;;) {
      if (Peek() == '"') {
        TP_RETURN_IF_ERROR(ReadQuoted(token.text));
      } else {
        token.text += TakeWhile(IsNamePart);
      }
      if (Peek() != '.' || (Peek(1) != '"' && !IsNamePart(Peek(1)))) break;
      token.text += formula_[at_++];
    }
    if (formula_[token.span.begin] != '"' && IsKeyword(token.text)) {
      token.type = Token::Type::kKeyword;
      token.text = Lower(token.text);
    }
    return {};
  }

  Status ReadSymbol(Token& token) {
    const std::string_view rest = formula_.substr(at_);
    for (const std::string_view symbol : kSymbols) {
      if (!rest.starts_with(symbol)) continue;
      token.type = Token::Type::kSymbol;
      token.text = symbol == "==" ? "=" : symbol;
      if (symbol == "<>") token.text = "!=";
      at_ += symbol.size();
      return {};
    }
    if (rest.starts_with("&&") || rest.starts_with("||")) {
      return FailAt(formula_, {at_, at_ + 2},
                    Concat("There is no operator `", rest.substr(0, 2), "`"),
                    rest.front() == '&' ? "and" : "or");
    }
    return FailAt(formula_, {at_, at_ + 1}, Concat("Unexpected `", rest.front(), "`"),
                  rest.front() == '!' ? "not" : "");
  }

  std::string_view formula_;
  size_t at_ = 0;
};

}  // namespace

Result<std::vector<Token>> Tokenize(std::string_view formula) {
  Lexer lexer(formula);
  std::vector<Token> tokens;
  do {
    TP_ASSIGN_OR_RETURN(tokens.emplace_back(), lexer.Next());
  } while (tokens.back().type != Token::Type::kEnd);
  return tokens;
}

std::unexpected<Error> FailAt(std::string_view formula, Span span, std::string_view message,
                              std::string_view suggestion) {
  ErrorLocation location{
      .formula = std::string(formula),
      .position = CountCodePoints(formula.substr(0, span.begin)),
      .length = CountCodePoints(formula.substr(span.begin, span.end - span.begin)),
      .suggestion = std::string(suggestion)};
  const std::string ending =
      suggestion.empty() ? "." : Concat(": did you mean `", suggestion, "`?");
  return std::unexpected(Error{ErrorCode::kFormula, Concat(message, ending), std::move(location)});
}

std::string SpellName(std::string_view name) {
  const bool dots_are_inside =
      !name.starts_with('.') && !name.ends_with('.') && !name.contains("..");
  if (name.empty() || !dots_are_inside || IsKeyword(name)) return Quote(name, "\"");
  std::vector<std::string> parts;
  while (!name.empty()) {
    const std::string_view part = name.substr(0, name.find('.'));
    const bool bare = std::ranges::all_of(part, IsNamePart) && IsNameStart(part.front());
    parts.push_back(bare ? std::string(part) : Quote(part, "\""));
    name.remove_prefix(std::min(name.size(), part.size() + 1));
  }
  return Join(parts, ".");
}

std::string SpellText(std::string_view text) { return Quote(text, "'"); }

}  // namespace tracepivot
