#include "core/trace/sample_projections.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace tracepivot {
namespace {

class MeasureWeights final : public Projection {
 public:
  MeasureWeights(ValueType type, const CellColumn& weights, ProjectionPtr measures, uint32_t wanted)
      : Projection(type), weights_(weights), measures_(std::move(measures)), wanted_(wanted) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    std::vector<Cell> measures(rows.size());
    measures_->Read(context, rows, measures.data());
    weights_.Read(rows, out);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (measures[i].code() != wanted_) out[i] = Cell::Null();
    }
  }

 private:
  const CellColumn& weights_;
  ProjectionPtr measures_;
  uint32_t wanted_;
};

class Either final : public Projection {
 public:
  Either(ProjectionPtr one, ProjectionPtr other)
      : Projection(kBooleanType), one_(std::move(one)), other_(std::move(other)) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    std::vector<Cell> others(rows.size());
    one_->Read(context, rows, out);
    other_->Read(context, rows, others.data());
    for (size_t i = 0; i < rows.size(); ++i) {
      out[i] = Cell::Boolean(out[i].is_true() || others[i].is_true());
    }
  }

 private:
  ProjectionPtr one_;
  ProjectionPtr other_;
};

}  // namespace

ProjectionPtr WeightsOfMeasure(ValueType type, const CellColumn& weights, ProjectionPtr measures,
                               uint32_t wanted) {
  return std::make_shared<MeasureWeights>(type, weights, std::move(measures), wanted);
}

ProjectionPtr EitherOf(ProjectionPtr one, ProjectionPtr other) {
  return std::make_shared<Either>(std::move(one), std::move(other));
}

RowId CountTrue(const Projection& condition, RowId row_count) {
  RowId count = 0;
  std::vector<Cell> cells;
  for (size_t first = 0; first < row_count; first += kBatchSize) {
    const RowBatch batch = RowBatch(0, row_count).Slice(first, kBatchSize);
    cells.resize(batch.size());
    condition.Read({}, batch, cells.data());
    count += static_cast<RowId>(std::ranges::count_if(cells, &Cell::is_true));
  }
  return count;
}

}  // namespace tracepivot
