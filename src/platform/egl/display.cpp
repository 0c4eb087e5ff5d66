// Displays, devices and their strings.

#include <cstdlib>
#include <cstring>
#include <list>
#include <string_view>
#include <utility>

#include "platform/egl/objects.h"
#include "platform/gbm/window_system.h"
#include "platform/wayland/connection.h"
#include "platform/x11/connection.h"
#include "util/version.h"

namespace lp::platform::egl {
namespace {

constexpr const char* client_extensions =
    "EGL_EXT_device_base EGL_EXT_device_enumeration EGL_EXT_device_query EGL_EXT_platform_base";
constexpr const char* display_extensions =
    "EGL_EXT_buffer_age EGL_EXT_config_select_group EGL_EXT_create_context_robustness EGL_EXT_image_dma_buf_import "
    "EGL_EXT_image_dma_buf_import_modifiers EGL_EXT_pixel_format_float EGL_EXT_query_reset_notification_strategy "
    "EGL_EXT_swap_buffers_with_damage EGL_KHR_config_attribs EGL_KHR_context_flush_control EGL_KHR_create_context "
    "EGL_KHR_create_context_no_error EGL_KHR_fence_sync EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace "
    "EGL_KHR_gl_renderbuffer_image EGL_KHR_gl_texture_2D_image EGL_KHR_gl_texture_3D_image "
    "EGL_KHR_gl_texture_cubemap_image EGL_KHR_image_base EGL_KHR_no_config_context EGL_KHR_partial_update "
    "EGL_KHR_reusable_sync EGL_KHR_surfaceless_context EGL_KHR_swap_buffers_with_damage EGL_KHR_wait_sync "
    "EGL_MESA_configless_context EGL_MESA_query_driver";
constexpr const char* pixmap_extensions = " EGL_KHR_image EGL_KHR_image_pixmap";
constexpr const char* wayland_extensions = " EGL_EXT_present_opaque";
constexpr const char* device_extensions =
    "EGL_EXT_device_drm_render_node EGL_EXT_device_query_name EGL_MESA_device_software";

/// For EGL_MESA_query_driver: the driver has no driconf options.
constexpr const char* driver_options = R"(<?xml version="1.0" standalone="yes"?>
<!DOCTYPE driinfo [
<!ELEMENT driinfo (section*)>
<!ELEMENT section (description+, option+)>
<!ELEMENT description (enum*)>
<!ATTLIST description lang CDATA #REQUIRED text CDATA #REQUIRED>
<!ELEMENT option (description+)>
<!ATTLIST option name CDATA #REQUIRED type (bool|enum|int|float) #REQUIRED default CDATA #REQUIRED valid CDATA #IMPLIED>
<!ELEMENT enum EMPTY>
<!ATTLIST enum value CDATA #REQUIRED text CDATA #REQUIRED>
]>
<driinfo/>
)";

/// The one device. Only its address matters.
char device;

std::list<Display>& displays() {
  static auto& all = *new std::list<Display>;  // Programs call EGL from their exit handlers.
  return all;
}

Display* find_any_display(EGLDisplay handle) {
  const std::scoped_lock lock(object_mutex());
  for (Display& display : displays()) {
    if (&display == handle) return &display;
  }
  return fail(EGL_BAD_DISPLAY);
}

/// The platform of EGL_DEFAULT_DISPLAY. libEGL passes on the values of EGL_PLATFORM that it does not know.
EGLenum default_platform() {
  const char* chosen = std::getenv("EGL_PLATFORM");
  if (chosen != nullptr && std::string_view(chosen) == "surfaceless") return EGL_PLATFORM_SURFACELESS_MESA;
  const char* server = std::getenv("DISPLAY");
  return server != nullptr && *server != '\0' ? EGL_NONE : EGL_PLATFORM_SURFACELESS_MESA;
}

Error check_native(EGLenum platform, void* native) {
  switch (platform) {
    case EGL_PLATFORM_GBM_KHR:
    case EGL_PLATFORM_WAYLAND_KHR:
    case EGL_PLATFORM_X11_KHR:
    case EGL_PLATFORM_XCB_EXT: return EGL_SUCCESS;
    case EGL_NONE:
    case EGL_PLATFORM_SURFACELESS_MESA: return native == nullptr ? EGL_SUCCESS : EGL_BAD_PARAMETER;
    case EGL_PLATFORM_DEVICE_EXT: return native == &device ? EGL_SUCCESS : EGL_BAD_PARAMETER;
    default: return EGL_BAD_PARAMETER;
  }
}

std::shared_ptr<WindowSystem> connect_to_x(const Display& display) {
  if (display.native == nullptr) return x11::Connection::open(display.screen);
  if (display.platform == EGL_PLATFORM_XCB_EXT) {
    return x11::Connection::borrow(static_cast<xcb_connection_t*>(display.native), display.screen);
  }
  return x11::Connection::borrow(static_cast<::Display*>(display.native), display.screen);
}

/// Null if the display cannot be used. The default display makes do without a server.
std::shared_ptr<WindowSystem> connect(const Display& display) {
  switch (display.platform) {
    case EGL_PLATFORM_GBM_KHR: return gbm::open(static_cast<gbm_device*>(display.native));
    case EGL_PLATFORM_WAYLAND_KHR: return wayland::Connection::open(static_cast<wl_display*>(display.native));
    case EGL_PLATFORM_X11_KHR:
    case EGL_PLATFORM_XCB_EXT: return connect_to_x(display);
    case EGL_NONE:
      if (auto connection = connect_to_x(display)) return connection;
      [[fallthrough]];
    default: return std::make_shared<WindowSystem>();
  }
}

/// A display that is initialised again may reach another server: a new connection can have the address of an old one.
/// If it does not, the application's pointers to configs and to the string stay good.
void describe(Display& display) {
  std::string extensions = display_extensions;
  if (display.connection->has_pixmaps()) extensions += pixmap_extensions;
  if (display.platform == EGL_PLATFORM_WAYLAND_KHR) extensions += wayland_extensions;
  std::vector<Config> configs = make_configs(*display.connection);
  if (extensions != display.extensions) display.extensions = std::move(extensions);
  if (configs != display.configs) display.configs = std::move(configs);
}

}  // namespace

