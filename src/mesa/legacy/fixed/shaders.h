#pragma once

#include <cstdint>
#include <memory>

#include "gallium/tgsi/builder.h"
#include "mesa/program/executable.h"

/// The shaders that stand in for fixed function.
namespace lp::gl {

/// It writes only what `fragment` reads; or every varying if that is null.
std::shared_ptr<const ExecutableStage> fixed_vertex_stage(Context& ctx, const ExecutableStage* fragment);
std::shared_ptr<const ExecutableStage> fixed_fragment_stage(Context& ctx, bool fixed_vertex);

enum class FogMode : uint8_t { none, linear, exp, exp2 };

/// Returns `color` with fog blended in, by the Semantic::fog input. The other operands are the state variables.
tgsi::Src emit_fog(tgsi::Builder& b, FogMode mode, const tgsi::Src& color, const tgsi::Src& fog_color,
                   const tgsi::Src& fog_parameters);

}  // namespace lp::gl
