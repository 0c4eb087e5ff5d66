#include <gtest/gtest.h>

#include "gallium/tgsi/builder.h"
#include "gallium/tgsi/scan.h"
#include "gallium/tgsi/text.h"

namespace lp::tgsi {
namespace {

std::string error_of(const std::string& text) {
  std::string error;
  parse(text, error);
  return error;
}

TEST(TgsiText, PrintsWhatItParsed) {
  const std::string text = R"(SHADER geometry
PROPERTY output_primitive line_strip
PROPERTY max_vertices 300
DCL IN[0] position 0
DCL IN[1] generic 3 flat centroid
DCL OUT[0] position 0
DCL SAMP[0] array_2d real shadow
DCL IMM[0] 0.1 -2e+20 7u 4294967295u
DCL CONST[7]
DCL TEMP[2]
BUFFER 2 64
ARRAY CONST[4] 4
LOOP
  IF SV[primitive_id]
    BRK
  ELSE
    MAD_SAT OUT[0].xz, -|IN[1][2+TEMP[0].y].wzyx|, CONST[5+TEMP[1].x in 0], IMM[0]
  ENDIF
  TXL TEMP[2], SAMP[0], IN[0][1], IMM[0].yyyy, _, IMM[0]
  EMIT
ENDLOOP
)";
  std::string error;
  const std::optional<Shader> shader = parse(text, error);
  ASSERT_TRUE(shader) << error;
  EXPECT_EQ(print(*shader), text);
}

TEST(TgsiText, PrintsMemoryAndPatches) {
  for (const std::string text : {R"(SHADER compute
PROPERTY group_width 8
PROPERTY shared_size 64
DCL BUF[0] coherent
DCL IMG[0] ms_2d uint r32_uint
DCL TEMP[1]
LOAD TEMP[0].xy, SHARED[0], SV[local_index]
DADD TEMP[0].zw, TEMP[0], TEMP[0]
BARRIER
STORE _.zw, BUF[0], TEMP[1], _, TEMP[0]
ATOMCAS TEMP[1].x, IMG[0], SV[local_id], TEMP[1], TEMP[0], TEMP[1]
)",
                                 R"(SHADER tess_control
PROPERTY patch_vertices 3
DCL IN[0] position 0
DCL OUT[0] position 0
DCL OUT[1] tess_outer 0
DCL TEMP[0]
MOV OUT[0][0+TEMP[0].x], IN[0][31]
MOV OUT[1], OUT[0][2]
)"}) {
    std::string error;
    const std::optional<Shader> shader = parse(text, error);
    ASSERT_TRUE(shader) << error;
    EXPECT_EQ(print(*shader), text);
  }
}

TEST(TgsiText, NamesTheLineOfAMistake) {
  EXPECT_EQ(error_of("SHADER vertex\nFOO"), "line 2: expected an instruction or a declaration");
  EXPECT_EQ(error_of("DCL IN[1] generic 0"), "line 1: expected index 0");
  EXPECT_EQ(error_of("DCL IN[0] generic 999"), "line 1: expected a number in range");
  EXPECT_EQ(error_of("MOV TEMP[0].q, TEMP[0]"), "line 1: expected components");
}

