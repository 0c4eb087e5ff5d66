#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gallium/tgsi/shader.h"
#include "glsl/link/program.h"

namespace lp::gl {

/// The statement that instructions came from.
struct Origin {
  const glsl::Function* function = nullptr;  ///< Null for the initialiser of a global.
  glsl::Location location;
};

struct LowerOptions {
  bool edge_flags = false;  ///< A vertex shader also passes the edge flag on, as compatibility contexts need.
  std::vector<Origin>* origins = nullptr;  ///< For listings: gets what each Instruction::origin means, from 1 on.
};

/// Gives nothing, and the cause in `error`, if the shader is too large once its calls are inlined.
std::optional<tgsi::Shader> lower_to_tgsi(const glsl::LinkedStage& stage, LowerOptions options, std::string& error);

/// The declarations that lowering can give the stage whatever its code is: properties, buffers, and every input and
/// output that it might use.
tgsi::Shader lower_interface(const glsl::LinkedStage& stage, LowerOptions options);

/// The first register of a built-in input or output, or of the user's varyings for Builtin::none. An array goes on
/// in the next indices: distances and tessellation levels with four elements in each, and the others with one.
tgsi::Varying varying_of(glsl::Builtin builtin);

}  // namespace lp::gl
