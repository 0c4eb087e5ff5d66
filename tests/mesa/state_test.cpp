// The per-fragment operations that OpenGL 3.3 lacks.

#include <string>
#include <utility>

#include "support/gl_test.h"

namespace lp::test {
namespace {

using Fragments = CompatTest;

const std::string vertex_shader = "#version 450\nin vec4 position; void main() { gl_Position = position; }";

void draw_color(const Color& color, float z = 0) {
  glColor4fv(color.data());
  draw_rect(-1, -1, 1, 1, z);
}

TEST_F(Fragments, AdvancedEquationsMixUnpremultipliedColours) {
  use_program(vertex_shader,
              "#version 450\n#extension GL_KHR_blend_equation_advanced : require\n"
              "layout(blend_support_all_equations) out; out vec4 c; void main() { c = vec4(.4, .1, .2, .5); }");
  glEnable(GL_BLEND);
  // The source is (0.8, 0.2, 0.4) over half of the pixel, and the target (0.2, 0.6, 1).
  const std::pair<GLenum, Color> mixes[] = {{GL_MULTIPLY_KHR, {0.16F, 0.12F, 0.4F}},
                                            {GL_SCREEN_KHR, {0.84F, 0.68F, 1}},
                                            {GL_OVERLAY_KHR, {0.32F, 0.36F, 1}},
                                            {GL_DARKEN_KHR, {0.2F, 0.2F, 0.4F}},
                                            {GL_LIGHTEN_KHR, {0.8F, 0.6F, 1}},
                                            {GL_COLORDODGE_KHR, {1, 0.75F, 1}},
                                            {GL_COLORBURN_KHR, {0, 0, 1}},
                                            {GL_HARDLIGHT_KHR, {0.68F, 0.24F, 0.8F}},
                                            {GL_SOFTLIGHT_KHR, {0.3488F, 0.456F, 1}},
                                            {GL_DIFFERENCE_KHR, {0.6F, 0.4F, 0.6F}},
                                            {GL_EXCLUSION_KHR, {0.68F, 0.56F, 0.6F}},
                                            {GL_HSL_COLOR_KHR, {0.922F, 0.322F, 0.522F}},
                                            {GL_HSL_SATURATION_KHR, {0.281F, 0.581F, 0.881F}},
                                            {GL_HSL_LUMINOSITY_KHR, {0.078F, 0.478F, 0.878F}},
                                            {GL_HSL_HUE_KHR, {1, 0.2824F, 0.5216F}}};
  for (const auto& [equation, mix] : mixes) {
    clear_to({0.2F, 0.6F, 1, 1});
    glBlendEquation(equation);
    draw_rect();
    EXPECT_TRUE(all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})) << equation;
  }
  glBlendEquationSeparate(GL_MULTIPLY_KHR, GL_MULTIPLY_KHR);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
}

TEST_F(Fragments, EachFetchSeesThePrimitiveBefore) {
  use_program(vertex_shader,
              "#version 450\n#extension GL_EXT_shader_framebuffer_fetch : require\n"
              "inout vec4 c; void main() { c = vec4(c.b, c.r, c.g + 0.2, 1); }");
  clear_to(black);
  for (int layer = 0; layer < 7; ++layer) draw_rect();
  EXPECT_TRUE(all_pixels_are({0.4F, 0.4F, 0.6F, 1}));
}

TEST_F(Fragments, DepthBoundsTestTheStoredDepth) {
  clear_to(red);
  glClearDepth(0.5);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_BOUNDS_TEST_EXT);
  const auto set_bounds = reinterpret_cast<PFNGLDEPTHBOUNDSEXTPROC>(eglGetProcAddress("glDepthBoundsEXT"));
  set_bounds(0.5, 0.5);
  draw_color(green, 0.9F);
  set_bounds(0.51, 1);
  draw_color(blue, 0.9F);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Fragments, DepthIsClampedToTheRangeOfItsViewport) {
  use_program(
      "#version 450\n#extension GL_ARB_shader_viewport_layer_array : require\n"
      "in vec4 position; uniform int view; void main() { gl_Position = position; gl_ViewportIndex = view; }",
      "#version 450\nout vec4 c; void main() { c = vec4(gl_FragCoord.z, gl_ViewportIndex, 0, 1); }");
  glEnable(GL_DEPTH_CLAMP);
  for (GLuint view = 0; view < 2; ++view) {
    glViewportIndexedf(view, 16.0F * static_cast<float>(view), 0, 16, size);
    glDepthRangeIndexed(view, 0, 0.2 + 0.4 * view);
  }
  for (GLint view = 0; view < 2; ++view) {
    glUniform1i(0, view);
    draw_rect(-1, -1, 1, 1, 5);
  }
  EXPECT_TRUE(area_is(0, 0, 16, size, {0.2F, 0, 0, 1}));
  EXPECT_TRUE(area_is(16, 0, 16, size, {0.6F, 1, 0, 1}));
}

TEST(SampleMask, ShowsTheEarlyTestsOnlyWhenAskedTo) {
  const GlContext context({.samples = 4});
  glEnable(GL_DEPTH_TEST);
  for (const bool post_depth : {false, true}) {
    clear_to(black);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(0);
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, 0b0011);
    draw_color(black, -0.5F);
    glDisable(GL_SAMPLE_MASK);
    use_program(
        vertex_shader,
        std::string("#version 450\n#extension GL_ARB_post_depth_coverage : require\nlayout(") +
            (post_depth ? "post_depth_coverage" : "early_fragment_tests") +
            ") in; out vec4 c; void main() { c = vec4(gl_SampleMaskIn[0] == 15, gl_SampleMaskIn[0] == 12, 0, 1); }");
    draw_rect();
    EXPECT_TRUE(pixel_is(20, 3, post_depth ? Color{0, 0.5F, 0, 1} : Color{0.5F, 0, 0, 1}));
  }
}

TEST_F(Fragments, InputsCanBeInterpolatedAnywhere) {
  use_program(
      "#version 450\nin vec4 position; out vec2 v; void main() { gl_Position = position; v = 16 * position.xy + 16; }",
      "#version 450\nin vec2 v; out vec4 c; void main() {"
      "c = vec4(interpolateAtOffset(v, vec2(0.25, -0.25)) - floor(v), interpolateAtSample(v.x, 3) - floor(v.x), 1); }");
  draw_rect();
  EXPECT_TRUE(all_pixels_are({0.75F, 0.25F, 0.5F, 1}));
}

TEST_F(Fragments, ViewportArraysChangeWhollyOrNotAtAll) {
  const GLfloat boxes[] = {1, 2, 3, 4, 5, 6, -7, 8};
  glViewportArrayv(0, 2, boxes);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glViewportArrayv(get_integer(GL_MAX_VIEWPORTS), 1, boxes);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  EXPECT_EQ(get_floats<4>(GL_VIEWPORT), (Color{0, 0, size, size}));
  glPushAttrib(GL_ENABLE_BIT);
  glEnablei(GL_SCISSOR_TEST, 3);
  glPopAttrib();
  EXPECT_FALSE(glIsEnabledi(GL_SCISSOR_TEST, 3));
}

}  // namespace
}  // namespace lp::test
