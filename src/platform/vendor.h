#pragma once

#include <glvnd/libeglabi.h>
#include <glvnd/libglxabi.h>

// All that the core library exports. Each vendor library forwards GLVND's handshake to one of these, so that EGL and
// GLX share one driver, with one set of threads and one current context.
extern "C" {
[[gnu::visibility("default")]] decltype(__egl_Main) lanepipe_egl_main;
[[gnu::visibility("default")]] decltype(__glx_Main) lanepipe_glx_main;
}
