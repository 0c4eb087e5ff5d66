#pragma once

#include <X11/Xlib-xcb.h>
#include <X11/Xlibint.h>
#include <X11/Xutil.h>
#include <xcb/shm.h>
#include <xcb/xcb.h>

#undef min
#undef max

#include <cstdint>

namespace lp::platform::x11 {

enum class Library : uint8_t { xcb, shm, xlib, xlib_xcb };

/// The X libraries' symbols. They are loaded on demand, so that the driver runs where there are none.
struct Symbols {
#define LP_X11_SYMBOL(library, name) decltype(&::name) name = nullptr;
#include "platform/x11/functions.def"
#undef LP_X11_SYMBOL
};
extern Symbols x;

/// Fills in the library's part of `x`. False if it is not installed.
bool load(Library library);

}  // namespace lp::platform::x11
