#pragma once

#include <memory>

#include "gallium/pipe/context.h"

namespace lp::driver {

std::unique_ptr<pipe::Context> make_context();

}  // namespace lp::driver
