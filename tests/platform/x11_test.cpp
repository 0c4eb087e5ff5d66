// These need an X server, and lanepipe-run.
#include "support/gl_test.h"
// Xlib's macros would break GoogleTest's header.
#include <GL/glx.h>
#include <X11/Xproto.h>
#include <xcb/xcb.h>
// This needs Xproto.h.
#include <GL/glxproto.h>

#include <optional>
#include <utility>

#include "platform/egl_support.h"
#include "platform/server.h"

namespace lp::test {
namespace {

constexpr unsigned long x_red = 0xff0000;
constexpr unsigned long x_green = 0x00ff00;
constexpr unsigned long x_blue = 0x0000ff;

#define GLX_FUNCTION(name) reinterpret_cast<decltype(&name)>(glXGetProcAddress(reinterpret_cast<const GLubyte*>(#name)))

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

  /// Blue in its top row, and red below.
  Pixmap create_painted_pixmap() const {
    const Pixmap pixmap = XCreatePixmap(x, DefaultRootWindow(x), 2, 2, DefaultDepth(x, DefaultScreen(x)));
    paint_row(pixmap, 0, x_blue);
    paint_row(pixmap, 1, x_red);
    return pixmap;
  }

  void paint_row(Pixmap pixmap, int row, unsigned long color) const {
    XSetForeground(x, DefaultGC(x, DefaultScreen(x)), color);
    XFillRectangle(x, pixmap, DefaultGC(x, DefaultScreen(x)), 0, row, 2, 1);
  }

