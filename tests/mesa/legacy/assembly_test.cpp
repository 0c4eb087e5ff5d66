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
