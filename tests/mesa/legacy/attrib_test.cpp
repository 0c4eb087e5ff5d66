#include <array>
#include <cstdint>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

using AttribStacks = CompatTest;

struct Change {
  GLbitfield groups;
  GLenum name;
  void (*make)();
};

constexpr std::array<Change, 18> changes{{
    {GL_ACCUM_BUFFER_BIT, GL_ACCUM_CLEAR_VALUE, [] { glClearAccum(1, 0, 0, 0); }},
    {GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT, GL_BLEND, [] { glEnable(GL_BLEND); }},
    {GL_COLOR_BUFFER_BIT, GL_DRAW_BUFFER, [] { glDrawBuffer(GL_NONE); }},
    {GL_CURRENT_BIT, GL_CURRENT_NORMAL, [] { glNormal3f(1, 0, 0); }},
    {GL_CURRENT_BIT, GL_CURRENT_RASTER_POSITION, [] { glWindowPos2i(3, 4); }},
    {GL_DEPTH_BUFFER_BIT, GL_DEPTH_CLEAR_VALUE, [] { glClearDepth(0.5); }},
    {GL_EVAL_BIT | GL_ENABLE_BIT, GL_MAP2_NORMAL, [] { glEnable(GL_MAP2_NORMAL); }},
    {GL_FOG_BIT, GL_FOG_END, [] { glFogf(GL_FOG_END, 9); }},
    {GL_LIGHTING_BIT | GL_ENABLE_BIT, GL_LIGHT3, [] { glEnable(GL_LIGHT3); }},
    {GL_LINE_BIT, GL_LINE_WIDTH, [] { glLineWidth(3); }},
    {GL_LIST_BIT, GL_LIST_BASE, [] { glListBase(7); }},
    {GL_PIXEL_MODE_BIT, GL_ZOOM_X, [] { glPixelZoom(2, 2); }},
    {GL_POLYGON_BIT | GL_ENABLE_BIT, GL_CULL_FACE, [] { glEnable(GL_CULL_FACE); }},
    {GL_STENCIL_BUFFER_BIT, GL_STENCIL_BACK_FUNC, [] { glStencilFunc(GL_NEVER, 0, 0); }},
    {GL_TEXTURE_BIT, GL_TEXTURE_BINDING_2D, [] { glBindTexture(GL_TEXTURE_2D, 5); }},
    {GL_TEXTURE_BIT | GL_ENABLE_BIT, GL_TEXTURE_GEN_T, [] { glEnable(GL_TEXTURE_GEN_T); }},
    {GL_TRANSFORM_BIT, GL_MATRIX_MODE, [] { glMatrixMode(GL_PROJECTION); }},
    {GL_VIEWPORT_BIT, GL_VIEWPORT, [] { glViewport(1, 2, 3, 4); }},
}};

TEST_F(AttribStacks, RestoreEachGroupAndNoOther) {
  for (const Change& change : changes) {
    for (GLbitfield group = 1; group <= GL_SCISSOR_BIT; group *= 2) {
      const auto before = get_floats<4>(change.name);
      glPushAttrib(GL_ALL_ATTRIB_BITS);
      glPushAttrib(group);
      change.make();
      glPopAttrib();
      EXPECT_EQ(get_floats<4>(change.name) == before, (change.groups & group) != 0) << change.name << ", " << group;
      glPopAttrib();
    }
  }
}

TEST_F(AttribStacks, RestoreEveryCapability) {
  std::vector<GLenum> lost;
  for (GLenum capability = 0; capability <= UINT16_MAX; ++capability) {
    const bool was_on = glIsEnabled(capability);
    if (glGetError() != GL_NO_ERROR) continue;
    glPushAttrib(GL_ENABLE_BIT);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    (was_on ? glDisable : glEnable)(capability);
    glPopClientAttrib();
    glPopAttrib();
    if (static_cast<bool>(glIsEnabled(capability)) != was_on) lost.push_back(capability);
  }
  // The state tables put these in neither group.
  EXPECT_EQ(lost, (std::vector<GLenum>{GL_DEBUG_OUTPUT_SYNCHRONOUS, GL_BLEND_ADVANCED_COHERENT_KHR, GL_DEBUG_OUTPUT}));
}

TEST_F(AttribStacks, ReachTheNextDraw) {
  glColor4fv(green.data());
  glPushAttrib(GL_ALL_ATTRIB_BITS);
  glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
  glEnable(GL_LIGHTING);
  glViewport(0, 0, 1, 1);
  glRectf(-1, -1, 1, 1);
  glPopAttrib();
  glRectf(-1, -1, 1, 1);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(AttribStacks, DoNotBindWhatWasDeleted) {
  const GLuint name = 3;
  glBindTexture(GL_TEXTURE_2D, name);
  glBindBuffer(GL_ARRAY_BUFFER, name);
  glPushAttrib(GL_TEXTURE_BIT);
  glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
  glDeleteTextures(1, &name);
  glDeleteBuffers(1, &name);
  glEnableClientState(GL_COLOR_ARRAY);
  glPopClientAttrib();
  glPopAttrib();
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), 0);
  EXPECT_EQ(get_integer(GL_ARRAY_BUFFER_BINDING), 0);
  EXPECT_FALSE(glIsEnabled(GL_COLOR_ARRAY));
}

TEST_F(AttribStacks, ReportUnderflowAndOverflow) {
  glPopAttrib();
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW);
  for (int i = get_integer(GL_MAX_ATTRIB_STACK_DEPTH); i >= 0; --i) glPushAttrib(0);
  EXPECT_GL_ERROR(GL_STACK_OVERFLOW);
}

}  // namespace
}  // namespace lp::test
