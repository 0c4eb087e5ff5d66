// What the builder promises about results, memory and calls, on every back end.

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <fstream>
#include <limits>
#include <numeric>
#include <random>
#include <string>

#include "gallium/jit/builder.h"
#include "gallium/jit/targets.h"

namespace lp::jit {
namespace {

template <typename T>
using Row = std::array<T, max_lanes>;

/// Applies an operation to two rows of numbers.
template <typename Result, typename T>
Row<typename Result::Scalar> apply(Target target, Result (*operation)(T, T), Row<typename T::Scalar> x,
                                   Row<typename T::Scalar> y = {}) {
  Builder b("apply", target);
  const T first = b.load_lanes<T>(b.argument<Ptr>(0));
  b.store_lanes(b.argument<Ptr>(2), operation(first, b.load_lanes<T>(b.argument<Ptr>(1))));
  Row<typename Result::Scalar> result{};
  (*b.finish())(x.data(), y.data(), result.data());
  std::fill(result.begin() + 8, result.end(), 0);
  return result;
}

LP_ON_EACH_TARGET(Routines);

TEST_P(Routines, DivideIntegersWithoutTraps) {
  constexpr int32_t lowest = std::numeric_limits<int32_t>::min();
  const Row<int32_t> x{7, -7, 7, lowest, lowest, 0x7fffffff};
  const Row<int32_t> y{2, 2, 0, -1, 3, 0x7ffffffe, 1, 1};
  EXPECT_EQ(apply(
                GetParam(), +[](I32 a, I32 b) { return a / b; }, x, y),
            (Row<int32_t>{3, -3, -1, lowest, lowest / 3, 1}));
  EXPECT_EQ(apply(
                GetParam(), +[](I32 a, I32 b) { return a % b; }, x, y),
            (Row<int32_t>{1, -1, 7, 0, lowest % 3, 1}));
}

TEST_P(Routines, DivideExactlyAroundEveryMultiple) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 96; ++round) {
    Row<uint32_t> x{}, y{}, quotients{}, signed_quotients{};
    for (unsigned lane = 0; lane < 8; ++lane) {
      y[lane] = std::max<uint32_t>(random() >> round % 32, 1);
      x[lane] = (lane < 2 ? UINT32_MAX : random()) / y[lane] * y[lane] - lane % 2;
      quotients[lane] = x[lane] / y[lane];
      signed_quotients[lane] = int64_t{static_cast<int32_t>(x[lane])} / static_cast<int32_t>(y[lane]);
    }
    ASSERT_EQ(apply(
                  GetParam(), +[](U32 a, U32 b) { return a / b; }, x, y),
              quotients);
    ASSERT_EQ(apply(
                  GetParam(), +[](U32 a, U32 b) { return U32(I32(a) / I32(b)); }, x, y),
              signed_quotients);
  }
}

TEST_P(Routines, ComposeOperationsAsTheHostComputesThem) {
  std::mt19937_64 random(1);
  for (unsigned round = 0; round < 20; ++round) {
    Row<uint64_t> x{}, y{}, quotients{}, mixed{};
    for (unsigned lane = 0; lane < 8; ++lane) {
      x[lane] = random() >> lane;
      y[lane] = random() >> (3 * round + lane % 4) | 1;
      quotients[lane] = x[lane] / y[lane];
      const auto a = static_cast<uint32_t>(x[lane]), b = static_cast<uint32_t>(y[lane]);
      mixed[lane] = (a / b + std::countl_zero(b)) | (uint64_t{a} * b & ~uint64_t{0xffffffff});
    }
    const auto mix = [](U64 p, U64 q) {
      const U32 a = low_word(p), b = low_word(q);
      return join_words(a / b + count_leading_zeros(b), mul_high(a, b));
    };
    ASSERT_EQ(apply(
                  GetParam(), +[](U64 a, U64 b) { return a / b; }, x, y),
              quotients);
    ASSERT_EQ(apply(GetParam(), +mix, x, y), mixed);
  }
}

TEST_P(Routines, RoundLongIntegersToFloatsOnce) {
  constexpr uint64_t tie = (uint64_t{1} << 62) + (uint64_t{1} << 38);
  const Row<uint64_t> x{tie, tie + 1, tie - 1, -tie, -tie - 1, 1 - tie, ~uint64_t{0}, (1 << 24) + 1};
  Row<float> from_unsigned{}, from_signed{};
  for (unsigned lane = 0; lane < 8; ++lane) {
    from_unsigned[lane] = static_cast<float>(x[lane]);
    from_signed[lane] = static_cast<float>(static_cast<int64_t>(x[lane]));
  }
  EXPECT_EQ(apply(
                GetParam(), +[](U64 a, U64) { return to_f32(a); }, x),
            from_unsigned);
  EXPECT_EQ(apply(
                GetParam(), +[](U64 a, U64) { return to_f32(I64(a)); }, x),
            from_signed);
  EXPECT_EQ(apply(GetParam(), +[](F64 a, F64) { return to_u64(a); }, {0x1.8p63, 7.9}),
            (Row<uint64_t>{uint64_t{3} << 62, 7}));
}

