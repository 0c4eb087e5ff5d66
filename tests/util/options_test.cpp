#include "util/options.h"

#include <gtest/gtest.h>

namespace lp {
namespace {

TEST(Options, DebugListSetsOnlyTheNamedFlags) {
  const DebugFlags flags = parse_debug_flags("tgsi, strict,,nonsense");
  EXPECT_TRUE(flags.has(Debug::tgsi));
  EXPECT_TRUE(flags.has(Debug::strict));
  EXPECT_FALSE(flags.has(Debug::ir));
}

}  // namespace
}  // namespace lp
