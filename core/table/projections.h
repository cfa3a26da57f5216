// The usual projections. Those that take storage by reference need it to outlive the table, as
// the members of a TableSource do.

#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "core/storage/cell_column.h"
#include "core/table/projection.h"
#include "core/table/quantities.h"

namespace tracepivot {

ProjectionPtr Stored(const CellColumn& cells, ValueType type);
ProjectionPtr Stored(const CellColumn& codes, const StringPool& texts);
// Each real is its digits over `divisor`, a power of ten. Digits stay below kDecimalDigitsLimit.
ProjectionPtr StoredDecimals(const CellColumn& digits, double divisor);
inline constexpr double kDecimalDigitsLimit = 0x1p51;

// Calls `value_of(row)`, inlined into the loop over a batch. A lambda that takes a ReadContext
// after the row is taken to use the range. See quantities.h for what it may return.
template <typename Function>
ProjectionPtr FromRow(Function value_of);

// Calls `value_of(key)` once for each distinct key that is read and not null. It may also return
// text (optional or not), which is interned, so that equal texts fall into one group.
template <typename Function>
ProjectionPtr Lookup(ProjectionPtr keys, Function value_of);
template <typename Function>
ProjectionPtr Lookup(const CellColumn& keys, Function value_of);

// A Lookup() over a text projection, whose lambda takes the text.
template <typename Function>
ProjectionPtr LookupText(const ProjectionPtr& texts, Function value_of);

// The untyped form of Lookup(). Text goes into the pool that it is given.
using KeyFunction = std::function<Cell(int64_t key, StringPool& texts)>;
ProjectionPtr LookupCells(ProjectionPtr keys, ValueType type, KeyFunction cell_of);

// For numbers that change seldom from row to row, and do not use the range. It remembers where they
// change, to answer StreakLength().
ProjectionPtr InStreaks(ProjectionPtr numbers);

// The part of each row's interval that lies in the range. Null where `duration` is.
ProjectionPtr Clipped(ProjectionPtr start, ProjectionPtr duration);

namespace internal {

template <typename Function>
class RowProjection final : public Projection {
 public:
  explicit RowProjection(Function function)
      : Projection(ValueTraits<decltype(Call(function, 0, {}))>::kType),
        function_(std::move(function)) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    for (size_t i = 0; i < rows.size(); ++i) out[i] = ToCell(Call(function_, rows[i], context));
  }
  [[nodiscard]] bool UsesRange() const override { return kTakesContext; }

 private:
  static constexpr bool kTakesContext = std::is_invocable_v<Function, RowId, const ReadContext&>;

  static auto Call(const Function& function, RowId row, const ReadContext& context) {
    if constexpr (kTakesContext) {
      return function(row, context);
    } else {
      return function(row);
    }
  }

  Function function_;
};

}  // namespace internal

template <typename Function>
ProjectionPtr FromRow(Function value_of) {
  return std::make_shared<internal::RowProjection<Function>>(std::move(value_of));
}

template <typename Function>
ProjectionPtr Lookup(ProjectionPtr keys, Function value_of) {
  using Value = std::remove_cvref_t<std::invoke_result_t<Function, int64_t>>;
  using Text = std::optional<std::string_view>;
  if constexpr (std::is_convertible_v<const Value&, Text>) {
    return LookupCells(std::move(keys), kTextType, [value_of](int64_t key, StringPool& texts) {
      const Value& value = value_of(key);
      const Text text = value;
      return text ? Cell::Integer(texts.Intern(*text)) : Cell::Null();
    });
  } else {
    return LookupCells(std::move(keys), ValueTraits<Value>::kType,
                       [value_of](int64_t key, StringPool&) { return ToCell(value_of(key)); });
  }
}

template <typename Function>
ProjectionPtr Lookup(const CellColumn& keys, Function value_of) {
  return Lookup(Stored(keys, kIdType), std::move(value_of));
}

template <typename Function>
ProjectionPtr LookupText(const ProjectionPtr& texts, Function value_of) {
  return Lookup(texts, [pool = texts->dictionary(), value_of](int64_t code) {
    return value_of((*pool)[static_cast<Code>(code)]);
  });
}

}  // namespace tracepivot
