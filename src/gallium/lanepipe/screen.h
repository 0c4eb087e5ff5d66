#pragma once

#include "gallium/pipe/screen.h"

namespace lp::driver {

/// The one screen of the process, made on first use and never destroyed.
pipe::Screen& screen();

}  // namespace lp::driver
