// The contract with libEGL: the handshake, dispatch stubs and errors.

#include "platform/vendor.h"

#include <new>

#include "platform/egl/objects.h"
#include "platform/entry_table.h"

namespace lp::platform::egl {
namespace {

// A minor version only adds to the ends of the two tables, and nothing that one has added is used here.
static_assert(EGL_VENDOR_ABI_MAJOR_VERSION == 0);

const __EGLapiExports* loader = nullptr;
thread_local Error last_error = EGL_SUCCESS;

/// Every call starts out successful, and no exception leaves it.
template <auto Function>
struct Guarded;
template <typename Result, typename... Args, Result (*Function)(Args...)>
struct Guarded<Function> {
  static Result call(Args... args) try {
    if constexpr (!std::is_same_v<Guarded, Guarded<get_error>>) last_error = EGL_SUCCESS;
    return Function(args...);
  } catch (const std::bad_alloc&) {
    return fail(EGL_BAD_ALLOC);
  }
};

enum class Owner { display, device };

/// The first vendor to offer a stub serves them all, so this must really dispatch.
template <auto Function, Owner Kind>
struct Stub;
template <typename Result, typename... Args, Result (*Function)(void*, Args...), Owner Kind>
struct Stub<Function, Kind> {
  static inline int index = -1;

  static Result call(void* handle, Args... args) {
    loader->threadInit();
    __EGLvendorInfo* vendor =
        (Kind == Owner::display ? loader->getVendorFromDisplay : loader->getVendorFromDevice)(handle);
    const auto target = vendor != nullptr ? loader->fetchDispatchEntry(vendor, index) : nullptr;
    if (target == nullptr) {
      loader->setEGLError(Kind == Owner::display ? EGL_BAD_DISPLAY : EGL_BAD_DEVICE_EXT);
      return {};
    }
    loader->setLastVendor(vendor);
    return reinterpret_cast<decltype(Function)>(target)(handle, args...);
  }
};

Entry entry(std::string_view wanted) {
  static const Entry entries[] = {
#define LP_EGL_FUNCTION(name, function) {#name, reinterpret_cast<void*>(Guarded<function>::call)},
#define LP_EGL_EXTENSION(name, function, owner)             \
  {#name, reinterpret_cast<void*>(Guarded<function>::call), \
   reinterpret_cast<void*>(Stub<function, Owner::owner>::call), &Stub<function, Owner::owner>::index},
#include "platform/egl/functions.def"
#undef LP_EGL_EXTENSION
#undef LP_EGL_FUNCTION
  };
  return find_entry(entries, wanted);
}

void fill_imports(__EGLapiImports& imports) {
  imports.getPlatformDisplay = Guarded<get_platform_display>::call;
  imports.getSupportsAPI = [](EGLenum api) -> EGLBoolean { return api == EGL_OPENGL_API || api == EGL_OPENGL_ES_API; };
  imports.getVendorString = [](int name) {
    return name == __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS ? platform_extensions : nullptr;
  };
  imports.getProcAddress = [](const char* name) { return name[0] == 'e' ? entry(name).function : gl_function(name); };
  imports.getDispatchAddress = [](const char* name) { return entry(name).stub; };
  imports.setDispatchIndex = [](const char* name, int index) {
    if (int* place = entry(name).index) *place = index;
  };
}

}  // namespace

Zero fail(Error error) {
  last_error = error;
  return {};
}

EGLint get_error() { return std::exchange(last_error, EGL_SUCCESS); }
EGLenum bound_api() { return loader->getCurrentApi(); }
EGLDisplay current_display() { return loader->getCurrentDisplay(); }

}  // namespace lp::platform::egl

EGLBoolean lanepipe_egl_main(uint32_t version, const __EGLapiExports* exports, __EGLvendorInfo* /*vendor*/,
                             __EGLapiImports* imports) {
  if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION) return EGL_FALSE;
  lp::platform::egl::loader = exports;
  lp::platform::egl::fill_imports(*imports);
  return EGL_TRUE;
}