const char* const platform_extensions =
    "EGL_EXT_explicit_device EGL_EXT_platform_device EGL_EXT_platform_wayland EGL_EXT_platform_x11 "
    "EGL_EXT_platform_xcb EGL_KHR_platform_gbm EGL_KHR_platform_wayland EGL_KHR_platform_x11 EGL_MESA_platform_gbm "
    "EGL_MESA_platform_surfaceless";

std::shared_ptr<WindowSystem> Display::window_system() const {
  const std::scoped_lock lock(object_mutex());
  return connection ? connection : std::make_shared<WindowSystem>();
}

void* new_handle() {
  static std::atomic<uintptr_t> last = 0x1000;
  return reinterpret_cast<void*>(last += 16);
}

Display* find_display(EGLDisplay handle) {
  Display* display = find_any_display(handle);
  if (display != nullptr && !display->initialized) return fail(EGL_NOT_INITIALIZED);
  return display;
}

EGLDisplay get_platform_display(EGLenum platform, void* native, const EGLAttrib* list) {
  if (platform == EGL_NONE && native == nullptr) platform = default_platform();
  if (const Error error = check_native(platform, native); error != EGL_SUCCESS) return fail(error);
  int screen = -1;
  for (const auto& [name, value] : Attributes(list)) {
    if (name == EGL_DEVICE_EXT && platform != EGL_PLATFORM_DEVICE_EXT) {
      if (!is_one_of(value, {0, reinterpret_cast<EGLAttrib>(&device)})) return fail(EGL_BAD_DEVICE_EXT);
      continue;
    }
    const bool names_screen = (platform == EGL_PLATFORM_X11_KHR && name == EGL_PLATFORM_X11_SCREEN_KHR) ||
                              (platform == EGL_PLATFORM_XCB_EXT && name == EGL_PLATFORM_XCB_SCREEN_EXT);
    if (!names_screen) return fail(EGL_BAD_ATTRIBUTE);
    if (value < 0 || !std::in_range<int>(value)) return fail(EGL_BAD_ATTRIBUTE);
    screen = static_cast<int>(value);
  }

  const std::scoped_lock lock(object_mutex());
  for (Display& display : displays()) {
    if (display.platform == platform && display.native == native && display.screen == screen) return &display;
  }
  Display& display = displays().emplace_back();
  display.platform = platform;
  display.native = native;
  display.screen = screen;
  return &display;
}

