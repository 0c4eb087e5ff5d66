// lanepipe-run: starts a program with lanepipe as its only OpenGL driver.

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr const char* usage = R"(Usage: lanepipe-run [--] PROGRAM [ARG...]
Runs PROGRAM with lanepipe as its OpenGL driver, for both EGL and GLX.

  -h, --help     show this text
      --version  show the version

The exit status is PROGRAM's; or 125 if lanepipe cannot be used, 126 if PROGRAM
cannot be run, and 127 if it is not found.
)";

// The statuses of env(1).
constexpr int launcher_failed = 125;
constexpr int cannot_run = 126;
constexpr int not_found = 127;

constexpr const char* egl_manifest = "lanepipe.json";

[[noreturn]] void fail(const std::string& message, int status = launcher_failed) {
  std::fprintf(stderr, "lanepipe-run: %s\n", message.c_str());
  std::exit(status);
}

/// The libraries lie at a fixed place relative to the launcher, so an installation can be moved.
fs::path library_folder() {
  std::error_code error;
  const fs::path here = fs::read_symlink("/proc/self/exe", error).parent_path();
  const fs::path installed = (here / LP_INSTALLED_LIBRARIES).lexically_normal();
  for (const fs::path& folder : {here / LP_BUILT_LIBRARIES, installed}) {
    if (fs::exists(folder / egl_manifest, error)) return folder;
  }
  fail("the driver is missing: there is no " + (installed / egl_manifest).string());
}

/// GLVND answers a vendor that does not load by using another in silence, so try it here first.
void check_loads(const fs::path& library, const char* entry) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr || dlsym(handle, entry) == nullptr) fail(std::string("cannot load the driver: ") + dlerror());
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

void select_lanepipe() {
  const fs::path folder = library_folder();
  if (folder.string().find_first_of(":;") != std::string::npos) {
    fail("the loaders cannot search " + folder.string() + ": move lanepipe to a path with no ':' or ';'");
  }
  // First and by its path, or the vendors would take any copy that is on the inherited library path.
  check_loads(folder / "liblanepipe.so.0", "lanepipe_egl_main");
  check_loads(folder / "libEGL_lanepipe.so.0", "__egl_Main");
  check_loads(folder / "libGLX_lanepipe.so.0", "__glx_Main");

  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  const std::string rest = inherited != nullptr && *inherited != '\0' ? std::string(":") + inherited : "";
  setenv("LD_LIBRARY_PATH", (folder.string() + rest).c_str(), 1);
  setenv("__EGL_VENDOR_LIBRARY_FILENAMES", (folder / egl_manifest).c_str(), 1);
  setenv("__GLX_VENDOR_LIBRARY_NAME", "lanepipe", 1);
  unset_forced_vendors();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "-h" || first == "--help") return std::fputs(usage, stdout) < 0;
  if (first == "--version") return std::puts("lanepipe " LP_VERSION) < 0;
  if (first != "--" && first.starts_with('-')) fail("unknown option " + std::string(first) + "; try --help");
  char** command = argv + (first == "--" ? 2 : 1);
  if (command >= argv + argc) fail("no program was named; try --help");

  select_lanepipe();
  execvp(*command, command);
  const int error = errno;
  fail(std::string("cannot run ") + *command + ": " + std::strerror(error), error == ENOENT ? not_found : cannot_run);
}
