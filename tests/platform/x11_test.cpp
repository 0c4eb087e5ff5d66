// These need an X server, and lanepipe-run.
#include "support/gl_test.h"
// Xlib's macros would break GoogleTest's header.
#include <GL/glx.h>

#include <utility>

namespace lp::test {
namespace {

constexpr unsigned long x_red = 0xff0000;
constexpr unsigned long x_green = 0x00ff00;

int last_error = 0;

class X11Test : public testing::Test {
 protected:
  void SetUp() override {
    // A server resets, and refuses connections for a moment, when its last client leaves.
    [[maybe_unused]] static Display* const kept_open = XOpenDisplay(nullptr);
    x = XOpenDisplay(nullptr);
    ASSERT_NE(x, nullptr) << "there is no X server";
    last_error = 0;
    XSetErrorHandler([](Display*, XErrorEvent* event) { return last_error = event->error_code; });
  }

  void TearDown() override {
    if (x != nullptr) XCloseDisplay(x);
    EXPECT_EQ(last_error, 0);
  }

  /// Its pixels are kept even where the window of another test covers it.
  Window create_window(VisualID visual, int width, int height) const {
    XVisualInfo wanted{.visualid = visual};
    int count = 0;
    XVisualInfo* info = XGetVisualInfo(x, VisualIDMask, &wanted, &count);
    XSetWindowAttributes attributes{.backing_store = Always, .override_redirect = True};
    attributes.colormap = XCreateColormap(x, DefaultRootWindow(x), info->visual, AllocNone);
    const Window window = XCreateWindow(x, DefaultRootWindow(x), 0, 0, width, height, 0, info->depth, InputOutput,
                                        info->visual, CWBackingStore | CWOverrideRedirect | CWColormap, &attributes);
    XFree(info);
    XMapWindow(x, window);
    return window;
  }

  /// Rows count from the top.
  unsigned long shown(Drawable drawable, int column, int row) const {
    XImage* image = XGetImage(x, drawable, column, row, 1, 1, AllPlanes, ZPixmap);
    const unsigned long pixel = XGetPixel(image, 0, 0) & 0xffffff;
    XDestroyImage(image);
    return pixel;
  }

  static void draw_green_over_red() {
    ASSERT_TRUE(std::string(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("lanepipe"));
    clear_to(red);
    glColor4fv(green.data());
    glRectf(-1, 0, 1, 1);
  }

  Display* x = nullptr;
};

class Glx : public X11Test {
 protected:
  void TearDown() override {
    if (context != nullptr) {
      glXMakeCurrent(x, None, nullptr);
      glXDestroyContext(x, context);
    }
    X11Test::TearDown();
  }

  GLXFBConfig choose(int double_buffered) const {
    const int wanted[] = {GLX_DOUBLEBUFFER, double_buffered, None};
    int count = 0;
    GLXFBConfig* configs = glXChooseFBConfig(x, DefaultScreen(x), wanted, &count);
    GLXFBConfig first = configs[0];
    XFree(configs);
    return first;
  }

  void bind(GLXFBConfig config, GLXDrawable drawable) {
    context = glXCreateNewContext(x, config, GLX_RGBA_TYPE, nullptr, True);
    ASSERT_TRUE(glXMakeCurrent(x, drawable, context));
  }

  Window bind_window(int double_buffered, int width, int height) {
    GLXFBConfig config = choose(double_buffered);
    int visual = 0;
    glXGetFBConfigAttrib(x, config, GLX_VISUAL_ID, &visual);
    const Window window = create_window(visual, width, height);
    bind(config, window);
    return window;
  }

  GLXContext context = nullptr;
};

TEST_F(Glx, SwapsShowEachFrameTheRightWayUp) {
  const Window window = bind_window(True, 301, 203);
  for (int frame = 0; frame < 3; ++frame) {
    draw_green_over_red();
    glXSwapBuffers(x, window);
    EXPECT_EQ(shown(window, 300, 0), x_green);
    EXPECT_EQ(shown(window, 0, 202), x_red);
    clear_to(black);
    glXSwapBuffers(x, window);
    EXPECT_EQ(shown(window, 150, 100), 0U);
  }
}

TEST_F(Glx, ASingleBufferIsShownByAFlush) {
  const Window window = bind_window(False, 20, 20);
  draw_green_over_red();
  glFlush();
  EXPECT_EQ(shown(window, 3, 3), x_green);
}

TEST_F(Glx, BuffersGrowWithTheWindow) {
  const Window window = bind_window(True, 32, 32);
  XResizeWindow(x, window, 200, 100);
  glViewport(0, 0, 200, 100);
  draw_green_over_red();
  EXPECT_TRUE(pixel_is(199, 99, green));
  glXSwapBuffers(x, window);
  EXPECT_EQ(shown(window, 199, 99), x_red);
}

TEST_F(Glx, XAndGlTakeTurnsOnAPixmap) {
  const Pixmap pixmap = XCreatePixmap(x, DefaultRootWindow(x), 16, 16, DefaultDepth(x, DefaultScreen(x)));
  GLXFBConfig config = choose(False);
  bind(config, glXCreatePixmap(x, config, pixmap, nullptr));
  draw_green_over_red();
  glXWaitGL();
  EXPECT_EQ(shown(pixmap, 0, 15), x_red);
  GC gc = DefaultGC(x, DefaultScreen(x));
  XSetForeground(x, gc, 0x0000ff);
  XFillRectangle(x, pixmap, gc, 0, 0, 16, 4);
  glXWaitX();
  EXPECT_TRUE(pixel_is(0, 15, blue));
  EXPECT_TRUE(pixel_is(0, 0, red));
}

TEST_F(Glx, AnUndefinedVersionRaisesBadMatch) {
  const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
      glXGetProcAddress(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")));
  const int attributes[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 4, None};
  EXPECT_EQ(create(x, choose(True), nullptr, True, attributes), nullptr);
  EXPECT_EQ(std::exchange(last_error, 0), BadMatch);
}

TEST_F(Glx, QueriesCanBeLookedUpThroughEgl) {
  const Window window = bind_window(True, 8, 8);
  EXPECT_EQ(reinterpret_cast<Display* (*)()>(eglGetProcAddress("glXGetCurrentDisplay"))(), x);
  EXPECT_EQ(reinterpret_cast<GLXDrawable (*)()>(eglGetProcAddress("glXGetCurrentDrawable"))(), window);
}

using EglOnX11 = X11Test;

TEST_F(EglOnX11, SwapsShowTheFrame) {
  EGLDisplay own = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x, nullptr);
  ASSERT_TRUE(eglInitialize(own, nullptr, nullptr));
  EGLConfig config = nullptr;
  EGLint count = 0;
  ASSERT_TRUE(eglChooseConfig(own, nullptr, &config, 1, &count));
  EGLint visual = 0;
  eglGetConfigAttrib(own, config, EGL_NATIVE_VISUAL_ID, &visual);
  const Window window = create_window(visual, 70, 50);
  EGLSurface surface = eglCreateWindowSurface(own, config, window, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  ASSERT_TRUE(eglMakeCurrent(own, surface, surface, eglCreateContext(own, config, EGL_NO_CONTEXT, nullptr)));
  draw_green_over_red();
  EXPECT_TRUE(eglSwapBuffers(own, surface));
  EXPECT_EQ(shown(window, 69, 0), x_green);
  EXPECT_EQ(shown(window, 0, 49), x_red);
  eglReleaseThread();
  eglTerminate(own);
}

}  // namespace
}  // namespace lp::test