  /// It makes one itself.
  unsigned long count_requests() const {
    XSync(x, False);
    return LastKnownRequestProcessed(x);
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

  int glx_error(int code) const {
    int first_error = 0;
    int first_event = 0;
    glXQueryExtension(x, &first_error, &first_event);
    return first_error + code;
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

TEST_F(Glx, CopyingAPartLeavesTheRestOfTheFrontBuffer) {
  const Window window = bind_window(True, 8, 8);
  clear_to(red);
  glXSwapBuffers(x, window);
  clear_to(green);
  GLX_FUNCTION(glXCopySubBufferMESA)(x, window, 0, 0, 8, 4);
  EXPECT_EQ(shown(window, 0, 7), x_green);
  EXPECT_EQ(shown(window, 0, 0), x_red);
  glReadBuffer(GL_FRONT);
  EXPECT_TRUE(pixel_is(0, 0, green));
  EXPECT_TRUE(pixel_is(0, 7, red));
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

TEST_F(Glx, OnlyAViewportOfAnotherSizeThatIsUsedOnTheWindowAsksTheServer) {
  bind_window(True, 32, 32);
  const auto requests_for = [&](int side, GLuint framebuffer) {
    const unsigned long before = count_requests();
    glViewport(0, 0, side, side);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glRectf(0, 0, 1, 1);
    glFinish();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return count_requests() - before - 1;
  };
  EXPECT_EQ(requests_for(16, 1), 0U);
  EXPECT_EQ(requests_for(32, 0), 0U);
  EXPECT_GT(requests_for(16, 0), 0U);
}

TEST_F(Glx, AViewportForAFramebufferObjectResizesTheWindowToo) {
  const Window window = bind_window(True, 32, 32);
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  XResizeWindow(x, window, 100, 100);
  glViewport(0, 0, 100, 100);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glColor4fv(green.data());
  glRectf(-1, -1, 1, 1);
  EXPECT_TRUE(pixel_is(99, 99, green));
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
  const auto create = GLX_FUNCTION(glXCreateContextAttribsARB);
  const int attributes[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 4, None};
  EXPECT_EQ(create(x, choose(True), nullptr, True, attributes), nullptr);
  EXPECT_EQ(std::exchange(last_error, 0), BadMatch);
}

TEST_F(Glx, QueriesCanBeLookedUpThroughEgl) {
  const Window window = bind_window(True, 8, 8);
  EXPECT_EQ(reinterpret_cast<Display* (*)()>(eglGetProcAddress("glXGetCurrentDisplay"))(), x);
  EXPECT_EQ(reinterpret_cast<GLXDrawable (*)()>(eglGetProcAddress("glXGetCurrentDrawable"))(), window);
}

TEST_F(Glx, AContextWithoutErrorsCannotBeRobust) {
  const auto create = GLX_FUNCTION(glXCreateContextAttribsARB);
  int attributes[] = {GLX_CONTEXT_OPENGL_NO_ERROR_ARB, True, GLX_CONTEXT_FLAGS_ARB, GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB,
                      None};
  EXPECT_EQ(create(x, choose(True), nullptr, True, attributes), nullptr);
  EXPECT_EQ(std::exchange(last_error, 0), BadMatch);
  attributes[3] = 0;
  context = create(x, choose(True), nullptr, True, attributes);
  ASSERT_TRUE(glXMakeCurrent(x, None, context));
  EXPECT_EQ(get_integer(GL_CONTEXT_FLAGS), GL_CONTEXT_FLAG_NO_ERROR_BIT);
}

TEST_F(Glx, CopyingAContextTakesOnlyTheNamedGroups) {
  const Window window = bind_window(True, 8, 8);
  glClearColor(0, 1, 0, 1);
  glLineWidth(3);
  glBindTexture(GL_TEXTURE_2D, 7);
  GLXContext copy = glXCreateNewContext(x, choose(True), GLX_RGBA_TYPE, nullptr, True);
  glXCopyContext(x, copy, context, GL_ALL_ATTRIB_BITS);
  EXPECT_EQ(std::exchange(last_error, 0), BadAccess);
  glXCopyContext(x, context, copy, GL_COLOR_BUFFER_BIT | GL_TEXTURE_BIT);
  ASSERT_TRUE(glXMakeCurrent(x, window, copy));
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_TRUE(pixel_is(0, 0, green));
  EXPECT_EQ(get_integer(GL_LINE_WIDTH), 1);
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), 0) << "the two contexts share no textures";
  glXDestroyContext(x, copy);
}

TEST_F(Glx, APixmapIsReadAtEachBindingToATexture) {
  bind_window(True, 8, 8);
  const Pixmap pixmap = create_painted_pixmap();
  const int attributes[] = {GLX_TEXTURE_FORMAT_EXT, GLX_TEXTURE_FORMAT_RGB_EXT, None};
  const GLXPixmap source = glXCreatePixmap(x, choose(False), pixmap, attributes);
  GLX_FUNCTION(glXBindTexImageEXT)(x, source, GLX_FRONT_LEFT_EXT, nullptr);
  draw_texture();
  EXPECT_TRUE(pixel_is(0, 0, blue));
  EXPECT_TRUE(pixel_is(0, 7, red));
  GLX_FUNCTION(glXReleaseTexImageEXT)(x, source, GLX_FRONT_LEFT_EXT);
  paint_row(pixmap, 0, x_green);
  GLX_FUNCTION(glXBindTexImageEXT)(x, source, GLX_FRONT_LEFT_EXT, nullptr);
  draw_texture();
  EXPECT_TRUE(pixel_is(0, 0, green));

  GLX_FUNCTION(glXBindTexImageEXT)(x, glXCreatePixmap(x, choose(False), pixmap, nullptr), GLX_FRONT_LEFT_EXT, nullptr);
  EXPECT_EQ(std::exchange(last_error, 0), BadMatch);
}

TEST_F(Glx, TheSgixFunctionsShareTheirHandlesWithTheLoader) {
  int count = 0;
  GLXFBConfig* configs = GLX_FUNCTION(glXChooseFBConfigSGIX)(x, DefaultScreen(x), nullptr, &count);
  ASSERT_GT(count, 0);
  const GLXPbuffer pbuffer = GLX_FUNCTION(glXCreateGLXPbufferSGIX)(x, configs[0], 12, 5, nullptr);
  context = GLX_FUNCTION(glXCreateContextWithConfigSGIX)(x, configs[0], GLX_RGBA_TYPE, nullptr, True);
  XFree(configs);
  ASSERT_TRUE(GLX_FUNCTION(glXMakeCurrentReadSGI)(x, pbuffer, pbuffer, context));
  EXPECT_EQ(glXGetCurrentContext(), context);
  draw_green_over_red();
  EXPECT_TRUE(pixel_is(11, 4, green));
}

TEST_F(Glx, SwappingADestroyedWindowRaisesAnError) {
  const Window window = bind_window(True, 8, 8);
  glXSwapBuffers(x, window);  // Or libGLX, which has not met the window yet, would raise an error of its own.
  XDestroyWindow(x, window);
  draw_green_over_red();
  glXSwapBuffers(x, window);
  EXPECT_EQ(std::exchange(last_error, 0), glx_error(GLXBadCurrentDrawable));
  EXPECT_TRUE(pixel_is(0, 0, red));
  ASSERT_TRUE(glXMakeCurrent(x, None, nullptr));
  EXPECT_FALSE(glXMakeCurrent(x, window, context));
  EXPECT_EQ(std::exchange(last_error, 0), glx_error(GLXBadWindow));
}

TEST_F(Glx, WrongDrawablesRaiseTheirErrors) {
  GLXFBConfig config = choose(False);
  const Pixmap bitmap = XCreatePixmap(x, DefaultRootWindow(x), 2, 2, 1);
  EXPECT_EQ(glXCreatePixmap(x, config, bitmap, nullptr), 0U);
  EXPECT_EQ(std::exchange(last_error, 0), BadMatch);
  EXPECT_EQ(glXCreatePixmap(x, config, DefaultRootWindow(x), nullptr), 0U);
  EXPECT_EQ(std::exchange(last_error, 0), BadPixmap);
  GLX_FUNCTION(glXSwapIntervalEXT)(x, bitmap, 1);
  EXPECT_EQ(std::exchange(last_error, 0), BadWindow);
  GLX_FUNCTION(glXBindTexImageEXT)(x, bitmap, GLX_FRONT_LEFT_EXT, nullptr);
  EXPECT_EQ(std::exchange(last_error, 0), glx_error(GLXBadPixmap));
}

TEST_F(Glx, SomeAttributesAreIgnoredInAChoice) {
  int visual_wanted[] = {GLX_RGBA, GLX_FBCONFIG_ID, 100000, None};
  XVisualInfo* visual = glXChooseVisual(x, DefaultScreen(x), visual_wanted);
  EXPECT_NE(visual, nullptr);
  XFree(visual);
  const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_X_VISUAL_TYPE, GLX_STATIC_GRAY, None};
  int count = 0;
  XFree(glXChooseFBConfig(x, DefaultScreen(x), wanted, &count));
  EXPECT_GT(count, 0);
}

TEST_F(Glx, AConfigServesAnotherConnection) {
  Display* other = XOpenDisplay(nullptr);
  GLXContext made = glXCreateNewContext(other, choose(True), GLX_RGBA_TYPE, nullptr, True);
  EXPECT_NE(made, nullptr);
  glXDestroyContext(other, made);
  XCloseDisplay(other);
}

TEST_F(Glx, AContextWithoutAConfigHasNoRenderType) {
  const auto create = GLX_FUNCTION(glXCreateContextAttribsARB);
  int attributes[] = {GLX_SCREEN, DefaultScreen(x), GLX_RENDER_TYPE, GLX_RGBA_TYPE, None};
  EXPECT_EQ(create(x, nullptr, nullptr, True, attributes), nullptr);
  EXPECT_EQ(std::exchange(last_error, 0), BadValue);
  attributes[2] = None;
  context = create(x, nullptr, nullptr, True, attributes);
  int type = 0;
  EXPECT_EQ(glXQueryContext(x, context, GLX_RENDER_TYPE, &type), Success);
  EXPECT_EQ(type, static_cast<int>(GLX_DONT_CARE));
}

TEST_F(Glx, AFontBecomesListsUnlessAListIsOpen) {
  bind_window(True, 32, 32);
  const Font font = XLoadFont(x, "fixed");
  glNewList(1, GL_COMPILE);
  glXUseXFont(font, 'M', 1, 2);
  EXPECT_EQ(std::exchange(last_error, 0), glx_error(GLXBadContextState));
  EXPECT_EQ(get_integer(GL_LIST_INDEX), 1);
  glEndList();
  glXUseXFont(font, 'M', 1, 2);
  clear_to(black);
  glRasterPos2f(0, 0);
  glCallList(2);
  EXPECT_TRUE(area_is(0, 0, 16, 32, black));
  EXPECT_FALSE(area_is(16, 16, 16, 16, black));
}

class EglOnX11 : public X11Test {
 protected:
  void SetUp() override {
    X11Test::SetUp();
    egl.emplace(EGL_PLATFORM_X11_KHR, x);
    window = create_window(egl->attribute(EGL_NATIVE_VISUAL_ID), 70, 50);
    ASSERT_TRUE(egl->bind_window(&window));
  }

