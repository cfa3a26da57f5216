// Builds the aggregate that a function call or a column's configuration asks for.

#pragma once

#include <string_view>

#include "core/query/formula/expr_builder.h"
#include "core/table/table.h"

namespace tracepivot {

struct AggregateCall {
  std::string_view function;
  ExprBuilder::Args args;
  ExprPtr condition;  // May be null.
  Side side = Side::kMain;
};

Result<ExprPtr> BuildAggregate(ExprBuilder& build, const Table& table, AggregateCall call);

Result<ExprPtr> BuildAggregation(ExprBuilder& build, const Table& table, Aggregation aggregation,
                                 const ExprPtr& value, Side side);

}  // namespace tracepivot
