// The whole of libEGL_lanepipe.so.0.

#include "platform/vendor.h"

[[gnu::visibility("default")]] EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports* exports,
                                                     __EGLvendorInfo* vendor, __EGLapiImports* imports) {
  return lanepipe_egl_main(version, exports, vendor, imports);
}
