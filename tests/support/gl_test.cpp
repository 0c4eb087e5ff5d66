#include "support/gl_test.h"

#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace lp::test {
namespace {

/// Before main, so that tests that open their own displays get the built driver too.
[[maybe_unused]] const int driver_selected = setenv("__EGL_VENDOR_LIBRARY_FILENAMES", LP_EGL_MANIFEST, 1);

void require(bool condition, const std::string& what) {
  if (!condition) throw std::runtime_error(what + "; EGL error " + std::to_string(eglGetError()));
}

EGLConfig choose_config(int samples) {
  const EGLint wanted[] = {
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8,
      EGL_SAMPLES,      samples,         EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  require(eglChooseConfig(display(), wanted, &config, 1, &count) && count == 1, "no config matches");
  return config;
}

std::vector<EGLint> context_attributes(const ContextOptions& options) {
  const int least = options.profile == Profile::core ? 32 : 20;
  const int version = options.version != 0 ? options.version : least;
  std::vector<EGLint> list{EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION, version % 10,
                           EGL_CONTEXT_OPENGL_DEBUG,  options.debug};
  if (options.profile == Profile::compat) {
    list.insert(list.end(), {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT});
  }
  if (options.lose_on_reset) {
    list.insert(list.end(), {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET});
  }
  list.push_back(EGL_NONE);
  return list;
}

template <typename GetLog>
std::string info_log(GLuint object, GetLog get_log) {
  std::array<char, 4096> text{};
  get_log(object, text.size(), nullptr, text.data());
  return text.data();
}

}  // namespace

EGLDisplay display() {
  EGLDisplay surfaceless = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  require(eglInitialize(surfaceless, nullptr, nullptr), "the driver of " LP_EGL_MANIFEST " does not load");
  return surfaceless;
}

GlContext::GlContext(const ContextOptions& options)
    : api_(options.profile == Profile::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) {
  EGLConfig config = choose_config(options.samples);
  eglBindAPI(api_);
  context_ = eglCreateContext(display(), config, options.share, context_attributes(options).data());
  require(context_ != EGL_NO_CONTEXT, "the context was refused");
  const EGLint size[] = {EGL_WIDTH, options.width, EGL_HEIGHT, options.height, EGL_NONE};
  surface_ = eglCreatePbufferSurface(display(), config, size);
  make_current();
  const auto* renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  require(renderer != nullptr && std::string_view(renderer).starts_with("lanepipe"), "the renderer is not lanepipe");
}

GlContext::~GlContext() {
  if (eglGetCurrentContext() == context_) eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroySurface(display(), surface_);
  eglDestroyContext(display(), context_);
}

void GlContext::make_current() const {
  eglBindAPI(api_);
  require(eglMakeCurrent(display(), surface_, surface_, context_), "the context cannot be made current");
}

void GlTest::TearDown() { EXPECT_GL_ERROR(GL_NO_ERROR); }

CoreTest::CoreTest() : GlTest({Profile::core}) {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
}

GLuint compile_shader(const ShaderSource& source) {
  const GLuint shader = glCreateShader(source.stage);
  const char* text = source.text.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  EXPECT_TRUE(compiled) << info_log(shader, glGetShaderInfoLog) << source.text;
  return shader;
}

GLuint link_program(std::initializer_list<ShaderSource> sources) {
  const GLuint program = glCreateProgram();
  for (const ShaderSource& source : sources) {
    const GLuint shader = compile_shader(source);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glBindAttribLocation(program, 0, "position");
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  EXPECT_TRUE(linked) << info_log(program, glGetProgramInfoLog);
  return program;
}

GLuint use_program(const std::string& vertex, const std::string& fragment) {
  const GLuint program = link_program({{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}});
  glUseProgram(program);
  return program;
}

void draw_rect(float x0, float y0, float x1, float y1, float z) {
  const float corners[] = {x0, y0, z, x1, y0, z, x0, y1, z, x1, y1, z};
  const GLint previous = get_integer(GL_ARRAY_BUFFER_BINDING);
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glDisableVertexAttribArray(0);
  glDeleteBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, previous);
}

void clear_to(const Color& color) {
  glClearColor(color[0], color[1], color[2], color[3]);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void clear_area(int x, int y, int width, int height, const Color& color) {
  glEnable(GL_SCISSOR_TEST);
  glScissor(x, y, width, height);
  clear_to(color);
  glDisable(GL_SCISSOR_TEST);
}

std::vector<Pixel> read_pixels(int x, int y, int width, int height) {
  std::vector<Pixel> pixels(static_cast<size_t>(width) * height);
  glReadPixels(x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

Pixel read_pixel(int x, int y) { return read_pixels(x, y, 1, 1).front(); }

testing::AssertionResult area_is(int x, int y, int width, int height, const Color& color, int tolerance) {
  const std::vector<Pixel> pixels = read_pixels(x, y, width, height);
  if (pixels.empty()) return testing::AssertionFailure() << "the area is empty";
  std::array<long, 4> expected{};
  for (size_t c = 0; c < 4; ++c) expected[c] = std::lround(color[c] * 255);
  for (size_t i = 0; i < pixels.size(); ++i) {
    const std::array<long, 4> found{pixels[i][0], pixels[i][1], pixels[i][2], pixels[i][3]};
    for (size_t c = 0; c < 4; ++c) {
      if (std::labs(found[c] - expected[c]) <= tolerance) continue;
      return testing::AssertionFailure() << "pixel (" << x + i % width << ", " << y + i / width << ") is "
                                         << testing::PrintToString(found) << ", not "
                                         << testing::PrintToString(expected);
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult pixel_is(int x, int y, const Color& color, int tolerance) {
  return area_is(x, y, 1, 1, color, tolerance);
}

testing::AssertionResult all_pixels_are(const Color& color, int tolerance) {
  std::array<GLint, 4> viewport{};
  glGetIntegerv(GL_VIEWPORT, viewport.data());
  return area_is(viewport[0], viewport[1], viewport[2], viewport[3], color, tolerance);
}

GLint get_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

}  // namespace lp::test
