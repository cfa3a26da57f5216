// properties [FIRST_SEED COUNT]: compares the engine with the reference evaluator on random traces
// and random views. It has no test framework, so that it runs as Wasm too.

#include <cstdio>
#include <cstdlib>
#include <list>

#include "core/query/pivot/query_cache.h"
#include "tests/properties/checks.h"
#include "tests/properties/data_set_of_trace.h"
#include "tests/properties/distribution_check.h"
#include "tests/properties/random_query.h"
#include "tests/properties/standard_regex.h"

namespace tracepivot::reference {
namespace {

constexpr int kDefaultSeeds = 150;
constexpr int kLargeEvery = 25;

// The fast paths on, off, and mixed. A switch that is added to Tuning stops this from compiling
// until it is named here.
Tuning TuningOf(int index, bool is_large, Random& random) {
  Tuning tuning;
  if (index == 0) return tuning;
  auto& [batch_size, leading_rows, short_stretch, direct_arrays, streaks, partial_sort,
         reuse_stages, prune_groups] = tuning;
  batch_size = is_large ? random.Between(100, 700) : random.Between(1, 16);
  leading_rows = random.Between(1, is_large ? 100 : 6);
  short_stretch = leading_rows;
  for (bool* is_on : {&direct_arrays, &streaks, &partial_sort, &reuse_stages}) {
    *is_on = index > 1 && random.Percent(50);
  }
  prune_groups = index > 1;
  return tuning;
}

TraceShape ShapeOf(int seed, Random& random) {
  const bool is_nested = seed % 2 == 0;
  if (seed % kLargeEvery != 0) {
    return {random.Between(1, 60), random.Between(1, 4), random.Between(1, 4), 300, is_nested};
  }
  // More rows than a chunk of storage holds, and more groups than a batch.
  return {random.Between(4200, 5000), random.OneOf({40, 1500}), 20, 60'000, is_nested};
}

class Trial {
 public:
  explicit Trial(int seed)
      : random_(seed),
        shape_(ShapeOf(seed, random_)),
        baseline_(random_.OneOf({BaselineKind::kNone, BaselineKind::kNone,
                                 BaselineKind::kOtherTrace, BaselineKind::kOtherRange})),
        trace_(RandomTrace(random_, shape_)),
        data_(DataSetOf(trace_)),
        queries_(random_, shape_, baseline_) {
    if (baseline_ == BaselineKind::kOtherTrace) {
      TraceShape other = shape_;
      other.row_count = random_.Between(1, shape_.row_count);
      other.length += 100;
      other_trace_ = RandomTrace(random_, other);
      other_data_ = DataSetOf(other_trace_);
    }
    for (int index = 0; index < 3; ++index) {
      SessionWithView& session = sessions_.emplace_back(data_);
      session.cache().tuning = TuningOf(index, is_large(), random_);
      session.SetBaseline(other_data_);
      OpenLookups(session);
    }
  }

  [[nodiscard]] int view_count() const { return is_large() ? 4 : 8; }

  // Returns how many lines it compared.
  Result<size_t> CheckNextView() {
    const Query& query = queries_.Next();
    const Trace* baseline = other_data_ ? &other_trace_ : &trace_;
    Answer answer(query, trace_, baseline_ == BaselineKind::kNone ? nullptr : baseline);
    queries_.Expand(answer);
    const Expected expected(query, answer, baseline_ != BaselineKind::kNone);
    if (const Status status = Check(expected); !status) {
      return Fail(ErrorCode::kView, status.error().message, "\nThe view: ", expected.view_json);
    }
    return expected.tree.size() + expected.flat.size();
  }

 private:
  [[nodiscard]] bool is_large() const { return shape_.row_count > 1000; }

  Status Check(const Expected& expected) {
    const int thorough = random_.Below(sessions_.size());
    for (int index = 0; SessionWithView& session : sessions_) {
      Status status = CheckTree(session, expected, random_);
      if (status) status = CheckFlat(session, expected, random_);
      if (status && index == thorough) status = CheckSeries(session, expected, trace_, random_);
      if (status && index == thorough)
        status = CheckDistribution(session, expected, trace_, random_);
      if (status && index == thorough) status = CheckDrillDown(session, expected, random_);
      if (!status) return Fail(ErrorCode::kView, "tuning ", index, ", ", status.error().message);
      ++index;
    }
    if (!expected.is_compared || is_large() || random_.Percent(50)) return {};
    return CheckSymmetry(queries_.Changes(), data_, other_data_ ? other_data_ : data_);
  }

  Random random_;
  TraceShape shape_;
  BaselineKind baseline_;
  Trace trace_;
  Trace other_trace_;
  std::shared_ptr<DataSet> data_;
  std::shared_ptr<DataSet> other_data_;
  RandomQueries queries_;
  std::list<SessionWithView> sessions_;
};

int CheckSeeds(int first, int count) {
  LendStandardRegexes();
  int failures = 0;
  size_t views = 0;
  size_t lines = 0;
  for (int seed = first; seed < first + count; ++seed) {
    Trial trial(seed);
    for (int view = 0; view < trial.view_count(); ++view, ++views) {
      const Result<size_t> checked = trial.CheckNextView();
      lines += checked.value_or(0);
      if (checked) continue;
      std::printf("Seed %d, view %d, %s\n\n", seed, view, checked.error().message.c_str());
      ++failures;
      break;
    }
  }
  std::printf("%d seeds, %zu views, %zu lines: %d seeds failed.\n", count, views, lines, failures);
  return failures == 0 && lines > 0 ? 0 : 1;
}

}  // namespace
}  // namespace tracepivot::reference

int main(int argc, char** argv) {
  return tracepivot::reference::CheckSeeds(
      argc > 1 ? std::atoi(argv[1]) : 1,
      argc > 2 ? std::atoi(argv[2]) : tracepivot::reference::kDefaultSeeds);
}
