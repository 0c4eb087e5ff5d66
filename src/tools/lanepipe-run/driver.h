#pragma once

namespace lp::launcher {

/// Sets the variables that make the loaders take lanepipe, once it is known to load. With `gbm`, its libgbm too.
void select_driver(bool gbm);

/// Prints what a program would get, and what stands in the way of each API.
void print_info();

}  // namespace lp::launcher
