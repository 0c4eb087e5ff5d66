#include "gallium/lanepipe/state/variants.h"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace lp::driver
