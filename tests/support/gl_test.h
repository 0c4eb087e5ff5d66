#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

/// Tests that are ordinary GL programs. They reach the built driver through the system's libEGL and libGL.
///
///     using Blending = lp::test::CompatTest;
///     TEST_F(Blending, AddsColours) {
///       ...
///       EXPECT_TRUE(pixel_is(0, 0, green));
///     }
namespace lp::test {

enum class Profile { compat, core, es };

using Pixel = std::array<uint8_t, 4>;
using Color = std::array<float, 4>;
constexpr Color clear{0, 0, 0, 0}, black{0, 0, 0, 1}, white{1, 1, 1, 1};
constexpr Color red{1, 0, 0, 1}, green{0, 1, 0, 1}, blue{0, 0, 1, 1};

struct ContextOptions {
  Profile profile = Profile::compat;
  int version = 0;  ///< 33 for 3.3; zero for the highest.
  int width = 32;
  int height = 32;
  int samples = 0;
  bool debug = false;
  bool lose_on_reset = false;
  EGLContext share = EGL_NO_CONTEXT;
};

/// The surfaceless display, initialised.
EGLDisplay display();

/// A context with an RGBA8, depth 24, stencil 8 pbuffer. It starts out current.
/// The constructor throws if it cannot be made, or if its renderer is not lanepipe.
class GlContext {
 public:
  explicit GlContext(const ContextOptions& options = {});
  GlContext(const GlContext&) = delete;
  GlContext& operator=(const GlContext&) = delete;
  ~GlContext();

  void make_current() const;
  EGLContext handle() const { return context_; }
  EGLSurface surface() const { return surface_; }

 private:
  EGLenum api_;
  EGLContext context_;
  EGLSurface surface_;
};

/// A test fails if it leaves a GL error unread.
class GlTest : public testing::Test {
 protected:
  explicit GlTest(const ContextOptions& options) : context(options) {}
  void TearDown() override;

  static constexpr int size = ContextOptions{}.width;
  GlContext context;
};

struct CompatTest : GlTest {
  CompatTest() : GlTest({Profile::compat}) {}
};
/// A vertex array object is bound.
struct CoreTest : GlTest {
  CoreTest();
};
struct EsTest : GlTest {
  EsTest() : GlTest({Profile::es}) {}
};

struct ShaderSource {
  GLenum stage;
  std::string text;
};

// These fail the test, with the log, if compiling or linking does. An attribute called `position` is at location 0.
GLuint compile_shader(const ShaderSource& source);
GLuint link_program(std::initializer_list<ShaderSource> sources);
/// Links a program and puts it in use.
GLuint use_program(const std::string& vertex, const std::string& fragment);

/// Draws a rectangle of clip coordinates from generic attribute 0.
void draw_rect(float x0 = -1, float y0 = -1, float x1 = 1, float y1 = 1, float z = 0);
void clear_to(const Color& color);
/// Leaves the scissor test off.
void clear_area(int x, int y, int width, int height, const Color& color);

/// From the bottom row up.
std::vector<Pixel> read_pixels(int x, int y, int width, int height);
Pixel read_pixel(int x, int y);
/// `tolerance` is in steps of 1/255.
testing::AssertionResult area_is(int x, int y, int width, int height, const Color& color, int tolerance = 1);
testing::AssertionResult pixel_is(int x, int y, const Color& color, int tolerance = 1);
/// The whole viewport.
testing::AssertionResult all_pixels_are(const Color& color, int tolerance = 1);

GLint get_integer(GLenum name);
template <size_t Count>
std::array<float, Count> get_floats(GLenum name) {
  std::array<float, Count> values{};
  glGetFloatv(name, values.data());
  return values;
}

}  // namespace lp::test

#define EXPECT_GL_ERROR(error) EXPECT_EQ(glGetError(), static_cast<GLenum>(error))
