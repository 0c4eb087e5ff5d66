#include <sys/mman.h>
#include <unistd.h>

#include <future>
#include <span>
#include <thread>

#include "platform/egl_support.h"

namespace lp::test {
namespace {

EGLContext create_context(EGLDisplay on, std::vector<EGLint> attributes, EGLenum api = EGL_OPENGL_API) {
  attributes.push_back(EGL_NONE);
  eglBindAPI(api);
  return eglCreateContext(on, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
}

EGLConfig first_config(std::vector<EGLint> attributes) {
  attributes.insert(attributes.end(), {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NONE});
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglChooseConfig(display(), attributes.data(), &config, 1, &count);
  return config;
}

EGLSurface create_pbuffer(EGLConfig config, std::vector<EGLint> attributes = {}) {
  attributes.insert(attributes.end(), {EGL_WIDTH, 2, EGL_HEIGHT, 2, EGL_NONE});
  return eglCreatePbufferSurface(display(), config, attributes.data());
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
  EXPECT_EGL_FAILURE(eglDestroyContext(own, context), EGL_NOT_INITIALIZED);
  ASSERT_TRUE(eglInitialize(own, nullptr, nullptr));
  EXPECT_EGL_FAILURE(eglDestroyContext(own, context), EGL_BAD_CONTEXT);
}

TEST(Egl, WrongContextsAreRefused) {
  EGLDisplay on = display();
  EXPECT_EGL_FAILURE(create_context(on, {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_MINOR_VERSION, 2}), EGL_BAD_MATCH);
  EXPECT_EGL_FAILURE(create_context(on, {EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL_TRUE}), EGL_BAD_MATCH);
  EXPECT_EGL_FAILURE(
      create_context(on, {EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE, EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE}),
      EGL_BAD_MATCH);
  EXPECT_EGL_FAILURE(create_context(on, {EGL_WIDTH, 1}), EGL_BAD_ATTRIBUTE);
  EXPECT_EGL_FAILURE(create_context(on, {EGL_CONTEXT_OPENGL_PROFILE_MASK, 1}, EGL_OPENGL_ES_API), EGL_BAD_ATTRIBUTE);
}

TEST(Egl, AListIsReadNoFurtherThanItsFirstMistake) {
  const size_t page = sysconf(_SC_PAGESIZE);
  auto* pages = static_cast<char*>(mmap(nullptr, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages, page, PROT_READ | PROT_WRITE), 0);
  EGLint* endless = reinterpret_cast<EGLint*>(pages + page) - 2;
  EXPECT_EGL_FAILURE(eglCreateContext(display(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, endless), EGL_BAD_ATTRIBUTE);
  munmap(pages, 2 * page);
}

TEST(Egl, EachApiNamesItself) {
  const GlContext es({Profile::es});
  EXPECT_TRUE(gl_string(GL_VERSION).starts_with("OpenGL ES 3."));
  const GlContext core({Profile::core});
  EXPECT_EQ(get_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);
  EXPECT_TRUE(gl_string(GL_VERSION).starts_with("4.6"));
  ASSERT_TRUE(eglMakeCurrent(display(), nullptr, nullptr, create_context(display(), {}, EGL_OPENGL_ES_API)));
  EXPECT_TRUE(gl_string(GL_VERSION).starts_with("OpenGL ES-CM 1.1"));
}

TEST(Egl, TheSmallestConfigThatFitsComesFirst) {
  EGLConfig config = first_config({EGL_RED_SIZE, 1, EGL_DEPTH_SIZE, 17, EGL_SAMPLES, 3});
  for (const auto& [name, expected] : {std::pair{EGL_DEPTH_SIZE, 24},
                                       {EGL_SAMPLES, 4},
                                       {EGL_STENCIL_SIZE, 0},
                                       {EGL_ALPHA_SIZE, 0},
                                       {EGL_RED_SIZE, 8}}) {
    EGLint value = -1;
    eglGetConfigAttrib(display(), config, name, &value);
    EXPECT_EQ(value, expected) << std::hex << name;
  }
}

TEST(Egl, ConfigsAreSortedByEveryRule) {
  const EGLint wanted[] = {
      EGL_SURFACE_TYPE, EGL_DONT_CARE, EGL_COLOR_COMPONENT_TYPE_EXT, EGL_DONT_CARE, EGL_GREEN_SIZE, 1, EGL_NONE};
  std::vector<EGLConfig> configs(200);
  EGLint count = 0;
  EGLint total = 0;
  ASSERT_TRUE(eglChooseConfig(display(), wanted, configs.data(), 200, &count));
  ASSERT_TRUE(eglGetConfigs(display(), nullptr, 0, &total));
  EXPECT_EQ(count, total);
  std::vector<EGLint> before;
  for (EGLConfig config : std::span(configs.data(), count)) {
    std::vector<EGLint> rank;
    for (const EGLint name : {EGL_CONFIG_SELECT_GROUP_EXT, EGL_CONFIG_CAVEAT, EGL_COLOR_COMPONENT_TYPE_EXT,
                              EGL_COLOR_BUFFER_TYPE, EGL_GREEN_SIZE, EGL_BUFFER_SIZE, EGL_SAMPLE_BUFFERS, EGL_SAMPLES,
                              EGL_DEPTH_SIZE, EGL_STENCIL_SIZE, EGL_ALPHA_MASK_SIZE, EGL_CONFIG_ID}) {
      ASSERT_TRUE(eglGetConfigAttrib(display(), config, name, &rank.emplace_back()));
      if (name == EGL_GREEN_SIZE) rank.back() *= -1;
    }
    EXPECT_LT(before, rank);
    before = rank;
  }
}

TEST(Egl, IgnoredAttributesMayHaveAnyValue) {
  EXPECT_EQ(first_config({EGL_NATIVE_VISUAL_ID, -7, EGL_MAX_PBUFFER_WIDTH, -7}), first_config({}));
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_DONT_CARE, EGL_NATIVE_VISUAL_TYPE, 4, EGL_NONE};
  EGLint count = 0;
  ASSERT_TRUE(eglChooseConfig(display(), wanted, nullptr, 0, &count));
  EXPECT_GT(count, 0) << "this display has no types of visual";
}

TEST(Egl, AContextTellsTheVersionThatItHas) {
  for (const auto& [asked, granted] : {std::pair{1, 1}, {2, 3}}) {
    EGLContext context = create_context(display(), {EGL_CONTEXT_MAJOR_VERSION, asked}, EGL_OPENGL_ES_API);
    EGLint version = 0;
    EXPECT_TRUE(eglQueryContext(display(), context, EGL_CONTEXT_CLIENT_VERSION, &version));
    EXPECT_EQ(version, granted);
  }
}

TEST(Egl, TheLargestPbufferForATextureKeepsItsShape) {
  const GlContext context;
  const EGLint limit = get_integer(GL_MAX_TEXTURE_SIZE);
  const EGLint wanted[] = {
      EGL_WIDTH,       4 * limit,          EGL_HEIGHT,     8,       EGL_LARGEST_PBUFFER, EGL_TRUE, EGL_TEXTURE_FORMAT,
      EGL_TEXTURE_RGB, EGL_TEXTURE_TARGET, EGL_TEXTURE_2D, EGL_NONE};
  EGLSurface pbuffer = eglCreatePbufferSurface(display(), first_config({}), wanted);
  std::array<EGLint, 2> size{};
  eglQuerySurface(display(), pbuffer, EGL_WIDTH, size.data());
  eglQuerySurface(display(), pbuffer, EGL_HEIGHT, &size[1]);
  EXPECT_EQ(size, (std::array{limit, 2}));
}

TEST(Egl, EveryConfigDrawsWithTheBitsThatItClaims) {
  const GlContext restores_the_thread;
  EGLContext context = create_context(display(), {});
  std::vector<EGLConfig> configs(200);
  EGLint count = 0;
  ASSERT_TRUE(eglGetConfigs(display(), configs.data(), 200, &count));
  configs.resize(count);
  for (EGLConfig config : configs) {
    EGLSurface surface = create_pbuffer(config);
    ASSERT_TRUE(eglMakeCurrent(display(), surface, surface, context));
    for (const auto& [egl_name, gl_name] : {std::pair{EGL_GREEN_SIZE, GL_GREEN_BITS},
                                            {EGL_ALPHA_SIZE, GL_ALPHA_BITS},
                                            {EGL_DEPTH_SIZE, GL_DEPTH_BITS},
                                            {EGL_SAMPLES, GL_SAMPLES}}) {
      EGLint claimed = -1;
      eglGetConfigAttrib(display(), config, egl_name, &claimed);
      EXPECT_EQ(get_integer(gl_name), claimed) << std::hex << egl_name;
    }
    clear_to(green);
    EXPECT_TRUE(all_pixels_are(green));
    eglDestroySurface(display(), surface);
  }
}

TEST(Egl, ASurfaceMustHaveTheBuffersOfItsContext) {
  const GlContext context;
  EGLSurface without_depth = create_pbuffer(first_config({}));
  EXPECT_EGL_FAILURE(eglMakeCurrent(display(), without_depth, without_depth, context.handle()), EGL_BAD_MATCH);
}

TEST(Egl, AWrongConfigIsToldEvenWhereThereAreNoWindows) {
  int wrong = 0;
  EXPECT_EGL_FAILURE(eglCreateWindowSurface(display(), &wrong, {}, nullptr), EGL_BAD_CONFIG);
  EXPECT_EGL_FAILURE(eglCreateWindowSurface(display(), first_config({}), {}, nullptr), EGL_BAD_NATIVE_WINDOW);
}

TEST(Egl, TheAttributesOfAnImageMustSuitItsTarget) {
  const GlContext context;
  const GLuint name = 1;
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 2, 2);
  const auto create = [&](EGLAttrib attribute, EGLAttrib value) {
    const EGLAttrib list[] = {attribute, value, EGL_NONE};
    return eglCreateImage(display(), context.handle(), EGL_GL_RENDERBUFFER, reinterpret_cast<void*>(name), list);
  };
  EXPECT_EGL_FAILURE(create(EGL_GL_TEXTURE_LEVEL, 1), EGL_BAD_MATCH);
  EXPECT_EGL_FAILURE(create(EGL_GL_TEXTURE_ZOFFSET, 1), EGL_BAD_MATCH);
  EXPECT_TRUE(eglDestroyImage(display(), create(EGL_GL_TEXTURE_LEVEL, 0)));
}

TEST(Egl, APbufferIsOneTextureAtATime) {
  const GlContext context;
  EGLConfig config = first_config({EGL_BIND_TO_TEXTURE_RGBA, EGL_TRUE});
  EXPECT_EGL_FAILURE(create_pbuffer(config, {EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGB}), EGL_BAD_MATCH);
  EXPECT_EGL_FAILURE(eglBindTexImage(display(), context.surface(), EGL_BACK_BUFFER), EGL_BAD_MATCH);
  EGLSurface pbuffer =
      create_pbuffer(config, {EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGB, EGL_TEXTURE_TARGET, EGL_TEXTURE_2D});
  ASSERT_TRUE(eglMakeCurrent(display(), pbuffer, pbuffer, create_context(display(), {})));
  clear_to({0, 1, 0, 0});
  context.make_current();
  const GLuint texture = 1;
  glBindTexture(GL_TEXTURE_2D, texture);
  ASSERT_TRUE(eglBindTexImage(display(), pbuffer, EGL_BACK_BUFFER));
  draw_texture();
  EXPECT_TRUE(all_pixels_are(green));
  EXPECT_EGL_FAILURE(eglBindTexImage(display(), pbuffer, EGL_BACK_BUFFER), EGL_BAD_ACCESS);
  glDeleteTextures(1, &texture);
  EXPECT_TRUE(eglBindTexImage(display(), pbuffer, EGL_BACK_BUFFER));
  EXPECT_TRUE(eglReleaseTexImage(display(), pbuffer, EGL_BACK_BUFFER));
  draw_texture();
  EXPECT_TRUE(all_pixels_are(white));
}

TEST(Egl, AReusableSyncReleasesAThreadThatWaits) {
  EGLSync sync = eglCreateSync(display(), EGL_SYNC_REUSABLE_KHR, nullptr);
  EXPECT_EQ(eglClientWaitSync(display(), sync, 0, 1000), EGL_TIMEOUT_EXPIRED);
  std::thread waiter([&] { EXPECT_EQ(eglClientWaitSync(display(), sync, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED); });
  EXPECT_TRUE(EGL_FUNCTION(eglSignalSyncKHR)(display(), sync, EGL_SIGNALED));
  waiter.join();
  EXPECT_TRUE(EGL_FUNCTION(eglSignalSyncKHR)(display(), sync, EGL_UNSIGNALED));
  EXPECT_EQ(eglClientWaitSync(display(), sync, 0, 0), EGL_TIMEOUT_EXPIRED);
}

TEST(Egl, AContextIsCurrentInOneThread) {
  const GlContext context;
  clear_to(green);
  const auto bind = [&] { return eglMakeCurrent(display(), context.surface(), context.surface(), context.handle()); };
  std::thread([&] { EXPECT_EGL_FAILURE(bind(), EGL_BAD_ACCESS); }).join();
  eglReleaseThread();
  std::thread([&] {
    ASSERT_TRUE(bind());
    EXPECT_TRUE(all_pixels_are(green));
    eglReleaseThread();
  }).join();
}

TEST(Egl, AThreadThatEndsReleasesItsContext) {
  const GlContext context;
  eglReleaseThread();
  std::thread([&] {
    context.make_current();
    glColor4fv(green.data());
    glRectf(-1, -1, 1, 1);
  }).join();
  context.make_current();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST(Egl, ADestroyedContextHoldsItsSurfaceWhileItIsCurrent) {
  const GlContext context;
  const auto other_thread_binds = [&] {
    EGLContext other = create_context(display(), {});
    return eglMakeCurrent(display(), context.surface(), context.surface(), other) ? EGL_SUCCESS : eglGetError();
  };
  ASSERT_TRUE(eglDestroyContext(display(), context.handle()));
  EXPECT_EQ(std::async(std::launch::async, other_thread_binds).get(), EGL_BAD_ACCESS);
  eglReleaseThread();
  EXPECT_EQ(std::async(std::launch::async, other_thread_binds).get(), EGL_SUCCESS);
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
  EXPECT_EGL_FAILURE(eglDestroySync(display(), fence), EGL_BAD_PARAMETER);
}

}  // namespace
}  // namespace lp::test
