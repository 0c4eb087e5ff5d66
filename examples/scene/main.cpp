// An ordinary OpenGL 3.3 program that needs no display: it draws a scene through EGL, times it and saves it.

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <png.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "scene.h"

namespace {

constexpr const char* usage = "usage: lanepipe-scene [PICTURE.png [WIDTHxHEIGHT [FRAMES]]]";

struct Settings {
  const char* path = "scene.png";
  int width = 1280;
  int height = 720;
  int frames = 10;
};

void require(bool condition, const std::string& message) {
  if (!condition) throw std::runtime_error(message);
}

Settings parse(int argc, char** argv) {
  Settings settings;
  char extra = 0;
  require(argc <= 4 && (argc < 2 || argv[1][0] != '-'), usage);
  if (argc > 1) settings.path = argv[1];
  if (argc > 2) require(std::sscanf(argv[2], "%5dx%5d%c", &settings.width, &settings.height, &extra) == 2, usage);
  if (argc > 3) require(std::sscanf(argv[3], "%6d%c", &settings.frames, &extra) == 1, usage);
  require(settings.width > 0 && settings.height > 0 && settings.frames > 0, usage);
  return settings;
}

/// A current context that draws into memory.
class Canvas {
 public:
  Canvas(int width, int height) {
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    require(eglInitialize(display_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API), "no EGL driver offers OpenGL");

    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    std::vector<EGLConfig> configs(256);
    EGLint count = 0;
    eglChooseConfig(display_, wanted, configs.data(), static_cast<EGLint>(configs.size()), &count);
    configs.resize(count);
    const auto config = std::ranges::find_if(configs, [&](EGLConfig candidate) {
      EGLint bits = 0;
      return eglGetConfigAttrib(display_, candidate, EGL_ALPHA_SIZE, &bits) && bits == 8;
    });
    require(config != configs.end(), "there is no RGBA8 configuration");

    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    surface_ = eglCreatePbufferSurface(display_, *config, size);
    require(surface_ != EGL_NO_SURFACE, "cannot make a surface of that size");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display_, *config, EGL_NO_CONTEXT, version);
    require(context != EGL_NO_CONTEXT && eglMakeCurrent(display_, surface_, surface_, context),
            "cannot make an OpenGL 3.3 context");
  }
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
  }

  void end_frame() const { eglSwapBuffers(display_, surface_); }

 private:
  EGLDisplay display_;
  EGLSurface surface_;
};

void save_png(const Settings& settings, const std::vector<GLubyte>& pixels) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(settings.width),
                  .height = static_cast<png_uint_32>(settings.height),
                  .format = PNG_FORMAT_RGBA};
  // OpenGL's first row is the bottom one.
  const bool saved = png_image_write_to_file(&image, settings.path, 0, pixels.data(), -4 * settings.width, nullptr);
  require(saved, std::string("cannot write ") + settings.path + ": " + image.message);
}

void run(const Settings& settings) {
  const Canvas canvas(settings.width, settings.height);
  std::printf("renderer: %s\nversion:  %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));

  const Scene scene(settings.width, settings.height);
  std::vector<GLubyte> pixels(size_t{4} * settings.width * settings.height);
  std::vector<double> times;
  for (int frame = 0; frame < settings.frames; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    scene.draw();
    glReadPixels(0, 0, settings.width, settings.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    canvas.end_frame();
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  require(glGetError() == GL_NO_ERROR, "the driver reported an error");

  const double first = times.front();
  std::ranges::sort(times);
  std::printf("frame:    %.1f ms at %dx%d, read-back included (median of %d; the first took %.1f ms)\n",
              times[times.size() / 2], settings.width, settings.height, settings.frames, first);
  save_png(settings, pixels);
  std::printf("picture:  %s\n", settings.path);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(parse(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lanepipe-scene: %s\n", error.what());
    return 1;
  }
}
