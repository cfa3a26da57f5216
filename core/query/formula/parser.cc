#include "core/query/formula/parser.h"

#include <algorithm>
#include <utility>

#include "core/base/utf8.h"

namespace tracepivot {
namespace {

enum Precedence : uint8_t { kNone, kOr, kAnd, kNot, kComparison, kSum, kProduct, kSign };

Precedence PrecedenceOf(const Token& token) {
  const std::string& op = token.text;
  if (token.type == Token::Type::kKeyword) {
    if (op == "or") return kOr;
    if (op == "and") return kAnd;
    const bool compares =
        op == "in" || op == "is" || op == "like" || op == "contains" || op == "not";
    return compares ? kComparison : kNone;
  }
  if (token.type != Token::Type::kSymbol || std::string_view("(),@").contains(op)) return kNone;
  if (op == "+" || op == "-") return kSum;
  return op == "*" || op == "/" ? kProduct : kComparison;
}

// For a name that follows a value with no operator between them, which is often a habit from SQL.
std::string_view HintFor(const Token& before, const Token& found) {
  if (found.type != Token::Type::kName) return "";
  if (Lower(found.text) == "between") return " (write it as x >= a and x <= b)";
  if (before.type != Token::Type::kName) return "";
  if (Lower(before.text) == "distinct") return " (write it as distinct(x))";
  if (Lower(before.text) == "case") return " (write it as if(condition, a, b))";
  return " (a name with spaces needs double quotes)";
}

class Parser {
 public:
  Parser(std::string_view formula, std::vector<Token> tokens)
      : formula_(formula), tokens_(std::move(tokens)) {}

  Result<ParsedFormula> ParseAll() {
    ParsedFormula parsed;
    TP_ASSIGN_OR_RETURN(parsed.root, ParseAbove(kNone));
    if (Accept("as")) {
      if (Peek().type != Token::Type::kName || Peek().text.empty()) return Expected("a name");
      parsed.name = Take().text;
    }
    if (Peek().type != Token::Type::kEnd) return Expected("an operator or the end");
    return parsed;
  }

 private:
  [[nodiscard]] const Token& Peek() const { return tokens_[next_]; }
  const Token& Take() { return tokens_[next_++]; }
  [[nodiscard]] size_t taken_end() const { return tokens_[next_ - 1].span.end; }

  [[nodiscard]] bool Sees(std::string_view word) const {
    const bool is_word =
        Peek().type == Token::Type::kKeyword || Peek().type == Token::Type::kSymbol;
    return is_word && Peek().text == word;
  }
  bool Accept(std::string_view word) {
    const bool found = Sees(word);
    if (found) ++next_;
    return found;
  }
  Status Expect(std::string_view word) {
    if (Accept(word)) return {};
    return Expected(Concat("`", word, "`"));
  }

  [[nodiscard]] std::unexpected<Error> Expected(std::string_view what) const {
    const Span span = Peek().span;
    if (Peek().type == Token::Type::kEnd) {
      return FailAt(formula_, span, Concat("Expected ", what, ", but the formula ends"));
    }
    const std::string found = Excerpt(formula_.substr(span.begin, span.end - span.begin));
    const std::string_view hint = next_ > 0 ? HintFor(tokens_[next_ - 1], Peek()) : "";
    return FailAt(formula_, span, Concat("Expected ", what, ", but found `", found, "`", hint));
  }

  [[nodiscard]] std::unexpected<Error> TooDeep() const {
    std::unexpected<Error> failure = FailAt(
        formula_, Peek().span,
        Concat("The formula is nested too deep: the limit is ", kMaxFormulaDepth, " levels"));
    failure.error().code = ErrorCode::kLimit;
    return failure;
  }

  Status Add(Syntax& parent, Result<Syntax> argument) const {
    if (!argument) return std::unexpected(argument.error());
    parent.height = std::max(parent.height, argument->height + 1);
    parent.span = {std::min(parent.span.begin, argument->span.begin), taken_end()};
    parent.arguments.push_back(*std::move(argument));
    if (parent.height > kMaxFormulaDepth) return TooDeep();
    return {};
  }

  static Syntax Operator(std::string name, Span span) {
    return {
        .type = Syntax::Type::kOperator, .span = span, .name_span = span, .text = std::move(name)};
  }

  // An expression whose operators all bind more tightly than `floor`.
  Result<Syntax> ParseAbove(Precedence floor) {
    if (++depth_ > kMaxFormulaDepth) return TooDeep();
    Result<Syntax> left = ParseOperand();
    bool compared = false;
    while (left && PrecedenceOf(Peek()) > floor) {
      const bool compares = PrecedenceOf(Peek()) == kComparison;
      if (compares && compared && !Sees("is")) {
        return FailAt(formula_, Peek().span, "Comparisons do not chain. Join two with `and`");
      }
      compared = compares;
      left = ParseInfix(*std::move(left));
    }
    --depth_;
    return left;
  }

