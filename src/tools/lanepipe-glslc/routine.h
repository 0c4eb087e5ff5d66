#pragma once

#include <string>
#include <string_view>

#include "tools/lanepipe-glslc/arguments.h"

namespace lp::glslc {

/// The lane IR or machine code of a shader on its own. A draw fuses it with fetching, interpolation and blending; here
/// its inputs and outputs are in memory, and its textures are RGBA8 with trilinear filters.
std::string routine_listing(std::string_view tgsi_text, Dump level);

}  // namespace lp::glslc