TEST_P(Routines, RoundAMultiplyAddOnce) {
  // The product is a tie, and the addend is too small for a double to keep.
  const auto operation = +[](F32 a, F32 b) { return fma(a, 1 + 0x1p-12F, b); };
  constexpr float x = 1 + 0x1p-12F, even = 1 + 0x1p-11F, odd = even + 0x1p-23F;
  EXPECT_EQ(apply(GetParam(), operation, {x, x, x, -x, -x}, {0, 0x1p-80F, -0x1p-80F, 0x1p-80F, -0x1p-80F}),
            (Row<float>{even, odd, even, -even, -odd}));
}

TEST_P(Routines, DefineEveryConversion) {
  const Row<float> x{NAN, 3e9f, -1.5f, 2.5f, 65520.0f, 0x1p-24f, 1e-40f, -3e9f};
  constexpr uint32_t none = 0x80000000;
  EXPECT_EQ(apply(
                GetParam(), +[](F32 a, F32) { return U32(round_to_i32(a)); }, x),
            (Row<uint32_t>{none, none, -2u, 2, 65520, 0, 0, none}));
  EXPECT_EQ(apply(
                GetParam(), +[](F32 a, F32) { return to_u32(a); }, x),
            (Row<uint32_t>{none, 3000000000, -1u, 2, 65520, 0, 0, none}));
  EXPECT_EQ(apply(
                GetParam(), +[](F32 a, F32) { return to_half(a); }, x),
            (Row<uint32_t>{0x7e00, 0x7c00, 0xbe00, 0x4100, 0x7c00, 1, 0, 0xfc00}));
  EXPECT_EQ(apply(
                GetParam(), +[](F32 a, F32) { return clamp(a, 0.0f, 1.0f); }, x),
            (Row<float>{0, 1, 0, 1, 1, 0x1p-24f, 0, 0}));
}

TEST_P(Routines, TouchNoMemoryOutsideAMask) {
  const size_t page = getpagesize();
  auto* const pages =
      static_cast<uint32_t*>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page / 4, page, PROT_NONE), 0);
  uint32_t* const last_three = pages + page / 4 - 3;
  std::iota(last_three, last_three + 3, 1);

  Builder b("masked", GetParam());
  const Ptr data = b.argument<Ptr>(0);
  const I32 offsets = b.lane_index() * 4;
  const Bool inside = b.lane_index() < b.argument<I32>(1);
  const U32 sum = b.load_lanes_masked<U32>(data, inside) + b.gather<U32>(data, offsets, inside);
  b.store_lanes(data, sum, inside);
  b.scatter(data, offsets + 1, sum, inside, Element::u8);
  b.prefetch(data + 64);
  EXPECT_EQ((*b.finish(reduce_max(sum)))(last_three, 3), 6u);
  EXPECT_EQ(last_three[2], 0x0606u);
  munmap(pages, 2 * page);
}

TEST_P(Routines, KeepTheirValuesAndLocalsAcrossCalls) {
  const auto build = [](const Routine* inner) {
    Builder b("nested", GetParam());
    const U32 seed = b.argument<U32>(0);
    const U32 own = U32(b.lane_index()) + seed;
    const Ptr local = b.local(4);
    b.store(local, seed);
    const U32 below = inner ? b.call(Routine::run, {Ptr(inner).value(), (seed * 10).value()}) : 0;
    return b.finish(below + extract(own, 3) + b.load<U32>(local));
  };
  const auto inner = build(nullptr);
  EXPECT_EQ((*build(inner.get()))(1), 23u + 5u);
}

TEST_P(Routines, LeaveNoPageWritableAndExecutable) {
  const auto routine = Builder("empty", GetParam()).finish(7);
  EXPECT_EQ((*routine)(), 7u);
  std::ifstream maps("/proc/self/maps");
  ASSERT_TRUE(maps);
  for (std::string line; std::getline(maps, line);) EXPECT_EQ(line.find(" rwx"), std::string::npos) << line;
}

TEST(Folding, IgnoresTheCallersRoundingAndRestoresIt) {
  volatile float tiny = 0x1p-30f;
  std::fesetround(FE_UPWARD);
  const F32 folded = F32(1.0f) + F32(float{tiny});
  const volatile float host = 1.0f + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(folded.constant(), 1.0f);
  EXPECT_GT(float{host}, 1.0f);
}

}  // namespace
}  // namespace lp::jit