TEST(TgsiValidate, FindsEachKindOfFault) {
  const std::string temps = "DCL TEMP[3]\n";
  EXPECT_EQ(error_of(temps + "MOV TEMP[4], TEMP[0]"), "instruction 0: the register is not declared");
  EXPECT_EQ(error_of(temps + "ADD TEMP[0], TEMP[0]"), "instruction 0: an operand is missing");
  EXPECT_EQ(error_of(temps + "INEG TEMP[0], -TEMP[0]"), "instruction 0: only floats take modifiers");
  EXPECT_EQ(error_of(temps + "MOV TEMP[0], TEMP[0+TEMP[1].x in 0]"),
            "instruction 0: an indirect operand needs an array in its own file");
  EXPECT_EQ(error_of(temps + "ARRAY TEMP[0] 2\nARRAY TEMP[1] 2"), "arrays of temporaries overlap");
  EXPECT_EQ(error_of(temps + "LOAD TEMP[0], TEMP[0], TEMP[0]"), "instruction 0: a buffer or image is out of place");
  EXPECT_EQ(error_of(temps + "LOAD TEMP[0], SHARED[0], TEMP[0]"), "instruction 0: the register is not declared");
  EXPECT_EQ(error_of(temps + "ATCENTROID TEMP[0], TEMP[0]"), "instruction 0: only inputs are interpolated");
  EXPECT_EQ(error_of("SHADER geometry\nDCL IMM[0] 4u 0 0 0\nEMIT IMM[0]"), "instruction 0: the operand is too large");
  EXPECT_EQ(error_of("SHADER tess_control\nDCL OUT[0] patch 0\nMOV OUT[0][1], OUT[0]"),
            "instruction 0: the register has no vertices");
  EXPECT_EQ(error_of("BARRIER"), "instruction 0: the stage has no barriers");
  EXPECT_EQ(error_of("KILL"), "instruction 0: the instruction is for fragment shaders");
  EXPECT_EQ(error_of("BRK"), "instruction 0: a jump outside any loop");
  EXPECT_EQ(error_of("LOOP"), "an IF or LOOP is never closed");
}

TEST(TgsiBuilder, DropsWhatNoOutputNeeds) {
  Builder b(Stage::fragment);
  const Src uv = b.input(Semantic::texcoord, 0);
  const Src color = b.input(Semantic::color);
  b.texture(Op::tex, {b.sampler(0, {}), color});
  const Src texel = b.texture(Op::tex, {b.sampler(1, {}), b.add(uv, uv)});
  b.mov(b.output(Semantic::color).masked(mask_x), b.mul(texel, color.z()));
  const Shader shader = b.finish();
  const ShaderInfo info = scan(shader);

  EXPECT_EQ(shader.instructions.size(), 4U);
  EXPECT_EQ(info.inputs_read, (std::vector<ComponentMask>{mask_xy, mask_z}));
  EXPECT_EQ(info.outputs_written, std::vector<ComponentMask>{mask_x});
  EXPECT_EQ(info.samplers, 2U);
  EXPECT_TRUE(info.uses_derivatives);
}

TEST(TgsiBuilder, KeepsStoresAndAtomicsButNotUnusedLoads) {
  Builder b(Stage::compute);
  const Src zero = b.imm_int(0);
  b.op(Op::load, b.storage_buffer(0), zero);
  const Src words = b.op(Op::load, b.storage_buffer(1), zero);
  b.emit(Op::store, {.mask = mask_y}, {b.storage_buffer(2), zero, {}, words});
  b.emit(Op::atom_add, b.temp(), {b.image(3, {}), zero, {}, zero});
  const Shader shader = b.finish();
  const ShaderInfo info = scan(shader);

  ASSERT_EQ(shader.instructions.size(), 3U);
  EXPECT_EQ(shader.instructions[0].dst.mask, mask_y);
  EXPECT_EQ(info.storage_read, 2U);
  EXPECT_EQ(info.storage_written, 4U);
  EXPECT_EQ(info.images_read, 8U);
  EXPECT_EQ(info.images_written, 8U);
}

TEST(TgsiBuilder, KeepsValuesThatALoopCarriesAndAddressesUse) {
  Builder b(Stage::vertex);
  const Dst index = b.temp();
  const Register table = b.constant(0).reg;
  b.emit(Op::begin_loop);
  b.mov(b.output(Semantic::position), {b.indirect(table, b.array(table, 8), index.src().y())});
  b.emit(Op::iadd, index, {index.src(), b.imm_int(1)});
  b.emit(Op::end_loop);
  const Shader shader = b.finish();

  ASSERT_EQ(shader.instructions.size(), 4U);
  EXPECT_EQ(shader.instructions[2].dst.mask, mask_y);
  EXPECT_EQ(shader.constant_count, 8U);
}

}  // namespace
}  // namespace lp::tgsi
