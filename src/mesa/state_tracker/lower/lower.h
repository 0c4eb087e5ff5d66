#pragma once

#include <optional>
#include <string>

#include "gallium/tgsi/shader.h"
#include "glsl/link/program.h"

namespace lp::gl {

struct LowerOptions {
  bool edge_flags = false;  ///< A vertex shader also passes the edge flag on, as compatibility contexts need.
};

/// Gives nothing, and the cause in `error`, if the shader is too large once its calls are inlined.
std::optional<tgsi::Shader> lower_to_tgsi(const glsl::LinkedStage& stage, LowerOptions options, std::string& error);

/// The first register of a built-in input or output, or of the user's varyings for Builtin::none. An array goes on
/// in the next indices: gl_ClipDistance with four elements in each, and the others with one.
tgsi::Varying varying_of(glsl::Builtin builtin);

}  // namespace lp::gl
