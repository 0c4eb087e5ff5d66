#include "gallium/lanepipe/shader/translate.h"

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>

#include "gallium/lanepipe/shader/arithmetic.h"
#include "gallium/tgsi/text.h"

namespace lp::driver {
namespace {

using jit::F32;

/// Every component of the one input is the lane's index. Constant buffers hold 0, 1, 2 and so on, in 64 bytes.
class TestIo final : public ShaderIo {
 public:
  explicit TestIo(jit::Builder& b) : b_(b) {}

  F32 input(unsigned, unsigned, unsigned) override { return to_f32(b_.lane_index()); }
  F32 system_value(tgsi::SystemValue, unsigned) override { return 0.0F; }
  jit::Ptr constant_buffer(unsigned) override {
    static constexpr std::array<float, 16> numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return jit::Ptr(numbers.data());
  }
  const SamplerKey& sampler_key(unsigned) override { throw std::logic_error("no samplers"); }
  jit::Ptr sampler_descriptor(unsigned) override { return {}; }

 private:
  jit::Builder& b_;
};

tgsi::Shader parse(const std::string& body) {
  const std::string declarations = R"(SHADER fragment
    DCL IN[0] generic 0
    DCL OUT[0] color 0
    DCL IMM[0] 0 1 2 3
    DCL IMM[1] 4 5 100 -1
    DCL CONST[3]
    DCL TEMP[99]
  )";
  std::string error;
  std::optional<tgsi::Shader> shader = tgsi::parse(declarations + body, error);
  if (!shader) throw std::invalid_argument(error);
  return *shader;
}

constexpr float killed = -1000;

/// Checks the x of the output in each lane, on every back end.
void expect_lanes(const std::string& body, const std::function<float(int lane)>& expected) {
  const tgsi::Shader shader = parse(body);
  for (const jit::Isa isa : {jit::Isa::portable, jit::Isa::avx2, jit::Isa::avx512}) {
    if (!jit::cpu_supports(isa)) continue;
    jit::Builder b("shader", jit::target_for(isa));
    TestIo io(b);
    const ShaderResult result = emit_shader(b, shader, tgsi::scan(shader), io);
    b.store_lanes(b.argument<jit::Ptr>(0), select(result.live, result.outputs[0][0], F32(killed)));
    const auto routine = b.finish();
    std::array<float, jit::max_lanes> lanes{};
    const jit::FloatMode mode;
    (*routine)(lanes.data());
    for (unsigned lane = 0; lane < routine->lanes(); ++lane) {
      EXPECT_EQ(lanes[lane], expected(int(lane))) << "lane " << lane << " on " << jit::isa_name(isa);
    }
  }
}

TEST(Translate, KnowsEveryArithmeticInstruction) {
  const tgsi::Src operand{{.file = tgsi::File::temp}};
  const auto read = [](const tgsi::Register&, unsigned) { return Word(F32(1.0F)); };
  for (unsigned number = 0; number < static_cast<unsigned>(tgsi::Op::count); ++number) {
    const auto op = static_cast<tgsi::Op>(number);
    if (!is_arithmetic(op)) continue;
    EXPECT_NO_THROW(compute({.op = op, .src = {operand, operand, operand}}, read)) << tgsi::op_info(op).mnemonic;
  }
}

TEST(Translate, ReadsAllSourcesBeforeItWrites) {
  expect_lanes(R"(MOV TEMP[0], IMM[0]
    MOV TEMP[0].xy, TEMP[0].yxzw
    MAD OUT[0].x, -|TEMP[0].x|, IN[0], TEMP[0].y)",
               [](int lane) { return -lane; });
}

TEST(Translate, MinAndMaxPreferANumberToNan) {
  expect_lanes(R"(DIV TEMP[0], IN[0], IN[0]
    MIN TEMP[1], IN[0], TEMP[0]
    MAX TEMP[2], TEMP[0], IN[0]
    ADD OUT[0], TEMP[1], TEMP[2])",
               [](int lane) { return lane == 0 ? 0 : 1 + lane; });
}

TEST(Translate, MergesTheSidesOfSmallAndLargeBranches) {
  for (const std::string op : {"MOV TEMP[1], IMM[1].x", "POW TEMP[1], IMM[0].z, CONST[0].z"}) {
    expect_lanes("FSLT TEMP[0], IN[0], IMM[0].w \n MOV TEMP[1], IN[0] \n IF TEMP[0] \n" + op + R"(
      ELSE
        ADD TEMP[1], TEMP[1], TEMP[1]
      ENDIF
      MOV OUT[0], TEMP[1])",
                 [](int lane) { return lane < 3 ? 4 : 2 * lane; });
  }
}

TEST(Translate, LetsEachLaneLeaveALoopOnItsOwn) {
  expect_lanes(R"(LOOP
      FSGE TEMP[1], TEMP[0], IN[0]
      IF TEMP[1]
        BRK
      ENDIF
      ADD TEMP[0], TEMP[0], IMM[0].y
      FSEQ TEMP[2], TEMP[0], IMM[0].z
      IF TEMP[2]
        CONT
      ENDIF
      ADD OUT[0], OUT[0], TEMP[0]
    ENDLOOP)",
               [](int lane) { return lane * (lane + 1) / 2 - (lane >= 2 ? 2 : 0); });
}

TEST(Translate, UnrollsACountedLoopIntoAConstant) {
  const tgsi::Shader shader = parse(R"(ARRAY IMM[0] 2
    LOOP
      FSGE TEMP[1], TEMP[0], IMM[0].z
      IF TEMP[1]
        BRK
      ENDIF
      ARL TEMP[2], TEMP[0]
      ADD OUT[0], OUT[0], IMM[0+TEMP[2].x in 0].y
      ADD TEMP[0], TEMP[0], IMM[0].y
    ENDLOOP)");
  jit::Builder b("shader");
  TestIo io(b);
  EXPECT_EQ(emit_shader(b, shader, tgsi::scan(shader), io).outputs[0][0].constant(), 6);
}

