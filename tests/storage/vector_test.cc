#include "core/storage/vector.h"

#include <gtest/gtest.h>

namespace tracepivot {
namespace {

Vector VectorOf(const std::vector<Number>& values, bool is_real) {
  Vector vector(values.size(), is_real);
  for (size_t i = 0; i < values.size(); ++i) vector.Set(i, values[i]);
  return vector;
}

bool MayReach(const Vector& values, Cell bound, bool upwards) {
  Vector blocks(0, values.is_real());
  for (size_t i = 0; i < Vector::kBlock; ++i) blocks.Append(values);
  return blocks.SkipShortOf(bound, upwards, 0) < blocks.size();
}

TEST(Vector, SkipsToTheBlockThatReachesABoundOrIsPartial) {
  Vector values((4 * Vector::kBlock) + 3, false, Cell::Integer(1));
  values[(2 * Vector::kBlock) + 5] = Cell::Integer(9);
  EXPECT_EQ(values.SkipShortOf(Cell::Integer(9), true, 0), 2 * Vector::kBlock);
  EXPECT_EQ(values.SkipShortOf(Cell::Integer(9), true, 3 * Vector::kBlock), 4 * Vector::kBlock);
  EXPECT_EQ(values.SkipShortOf(Cell::Integer(9), true, 5 * Vector::kBlock), values.size());
}

TEST(Vector, GrowsByNulls) {
  Vector vector = VectorOf({7, 7, 7}, false);
  vector.Resize(1);
  vector.Resize(3);
  EXPECT_TRUE(vector[1].is_null() && vector[2].is_null());
}

TEST(Vector, IntegersReachABoundThatTheyTouch) {
  const Vector values = VectorOf({-5, Number(), 3, 9}, false);
  EXPECT_TRUE(MayReach(values, Cell::Integer(9), true));
  EXPECT_FALSE(MayReach(values, Cell::Integer(10), true));
  EXPECT_TRUE(MayReach(values, Cell::Integer(-5), false));
  EXPECT_FALSE(MayReach(values, Cell::Integer(-6), false));
  EXPECT_FALSE(MayReach(values, Cell::Integer(-INT64_MAX), false));
}

TEST(Vector, RealsReachABoundThatTheyTouch) {
  const Vector values = VectorOf({-5.5, Number(), 0.0, 9.25}, true);
  EXPECT_TRUE(MayReach(values, Cell::Real(9.25), true));
  EXPECT_FALSE(MayReach(values, Cell::Real(9.5), true));
  EXPECT_TRUE(MayReach(values, Cell::Real(-5.5), false));
  EXPECT_FALSE(MayReach(values, Cell::Real(-5.75), false));
  EXPECT_TRUE(MayReach(VectorOf({0.0, 1.0}, true), Cell::Real(0), false));
}

}  // namespace
}  // namespace tracepivot
