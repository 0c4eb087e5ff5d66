#include "gallium/lanepipe/shader/math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <vector>

#include "gallium/jit/builder.h"

namespace lp::driver {
namespace {

using jit::F32;

constexpr float infinity = std::numeric_limits<float>::infinity();

std::vector<float> run(FunctionRef<F32(F32)> function, std::vector<float> values) {
  const size_t count = values.size();
  values.resize(count + jit::max_lanes);
  jit::Builder b("math");
  const auto data = b.argument<jit::Ptr>(0);
  b.for_range(0, count, b.lanes(),
              [&](jit::U32 i) { b.store_lanes(data.at(i, 4), function(b.load_lanes<F32>(data.at(i, 4)))); });
  const jit::FloatMode mode;
  (*b.finish())(values.data());
  values.resize(count);
  return values;
}

enum class Error { absolute, relative };

double worst(Error kind, FunctionRef<F32(F32)> function, double (*reference)(double), double low, double high) {
  std::vector<float> inputs(20001);
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = float(low + (high - low) * double(i) / 20000);
  const std::vector<float> results = run(function, inputs);
  double error = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const double wanted = reference(inputs[i]);
    const double scale = kind == Error::relative && wanted != 0 ? std::abs(wanted) : 1;
    if (std::isnan(results[i])) return infinity;
    error = std::max(error, std::abs(results[i] - wanted) / scale);
  }
  return error;
}

TEST(ShaderMath, StaysWithinItsErrorBounds) {
  const auto inverse_sqrt = [](double x) { return 1 / std::sqrt(x); };
  EXPECT_LT(worst(Error::relative, &emit_inverse_sqrt, inverse_sqrt, 1e-37, 4), 1e-7);
  EXPECT_LT(worst(Error::relative, &emit_inverse_sqrt, inverse_sqrt, 4, 3e38), 1e-7);
  EXPECT_LT(worst(Error::relative, &emit_exp2, std::exp2, -125, 127.99), 2e-7);
  EXPECT_LT(worst(Error::relative, &emit_log2, std::log2, 0.01, 4), 4e-7);
  EXPECT_LT(worst(Error::relative, &emit_log2, std::log2, 4, 1e38), 4e-7);
  EXPECT_LT(worst(Error::absolute, &emit_sin, std::sin, -10000, 10000), 3e-7);
  EXPECT_LT(worst(Error::absolute, &emit_cos, std::cos, -10000, 10000), 3e-7);
  const auto arc_tangent = [](F32 y) { return emit_atan2(y, 1.0F); };
  EXPECT_LT(worst(Error::relative, arc_tangent, std::atan, -20, 20), 1e-6);
}

TEST(ShaderMath, IsExactWhereShadersCountOnIt) {
  EXPECT_EQ(run(&emit_exp2, {0, 10, -3, 200, -infinity}), (std::vector<float>{1, 1024, 0.125, infinity, 0}));
  EXPECT_EQ(run(&emit_log2, {1, 1024, 0.125, 0, infinity}), (std::vector<float>{0, 10, -3, -infinity, infinity}));
  EXPECT_EQ(run(&emit_inverse_sqrt, {1, 4, 0.0625}), (std::vector<float>{1, 0.5, 4}));
  EXPECT_EQ(run([](F32 x) { return x * emit_inverse_sqrt(x * x); }, {0, -2}), (std::vector<float>{0, -1}));
  EXPECT_TRUE(std::isnan(run(&emit_log2, {-1})[0]));
  EXPECT_EQ(run(&emit_cos, {0})[0], 1);
  EXPECT_EQ(run([](F32 y) { return emit_pow(y * 0.0F, y); }, {0, 0.1F, -1}), (std::vector<float>{1, 0, infinity}));
  EXPECT_EQ(run([](F32 x) { return emit_pow(x, 3.0F); }, {-2})[0], -8);
  EXPECT_EQ(run([](F32 x) { return emit_atan2(0.0F, x); }, {1, 0, -1}),
            (std::vector<float>{0, 0, std::numbers::pi_v<float>}));
}

TEST(ShaderMath, ExactQuotientsComeOutExact) {
  std::vector<float> numbers(300);
  std::iota(numbers.begin(), numbers.end(), 1);
  for (const float n : numbers) {
    ASSERT_EQ(run([&](F32 x) { return emit_divide(x * n, n); }, numbers), numbers) << "by the constant " << n;
    ASSERT_EQ(run([&](F32 y) { return emit_divide(y * -n, y); }, numbers), std::vector(numbers.size(), -n));
  }
}

TEST(ShaderMath, DividesZeroAndInfinity) {
  EXPECT_EQ(run([](F32 y) { return emit_divide(min(y + 2.0F, 2.0F), y); }, {0, -0.0F, infinity}),
            (std::vector<float>{infinity, -infinity, 0}));
  EXPECT_EQ(run([](F32 x) { return emit_divide(x, 41.0F); }, {0, -infinity}), (std::vector<float>{0, -infinity}));
  EXPECT_EQ(run([](F32 x) { return emit_divide(x, 0.0F); }, {1, -1}), (std::vector<float>{infinity, -infinity}));
  EXPECT_TRUE(std::isnan(run([](F32 x) { return emit_divide(x, x); }, {0})[0]));
}

TEST(ShaderMath, SinesNeverLeaveTheUnitRange) {
  std::vector<float> angles{1e7F, -3e12F, 1e38F};
  for (int i = -5000; i < 5000; ++i) angles.push_back(std::numbers::pi_v<float> / 2 + float(i) * 2e-7F);
  for (const float sine : run(&emit_sin, angles)) ASSERT_LE(std::abs(sine), 1);
  for (const float cosine : run(&emit_cos, angles)) ASSERT_LE(std::abs(cosine), 1);
}

}  // namespace
}  // namespace lp::driver
