// A composed column: a function of other columns' aggregates. For any set of rows the engine
// aggregates each dependency and then calls the function once, so a ratio is Sum(A) / Sum(B) in
// every group. A row is a group of one.

#pragma once

#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/storage/vector.h"
#include "core/table/aggregation.h"
#include "core/table/quantities.h"

namespace tracepivot {

// A numeric column of the same table, which may itself be composed and may be added later.
struct Dependency {
  std::string column;
  Aggregation aggregation = Aggregation::kDefault;  // By default, the column's configured one.
  std::string variant;
};

// Gets one vector for each dependency, with a value for each group of a batch, and sets `out`.
// Where an input is null, the engine makes the result null.
using ComposeFunction = std::function<void(std::span<const Vector> inputs, Vector& out)>;

// Either a formula, or dependencies and a function.
struct Composition {
  std::string formula;
  std::vector<Dependency> dependencies;
  ComposeFunction function;
  ValueType type;  // A formula's type follows from its text, unless this makes it a percentage.
};

// Any formula, with the meaning that it has in a view: "self_time / total(self_time)".
inline Composition Formula(std::string text, ValueType type = {}) {
  return {.formula = std::move(text), .type = type};
}

template <size_t Size>
struct Dependencies {
  std::vector<Dependency> list;
};

// Takes what AddColumn() returned, the names of columns, or Dependency values.
template <typename... Columns>
Dependencies<sizeof...(Columns)> DependsOn(const Columns&... columns) {
  return {{Dependency{columns}...}};  // NOLINT(*-slicing): an AddedColumn is meant as its name.
}

namespace internal {

template <typename Value, typename... Inputs, size_t... Index>
Composition Compose(std::vector<Dependency> dependencies, std::function<Value(Inputs...)> function,
                    std::index_sequence<Index...> /*indexes*/) {
  static_assert(sizeof...(Inputs) == sizeof...(Index), "one parameter for each dependency");
  const auto compose = [function](std::span<const Vector> inputs, Vector& out) {
    for (size_t i = 0; i < out.size(); ++i) {
      if ((inputs[Index][i].is_null() || ...)) continue;
      out.Set(i, ValueTraits<Value>::ToNumber(
                     function(ValueTraits<Inputs>::FromNumber(inputs[Index].Get(i))...)));
    }
  };
  return {.dependencies = std::move(dependencies),
          .function = compose,
          .type = ValueTraits<Value>::kType};
}

}  // namespace internal

// `function` takes a Duration, Bytes, Count or double for each dependency, and never sees a null.
template <size_t Size, typename Function>
Composition Composed(Dependencies<Size> dependencies, Function function) {
  return internal::Compose(std::move(dependencies.list), std::function(std::move(function)),
                           std::make_index_sequence<Size>());
}

}  // namespace tracepivot
