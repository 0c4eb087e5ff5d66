#include "tools/lanepipe-run/driver.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "platform/describe.h"
#include "tools/lanepipe-run/failure.h"
#include "util/version.h"

namespace lp::launcher {
namespace {

namespace fs = std::filesystem;

constexpr const char* egl_manifest = "lanepipe.json";

/// The libraries lie at a fixed place relative to the launcher, so an installation can be moved.
fs::path library_folder() {
  std::error_code error;
  const fs::path here = fs::read_symlink("/proc/self/exe", error).parent_path();
  const fs::path installed = (here / LP_INSTALLED_LIBRARIES).lexically_normal();
  for (const fs::path& folder : {here / LP_BUILT_LIBRARIES, installed}) {
    if (fs::exists(folder / egl_manifest, error)) return folder;
  }
  throw Failure("the driver is missing: there is no " + (installed / egl_manifest).string());
}

/// GLVND answers a vendor that does not load by using another in silence, so try it here first.
void* load(const fs::path& library, const char* entry) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* symbol = handle != nullptr ? dlsym(handle, entry) : nullptr;
  if (symbol == nullptr) throw Failure(std::string("cannot load the driver: ") + dlerror());
  return symbol;
}

decltype(&lanepipe_describe) load_driver(const fs::path& folder) {
  if (folder.string().find_first_of(":;") != std::string::npos)
    throw Failure("the loaders cannot search " + folder.string() + ": move lanepipe to a path with no ':' or ';'");
  // First and by its path, or the vendors would take any copy that is on the inherited library path.
  void* describe = load(folder / "liblanepipe.so.0", "lanepipe_describe");
  load(folder / "libEGL_lanepipe.so.0", "__egl_Main");
  load(folder / "libGLX_lanepipe.so.0", "__glx_Main");
  return reinterpret_cast<decltype(&lanepipe_describe)>(describe);
}

void search_first(const fs::path& folder) {
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  const std::string rest = inherited != nullptr && *inherited != '\0' ? std::string(":") + inherited : "";
  setenv("LD_LIBRARY_PATH", (folder.string() + rest).c_str(), 1);
}

/// These variables, one for each screen, take precedence over the vendor's name.
void unset_forced_vendors() {
  std::vector<std::string> names;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (text.starts_with("__GLX_FORCE_VENDOR_LIBRARY_")) names.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

/// A library of the system, with a function that shows it to be the right one, and the Debian package that has it.
struct Need {
  const char* library;
  const char* function;
  const char* package;
};

std::string first_obstacle(std::initializer_list<Need> needs, const char* display = nullptr) {
  for (const auto& [library, function, package] : needs) {
    void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (handle == nullptr || dlsym(handle, function) == nullptr)
      return std::string(dlerror()) + "; Debian has it in " + package;
  }
  return display != nullptr && std::getenv(display) == nullptr ? std::string(display) + " is not set" : "ready";
}

}  // namespace

void select_driver(bool gbm) {
  const fs::path folder = library_folder();
  load_driver(folder);
  search_first(folder);
  if (gbm) {
    load(folder / "gbm/libgbm.so.1", "gbm_create_device");
    search_first(folder / "gbm");
  }
  setenv("__EGL_VENDOR_LIBRARY_FILENAMES", (folder / egl_manifest).c_str(), 1);
  setenv("__GLX_VENDOR_LIBRARY_NAME", "lanepipe", 1);
  unset_forced_vendors();
}

void print_info() {
  const auto print = [](const char* subject, const char* text) { std::printf("%-14s%s\n", subject, text); };
  const fs::path folder = library_folder();
  print("Version", LP_VERSION);
  print("Libraries", folder.c_str());
  load_driver(folder)(print);

  constexpr Need egl{"libEGL.so.1", "eglGetProcAddress", "libegl1"};
  constexpr Need xcb{"libX11-xcb.so.1", "XGetXCBConnection", "libx11-xcb1"};
  constexpr Need wayland{"libwayland-client.so.0", "wl_display_connect", "libwayland-client0"};
  // Only GLVND has this library, and only its libGL looks for a vendor.
  constexpr Need glvnd{"libGLX.so.0", "glXGetProcAddress", "libglx0"};
  print("EGL", first_obstacle({egl}).c_str());
  print("EGL, X11", first_obstacle({egl, xcb}, "DISPLAY").c_str());
  print("EGL, Wayland", first_obstacle({egl, wayland}, "WAYLAND_DISPLAY").c_str());
  print("GLX", first_obstacle({{"libGL.so.1", "glXGetProcAddress", "libgl1"}, glvnd, xcb}, "DISPLAY").c_str());
  load(folder / "libOSMesa.so.8", "OSMesaCreateContext");
  print("OSMesa", "ready");
}

}  // namespace lp::launcher
