#include "core/query/pivot/accumulator.h"

#include <algorithm>

namespace tracepivot {
namespace {

std::unique_ptr<Accumulator> MakeAccumulator(const AccumulatorShape& shape) {
  return shape.aggregate.aggregate >= AggregateOp::kDistinct ? MakeCollectingAccumulator(shape)
                                                             : MakeMergingAccumulator(shape);
}

// Stops early, with `outgrown` set, at an integer that the accumulator's shape cannot take.
Steps AddRows(const AccumulatorShape& shape, const RowsToAdd& part, size_t batch_size,
              Accumulator& accumulator, bool& outgrown) {
  const std::vector<AtomId> zeros(part.atoms.empty() ? batch_size : 0);
  std::vector<Vector> inputs(shape.aggregate.args.size());
  for (size_t first = 0; first < part.rows.size() && !outgrown; first += batch_size) {
    const RowDomain batch(part.rows.Slice(first, batch_size), part.context);
    for (size_t arg = 0; arg < inputs.size(); ++arg) {
      inputs[arg] = Evaluate(shape.aggregate.args[arg], batch);
    }
    if (shape.real_input) inputs[0].ConvertToReal();
    outgrown = !inputs.empty() && inputs[0].has_wide();
    const AtomId* atoms = part.atoms.empty() ? zeros.data() : &part.atoms[first];
    if (!outgrown) accumulator.Add(inputs, {atoms, batch.size()}, part.context.read);
    co_yield kPause;
  }
  co_return Status();
}

}  // namespace

bool SharesState(const Expr& a, const Expr& b) {
  const auto state_of = [](AggregateOp op) {
    return op == AggregateOp::kAvg ? AggregateOp::kSum : op;
  };
  return state_of(a.aggregate) == state_of(b.aggregate) && a.args == b.args;
}

Steps Accumulate(const Expr& aggregate, std::span<const RowsToAdd> parts, AtomId atom_count,
                 Tuning tuning, std::unique_ptr<Accumulator>& out) {
  AccumulatorShape shape{aggregate, !aggregate.args.empty() && aggregate.args[0]->type().is_real,
                         atom_count, 0};
  for (const RowsToAdd& part : parts) shape.row_count += part.rows.size();
  // If arithmetic on a row outgrows 64 bits, the pass starts again in reals.
  for (bool outgrown = true; outgrown; shape.real_input = true) {
    outgrown = false;
    out = MakeAccumulator(shape);
    for (const RowsToAdd& part : parts) {
      co_await AddRows(shape, part, tuning.batch_size, *out, outgrown);
    }
  }
  out->Finish();
  co_return Status();
}

}  // namespace tracepivot
