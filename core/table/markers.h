// Projections that also say what their values are for, so that the engine never has to go by a
// column's name.

#pragma once

#include <string>
#include <utility>

#include "core/table/projection.h"

namespace tracepivot {

// Whether Clipped() made it.
bool IsClipped(const Projection& values);
// Whether it made it of these two.
bool IsClipped(const Projection& values, const ProjectionPtr& start, const ProjectionPtr& duration);

// Whether any of a table's rows has a value. It stops at the first.
bool HasValues(const Projection& values, RowId row_count);

// Reads as another projection does. For numbers and conditions.
class Marker : public Projection {
 public:
  explicit Marker(ProjectionPtr values) : Projection(values->type()), values_(std::move(values)) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override;
  [[nodiscard]] bool UsesRange() const override { return values_->UsesRange(); }

 private:
  ProjectionPtr values_;
};

// True for rows that would mislead in a ranking. Presets filter with `not COLUMN`, and a view that
// does so tells the user, and offers to bring the rows back.
class LeftOutRows final : public Marker {
 public:
  LeftOutRows(ProjectionPtr condition, std::string what, RowId count)
      : Marker(std::move(condition)), what_(std::move(what)), count_(count) {}

  // In the plural, to start a sentence: "Idle samples".
  [[nodiscard]] const std::string& what() const { return what_; }
  [[nodiscard]] RowId count() const { return count_; }

 private:
  std::string what_;
  RowId count_;
};

// Numbers that measure different things in different rows, such as hertz and bytes. The page leaves
// their aggregate empty in a group whose rows differ in `measures`.
class MixedMeasures final : public Marker {
 public:
  MixedMeasures(ProjectionPtr values, ProjectionPtr measures)
      : Marker(std::move(values)), measures_(std::move(measures)) {}

  [[nodiscard]] const ProjectionPtr& measures() const { return measures_; }

 private:
  ProjectionPtr measures_;
};

}  // namespace tracepivot