  Result<Syntax> ParseInfix(Syntax left) {
    bool negated = Accept("not");
    if (negated && !Sees("in") && !Sees("like") && !Sees("contains")) {
      return Expected("`in`, `like` or `contains`");
    }
    const Precedence precedence = PrecedenceOf(Peek());
    const Token& op = Take();
    Syntax node = Operator(op.text, op.span);
    TP_RETURN_IF_ERROR(Add(node, std::move(left)));
    if (op.text == "is") {
      negated = Accept("not");
      node.text = "is null";
      TP_RETURN_IF_ERROR(Expect("null"));
    } else if (op.text == "in") {
      TP_RETURN_IF_ERROR(Expect("("));
      TP_RETURN_IF_ERROR(ParseList(node, kNone, ","));
      TP_RETURN_IF_ERROR(Expect(")"));
    } else {
      // A run of `and` or of `or` is one node, so a long filter is not a deep one.
      TP_RETURN_IF_ERROR(ParseList(node, precedence, precedence <= kAnd ? op.text : ""));
    }
    node.span.end = taken_end();
    if (!negated) return node;
    Syntax negation = Operator("not", op.span);
    TP_RETURN_IF_ERROR(Add(negation, std::move(node)));
    return negation;
  }

  Status ParseList(Syntax& parent, Precedence floor, std::string_view separator) {
    do {
      TP_RETURN_IF_ERROR(Add(parent, ParseAbove(floor)));
    } while (Accept(separator));
    return {};
  }

  Result<Syntax> ParseOperand() {
    const Token& token = Peek();
    Syntax node{.span = token.span, .name_span = token.span, .text = token.text};
    if (Accept("not") || Accept("-")) {
      node = Operator(token.text == "-" ? "negate" : "not", token.span);
      TP_RETURN_IF_ERROR(Add(node, ParseAbove(token.text == "-" ? kSign : kNot)));
    } else if (Accept("(")) {
      TP_ASSIGN_OR_RETURN(node, ParseAbove(kNone));
      TP_RETURN_IF_ERROR(Expect(")"));
      node.span = {token.span.begin, taken_end()};
    } else if (Accept("true") || Accept("false")) {
      node.type = Syntax::Type::kBoolean;
    } else if (token.type == Token::Type::kNumber || token.type == Token::Type::kText) {
      node.type = Take().type == Token::Type::kText ? Syntax::Type::kText : Syntax::Type::kNumber;
      node.number = token.number;
      node.number_type = token.number_type;
    } else if (token.type == Token::Type::kName) {
      Take();
      TP_RETURN_IF_ERROR(Accept("(") ? ParseCall(node) : ParseVariant(node));
      node.span.end = taken_end();
    } else if (!Accept("null")) {
      return Expected("a column, a value or a function");
    }
    return node;
  }

  Status ParseVariant(Syntax& name) {
    name.type = Syntax::Type::kName;
    if (!Accept("@")) return {};
    if (Peek().type != Token::Type::kName && Peek().type != Token::Type::kKeyword) {
      return Expected("the name of a variant");
    }
    name.variant_span = Peek().span;
    name.variant = Take().text;
    return {};
  }

  Status ParseCall(Syntax& call) {
    call.type = Syntax::Type::kCall;
    call.text = Lower(call.text);
    const bool counts_all = call.text == "count" && Accept("*");
    if (!counts_all && !Sees(")") && !Sees("where")) {
      TP_RETURN_IF_ERROR(ParseList(call, kNone, ","));
    }
    if (Accept("where")) {
      call.has_condition = true;
      TP_RETURN_IF_ERROR(Add(call, ParseAbove(kNone)));
    }
    return Expect(")");
  }

  std::string_view formula_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace

Result<ParsedFormula> ParseFormula(std::string_view formula) {
  if (CountCodePoints(formula) > kMaxFormulaLength) {
    return Fail(ErrorCode::kLimit, "The formula is too long or nested too deep: the limits are ",
                kMaxFormulaLength, " characters and ", kMaxFormulaDepth, " levels.");
  }
  TP_ASSIGN_OR_RETURN(std::vector<Token> tokens, Tokenize(formula));
  return Parser(formula, std::move(tokens)).ParseAll();
}

Result<int64_t> ParseTime(std::string_view text) {
  const bool negative = text.starts_with('-');
  const Result<std::vector<Token>> tokens = Tokenize(text.substr(negative ? 1 : 0));
  if (tokens && tokens->size() == 2 && tokens->front().type == Token::Type::kNumber) {
    const Token& time = tokens->front();
    const Cell nanos = time.number.ToIntegerCell();
    if (!nanos.is_null() &&
        (time.number_type == kIntegerType || time.number_type.SameUnit(kDurationType))) {
      return negative ? -nanos.integer() : nanos.integer();
    }
  }
  return Fail(ErrorCode::kView, "`", Excerpt(text),
              "` is not a time. Write it like 50us, 1.2ms or 3s.");
}

}  // namespace tracepivot
