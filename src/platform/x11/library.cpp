#include "platform/x11/library.h"

#include <dlfcn.h>

namespace lp::platform::x11 {
namespace {

bool resolve(Library wanted, const char* file) {
  void* handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  bool complete = handle != nullptr;
#define LP_X11_SYMBOL(library, name)                                   \
  if (complete && wanted == Library::library) {                        \
    x.name = reinterpret_cast<decltype(x.name)>(dlsym(handle, #name)); \
    complete = x.name != nullptr;                                      \
  }
#include "platform/x11/functions.def"
#undef LP_X11_SYMBOL
  return complete;
}

template <Library Which>
bool resolve_once(const char* file) {
  static const bool loaded = resolve(Which, file);
  return loaded;
}

}  // namespace

Symbols x;

bool load(Library library) {
  switch (library) {
    case Library::xcb: return resolve_once<Library::xcb>("libxcb.so.1");
    case Library::shm: return resolve_once<Library::shm>("libxcb-shm.so.0");
    case Library::xlib: return resolve_once<Library::xlib>("libX11.so.6");
    case Library::xlib_xcb: return resolve_once<Library::xlib_xcb>("libX11-xcb.so.1");
  }
  return false;
}

}  // namespace lp::platform::x11
