// Barriers, atomic operations and the clock, on every back end.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/targets.h"

namespace lp::jit {
namespace {

using Row = std::array<uint32_t, max_lanes>;

LP_ON_EACH_TARGET(Cooperation);

TEST_P(Cooperation, InstancesMeetAtBarriersInLoops) {
  constexpr unsigned invocations = 128;
  Builder b("prefix sums", GetParam());
  const Ptr shared = b.argument<Ptr>(0);
  const U32 index = b.argument<U32>(3) * lanes() + U32(b.lane_index());
  const ScratchArray own(b, 1);
  own.store(0, index * 1000000);
  Var<U32> distance(b, 1);
  b.loop([&] {
    b.break_if(distance.get() >= b.argument<U32>(1));
    const U32 sum =
        b.gather<U32>(shared, I32(index * 4)) + b.gather<U32>(shared, I32((index - distance) * 4), index >= distance);
    b.barrier();
    b.scatter(shared, I32(index * 4), sum);
    b.barrier();
    distance *= 2;
  });
  b.scatter(shared, I32(index * 4), b.gather<U32>(shared, I32(index * 4)) + own.load(0));

  std::array<uint32_t, invocations> data;
  std::iota(data.begin(), data.end(), 0);
  b.finish()->run_together(invocations / lanes(), data.data(), invocations);
  for (unsigned i = 0; i < invocations; ++i) ASSERT_EQ(data[i], i * (i + 1) / 2 + i * 1000000);
}

TEST_P(Cooperation, AnInstanceThatEndsEarlyHoldsNobodyUp) {
  Builder b("turns", GetParam());
  const Ptr log = b.argument<Ptr>(0);
  const U32 instance = b.argument<U32>(3);
  b.for_range(0, instance + 1, [&](U32) {
    b.store(log, b.load<U32>(log) * 10 + instance + 1);
    b.barrier();
  });
  const std::unique_ptr<Routine> routine = b.finish(7);
  uint32_t turns = 0;
  routine->run_together(3, &turns);
  EXPECT_EQ(turns, 123'23'3U);
  turns = 0;
  EXPECT_EQ((*routine)(&turns, 0, 0, 3), 7U);
  EXPECT_EQ(turns, 4444U);
}

TEST_P(Cooperation, StrandsLoseNoAtomicUpdateAndShareABarrier) {
  constexpr unsigned strands = 2;
  constexpr unsigned instances = 3;
  Builder b("count", GetParam());
  const Ptr words = b.argument<Ptr>(0);
  b.weave(strands, [&](U32 strand) {
    b.atomic(words, 0, {Atomic::add, 1}, true, Sharing::none);
    b.barrier();
    b.store(words.at(b.argument<U32>(3) * strands + strand + 1, 4), b.load<U32>(words));
  });
  std::array<uint32_t, 1 + instances * strands> counts{};
  b.finish()->run_together(instances, counts.data());
  for (const uint32_t count : counts) EXPECT_EQ(count, instances * strands * lanes());
}

constexpr uint32_t signalling_nan = 0xff800001;

uint32_t plain_update(Atomic kind, uint32_t old, uint32_t operand, uint32_t expected) {
  const bool picks = kind == Atomic::fmin || kind == Atomic::fmax;
  if (picks && (old == signalling_nan || operand == signalling_nan)) return signalling_nan;
  const auto real = [](uint32_t word) { return std::bit_cast<float>(word); };
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  switch (kind) {
    case Atomic::add: return old + operand;
    case Atomic::smin: return std::min<int32_t>(old, operand);
    case Atomic::smax: return std::max<int32_t>(old, operand);
    case Atomic::umin: return std::min(old, operand);
    case Atomic::umax: return std::max(old, operand);
    case Atomic::bit_and: return old & operand;
    case Atomic::bit_or: return old | operand;
    case Atomic::bit_xor: return old ^ operand;
    case Atomic::exchange: return operand;
    case Atomic::compare_exchange: return old == expected ? operand : old;
    case Atomic::fadd: return bits(real(old) + real(operand));
    case Atomic::fmin: return bits(std::fmin(real(old), real(operand)));
    case Atomic::fmax: return bits(std::fmax(real(old), real(operand)));
    default: return real(old) == real(expected) ? operand : old;
  }
}

TEST_P(Cooperation, AtomicsActLaneByLane) {
  struct Data {
    Row memory, offsets, operands, expected, results;
  };
  std::mt19937 random(1);
  for (unsigned variant = 0; variant <= 2 * static_cast<unsigned>(Atomic::fcompare_exchange) + 1; ++variant) {
    const auto kind = static_cast<Atomic>(variant / 2);
    Builder b("atomic", GetParam());
    const auto row = [&](int64_t index) { return b.argument<Ptr>(0) + index * int64_t{sizeof(Row)}; };
    b.when(b.from_bits(b.argument<U32>(1)), [&] {
      const AtomicOperation operation{kind, b.load_lanes<U32>(row(2)), b.load_lanes<U32>(row(3))};
      b.store_lanes(row(4), b.atomic(row(0), b.load_lanes<I32>(row(1)), operation, b.from_bits(b.argument<U32>(2)),
                                     static_cast<Sharing>(variant % 2)));
    });
    const std::unique_ptr<Routine> routine = b.finish();

    for (unsigned trial = 0; trial < 40; ++trial) {
      const std::array<float, 6> numbers{1.5F, -2, 0.1F, 1e7F, std::nanf(""), std::bit_cast<float>(signalling_nan)};
      const size_t choices = kind == Atomic::fadd ? 4 : numbers.size();
      const auto word = [&] { return std::bit_cast<uint32_t>(numbers[random() % choices]); };
      Data data{};
      for (Row* filled : {&data.memory, &data.operands, &data.expected}) std::ranges::generate(*filled, word);
      std::ranges::generate(data.offsets, [&] { return 8 + 4 * (random() % (1 + trial % 3)); });
      const std::array<uint32_t, 2> masks{trial % 4 ? static_cast<uint32_t>(random()) : ~0U,
                                          trial % 5 ? ~0U : static_cast<uint32_t>(random())};
      Data plain = data;
      for (unsigned lane = 0; lane < lanes(); ++lane) {
        if (!((masks[0] & masks[1]) >> lane & 1)) continue;
        uint32_t& target = plain.memory[plain.offsets[lane] / 4];
        plain.results[lane] = target;
        target = plain_update(kind, target, plain.operands[lane], plain.expected[lane]);
      }
      (*routine)(&data, masks[0], masks[1]);
      ASSERT_EQ(data.memory, plain.memory) << variant;
      ASSERT_EQ(data.results, plain.results) << variant;
    }
  }
}

TEST_P(Cooperation, ThreadsLoseNoAtomicUpdate) {
  constexpr unsigned rounds = 20000;
  Builder b("count", GetParam());
  b.for_range(0, rounds, [&](U32 round) {
    b.atomic(b.argument<Ptr>(0), (b.lane_index() & I32(round & 1)) * 4, {Atomic::add, 1});
    b.fence();
  });
  const std::unique_ptr<Routine> routine = b.finish();
  std::array<uint32_t, 2> counts{};
  std::thread other([&] { (*routine)(&counts); });
  (*routine)(&counts);
  other.join();
  EXPECT_EQ(counts, (std::array{rounds * lanes() / 2 * 3, rounds * lanes() / 2}));
}

TEST_P(Cooperation, TheClockMovesOn) {
  Builder b("clock", GetParam());
  const U64 start = b.clock();
  Var<U64> now(b, start);
  b.for_range(0, 100'000'000, [&](U32) {
    now = b.clock();
    b.break_if(now.get() != start);
  });
  EXPECT_EQ((*b.finish(select(now.get() > start, U32(1), U32(0))))(), 1U);
}

}  // namespace
}  // namespace lp::jit
