#pragma once

#include "gallium/pipe/screen.h"

namespace lp::driver {

/// The one screen of the process, made on first use and never destroyed.
pipe::Screen& screen();
/// How many threads render, a waiting caller included.
unsigned thread_count();

}  // namespace lp::driver
