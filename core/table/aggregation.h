// The ways in which a column's name can stand for a whole group of rows.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/table/value_type.h"

namespace tracepivot {

enum class Aggregation : uint8_t {
  kDefault,  // Sum for amounts, Min for times, and Unique for the rest.
  kSum,
  kMin,
  kMax,
  kAvg,
  kMedian,
  kP90,
  kP95,
  kP99,
  kTimeWeightedAvg,  // Weighted by each row's duration inside the range.
  kCount,
  kDistinct,
  kUnique,  // The value, if all the rows that have one agree.
};

std::string_view AggregationName(Aggregation aggregation);
std::optional<Aggregation> AggregationFromName(std::string_view name);

std::vector<Aggregation> LegalAggregations(ValueType type);

// `wanted` if it is legal for the type, and the type's default if not. Never kDefault.
Aggregation LegalAggregation(Aggregation wanted, ValueType type);

}  // namespace tracepivot
