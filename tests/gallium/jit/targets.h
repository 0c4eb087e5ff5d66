#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "gallium/jit/routine.h"

namespace lp::jit {

/// Every back end that this CPU runs, and the interpreter at both widths.
inline std::vector<Target> runnable_targets() {
  std::vector<Target> targets{{Isa::portable, 8}, {Isa::portable, 16}};
  for (const Isa isa : {Isa::avx2, Isa::avx512}) {
    if (cpu_supports(isa)) targets.push_back(target_for(isa));
  }
  return targets;
}

class OnEachTarget : public testing::TestWithParam<Target> {
 protected:
  static unsigned lanes() { return GetParam().lanes; }

 private:
  FloatMode float_mode_;
};

inline std::string target_name(const testing::TestParamInfo<Target>& info) {
  return (info.param.isa == Isa::portable ? "portable" : "native") + std::to_string(info.param.lanes);
}

#define LP_ON_EACH_TARGET(Suite) \
  using Suite = OnEachTarget;    \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(runnable_targets()), target_name)

}  // namespace lp::jit
