#include <sys/mman.h>
#include <unistd.h>

#include <thread>

#include "support/gl_test.h"

namespace lp::test {
namespace {

#define EXPECT_EGL_ERROR(result, error) \
  EXPECT_FALSE(result);                 \
  EXPECT_EQ(eglGetError(), error)

EGLContext create_context(EGLDisplay on, std::vector<EGLint> attributes, EGLenum api = EGL_OPENGL_API) {
  attributes.push_back(EGL_NONE);
  eglBindAPI(api);
  return eglCreateContext(on, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

TEST(Egl, TheDeviceGivesACompatibilityContextWithNoSurface) {
  const auto query_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  ASSERT_TRUE(query_devices(1, &device, &count));
  EGLDisplay own = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  ASSERT_TRUE(eglInitialize(own, nullptr, nullptr));
  EGLContext context = create_context(own, {});
  ASSERT_TRUE(eglMakeCurrent(own, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
  EXPECT_TRUE(gl_string(GL_RENDERER).starts_with("lanepipe"));
  EXPECT_EQ(get_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
  EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GLenum{GL_FRAMEBUFFER_UNDEFINED});

  // A current context outlives the termination of its display, but its handle does not.
  EXPECT_TRUE(eglTerminate(own));
  EXPECT_TRUE(gl_string(GL_RENDERER).starts_with("lanepipe"));
  EXPECT_TRUE(eglMakeCurrent(own, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
  EXPECT_EGL_ERROR(eglDestroyContext(own, context), EGL_NOT_INITIALIZED);
  ASSERT_TRUE(eglInitialize(own, nullptr, nullptr));
  EXPECT_EGL_ERROR(eglDestroyContext(own, context), EGL_BAD_CONTEXT);
}

TEST(Egl, WrongContextsAreRefused) {
  EGLDisplay on = display();
  EXPECT_EGL_ERROR(create_context(on, {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_MINOR_VERSION, 2}), EGL_BAD_MATCH);
  EXPECT_EGL_ERROR(create_context(on, {EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL_TRUE}), EGL_BAD_MATCH);
  EXPECT_EGL_ERROR(create_context(on, {EGL_WIDTH, 1}), EGL_BAD_ATTRIBUTE);
  EXPECT_EGL_ERROR(create_context(on, {EGL_CONTEXT_OPENGL_PROFILE_MASK, 1}, EGL_OPENGL_ES_API), EGL_BAD_ATTRIBUTE);
}

TEST(Egl, AListIsReadNoFurtherThanItsFirstMistake) {
  const size_t page = sysconf(_SC_PAGESIZE);
  auto* pages = static_cast<char*>(mmap(nullptr, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages, page, PROT_READ | PROT_WRITE), 0);
  EGLint* endless = reinterpret_cast<EGLint*>(pages + page) - 2;
  EXPECT_EGL_ERROR(eglCreateContext(display(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, endless), EGL_BAD_ATTRIBUTE);
  munmap(pages, 2 * page);
}

TEST(Egl, EachApiNamesItself) {
  const GlContext es({Profile::es});
  EXPECT_TRUE(gl_string(GL_VERSION).starts_with("OpenGL ES 3."));
  const GlContext core({Profile::core});
  EXPECT_EQ(get_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);
}

TEST(Egl, TheSmallestConfigThatFitsComesFirst) {
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_DEPTH_SIZE, 17, EGL_SAMPLES, 3, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  ASSERT_TRUE(eglChooseConfig(display(), wanted, &config, 1, &count));
  for (const auto& [name, expected] :
       {std::pair{EGL_DEPTH_SIZE, 24}, {EGL_SAMPLES, 4}, {EGL_STENCIL_SIZE, 0}, {EGL_ALPHA_SIZE, 0}}) {
    EGLint value = -1;
    eglGetConfigAttrib(display(), config, name, &value);
    EXPECT_EQ(value, expected) << std::hex << name;
  }
}

TEST(Egl, AContextIsCurrentInOneThread) {
  const GlContext context;
  clear_to(green);
  const auto bind = [&] { return eglMakeCurrent(display(), context.surface(), context.surface(), context.handle()); };
  std::thread([&] { EXPECT_EGL_ERROR(bind(), EGL_BAD_ACCESS); }).join();
  eglReleaseThread();
  std::thread([&] {
    ASSERT_TRUE(bind());
    EXPECT_TRUE(all_pixels_are(green));
    eglReleaseThread();
  }).join();
}

TEST(Egl, OnlySharingContextsSeeAnObject) {
  const GlContext first;
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
  const GlContext sharing({.share = first.handle()});
  EXPECT_TRUE(glIsShader(shader));
  const GlContext apart;
  EXPECT_FALSE(glIsShader(shader));
}

TEST(Egl, AFenceIsSignalledOnceItsWorkIsDone) {
  const GlContext context;
  glRectf(-1, -1, 1, 1);
  EGLSync fence = eglCreateSync(display(), EGL_SYNC_FENCE, nullptr);
  EXPECT_EQ(eglClientWaitSync(display(), fence, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED);
  EXPECT_TRUE(eglDestroySync(display(), fence));
  EXPECT_EGL_ERROR(eglDestroySync(display(), fence), EGL_BAD_PARAMETER);
}

}  // namespace
}  // namespace lp::test
