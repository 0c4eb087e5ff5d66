// What is kept for each display, its errors, and its strings.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <utility>

#include "platform/glx/objects.h"
#include "util/version.h"

namespace lp::platform::glx {
namespace {

using x11::x;

constexpr const char* extensions =
    "GLX_ARB_context_flush_control GLX_ARB_create_context GLX_ARB_create_context_no_error "
    "GLX_ARB_create_context_profile GLX_ARB_create_context_robustness GLX_ARB_framebuffer_sRGB "
    "GLX_ARB_get_proc_address GLX_ARB_multisample GLX_EXT_buffer_age GLX_EXT_create_context_es2_profile "
    "GLX_EXT_create_context_es_profile GLX_EXT_framebuffer_sRGB GLX_EXT_get_drawable_type GLX_EXT_no_config_context "
    "GLX_EXT_swap_control GLX_EXT_texture_from_pixmap GLX_EXT_visual_info GLX_EXT_visual_rating "
    "GLX_MESA_copy_sub_buffer GLX_MESA_query_renderer GLX_MESA_swap_control GLX_OML_swap_method GLX_SGIS_multisample "
    "GLX_SGIX_fbconfig GLX_SGIX_pbuffer GLX_SGIX_visual_select_group GLX_SGI_make_current_read GLX_SGI_swap_control";

std::map<Display*, std::unique_ptr<Server>>& servers() {
  static auto& all = *new std::map<Display*, std::unique_ptr<Server>>;  // Programs call GLX from their exit handlers.
  return all;
}

Bool put(unsigned* out, std::initializer_list<int> values) {
  std::ranges::copy(values, out);
  return True;
}

Bool put(unsigned* out, Version version) { return put(out, {version.major, version.minor}); }

}  // namespace

Server& Server::of(Display* display) {
  const std::scoped_lock lock(object_mutex());
  if (!servers().contains(display)) servers().emplace(display, std::make_unique<Server>(display));
  return *servers()[display];
}

Server::Server(Display* display) {
  for (int number = 0; number < ScreenCount(display); ++number) {
    if (auto connection = x11::Connection::borrow(display, number))
      screens_.emplace_back(number, std::move(connection));
  }
  if (XExtCodes* codes = x.XAddExtension(display)) x.XESetCloseDisplay(display, codes->extension, on_close);
}

int Server::on_close(Display* display, XExtCodes* /*codes*/) {
  std::unique_ptr<Server> server;
  {
    const std::scoped_lock lock(object_mutex());
    if (auto node = servers().extract(display)) server = std::move(node.mapped());
  }
  if (!server) return 0;
  for (const Screen& screen : server->screens_) screen.connection->abandon();
  return 0;
}

const Screen* Server::screen(int number) const {
  const auto found = std::ranges::find(screens_, number, &Screen::number);
  return found == screens_.end() ? nullptr : &*found;
}

const Screen* Server::screen_of(GLXFBConfig handle) const {
  const auto is_named = [&](const Config& config) { return &config == static_cast<void*>(handle); };
  const std::scoped_lock lock(object_mutex());
  for (const auto& [display, server] : servers()) {
    for (const Screen& owner : server->screens_) {
      if (std::ranges::any_of(owner.configs, is_named)) return screen(owner.number);
    }
  }
  return nullptr;
}

std::shared_ptr<Surface> Server::find(XID id) const {
  if (auto surface = surfaces_.find(id)) return surface;
  for (const auto& [key, surface] : surfaces_.all()) {
    if (surface->native == id && surface->drawable->kind() == DrawableKind::window) return surface;
  }
  return nullptr;
}

void Server::forget_destroyed_windows() {
  for (const auto& [id, surface] : surfaces_.all()) {
    if (id == surface->native && !surface->screen->connection->describe(id)) remove(id);
  }
}

void raise(Display* display, int request, Error error, XID resource) {
  int opcode = 0;
  int first_event = 0;
  int first_error = 0;
  // This is a round trip too, so the error's serial number is one that the application's error traps cover.
  x.XQueryExtension(display, GLX_EXTENSION_NAME, &opcode, &first_event, &first_error);
  LockDisplay(display);
  xError report{};
  report.type = X_Error;
  report.errorCode = error.code + (error.is_glx ? first_error : 0);
  report.sequenceNumber = display->request;
  report.resourceID = resource;
  report.minorCode = request;
  report.majorCode = opcode;
  x._XError(display, &report);
  UnlockDisplay(display);
}

Bool query_version(Display* /*display*/, int* major, int* minor) {
  if (major != nullptr) *major = 1;
  if (minor != nullptr) *minor = 4;
  return True;
}

const char* get_client_string(Display* /*display*/, int name) {
  switch (name) {
    case GLX_VENDOR: return "lanepipe";
    case GLX_VERSION: return "1.4";
    case GLX_EXTENSIONS: return extensions;
    default: return nullptr;
  }
}

const char* query_server_string(Display* display, int /*screen*/, int name) { return get_client_string(display, name); }

const char* query_extensions_string(Display* /*display*/, int /*screen*/) { return extensions; }

Bool query_current_renderer_integer(int name, unsigned* value) {
  switch (name) {
    case GLX_RENDERER_VENDOR_ID_MESA:
    case GLX_RENDERER_DEVICE_ID_MESA: return put(value, {-1});
    case GLX_RENDERER_VERSION_MESA: return std::sscanf(LP_VERSION, "%u.%u.%u", value, value + 1, value + 2) == 3;
    case GLX_RENDERER_ACCELERATED_MESA: return put(value, {False});
    case GLX_RENDERER_VIDEO_MEMORY_MESA:
      return put(value, {static_cast<int>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20)});
    case GLX_RENDERER_UNIFIED_MEMORY_ARCHITECTURE_MESA: return put(value, {True});
    case GLX_RENDERER_PREFERRED_PROFILE_MESA: return put(value, {GLX_CONTEXT_CORE_PROFILE_BIT_ARB});
    case GLX_RENDERER_OPENGL_CORE_PROFILE_VERSION_MESA: return put(value, supported_version(gl::Api::core));
    case GLX_RENDERER_OPENGL_COMPATIBILITY_PROFILE_VERSION_MESA: return put(value, supported_version(gl::Api::compat));
    case GLX_RENDERER_OPENGL_ES_PROFILE_VERSION_MESA: return put(value, supported_version(gl::Api::es1));
    case GLX_RENDERER_OPENGL_ES2_PROFILE_VERSION_MESA: return put(value, supported_version(gl::Api::es));
    default: return False;
  }
}

const char* query_current_renderer_string(int name) {
  if (name == GLX_RENDERER_VENDOR_ID_MESA) return "lanepipe";
  return name == GLX_RENDERER_DEVICE_ID_MESA ? renderer_name() : nullptr;
}

Bool query_renderer_integer(Display* /*display*/, int /*screen*/, int renderer, int name, unsigned* value) {
  return renderer == 0 && query_current_renderer_integer(name, value);
}

const char* query_renderer_string(Display* /*display*/, int /*screen*/, int renderer, int name) {
  return renderer == 0 ? query_current_renderer_string(name) : nullptr;
}

}  // namespace lp::platform::glx