  void TearDown() override {
    egl.reset();
    X11Test::TearDown();
  }

  std::optional<WindowContext> egl;
  Window window = 0;
};

TEST_F(EglOnX11, SwapsShowTheFrame) {
  draw_green_over_red();
  EXPECT_TRUE(egl->swap());
  EXPECT_EQ(shown(window, 69, 0), x_green);
  EXPECT_EQ(shown(window, 0, 49), x_red);
}

TEST_F(EglOnX11, OnlyTheDamageIsSentOnceTheWindowHasAFrame) {
  clear_to(red);
  EXPECT_EQ(egl->query(EGL_BUFFER_AGE_EXT), 0);
  EXPECT_TRUE(egl->swap({0, 0, 1, 1}));
  EXPECT_EQ(shown(window, 69, 0), x_red);
  EXPECT_EQ(egl->query(EGL_BUFFER_AGE_EXT), 1);
  clear_to(green);
  EXPECT_TRUE(egl->swap({60, 0, INT32_MAX, 10}));
  EXPECT_EQ(shown(window, 69, 49), x_green);
  EXPECT_EQ(shown(window, 69, 39), x_red);
  EXPECT_TRUE(egl->swap({-9, -9, 3, -3}));
}

TEST_F(EglOnX11, DistantRectanglesOfDamageAreSentApart) {
  XResizeWindow(x, window, 400, 400);
  glViewport(0, 0, 400, 400);
  clear_to(red);
  ASSERT_TRUE(egl->swap());
  clear_to(green);
  ASSERT_TRUE(egl->swap({0, 0, 3, 2, 395, 396, 5, 4}));
  EXPECT_EQ(shown(window, 2, 398), x_green);
  EXPECT_EQ(shown(window, 395, 3), x_green);
  EXPECT_EQ(shown(window, 200, 200), x_red);

  // More than are kept apart, and some that overlap.
  clear_to(blue);
  std::vector<EGLint> damage;
  for (int i = 0; i < 40; ++i) damage.insert(damage.end(), {i * 97 % 380, i * 59 % 380, 20, 20});
  ASSERT_TRUE(egl->swap(damage));
  for (size_t i = 0; i < damage.size(); i += 4) EXPECT_EQ(shown(window, damage[i] + 19, 399 - damage[i + 1]), x_blue);
}

TEST_F(EglOnX11, NoConfigSuitsAPixmapOfOneBit) {
  const Pixmap bitmap = XCreatePixmap(x, DefaultRootWindow(x), 70, 50, 1);
  EXPECT_EGL_FAILURE(eglCreatePixmapSurface(egl->display, egl->config, bitmap, nullptr), EGL_BAD_MATCH);
  EXPECT_EGL_FAILURE(eglCopyBuffers(egl->display, egl->surface, bitmap), EGL_BAD_MATCH);
  const EGLint wanted[] = {EGL_MATCH_NATIVE_PIXMAP, static_cast<EGLint>(bitmap), EGL_NONE};
  EGLint count = -1;
  EXPECT_TRUE(eglChooseConfig(egl->display, wanted, nullptr, 0, &count));
  EXPECT_EQ(count, 0);
}

TEST_F(EglOnX11, AScreenCannotBeNegative) {
  const EGLAttrib screen[] = {EGL_PLATFORM_X11_SCREEN_KHR, -1, EGL_NONE};
  EXPECT_EGL_FAILURE(eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x, screen), EGL_BAD_ATTRIBUTE);
}

TEST_F(EglOnX11, ADamageRegionFollowsAQueryOfTheAge) {
  const auto set_region = [&] { return EGL_FUNCTION(eglSetDamageRegionKHR)(egl->display, egl->surface, nullptr, 0); };
  EXPECT_EGL_FAILURE(set_region(), EGL_BAD_ACCESS);
  egl->query(EGL_BUFFER_AGE_KHR);
  EXPECT_TRUE(set_region());
  EXPECT_EGL_FAILURE(set_region(), EGL_BAD_ACCESS);
}

TEST_F(EglOnX11, AnImageOfAPixmapIsReadAndWritten) {
  const Pixmap pixmap = create_painted_pixmap();
  EGLImage image = eglCreateImage(egl->display, EGL_NO_CONTEXT, EGL_NATIVE_PIXMAP_KHR,
                                  reinterpret_cast<EGLClientBuffer>(pixmap), nullptr);
  ASSERT_NE(image, EGL_NO_IMAGE);
  bind_framebuffer_to(image);
  EXPECT_TRUE(pixel_is(0, 0, blue));
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 2, 1);
  clear_to(green);
  glFlush();
  EXPECT_EQ(shown(pixmap, 0, 0), x_green);
  EXPECT_EQ(shown(pixmap, 0, 1), x_red);
}

