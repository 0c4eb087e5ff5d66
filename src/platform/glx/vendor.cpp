// The contract with libGLX: the handshake and dispatch stubs.

#include "platform/vendor.h"

#include <new>

#include "platform/entry_table.h"
#include "platform/glx/objects.h"

namespace lp::platform::glx {
namespace {

// A minor version only adds to the ends of the two tables.
static_assert(GLX_VENDOR_ABI_MAJOR_VERSION == 1);

const __GLXapiExports* loader = nullptr;

/// Loads Xlib on first use, and lets no exception leave a call.
template <auto Function>
struct Guarded;
template <typename Result, typename... Args, Result (*Function)(Args...)>
struct Guarded<Function> {
  static Result call(Args... args) try {
    return x11::load(x11::Library::xlib) ? Function(args...) : Result();
  } catch (const std::bad_alloc&) {
    if (Display* display = display_among(args...)) raise(display, 0, {BadAlloc});
    return Result();
  }

  static Display* display_among(Display* display, auto...) { return display; }
  static Display* display_among(...) { return nullptr; }
};

// Ways to find the vendor that a call is for.
constexpr auto by_current = [](auto...) { return loader->getCurrentDynDispatch(); };
constexpr auto by_screen = [](Display* display, int number, auto...) {
  return loader->getDynDispatch(display, number);
};
/// A wrong drawable has no vendor, but one of them must raise the error.
constexpr auto by_drawable = [](Display* display, XID id, auto...) {
  __GLXvendorInfo* vendor = loader->vendorFromDrawable(display, id);
  return vendor != nullptr ? vendor : by_screen(display, DefaultScreen(display));
};

/// The first vendor to offer a stub serves them all, so this must really dispatch.
template <auto Function, auto FindVendor>
struct Stub;
template <typename Result, typename... Args, Result (*Function)(Args...), auto FindVendor>
struct Stub<Function, FindVendor> {
  static inline int index = -1;

  static Result call(Args... args) {
    __GLXvendorInfo* vendor = FindVendor(args...);
    const auto target = vendor != nullptr ? loader->fetchDispatchEntry(vendor, index) : nullptr;
    return target != nullptr ? reinterpret_cast<decltype(Function)>(target)(args...) : Result();
  }
};

template <auto Function, auto FindVendor>
Entry extension_entry(std::string_view name) {
  using Dispatch = Stub<Function, FindVendor>;
  return {name, reinterpret_cast<void*>(Guarded<Function>::call), reinterpret_cast<void*>(Dispatch::call),
          &Dispatch::index};
}

Entry entry(const GLubyte* wanted) {
  static const Entry entries[] = {
#define LP_GLX_FUNCTION(name, function) {#name, reinterpret_cast<void*>(Guarded<function>::call)},
#define LP_GLX_EXTENSION(name, function, owner) extension_entry<function, by_##owner>(#name),
#define LP_GLX_FORERUNNER(name, function) \
  {#name, reinterpret_cast<void*>(Guarded<function>::call), reinterpret_cast<void*>(Guarded<function>::call)},
#include "platform/glx/functions.def"
#undef LP_GLX_FORERUNNER
#undef LP_GLX_EXTENSION
#undef LP_GLX_FUNCTION
  };
  return find_entry(entries, reinterpret_cast<const char*>(wanted));
}

/// A glX name that a program asks of EGL becomes a GL dispatch slot, and the loader's filler for an empty slot returns
/// garbage. apitrace's eglretrace looks up glXGetCurrentDisplay in this way, and uses the result unless it is null.
void* return_null() { return nullptr; }

void fill_imports(__GLXapiImports& imports) {
  imports.isScreenSupported = [](Display*, int) -> Bool { return True; };
  imports.getProcAddress = [](const GLubyte* name) {
    const std::string_view text = reinterpret_cast<const char*>(name);
    if (!text.starts_with("glX")) return gl_function(text.data());
    void* function = entry(name).function;
    return function != nullptr ? function : reinterpret_cast<void*>(return_null);
  };
  imports.getDispatchAddress = [](const GLubyte* name) { return entry(name).stub; };
  imports.setDispatchIndex = [](const GLubyte* name, int index) {
    if (int* place = entry(name).index) *place = index;
  };
}

}  // namespace
}  // namespace lp::platform::glx

Bool lanepipe_glx_main(uint32_t version, const __GLXapiExports* exports, __GLXvendorInfo* /*vendor*/,
                       __GLXapiImports* imports) {
  if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION) return False;
  lp::platform::glx::loader = exports;
  lp::platform::glx::fill_imports(*imports);
  return True;
}
