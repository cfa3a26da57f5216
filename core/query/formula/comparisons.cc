#include "core/query/formula/comparisons.h"

#include <algorithm>
#include <initializer_list>
#include <span>
#include <vector>

#include "core/base/numbers.h"
#include "core/base/strings.h"
#include "core/query/formula/date_literal.h"
#include "core/query/formula/printer.h"
#include "core/query/formula/type_rules.h"

namespace tracepivot {
namespace {

bool IsOneOf(std::string_view operation, std::initializer_list<std::string_view> operations) {
  return std::ranges::contains(operations, operation);
}

bool IsOrder(std::string_view operation) { return IsOneOf(operation, {"<", "<=", ">", ">="}); }

bool IsComparison(std::string_view operation) {
  return IsOrder(operation) || IsOneOf(operation, {"=", "!=", "in"});
}

bool IsOnCalendar(ValueType type) { return type.is_time_point() && type.kind != Kind::kTimestamp; }

// A column with more words than numbers among this many values is plain text.
constexpr size_t kValuesToJudge = 1000;

// In a group, a text column stands for unique(column).
const Expr* TextColumnIn(const Expr& expr) {
  if (expr.type() != kTextType) return nullptr;
  if (expr.op == Op::kAggregate || expr.op == Op::kWhere) return TextColumnIn(*expr.args[0]);
  return expr.op == Op::kColumn ? &expr : nullptr;
}

// Loose on purpose, since files write numbers in many ways: "-1.234,5", "12 ms", "3%".
bool StartsLikeNumber(std::string_view text) {
  const size_t first = text.find_first_not_of(" +-.");
  return first != std::string_view::npos && IsDigit(text[first]);
}

// Gives `visit` each text of a column, in the order of its rows, until it returns false.
template <typename Visit>
void VisitTexts(const Projection& texts, RowId row_count, Visit visit) {
  std::vector<Cell> codes(kBatchSize);
  for (RowId first = 0; first < row_count; first += kBatchSize) {
    const RowBatch batch = RowBatch(0, row_count).Slice(first, kBatchSize);
    texts.Read({}, batch, codes.data());
    for (const Cell code : std::span(codes).first(batch.size())) {
      if (!code.is_null() && !visit((*texts.dictionary())[code.code()])) return;
    }
  }
}

// The first word in a column that is mostly numbers.
std::optional<std::string> FirstStrayCell(const Projection& texts, RowId row_count) {
  std::optional<std::string> stray;
  size_t words = 0;
  size_t numbers = 0;
  VisitTexts(texts, row_count, [&](std::string_view text) {
    const bool is_number = StartsLikeNumber(text);
    ++(is_number ? numbers : words);
    if (!is_number && !stray) stray = text;
    return !stray || words + numbers < kValuesToJudge;
  });
  return words <= numbers ? stray : std::nullopt;
}

// The first text that looks like a number, but that number() cannot read: "1,200".
std::optional<std::string> FirstUnreadNumber(const Projection& texts, RowId row_count) {
  std::optional<std::string> unread;
  VisitTexts(texts, row_count, [&unread](std::string_view text) {
    if (StartsLikeNumber(text) && !ParseReal(Trim(text))) unread = text;
    return !unread;
  });
  return unread;
}

// A date without its quotes, such as 2025-01-02, which parses as two subtractions.
bool LooksLikeDate(const Syntax& node) {
  constexpr size_t kLength = 10;
  const auto subtracts = [](const Syntax& term) {
    return term.type == Syntax::Type::kOperator && term.text == "-" &&
           term.arguments[1].type == Syntax::Type::kNumber;
  };
  if (!subtracts(node) || !subtracts(node.arguments[0])) return false;
  const Syntax& year = node.arguments[0].arguments[0];
  return year.type == Syntax::Type::kNumber && year.span.end - year.span.begin == 4 &&
         node.span.end - node.span.begin == kLength;
}

}  // namespace

Status OrderAsNumbers(ExprBuilder& build, std::string_view operation, ExprBuilder::Args& operands) {
  if (!IsOrder(operation)) return {};
  for (const size_t i : {0, 1}) {
    const ValueType other = operands[1 - i]->type();
    if (!IsTextual(operands[i]->type()) || !other.is_numeric() || other.has_unit()) continue;
    if (operands[i]->op == Op::kConstant && !ParseReal(Trim(operands[i]->text))) continue;
    TP_ASSIGN_OR_RETURN(operands[i], build.Apply("number", {operands[i]}));
  }
  return {};
}

std::string NameStrayCell(const ExprBuilder::Args& operands, RowId row_count) {
  for (const ExprPtr& operand : operands) {
    const Expr* column = TextColumnIn(*operand);
    if (column == nullptr) continue;
    const std::optional<std::string> cell = FirstStrayCell(*column->projection, row_count);
    if (!cell) continue;
    const std::string name = Excerpt(column->spelling);
    return Concat("`", name, "` is text because of the cell `", Excerpt(*cell), "`. `number(", name,
                  ")` has its numbers, and null for such cells");
  }
  return "";
}

std::string NoticeOfUnreadNumber(const Expr& expr, RowId row_count) {
  const Expr* column = expr.op == Op::kToNumber ? TextColumnIn(*expr.args[0]) : nullptr;
  if (column == nullptr) return "";
  const std::optional<std::string> cell = FirstUnreadNumber(*column->projection, row_count);
  if (!cell) return "";
  return Concat("`", Excerpt(column->spelling), "` is text, and cells such as `", Excerpt(*cell),
                "` are null as numbers: only plain digits, with a point for decimals, are read.");
}

std::string NoticeOfBareDate(const Syntax& operation, const ExprBuilder::Args& operands) {
  const bool has_time = std::ranges::any_of(
      operands, [](const ExprPtr& operand) { return operand->type().is_time_point(); });
  if (!has_time || std::ranges::none_of(operation.arguments, LooksLikeDate)) return "";
  return "A date needs quotes, as in '2025-01-02'. Without them it is a subtraction of numbers.";
}

std::optional<Kind> CalendarWanted(std::string_view operation, const ExprBuilder::Args& operands,
                                   size_t index) {
  const ValueType own = operands[index]->type();
  const bool compares = IsComparison(operation);
  const bool subtracts = operation == "-" && own.kind == Kind::kTimestamp;
  if (!own.is_numeric() || IsOnCalendar(own) || !(compares || subtracts)) return std::nullopt;
  for (const ExprPtr& other : operands) {
    if (own.kind == Kind::kTimestamp && IsOnCalendar(other->type())) return other->type().kind;
    // Beside a time, any text is meant as a date, and a wrong one gets the error that says so.
    const bool is_text = compares && other->op == Op::kConstant && other->type() == kTextType;
    if (is_text && (own.kind == Kind::kTimestamp || ParseDateLiteral(other->text))) {
      return Kind::kDateTime;
    }
  }
  return std::nullopt;
}

std::string NoticeOfRate(std::string_view operation, const ExprBuilder::Args& operands) {
  const bool joins =
      IsComparison(operation) || IsOneOf(operation, {"+", "-", "bucket", "if", "coalesce"});
  const auto rate = std::ranges::find_if(
      operands, [](const ExprPtr& operand) { return operand->type().time_power == -1; });
  if (rate == operands.begin() && !operands.empty() && operation == "round") {
    return Concat("`round()` rounds the rate `", Excerpt(Print(*rate)),
                  "` per nanosecond. To round it per second, multiply it by `1s` first.");
  }
  if (!joins || rate == operands.end()) return "";
  for (const ExprPtr& operand : operands) {
    const ValueType type = operand->type();
    if (!type.is_numeric() || type.has_unit()) continue;
    const bool is_literal = operand->op == Op::kConstant;
    if (is_literal && operand->number == 0) continue;
    const std::string plain = Excerpt(Print(operand));
    const std::string amount = is_literal ? plain : Concat("(", plain, ")");
    const bool of_bytes = (*rate)->type().byte_power == 1;
    return Concat("Beside the rate `", Excerpt(Print(*rate)), "`, `", plain,
                  "` counts per nanosecond. For so many per second, write `", amount,
                  of_bytes ? " * 1B" : "", " / 1s`.");
  }
  return "";
}

}  // namespace tracepivot