TEST_F(EglOnX11, ADestroyedWindowGivesErrors) {
  EXPECT_EGL_FAILURE(eglCreateWindowSurface(egl->display, egl->config, window, nullptr), EGL_BAD_ALLOC);
  XDestroyWindow(x, window);
  draw_green_over_red();
  EXPECT_EGL_FAILURE(egl->swap(), EGL_BAD_NATIVE_WINDOW);
  EXPECT_EGL_FAILURE(eglWaitClient(), EGL_BAD_CURRENT_SURFACE);
  EXPECT_EGL_FAILURE(eglCreateWindowSurface(egl->display, egl->config, window, nullptr), EGL_BAD_NATIVE_WINDOW);
  EXPECT_TRUE(pixel_is(0, 0, red));
}

class EglOnXDepth : public testing::TestWithParam<std::pair<const char*, unsigned long>> {};

TEST_P(EglOnXDepth, RedIsShownOrThereAreNoWindows) {
  const auto [screen, expected] = GetParam();
  Server server({"Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-extension", "GLX"});
  Display* x = XOpenDisplay((":" + server.read_line()).c_str());
  ASSERT_NE(x, nullptr);
  Window root = DefaultRootWindow(x);
  if (expected == 0) {
    EXPECT_THROW(WindowContext(EGL_PLATFORM_X11_KHR, x), std::runtime_error);
    eglTerminate(eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x, nullptr));
  } else {
    WindowContext egl(EGL_PLATFORM_X11_KHR, x);
    ASSERT_TRUE(egl.bind_window(&root));
    clear_to(red);
    EXPECT_TRUE(egl.swap());
    XImage* image = XGetImage(x, root, 62, 63, 1, 1, AllPlanes, ZPixmap);
    EXPECT_EQ(XGetPixel(image, 0, 0), expected);
    XDestroyImage(image);
  }
  XCloseDisplay(x);
}

