#include "core/query/pivot/accumulator.h"

#include <algorithm>
#include <utility>

namespace tracepivot {

bool SharesState(const Expr& a, const Expr& b) {
  const auto state_of = [](AggregateOp op) {
    return op == AggregateOp::kAvg ? AggregateOp::kSum : op;
  };
  return state_of(a.aggregate) == state_of(b.aggregate) && a.args == b.args;
}

Accumulator* FindAccumulator(std::span<const Accumulated> among, const Expr& aggregate) {
  for (const Accumulated& entry : among) {
    if (SharesState(*entry.aggregate, aggregate)) return entry.accumulator.get();
  }
  return nullptr;
}

void Accumulation::Include(const ExprPtr& aggregate) {
  for (const Running& other : running_) {
    if (SharesState(*other.aggregate, *aggregate)) return;
  }
  Start(aggregate, !aggregate->args.empty() && aggregate->args[0]->type().is_real);
}

void Accumulation::Start(const ExprPtr& aggregate, bool real_input) {
  const auto make = aggregate->aggregate >= AggregateOp::kDistinct ? MakeCollectingAccumulator
                                                                   : MakeMergingAccumulator;
  running_.push_back({{aggregate, make({*aggregate, real_input, tuning_})}, real_input});
}

size_t Accumulation::StretchFor(AtomId atom_count) const {
  // Chosen on the benchmark's "Group by user".
  constexpr size_t kAtomsForEachBatch = 512;
  constexpr size_t kMostBatches = 512;
  if (atom_count < 8 * tuning_.batch_size) return tuning_.batch_size;
  return tuning_.batch_size * std::clamp<size_t>(atom_count / kAtomsForEachBatch, 2, kMostBatches);
}

void Accumulation::Add(RowBatch rows, const RowContext& context, std::span<const AtomId> atoms,
                       AtomId atom_count) {
  std::vector<Vector> inputs;
  for (Running& running : running_) {
    running.accumulator->Grow(atom_count);
    for (size_t first = 0; first < rows.size(); first += tuning_.batch_size) {
      if (running.outgrown || running.accumulator->IsSettled()) break;
      const RowDomain batch(rows.Slice(first, tuning_.batch_size), context);
      inputs.clear();
      for (const ExprPtr& arg : running.aggregate->args) inputs.push_back(Evaluate(arg, batch));
      if (running.real_input) inputs[0].ConvertToReal();
      running.outgrown = !inputs.empty() && inputs[0].has_wide();
      if (running.outgrown) break;
      running.accumulator->Add(inputs, atoms.subspan(first, batch.size()), context.read);
    }
  }
}

void Accumulation::EndPass(AtomId atom_count, std::vector<Accumulated>& finished) {
  for (Running& running : std::exchange(running_, {})) {
    if (running.outgrown) {
      Start(running.aggregate, true);
      continue;
    }
    running.accumulator->Grow(atom_count);
    finished.push_back({running.aggregate, std::move(running.accumulator)});
  }
}

}  // namespace tracepivot
