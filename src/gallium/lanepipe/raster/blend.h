#pragma once

#include "gallium/lanepipe/raster/emit.h"
#include "gallium/lanepipe/raster/keys.h"
#include "gallium/lanepipe/shader/translate.h"

namespace lp::driver {

struct BlendSources {
  RegisterValue color;
  RegisterValue second;
  jit::Ptr constant;  ///< Four floats.
};

/// The colours of a stamp's texels. Integers are held as their bits.
RegisterValue emit_color_read(jit::Builder& b, pipe::Format format, jit::Ptr texels);

/// Combines a stamp's colours with the texels at `texels`, and stores those in `lanes` (GL 4.6, sections 17.3.6 to
/// 17.3.9).
void emit_color_write(jit::Builder& b, const ColorKey& key, const BlendSources& sources, jit::Ptr texels,
                      jit::Bool lanes);

}  // namespace lp::driver
