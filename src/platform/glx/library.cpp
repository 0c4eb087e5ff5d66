// The whole of libGLX_lanepipe.so.0.

#include "platform/vendor.h"

[[gnu::visibility("default")]] Bool __glx_Main(uint32_t version, const __GLXapiExports* exports,
                                               __GLXvendorInfo* vendor, __GLXapiImports* imports) {
  return lanepipe_glx_main(version, exports, vendor, imports);
}