EGLBoolean initialize(EGLDisplay handle, EGLint* major, EGLint* minor) {
  Display* display = find_any_display(handle);
  if (display == nullptr) return EGL_FALSE;
  const std::scoped_lock lock(object_mutex());
  if (!display->initialized) {
    display->connection = connect(*display);
    if (!display->connection) return fail(EGL_NOT_INITIALIZED);
    describe(*display);
    display->initialized = true;
  }
  if (major != nullptr) *major = 1;
  if (minor != nullptr) *minor = 5;
  return EGL_TRUE;
}

EGLBoolean terminate(EGLDisplay handle) {
  Display* display = find_any_display(handle);
  if (display == nullptr) return EGL_FALSE;
  display->initialized = false;
  destroy_all_syncs(*display);
  display->images.remove_all();
  display->contexts.remove_all();
  display->surfaces.remove_all();
  std::unique_lock lock(object_mutex());
  const auto connection = std::exchange(display->connection, nullptr);
  lock.unlock();  // What follows may wait for another thread's swap.
  // A surface that is still current outlives this call, but the application may now close its connection.
  if (connection && display->native != nullptr) connection->abandon();
  return EGL_TRUE;
}

const char* query_string(EGLDisplay handle, EGLint name) {
  if (handle == EGL_NO_DISPLAY && name == EGL_EXTENSIONS) return client_extensions;
  const Display* display = find_display(handle);
  if (display == nullptr) return nullptr;
  switch (name) {
    case EGL_CLIENT_APIS: return "OpenGL OpenGL_ES";
    case EGL_EXTENSIONS: return display->extensions.c_str();
    case EGL_VENDOR: return "lanepipe";
    case EGL_VERSION: return "1.5 lanepipe " LP_VERSION;
    default: return fail(EGL_BAD_PARAMETER);
  }
}

const char* get_driver_name(EGLDisplay handle) { return find_display(handle) != nullptr ? "lanepipe" : nullptr; }

char* get_driver_config(EGLDisplay handle) {
  if (find_display(handle) == nullptr) return nullptr;
  char* copy = strdup(driver_options);
  if (copy == nullptr) fail(EGL_BAD_ALLOC);
  return copy;
}

EGLBoolean query_devices(EGLint room, EGLDeviceEXT* devices, EGLint* count) {
  if (count == nullptr || (devices != nullptr && room <= 0)) return fail(EGL_BAD_PARAMETER);
  if (devices != nullptr) devices[0] = &device;
  *count = 1;
  return EGL_TRUE;
}

EGLBoolean query_display_attrib(EGLDisplay handle, EGLint name, EGLAttrib* value) {
  if (find_display(handle) == nullptr) return EGL_FALSE;
  if (name != EGL_DEVICE_EXT) return fail(EGL_BAD_ATTRIBUTE);
  if (value == nullptr) return fail(EGL_BAD_PARAMETER);
  *value = reinterpret_cast<EGLAttrib>(&device);
  return EGL_TRUE;
}

EGLBoolean query_device_attrib(EGLDeviceEXT handle, EGLint /*name*/, EGLAttrib* /*value*/) {
  return fail(handle == &device ? EGL_BAD_ATTRIBUTE : EGL_BAD_DEVICE_EXT);
}

const char* query_device_string(EGLDeviceEXT handle, EGLint name) {
  if (handle != &device) return fail(EGL_BAD_DEVICE_EXT);
  switch (name) {
    case EGL_EXTENSIONS: return device_extensions;
    case EGL_VENDOR: return "lanepipe";
    case EGL_DRM_RENDER_NODE_FILE_EXT: return nullptr;
    case EGL_RENDERER_EXT: return renderer_name();
    default: return fail(EGL_BAD_PARAMETER);
  }
}

}  // namespace lp::platform::egl