TEST(Translate, KeepsIndicesInsideTheirArrays) {
  for (const int count : {4, 80}) {
    expect_lanes("ARRAY TEMP[10] " + std::to_string(count) + R"(
      ADD TEMP[0], IN[0], -IMM[0].z
      ARL TEMP[0], TEMP[0]
      MOV TEMP[11], IMM[1].z
      MOV TEMP[10+TEMP[0].x in 0], IN[0]
      ADD OUT[0], TEMP[11], TEMP[13])",
                 [&](int lane) { return (lane == 3 ? 3 : 100) + (std::min(lane - 2, count - 1) == 3 ? lane : 0); });
  }
  expect_lanes(R"(ARRAY CONST[1] 2
    ARL TEMP[0], IN[0]
    MOV OUT[0], CONST[0+TEMP[0].x in 0].y)",
               [](int lane) { return lane < 2 ? 5 : 9; });
}

TEST(Translate, LoadsWholeVectorsWhereLanesIndexOnTheirOwn) {
  expect_lanes(R"(ARRAY CONST[1] 3
    ARL TEMP[0], IN[0]
    DP3 OUT[0], CONST[1+TEMP[0].x in 0].wzyx, IMM[0])",
               [](int lane) { return 16 + 12 * std::min(lane, 2); });
}

TEST(Translate, KeepsLoadsInsideTheirBuffers) {
  for (const std::string mask : {"z", "yz"}) {
    expect_lanes(R"(DCL IMM[2] 1u 8u 0 0
      BUFFER 1 48
      ARL TEMP[0], IN[0]
      IMUL TEMP[0], TEMP[0], IMM[2].y
      LDC TEMP[1].)" +
                     mask + R"(, IMM[2].x, TEMP[0]
      MOV OUT[0], TEMP[1].z)",
                 [](int lane) { return 2 * std::min(lane, 6) + 2; });
  }
}

TEST(Translate, CarriesDoublesRoundLoopsWithAllTheirBits) {
  // 2^40 + lane is not a float.
  expect_lanes(R"(DCL IMM[2] 0 1114636288u 0 1072693248u
    MOV TEMP[1].zw, IMM[2].xyxy
    LOOP
      FSGE TEMP[2], TEMP[0], IN[0]
      IF TEMP[2]
        BRK
      ENDIF
      ADD TEMP[0], TEMP[0], IMM[0].y
      DADD TEMP[1].zw, TEMP[1].zwzw, IMM[2].zwzw
    ENDLOOP
    DNEG TEMP[3], IMM[2]
    DADD TEMP[3], TEMP[3], TEMP[1].zwzw
    D2F OUT[0], TEMP[3])",
               [](int lane) { return lane; });
}

TEST(Translate, DividesAndShifts64BitIntegers) {
  expect_lanes(R"(DCL IMM[2] 40u 3u 0 0
    F2I TEMP[0], -IN[0]
    I2L TEMP[0], TEMP[0]
    QSHL TEMP[0], TEMP[0], IMM[2].x
    LDIV TEMP[0], TEMP[0], IMM[2].yzyz
    LSHR TEMP[0], TEMP[0], IMM[2].x
    L2F OUT[0], TEMP[0])",
               [](int lane) { return -((lane + 2) / 3); });
}

TEST(Translate, TakesBallotsAmongTheLiveAndActiveLanesOfAQuad) {
  // The first quad is lanes 0, 1, 4 and 5.
  expect_lanes(R"(DCL IMM[2] 4294967295u 0 0 0
    ADD TEMP[0], IN[0], IMM[1].w
    KILL_IF TEMP[0]
    FSNE TEMP[1], IN[0], IMM[1].y
    IF TEMP[1]
      BALLOT TEMP[2], IMM[2].x
      U2F OUT[0], TEMP[2]
    ENDIF)",
               [](int lane) {
                 return lane == 0 ? killed : lane == 5 ? 0.0F : lane == 1 || lane == 4 ? 6.0F : 15.0F;
               });
}

TEST(Translate, ReadsAnotherLaneOfTheQuad) {
  expect_lanes(R"(DCL IMM[2] 3u 0 0 0
    XOR TEMP[0], SV[subgroup_lane], IMM[2].x
    READLANE OUT[0], IN[0], TEMP[0])",
               [](int lane) { return lane ^ 5; });
}

TEST(Translate, KilledLanesHelpWithDerivatives) {
  expect_lanes(R"(ADD TEMP[0], IN[0], IMM[1].w
    KILL_IF TEMP[0]
    MUL TEMP[1], IN[0], IN[0]
    DDX TEMP[2], TEMP[1]
    DDY TEMP[3], IN[0]
    ADD OUT[0], TEMP[2], TEMP[3])",
               [](int lane) { return lane == 0 ? killed : float(2 * (lane & ~1) + 1 + 4); });
}

TEST(Translate, KilledLanesKeepNoLoopGoing) {
  for (const std::string last : {"MOV OUT[0], IMM[1].x", "DDY OUT[0], IN[0]"}) {
    expect_lanes(R"(LOOP
        FSLT TEMP[0], IN[0], IMM[0].w
        IF TEMP[0]
          KILL
        ELSE
          BRK
        ENDIF
      ENDLOOP
      )" + last,
                 [](int lane) { return lane < 3 ? killed : 4; });
  }
}

}  // namespace
}  // namespace lp::driver
