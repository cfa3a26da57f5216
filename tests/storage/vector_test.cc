#include "core/storage/vector.h"

#include <gtest/gtest.h>

namespace tracepivot {
namespace {

Vector VectorOf(const std::vector<Number>& values, bool is_real) {
  Vector vector(values.size(), is_real);
  for (size_t i = 0; i < values.size(); ++i) vector.Set(i, values[i]);
  return vector;
}

TEST(Vector, GrowsByNulls) {
  Vector vector = VectorOf({7, 7, 7}, false);
  vector.Resize(1);
  vector.Resize(3);
  EXPECT_TRUE(vector[1].is_null() && vector[2].is_null());
}

TEST(Vector, IntegersReachABoundThatTheyTouch) {
  const Vector values = VectorOf({-5, Number(), 3, 9}, false);
  EXPECT_TRUE(values.MayReach(Cell::Integer(9), true));
  EXPECT_FALSE(values.MayReach(Cell::Integer(10), true));
  EXPECT_TRUE(values.MayReach(Cell::Integer(-5), false));
  EXPECT_FALSE(values.MayReach(Cell::Integer(-6), false));
  EXPECT_FALSE(values.MayReach(Cell::Integer(-INT64_MAX), false));
}

TEST(Vector, RealsReachABoundThatTheyTouch) {
  const Vector values = VectorOf({-5.5, Number(), 0.0, 9.25}, true);
  EXPECT_TRUE(values.MayReach(Cell::Real(9.25), true));
  EXPECT_FALSE(values.MayReach(Cell::Real(9.5), true));
  EXPECT_TRUE(values.MayReach(Cell::Real(-5.5), false));
  EXPECT_FALSE(values.MayReach(Cell::Real(-5.75), false));
  EXPECT_TRUE(VectorOf({0.0, 1.0}, true).MayReach(Cell::Real(0), false));
}

}  // namespace
}  // namespace tracepivot
