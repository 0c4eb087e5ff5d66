#pragma once

#include <optional>

#include "glsl/language.h"
#include "mesa/context/context.h"

namespace lp::gl {

/// The enumerants that GL has for each stage.
struct StageEnums {
  GLenum shader;
  GLbitfield bit;
  GLenum referenced_by;
  GLenum block_referenced_by;
  GLenum counters_referenced_by;
  GLenum subroutine;
  GLenum subroutine_uniform;
};

#define LP_STAGE_ENUMS(name)                                                                                    \
  {                                                                                                             \
    GL_##name##_SHADER, GL_##name##_SHADER_BIT, GL_REFERENCED_BY_##name##_SHADER,                               \
        GL_UNIFORM_BLOCK_REFERENCED_BY_##name##_SHADER, GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_##name##_SHADER, \
        GL_##name##_SUBROUTINE, GL_##name##_SUBROUTINE_UNIFORM                                                  \
  }
/// By glsl::Stage.
inline constexpr StageEnums stage_enums[glsl::stage_count] = {
    LP_STAGE_ENUMS(VERTEX),   LP_STAGE_ENUMS(TESS_CONTROL), LP_STAGE_ENUMS(TESS_EVALUATION),
    LP_STAGE_ENUMS(GEOMETRY), LP_STAGE_ENUMS(FRAGMENT),     LP_STAGE_ENUMS(COMPUTE)};
#undef LP_STAGE_ENUMS

inline const StageEnums& enums_of(glsl::Stage stage) { return stage_enums[static_cast<size_t>(stage)]; }

/// The stage that has `value` in one column of the table.
inline std::optional<glsl::Stage> find_stage(GLenum StageEnums::*column, GLenum value) {
  for (unsigned index = 0; index < glsl::stage_count; ++index) {
    if (stage_enums[index].*column == value) return static_cast<glsl::Stage>(index);
  }
  return std::nullopt;
}

/// The stage of a type of shader; nothing after an error.
inline std::optional<glsl::Stage> shader_stage(Context& ctx, GLenum type) {
  const std::optional<glsl::Stage> stage = find_stage(&StageEnums::shader, type);
  if (!stage) ctx.invalid_enum("type of shader", type);
  return stage;
}

}  // namespace lp::gl