// The three connections tend to have one address, and so one EGLDisplay.
INSTANTIATE_TEST_SUITE_P(Xvfb, EglOnXDepth,
                         testing::Values(std::pair{"63x64x8", 0}, std::pair{"63x64x16", 0xf800},
                                         std::pair{"63x64x30", 0x3ff00000}));

// Xlib ends the program when its server goes, so this uses XCB.
TEST(EglOnXcb, AServerThatGoesAwayGivesErrors) {
  Server server({"Xvfb", "-displayfd", "1", "-screen", "0", "64x64x24", "-nolisten", "tcp", "-extension", "GLX"});
  xcb_connection_t* xcb = xcb_connect((":" + server.read_line()).c_str(), nullptr);
  ASSERT_EQ(xcb_connection_has_error(xcb), 0);
  {
    WindowContext egl(EGL_PLATFORM_XCB_EXT, xcb);
    xcb_window_t window = xcb_generate_id(xcb);
    xcb_create_window(xcb, XCB_COPY_FROM_PARENT, window, xcb_setup_roots_iterator(xcb_get_setup(xcb)).data->root, 0, 0,
                      64, 64, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, nullptr);
    ASSERT_TRUE(egl.bind_window(&window));
    EXPECT_TRUE(egl.swap());
    server.stop();
    clear_to(green);
    for (int i = 0; i < 3; ++i) EXPECT_EGL_FAILURE(egl.swap(), EGL_BAD_NATIVE_WINDOW);
    EXPECT_TRUE(all_pixels_are(green));
  }
  xcb_disconnect(xcb);
}

}  // namespace
}  // namespace lp::test
