// Each test starts a headless Weston, whose screen is just large enough for the window.
#include <wayland-client.h>
#include <wayland-egl.h>

#include <chrono>
#include <cstdio>
#include <optional>
#include <string_view>
#include <thread>

#include "platform/egl_support.h"
#include "platform/server.h"
#include "support/temporary_folder.h"

// wayland-scanner's code is C. In C++ its constants are global only once its header has declared them, and it is then
// too late to export them.
#include "shell.h"
#undef WL_EXPORT
#define WL_EXPORT
#include "shell.inc"

namespace lp::test {
namespace {

using namespace std::chrono_literals;
using Rgb = std::array<uint8_t, 3>;

constexpr int width = 64;
constexpr int height = 48;
constexpr Rgb shown_red{255, 0, 0}, shown_green{0, 255, 0}, shown_blue{0, 0, 255};

class Wayland : public testing::Test {
 protected:
  void SetUp() override {
    weston.emplace(std::vector<const char*>{"env", runtime.c_str(), "weston", "--backend=headless-backend.so",
                                            "--shell=fullscreen-shell.so", "--use-pixman", "--width=64", "--height=48",
                                            "--socket=test", "--no-config", "--debug", "--log=/dev/null"});
    for (int tries = 0; tries < 3000 && (wayland = wl_display_connect((folder_path + "/test").c_str())) == nullptr;
         ++tries) {
      std::this_thread::sleep_for(10ms);
    }
    ASSERT_NE(wayland, nullptr) << "Weston did not start";
    bind_globals();
    surface = wl_compositor_create_surface(compositor);
    window = wl_egl_window_create(surface, width, height);
    egl.emplace(EGL_PLATFORM_WAYLAND_KHR, wayland, 8);
  }

  void TearDown() override {
    eglReleaseThread();
    egl.reset();
    if (wayland != nullptr) disconnect();
  }

  void disconnect() {
    if (window != nullptr) wl_egl_window_destroy(window);
    for (void* proxy : std::initializer_list<void*>{surface, shell, compositor}) {
      if (proxy != nullptr) wl_proxy_destroy(static_cast<wl_proxy*>(proxy));
    }
    wl_display_disconnect(std::exchange(wayland, nullptr));
  }

  void bind_globals() {
    static constexpr wl_registry_listener listener{
        [](void* data, wl_registry* registry, uint32_t name, const char* interface, uint32_t) {
          Wayland& self = *static_cast<Wayland*>(data);
          if (interface == std::string_view("wl_compositor")) {
            self.compositor =
                static_cast<wl_compositor*>(wl_registry_bind(registry, name, &wl_compositor_interface, 4));
          } else if (interface == std::string_view("zwp_fullscreen_shell_v1")) {
            self.shell = static_cast<zwp_fullscreen_shell_v1*>(
                wl_registry_bind(registry, name, &zwp_fullscreen_shell_v1_interface, 1));
          }
        },
        [](void*, wl_registry*, uint32_t) {}};
    wl_registry* const registry = wl_display_get_registry(wayland);
    wl_registry_add_listener(registry, &listener, this);
    wl_display_roundtrip(wayland);
    wl_registry_destroy(registry);
  }

  void show_window(const EGLAttrib* attributes = nullptr) {
    zwp_fullscreen_shell_v1_present_surface(shell, surface, ZWP_FULLSCREEN_SHELL_V1_PRESENT_METHOD_CENTER, nullptr);
    ASSERT_TRUE(egl->bind_window(window, attributes));
  }

  /// What Weston shows, from the top row down.
  std::vector<Rgb> screenshot() const {
    wl_display_roundtrip(wayland);
    setenv("LANEPIPE_TEST_FOLDER", folder_path.c_str(), 1);
    FILE* picture =
        popen(R"(cd "$LANEPIPE_TEST_FOLDER" && XDG_RUNTIME_DIR=$PWD XDG_PICTURES_DIR=$PWD WAYLAND_DISPLAY=test )"
              "weston-screenshooter >&2 && pngtopnm *.png | ppmtoppm | tail -n +4 && rm *.png",
              "r");
    std::vector<Rgb> pixels(size_t{width} * height);
    EXPECT_EQ(std::fread(pixels.data(), sizeof(Rgb), pixels.size(), picture), pixels.size());
    EXPECT_EQ(pclose(picture), 0);
    return pixels;
  }

