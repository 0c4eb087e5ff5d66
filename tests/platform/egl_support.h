#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "support/gl_test.h"

#define EGL_FUNCTION(name) reinterpret_cast<decltype(&(name))>(eglGetProcAddress(#name))
#define EXPECT_EGL_FAILURE(call, error) EXPECT_EQ((call) ? EGL_SUCCESS : eglGetError(), (error))

namespace lp::test {

/// A display of some platform, with a compatibility context for one window.
struct WindowContext {
  WindowContext(EGLenum platform, void* native, EGLint alpha_bits = 0)
      : display(eglGetPlatformDisplay(platform, native, nullptr)) {
    const EGLint wanted[] = {EGL_ALPHA_SIZE, alpha_bits, EGL_NONE};
    EGLint count = 0;
    if (!eglInitialize(display, nullptr, nullptr) || !eglChooseConfig(display, wanted, &config, 1, &count) ||
        count == 0) {
      throw std::runtime_error("the display has no config for windows");
    }
  }
  WindowContext(const WindowContext&) = delete;
  WindowContext& operator=(const WindowContext&) = delete;
  ~WindowContext() {
    eglTerminate(display);
    eglReleaseThread();
  }

  /// False unless the renderer is lanepipe.
  bool bind_window(void* window, const EGLAttrib* attributes = nullptr) {
    surface = eglCreatePlatformWindowSurface(display, config, window, attributes);
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, nullptr);
    return surface != EGL_NO_SURFACE && eglMakeCurrent(display, surface, surface, context) &&
           std::string(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("lanepipe");
  }

  EGLint attribute(EGLint name) const {
    EGLint value = -1;
    eglGetConfigAttrib(display, config, name, &value);
    return value;
  }

  EGLint query(EGLint name) const {
    EGLint value = -1;
    eglQuerySurface(display, surface, name, &value);
    return value;
  }

  bool swap() const { return eglSwapBuffers(display, surface); }
  bool swap(const std::vector<EGLint>& damage) const {
    const auto count = static_cast<EGLint>(damage.size() / 4);
    return EGL_FUNCTION(eglSwapBuffersWithDamageKHR)(display, surface, damage.data(), count);
  }

  EGLDisplay display;
  EGLConfig config = nullptr;
  EGLSurface surface = EGL_NO_SURFACE;
};

/// Fills the viewport with the bound 2D texture, unfiltered, in a compatibility context.
inline void draw_texture() {
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glEnable(GL_TEXTURE_2D);
  glColor4fv(white.data());
  glBegin(GL_TRIANGLE_STRIP);
  for (int corner = 0; corner < 4; ++corner) {
    glTexCoord2i(corner % 2, corner / 2);
    glVertex2i(corner % 2 * 2 - 1, corner / 2 * 2 - 1);
  }
  glEnd();
}

inline void bind_framebuffer_to(EGLImage image) {
  GLuint renderbuffer = 0;
  GLuint framebuffer = 0;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  EGL_FUNCTION(glEGLImageTargetRenderbufferStorageOES)(GL_RENDERBUFFER, image);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
}

}  // namespace lp::test
