#include "core/query/pivot/accumulator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/query/regions/region_clipper.h"

namespace tracepivot {
namespace {

// Those of a column, also when it has a condition.
const Decimals* DecimalsOf(const Expr& input) {
  if (input.op == Op::kWhere) return DecimalsOf(*input.args[0]);
  return input.op == Op::kColumn ? input.projection->decimals() : nullptr;
}

ExprPtr DigitsOf(const Expr& input) {
  Expr digits{.op = input.op, .meaning = {kIntegerType}, .args = input.args};
  if (input.op == Op::kWhere) {
    digits.args[0] = DigitsOf(*input.args[0]);
  } else {
    digits.projection = input.projection->decimals()->digits;
  }
  return std::make_shared<const Expr>(std::move(digits));
}

std::unique_ptr<Accumulator> MakeAccumulator(const AccumulatorShape& shape) {
  using enum AggregateOp;
  const AggregateOp op = shape.aggregate.aggregate;
  if (op == kStddev) return MakeDeviationAccumulator();
  if (op >= kDistinct) return MakeCollectingAccumulator(shape);
  const bool picks = op == kMin || op == kMax || op == kUnique;
  return picks ? MakePickingAccumulator(shape) : MakeSummingAccumulator(shape);
}

bool GainsFromDigits(AggregateOp op) {
  return op == AggregateOp::kSum || op == AggregateOp::kAvg || op == AggregateOp::kPercentile;
}

// Adds each piece of each row to busy() or wall(), as an interval of its own.
void AddPieces(const RegionClipper& clipper, std::span<const Vector> inputs,
               std::span<const AtomId> atoms, Accumulator& covered) {
  std::array<Vector, 3> pieces;  // Starts, durations and lanes.
  std::vector<AtomId> piece_atoms;
  for (Vector& input : pieces) input.Resize(atoms.size());
  for (size_t i = 0; i < atoms.size(); ++i) {
    if (inputs[0][i].is_null() || inputs[1][i].is_null()) continue;
    clipper.ForEachPiece(i, [&](TimeRange piece) {
      const size_t next = piece_atoms.size();
      pieces[0][next] = Cell::Integer(piece.start);
      pieces[1][next] = Cell::Integer(piece.end - piece.start);
      pieces[2][next] = inputs[2][i];
      piece_atoms.push_back(atoms[i]);
      if (piece_atoms.size() == atoms.size())
        covered.Add(pieces, std::exchange(piece_atoms, {}), {});
    });
  }
  covered.Add(pieces, piece_atoms, {});
}

}  // namespace

void CountRows(std::span<const AtomId> atoms, AtomId atom_count, RowCounts& counts) {
  counts.resize(atom_count);
  uint32_t* const by_atom = counts.data();
  if (atom_count == 1) {
    by_atom[0] += static_cast<uint32_t>(atoms.size());
    return;
  }
#pragma unroll 4
  for (const AtomId atom : atoms) ++by_atom[atom];
}

void Accumulator::MergeEach(const Expr& aggregate, const AtomId* atoms,
                            std::span<const uint32_t> ends, double* out) {
  for (uint32_t first = 0; const uint32_t end : ends) {
    *out++ = Merge(aggregate, {atoms + std::exchange(first, end), atoms + end}).ToDouble();
  }
}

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
  AccumulatorShape shape{*aggregate, real_input, std::nullopt, *rows_, tuning_};
  std::vector<ExprPtr> inputs = aggregate->args;
  if (const Decimals* decimals =
          GainsFromDigits(aggregate->aggregate) ? DecimalsOf(*inputs[0]) : nullptr) {
    shape.real_input = false;
    shape.divisor = decimals->divisor;
    inputs[0] = DigitsOf(*inputs[0]);
  }
  running_.push_back({{aggregate, MakeAccumulator(shape)}, std::move(inputs), shape.real_input});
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
      const RowBatch slice = rows.Slice(first, tuning_.batch_size);
      const RowDomain batch(slice, context);
      inputs.clear();
      for (const ExprPtr& arg : running.inputs) inputs.push_back(Evaluate(arg, batch));
      if (running.real_input) inputs[0].ConvertToReal();
      running.outgrown = !inputs.empty() && inputs[0].has_wide();
      if (running.outgrown) break;
      const std::span<const AtomId> own = atoms.subspan(first, slice.size());
      if (context.regions != nullptr && running.aggregate->aggregate == AggregateOp::kCovered) {
        AddPieces(RegionClipper(context, slice), inputs, own, *running.accumulator);
      } else {
        running.accumulator->Add(inputs, own, context.read);
      }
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
