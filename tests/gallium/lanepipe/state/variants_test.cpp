#include "gallium/lanepipe/state/variants.h"

#include <gtest/gtest.h>

#include <new>
#include <stdexcept>

#include "gallium/jit/builder.h"

namespace lp::driver {
namespace {

TEST(VariantCache, DropsWhatHasGoneUnusedLongest) {
  VariantCache cache(3500);  // Room for three that hold no code.
  std::shared_ptr<const Variant> current;
  std::vector<int> made;
  for (const int number : {1, 2, 3, 1, 4, 1, 3, 2}) {
    cache.select(current, VariantKey().reset(VariantKey::Kind::cull, number), [&] {
      made.push_back(number);
      return Variant{};
    });
  }
  EXPECT_EQ(made, (std::vector{1, 2, 3, 4, 2}));
  EXPECT_LE(cache.bytes(), 3500U);
}

std::unique_ptr<jit::Routine> compile_increment() {
  jit::Builder b("increment");
  return b.finish(b.argument<jit::U32>(0) + 1);
}

TEST(LateRoutine, IsClaimedOnceAndThenStandsForWhatWasCompiled) {
  const LateRoutine late(compile_increment);
  EXPECT_EQ(late.best(), &late);
  EXPECT_TRUE(late.claim());
  EXPECT_FALSE(late.claim());
  late.compile();
  EXPECT_FALSE(late.claim());
  EXPECT_NE(late.best(), &late);
  EXPECT_EQ(late(6), 7U);
}

TEST(LateRoutine, DoesNothingUntilThereIsMemoryToCompileIt) {
  bool has_memory = false;
  const LateRoutine late([&] { return has_memory ? compile_increment() : throw std::bad_alloc(); });
  ASSERT_TRUE(late.claim());
  EXPECT_THROW(late.compile(), std::bad_alloc);
  EXPECT_EQ(late(6), 0U);
  has_memory = true;
  ASSERT_TRUE(late.claim());
  late.compile();
  EXPECT_EQ(late(6), 7U);
}

TEST(LateRoutine, FindsOutOnlyOnceThatItIsTooLarge) {
  int tries = 0;
  const LateRoutine late([&]() -> std::unique_ptr<jit::Routine> {
    ++tries;
    throw std::length_error("too large");
  });
  for (int draw = 0; draw < 2; ++draw) {
    ASSERT_TRUE(late.claim());
    EXPECT_THROW(late.compile(), std::bad_alloc);
  }
  EXPECT_EQ(tries, 1);
}

}  // namespace
}  // namespace lp::driver
