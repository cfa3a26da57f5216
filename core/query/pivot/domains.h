// What columns, aggregates and scopes mean for a batch of groups, and for a batch of rows.

#pragma once

#include <cstdint>
#include <span>

#include "core/query/formula/evaluator.h"

namespace tracepivot {

using NodeId = uint32_t;  // A group in a GroupTree.
inline constexpr NodeId kRootNode = 0;

// Where the values of groups come from: a whole pivot, or one time bucket of it.
class GroupSource {
 public:
  virtual ~GroupSource() = default;

  // With `self`, over only the rows that end at each group's node of a hierarchy.
  virtual Vector Aggregate(const ExprPtr& aggregate, std::span<const NodeId> groups, bool self) = 0;
  // The root is its own parent.
  [[nodiscard]] virtual NodeId Parent(NodeId group) const = 0;
  [[nodiscard]] virtual int64_t RangeLength(Side side) const = 0;
};

class GroupDomain final : public Domain {
 public:
  GroupDomain(GroupSource& source, std::span<const NodeId> groups, bool self = false)
      : source_(source), groups_(groups), self_(self) {}

  [[nodiscard]] size_t size() const override { return groups_.size(); }
  [[nodiscard]] Vector Supply(const ExprPtr& expr) const override;

 private:
  GroupSource& source_;
  std::span<const NodeId> groups_;
  bool self_;
};

struct RowContext {
  ReadContext read;
  int64_t range_length = 0;

  bool operator==(const RowContext& other) const {
    return read.range == other.read.range && range_length == other.range_length;
  }
};

// Each row is a group of one. Scopes need the group that the rows are listed under.
class RowDomain final : public Domain {
 public:
  RowDomain(RowBatch rows, RowContext context, GroupSource* source = nullptr,
            NodeId group = kRootNode)
      : rows_(rows), context_(context), source_(source), group_(group) {}

  [[nodiscard]] size_t size() const override { return rows_.size(); }
  [[nodiscard]] Vector Supply(const ExprPtr& expr) const override;

 private:
  [[nodiscard]] Vector AggregateEach(const Expr& aggregate) const;

  RowBatch rows_;
  RowContext context_;
  GroupSource* source_;
  NodeId group_;
};

// The part of a row's interval that lies in the range. None for an instant, or a row outside it.
std::optional<TimeRange> ClipInterval(Cell start, Cell duration, const ReadContext& context);

}  // namespace tracepivot
