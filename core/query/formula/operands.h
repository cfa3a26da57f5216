// The checks and conversions of operands that the parts of ExprBuilder share. In messages, `user`
// is the operator or function that takes them.

#pragma once

#include <string_view>

#include "core/query/formula/expr_builder.h"

namespace tracepivot {

// "`lower` needs text, not a duration"
std::unexpected<Error> Needs(std::string_view user, std::string_view wanted, ValueType found);

// Refuses anything but numbers and nulls.
Status CheckNumbers(const ExprBuilder::Args& args, std::string_view user);

// Whether values of this type may stand in for text. Ids and args can hold both numbers and text,
// so a number without a unit may.
bool CanSpell(ValueType type);

bool IsTextConstant(const Expr& expr);

// A number's text in its file, such as "12 ms", if the importer kept that. Else `value` itself.
ExprPtr AsWritten(ExprBuilder& build, ExprPtr value);

}  // namespace tracepivot
