#include "gallium/lanepipe/schedule/cpu_count.h"

#include <gtest/gtest.h>

namespace lp::driver {
namespace {

TEST(CpuCount, RoundsAQuotaUp) {
  EXPECT_EQ(cpus_in_quota("150000 100000\n"), 2U);
  EXPECT_EQ(cpus_in_quota("10000 100000"), 1U);
  EXPECT_EQ(cpus_in_quota("max 100000"), std::nullopt);
  EXPECT_EQ(cpus_in_quota("-1 100000"), std::nullopt);
}

}  // namespace
}  // namespace lp::driver
