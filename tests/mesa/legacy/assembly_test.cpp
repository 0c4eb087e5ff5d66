#include "support/gl_test.h"

namespace lp::test {
namespace {

using Assembly = CompatTest;

void load(GLenum target, const std::string& text) {
  glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, GLsizei(text.size()), text.data());
}

std::string error_string() { return reinterpret_cast<const char*>(glGetString(GL_PROGRAM_ERROR_STRING_ARB)); }

void use(GLenum target, const std::string& text) {
  load(target, text);
  ASSERT_EQ(error_string(), "");
  glEnable(target);
}

TEST_F(Assembly, FollowsParametersAndRelativeAddresses) {
  use(GL_VERTEX_PROGRAM_ARB, R"(!!ARBvp1.0
    OPTION ARB_position_invariant;
    PARAM colors[] = {{1, 0, 0}, program.env[4..5]};
    ADDRESS a;
    ARL a.x, program.local[1000].y;
    MOV result.color, colors[a.x - 1];
    END)");
  glProgramEnvParameter4fvARB(GL_VERTEX_PROGRAM_ARB, 5, green.data());
  glProgramLocalParameter4fARB(GL_VERTEX_PROGRAM_ARB, 1000, 0, 1.5, 0, 0);
  glRectf(-1, -1, 1, 1);
  EXPECT_TRUE(all_pixels_are(red));
  glProgramLocalParameter4dARB(GL_VERTEX_PROGRAM_ARB, 1000, 0, 3, 0, 0);
  glRectf(-1, -1, 1, 1);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Assembly, KillsSwizzlesAndAddsFog) {
  use(GL_FRAGMENT_PROGRAM_ARB, R"(!!ARBfp1.0
    OPTION ARB_fog_linear;
    TEMP t;
    SUB t, fragment.position.x, 16;
    KIL t;
    SWZ_SAT result.color, t, -x, 1, 0, 1;
    END)");
  glFogfv(GL_FOG_COLOR, blue.data());
  glFogf(GL_FOG_START, -1);
  clear_to(black);
  glRectf(-1, -1, 1, 1);
  EXPECT_TRUE(area_is(0, 0, 16, size, black));
  EXPECT_TRUE(area_is(16, 0, 16, size, {0, 0.5, 0.5, 1}));
}

TEST_F(Assembly, TakesEveryKindOfVertexInstructionAndBinding) {
  use(GL_VERTEX_PROGRAM_ARB, R"(!!ARBvp1.0
    ATTRIB normal = vertex.normal; OUTPUT back = result.color.back.secondary; ALIAS n = normal;
    PARAM rows[6] = {state.matrix.texture[1].invtrans, state.matrix.program[2].transpose.row[1..2]};
    PARAM half = state.light[1].half;
    TEMP a, b; ADDRESS i;
    ABS a, -n.wzyx; ADD a.xy, a, vertex.color.secondary; ARL i.x, vertex.fogcoord.x;
    DP3 a, rows[i.x + 2], half; DP4 a, rows[5], state.material.back.shininess; DPH a, a, state.lightmodel.ambient;
    DST a, a, state.lightprod[0].front.diffuse; EX2 b, a.x; EXP b, a.y; FLR b, state.texgen[1].eye.q;
    FRC b, state.fog.params; LG2 b, b.z; LIT b, state.light[2].spot.direction; LOG b, -1.5e2.x;
    MAD a, a, b, state.clip[3].plane; MAX a, a, state.point.attenuation; MIN a, a, vertex.texcoord[1];
    MUL a, a, state.lightmodel.back.scenecolor; POW a, a.x, b.y; RCP b, a.w; RSQ b, vertex.attrib[7].x;
    SGE a, a, b; SLT a, a, state.matrix.modelview.inverse.row[3]; SUB back, a, b; XPD result.texcoord[2].xyz, a, b;
    SWZ result.fogcoord, a, -0, +1, z, -w; MOV result.pointsize, a; # The rest draws.
    MOV result.position, vertex.position; MOV result.color, {0, 1};
    END)");
  glRectf(-1, -1, 1, 1);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Assembly, TakesEveryKindOfFragmentInstructionAndBinding) {
  use(GL_FRAGMENT_PROGRAM_ARB, R"(!!ARBfp1.0
    OPTION ARB_precision_hint_nicest; OPTION ARB_draw_buffers; OPTION ARB_fragment_program_shadow;
    OPTION ARB_fragment_coord_origin_upper_left;
    TEMP a, b;
    TEX a, fragment.texcoord[1], texture[1], CUBE; TXB_SAT b, a, texture[2], 3D; TXP a, b, texture[3], SHADOW2D;
    TEX b, a, texture, RECT; TEX b.ra, b.bgra, texture[4], 1D;
    CMP a, a, b, fragment.color.secondary; COS b, a.r; SIN b, fragment.fogcoord.x; SCS a.xy, b.x;
    LRP_SAT a, a, state.texenv[1].color, state.depth.range;
    MOV result.depth.z, a; MOV result.color[1], b; MOV result.color[0], {0, 1};
    END)");
  glRectf(-1, -1, 1, 1);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Assembly, AMistakeIsLocatedAndChangesNothing) {
  use(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0 MOV result.color, {0, 1}; END");
  load(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0\nMOV result.color, missing; END");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(get_integer(GL_PROGRAM_ERROR_POSITION_ARB), 29);
  EXPECT_EQ(error_string(), "line 2, column 19: 'missing' is not declared");
  glRectf(-1, -1, 1, 1);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Assembly, RefusesWhatTheGrammarOrItsRulesForbid) {
  for (const std::string body :
       {"TEMP a, a;", "TEMP MOV;", "TEMP a; MOV a.yx, a;", "TEMP a; RCP a, a;", "TEMP a; SIN a, a.x;",
        "PARAM p[3] = {state.matrix.mvp};", "TEMP a; MOV a, state.light[8].half;", "MOV result.color, result.color;",
        "TEMP a; ADD a, vertex.normal, vertex.attrib[2];", "OPTION ARB_position_invariant; MOV result.position, 1;"}) {
    load(GL_VERTEX_PROGRAM_ARB, "!!ARBvp1.0 " + body + " END");
    EXPECT_GL_ERROR(GL_INVALID_OPERATION) << body;
  }
}

TEST_F(Assembly, DrawingNeedsAValidProgram) {
  glEnable(GL_VERTEX_PROGRAM_ARB);
  glDrawArrays(GL_POINTS, 0, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

}  // namespace
}  // namespace lp::test