  TemporaryFolder folder;
  std::string folder_path = folder.path();
  std::string runtime = "XDG_RUNTIME_DIR=" + folder_path;
  std::optional<Server> weston;
  wl_display* wayland = nullptr;
  wl_compositor* compositor = nullptr;
  zwp_fullscreen_shell_v1* shell = nullptr;
  wl_surface* surface = nullptr;
  wl_egl_window* window = nullptr;
  std::optional<WindowContext> egl;
};

TEST_F(Wayland, FramesWithDamageAddUp) {
  show_window();
  EXPECT_EQ(eglGetDisplay(wayland), egl->display);
  clear_to(red);
  ASSERT_TRUE(egl->swap());
  // More frames than buffers, so that each buffer must catch up on the others' damage.
  for (int x = 0; x < 6; ++x) {
    EXPECT_EQ(egl->query(EGL_BUFFER_AGE_EXT), 1);
    clear_area(x, height - 1, 1, 1, green);
    ASSERT_TRUE(egl->swap({x, height - 1, 1, 1}));
  }
  clear_area(width - 1, 0, 1, 1, blue);
  ASSERT_TRUE(egl->swap({0, height - 1, 1, 1, width - 1, 0, 1, 1}));
  std::vector<Rgb> expected(size_t{width} * height, shown_red);
  std::fill_n(expected.begin(), 6, shown_green);
  expected.back() = shown_blue;
  EXPECT_EQ(screenshot(), expected);
}

TEST_F(Wayland, TheNextFrameHasTheNewSize) {
  wl_egl_window_resize(window, 10, 10, 0, 0);
  const EGLAttrib opaque[] = {EGL_PRESENT_OPAQUE_EXT, EGL_TRUE, EGL_NONE};
  show_window(opaque);
  eglSwapInterval(egl->display, 0);
  for (int frame = 0; frame < 20; ++frame) ASSERT_TRUE(egl->swap());
  wl_egl_window_resize(window, width, height, 0, 0);
  clear_to({0, 1, 0, 0});
  ASSERT_TRUE(egl->swap());
  EXPECT_EQ(screenshot(), std::vector<Rgb>(size_t{width} * height, shown_green));
  std::array<int, 2> attached{};
  wl_egl_window_get_attached_size(window, attached.data(), &attached[1]);
  EXPECT_EQ(attached, (std::array{width, height}));
}

TEST_F(Wayland, AWindowIsFreeOnceItsSurfaceIsDestroyedThoughThatIsCurrent) {
  show_window();
  ASSERT_TRUE(egl->swap());
  ASSERT_TRUE(eglDestroySurface(egl->display, egl->surface));
  ASSERT_TRUE(egl->bind_window(window));
  clear_to(blue);
  ASSERT_TRUE(egl->swap());
  EXPECT_EQ(screenshot(), std::vector<Rgb>(size_t{width} * height, shown_blue));
}

TEST_F(Wayland, AWindowDestroyedDuringASwapGivesAnError) {
  // The surface is not shown, so every swap but the first waits for a frame event that never comes.
  ASSERT_TRUE(egl->bind_window(window));
  EXPECT_EGL_FAILURE(eglCreatePlatformWindowSurface(egl->display, egl->config, window, nullptr), EGL_BAD_ALLOC);
  std::thread destroyer([this] {
    std::this_thread::sleep_for(100ms);
    wl_egl_window_destroy(std::exchange(window, nullptr));
    wl_surface_destroy(std::exchange(surface, nullptr));
  });
  while (egl->swap()) clear_to(green);
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);
  destroyer.join();
  clear_to(red);
  EXPECT_TRUE(all_pixels_are(red));
}

TEST_F(Wayland, ASurfaceThatIsCurrentOutlivesItsDisplay) {
  show_window();
  EXPECT_TRUE(egl->swap());
  ASSERT_TRUE(eglTerminate(egl->display));
  clear_to(red);
  EXPECT_TRUE(all_pixels_are(red));
}

TEST_F(Wayland, ADisplayTerminatedDuringASwapLeavesTheConnectionAlone) {
  ASSERT_TRUE(egl->bind_window(window));  // It is not shown, so the second swap waits.
  std::thread terminator([this] {
    std::this_thread::sleep_for(100ms);
    EXPECT_TRUE(eglTerminate(egl->display));
    disconnect();
  });
  while (egl->swap()) clear_to(green);
  terminator.join();
  clear_to(red);
  EXPECT_TRUE(all_pixels_are(red));
}

TEST_F(Wayland, ACompositorThatGoesAwayGivesErrors) {
  show_window();
  ASSERT_TRUE(egl->swap());
  weston->stop();
  egl->swap();  // The socket may still hold events.
  for (int i = 0; i < 3; ++i) EXPECT_EGL_FAILURE(egl->swap(), EGL_BAD_NATIVE_WINDOW);
  clear_to(red);
  EXPECT_TRUE(all_pixels_are(red));
  eglReleaseThread();
  eglTerminate(egl->display);
  EXPECT_EGL_FAILURE(eglInitialize(egl->display, nullptr, nullptr), EGL_NOT_INITIALIZED);
}

}  // namespace
}  // namespace lp::test
