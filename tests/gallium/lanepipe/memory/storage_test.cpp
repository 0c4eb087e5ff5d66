#include "gallium/lanepipe/memory/storage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <span>

#include "gallium/lanepipe/texel/rig.h"
#include "util/bits.h"

namespace lp::driver {
namespace {

using namespace jit;

struct Operands {
  StorageDescriptor descriptor;
  std::array<uint32_t, max_lanes> indices;
  Block stored;
  Block loaded;
};

/// Loads, and then stores, at `4 * index + argument 1`, under the mask in argument 2.
std::unique_ptr<Routine> swap_routine(Target target, unsigned components, bool uniform) {
  Builder b("storage", target);
  const auto field = [&](size_t offset) { return b.argument<Ptr>(0) + static_cast<int64_t>(offset); };
  const Storage storage = Storage::buffer(b, field(offsetof(Operands, descriptor)));
  const Ptr indices = field(offsetof(Operands, indices));
  const U32 offset = (uniform ? b.load<U32>(indices) : b.load_lanes<U32>(indices)) * 4 + b.argument<U32>(1);
  b.when(b.from_bits(b.argument<U32>(2)), [&] {
    const Storage::Words loaded = storage.load(offset, components);
    Storage::Words stored;
    for (const size_t word : SetBits(components)) {
      b.store_lanes(field(offsetof(Operands, loaded) + 64 * word), loaded[word]);
      stored[word] = b.load_lanes<U32>(field(offsetof(Operands, stored) + 64 * word));
    }
    storage.store(offset, stored, components);
  });
  return b.finish();
}

void check_swap(const Routine& routine, unsigned components, bool uniform, std::mt19937& random) {
  const uint32_t size = random() % 8 ? random() % 600 : 0;
  const FencedMemory fenced(align_up(size, 4) + 2 * memory_slack);
  const std::span all(reinterpret_cast<uint32_t*>(fenced.data()), (align_up(size, 4) + 2 * memory_slack) / 4);
  std::ranges::generate(all, std::ref(random));

  Operands operands{.descriptor = size ? StorageDescriptor(fenced.data() + memory_slack, size) : StorageDescriptor()};
  const std::array<uint32_t, 6> strides{0, 1, 2, 4, 4, ~0U};
  const uint32_t stride = uniform ? 0 : strides[random() % strides.size()];
  for (unsigned lane = 0; lane < max_lanes; ++lane) operands.indices[lane] = lane * stride;
  if (!uniform && random() % 3 == 0) operands.indices[random() % 8] = random() >> random() % 32;
  for (auto& row : operands.stored) std::ranges::generate(row, std::ref(random));
  const uint32_t start = 4 * (random() % 8 ? random() % 170 - 10 : random());
  const uint32_t active = (random() % 2 ? ~0U : random()) & ((1U << routine.lanes()) - 1);

  Block expected{};
  std::vector<uint32_t> after(all.begin(), all.end());
  for (const unsigned word : SetBits(components)) {
    for (const unsigned lane : SetBits(active)) {
      const uint64_t offset = uint64_t{start + 4 * operands.indices[lane]} + uint64_t{4} * word;
      if (offset + 4 > size) continue;
      expected[word][lane] = all[(memory_slack + offset) / 4];
      after[(memory_slack + offset) / 4] = operands.stored[word][lane];
    }
  }
  routine(&operands, start, active);
  ASSERT_EQ(operands.loaded, expected);
  ASSERT_TRUE(std::ranges::equal(all, after));
}

TEST(Storage, LoadsAndStoresTouchOnlyTheirRange) {
  std::mt19937 random(1);
  for (const Target target : all_targets()) {
    for (unsigned variant = 2; variant < 32; ++variant) {
      SCOPED_TRACE(variant);
      const std::unique_ptr<Routine> routine = swap_routine(target, variant / 2, variant % 2);
      for (unsigned trial = 0; trial < 150 && !HasFailure(); ++trial)
        check_swap(*routine, variant / 2, variant % 2, random);
    }
  }
}

TEST(Storage, AUniformOffsetLoadsAUniformWord) {
  std::array<uint32_t, 2> words{5, 6};
  Builder b("uniform");
  const U32 loaded = Storage::shared(b, b.argument<Ptr>(0), sizeof(words)).load(b.argument<U32>(1), 1)[0];
  const std::unique_ptr<Routine> routine = b.finish(loaded);
  EXPECT_EQ((*routine)(&words, 4), 6U);
  EXPECT_EQ((*routine)(&words, 8), 0U);
}

TEST(Storage, AHoistedLoadStaysInRange) {
  Builder b("hoisted");
  Var<U32> sum(b);
  b.for_range(0, 3, [&](U32) { sum += Storage::buffer(b, b.argument<Ptr>(0), true).load(b.argument<U32>(1), 2)[1]; });
  const std::unique_ptr<Routine> routine = b.finish(sum);
  std::array<uint32_t, 3> words{5, 6, 7};
  const StorageDescriptor two_words(reinterpret_cast<std::byte*>(&words), 8), empty;
  EXPECT_EQ((*routine)(&two_words, 0), 18U);
  EXPECT_EQ((*routine)(&two_words, 4), 0U);
  EXPECT_EQ((*routine)(&empty, 1 << 30), 0U);
}

TEST(Storage, AtomicsOutOfRangeReturnZero) {
  for (const Target target : all_targets()) {
    Builder b("atomic", target);
    const Storage storage = Storage::shared(b, b.argument<Ptr>(0), 10);
    const U32 old = storage.atomic(U32(b.lane_index() - 1) * 4, {Atomic::add, 10});
    std::array<uint32_t, 4> words{1, 2, 4, 8};
    EXPECT_EQ((*b.finish(reduce_or(old)))(&words[1]), 6U);
    EXPECT_EQ(words, (std::array<uint32_t, 4>{1, 12, 14, 8}));
  }
}

}  // namespace
}  // namespace lp::driver
