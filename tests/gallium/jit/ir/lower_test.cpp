#include "gallium/jit/ir/lower.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/recording.h"

namespace lp::jit {
namespace {

class Lowered : public testing::Test {
 protected:
  /// The names of the operations in order, without leaves, phis and passes. Per-lane ones have a star.
  std::string outline() {
    b.recording().add({.op = Op::finish}, {U32().value()});
    const Function function = lower(b.recording().function(), b.recording().variable_count(), true);
    EXPECT_EQ(validate(function), "");
    std::string text;
    for (const Instr& instr : function.code) {
      if (instr.role() == Role::leaf || instr.op == Op::phi || instr.op == Op::pass || instr.op == Op::finish) continue;
      text += (text.empty() ? "" : " ") + std::string(info(instr.op).name) + (instr.per_lane ? "*" : "");
    }
    return text;
  }

  Builder b{"test", {Isa::portable, 16}};
  Ptr memory = b.argument<Ptr>(0);
  F32 varying = b.load_lanes<F32>(memory);
  U32 count = b.load_invariant<U32>(memory + 64);
};

TEST_F(Lowered, StopsLookingForUniformValuesOnlyWhereItMay) {
  for (const Uniformity uniformity : {Uniformity::required, Uniformity::optional}) {
    std::vector<Var<F32>> chain;
    for (int link = 0; link < 20; ++link) chain.emplace_back(b);
    Var<U32> counter(b);
    b.begin_loop(uniformity);
    for (size_t link = 1; link < chain.size(); ++link) chain[link - 1] = chain[link];
    chain.back() = varying;
    counter = counter.get() * count + 1;
    b.break_if(counter.get() > 9U);
    b.end_loop();
    b.store_lanes(memory, chain.front().get());
  }
  const std::string text = outline();
  EXPECT_LT(text.find("mul "), text.find("end_loop")) << text;
  EXPECT_NE(text.find("mul* ", text.find("end_loop")), std::string::npos) << text;
}

TEST_F(Lowered, MergesRepeatsAndDropsWhatIsUnused) {
  sqrt(varying);
  b.store_lanes(memory, varying * 3.0f + 3.0f * varying * 1.0f);
  EXPECT_EQ(outline(), "load_lanes* fmul* fadd* store_lanes");
}

TEST_F(Lowered, KeepsFloatArithmeticAsWritten) {
  b.store_lanes(memory, (varying * 0.0f + 0.0f) / 3.0f);
  EXPECT_EQ(outline(), "load_lanes* fmul* fadd* fdiv* store_lanes");
}

TEST_F(Lowered, TurnsLogicOnFlagsIntoLogicOnMasks) {
  const auto flag = [](Bool condition) { return select(condition, U32(~0u), U32(0)); };
  b.store_lanes(memory, varying, (flag(varying < 1.0f) & flag(varying > 0.0f)) != 0u);
  EXPECT_EQ(outline(), "load_lanes* flt* flt* bit_and* store_lanes");
}

TEST_F(Lowered, MovesAByteInOneStep) {
  b.store_lanes(memory, (as<U32>(varying) >> 8 & 0xff) << 16);
  EXPECT_EQ(outline(), "load_lanes* shuffle_bytes* store_lanes");
}

TEST_F(Lowered, HoistsFromLoopsAndKeepsTheCounterUniform) {
  b.for_range(0, count, [&](U32 i) { b.store_lanes(memory + i, sqrt(varying)); });
  EXPECT_EQ(outline(),
            "load_lanes* load fsqrt* begin_loop ult bit_not begin_if break_loop begin_else end_if "
            "add zero_extend add64 store_lanes continue_loop end_loop");
}

TEST_F(Lowered, SinksAValueIntoTheArmThatUsesIt) {
  const F32 root = sqrt(varying);
  b.when(count == 0u, [&] { b.store_lanes(memory, root); });
  EXPECT_EQ(outline(), "load_lanes* load eq begin_if fsqrt* store_lanes begin_else end_if");
}

TEST_F(Lowered, MasksACheapPerLaneBranchWithoutATest) {
  Var<F32> result(b, varying);
  b.when(varying < 0.0f, [&] { result = varying * 3.0f; });
  b.store_lanes(memory, result);
  EXPECT_EQ(outline(), "load_lanes* flt* fmul* select* store_lanes");
}

TEST_F(Lowered, RunsStrandsInLockstepUnlessTheyTakeTurns) {
  b.weave(2, [&](U32 strand) {
    const Ptr own = memory.at(strand + 1, 64);
    const F32 root = sqrt(b.load_lanes<F32>(own) * 3.0f);
    b.in_turn([&] { b.store_lanes(memory, b.load_lanes<F32>(memory) + root); });
  });
  EXPECT_EQ(outline(),
            "load_lanes* load_lanes* fmul* fmul* fsqrt* fsqrt* "
            "load_lanes* fadd* store_lanes load_lanes* fadd* store_lanes");
}

TEST_F(Lowered, RefusesAPerLaneAddress) {
  b.store(memory + as<U32>(varying), count);
  EXPECT_DEATH(b.finish(), "must be uniform");
}

TEST_F(Lowered, RefusesAValueFromAClosedBranch) {
  F32 inner;
  b.when(count == 0u, [&] { inner = sqrt(varying); });
  EXPECT_DEATH(b.store_lanes(memory, inner), "used after the branch");
}

}  // namespace
}  // namespace lp::jit
