#include "mesa/program/reflection.h"

namespace lp::gl {
namespace {

using glsl::BaseType;
using glsl::SamplerDim;

constexpr GLenum sampler_external = 0x8D66;  ///< GL_SAMPLER_EXTERNAL_OES, which the desktop headers lack.

/// By BaseType and rows.
constexpr GLenum vectors[][4] = {
    {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
    {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4},
    {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
    {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
    {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
};

/// By columns and rows.
constexpr GLenum matrices[3][3] = {
    {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
    {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
    {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4},
};

struct SamplerEnums {
  SamplerDim dim;
  bool arrayed;
  GLenum real, sint, uint, shadow;
};

#define LP_SAMPLERS(name) GL_SAMPLER_##name, GL_INT_SAMPLER_##name, GL_UNSIGNED_INT_SAMPLER_##name
constexpr SamplerEnums samplers[] = {
    {SamplerDim::d1, false, LP_SAMPLERS(1D), GL_SAMPLER_1D_SHADOW},
    {SamplerDim::d1, true, LP_SAMPLERS(1D_ARRAY), GL_SAMPLER_1D_ARRAY_SHADOW},
    {SamplerDim::d2, false, LP_SAMPLERS(2D), GL_SAMPLER_2D_SHADOW},
    {SamplerDim::d2, true, LP_SAMPLERS(2D_ARRAY), GL_SAMPLER_2D_ARRAY_SHADOW},
    {SamplerDim::d3, false, LP_SAMPLERS(3D)},
    {SamplerDim::cube, false, LP_SAMPLERS(CUBE), GL_SAMPLER_CUBE_SHADOW},
    {SamplerDim::cube, true, LP_SAMPLERS(CUBE_MAP_ARRAY), GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW},
    {SamplerDim::rectangle, false, LP_SAMPLERS(2D_RECT), GL_SAMPLER_2D_RECT_SHADOW},
    {SamplerDim::buffer, false, LP_SAMPLERS(BUFFER)},
    {SamplerDim::multisample, false, LP_SAMPLERS(2D_MULTISAMPLE)},
    {SamplerDim::multisample, true, LP_SAMPLERS(2D_MULTISAMPLE_ARRAY)},
    {SamplerDim::external, false, sampler_external},
};
#undef LP_SAMPLERS

GLenum sampler_enum(const glsl::SamplerShape& shape) {
  for (const SamplerEnums& row : samplers) {
    if (row.dim != shape.dim || row.arrayed != shape.arrayed) continue;
    if (shape.shadow) return row.shadow;
    return shape.result == BaseType::int32 ? row.sint : shape.result == BaseType::uint32 ? row.uint : row.real;
  }
  return GL_NONE;
}

}  // namespace

GLenum type_enum(const glsl::Type* type) {
  if (type->is_sampler()) return sampler_enum(type->sampler);
  if (type->is_matrix()) return matrices[type->columns - 2][type->rows - 2];
  return vectors[static_cast<size_t>(type->base)][type->rows - 1];
}

}  // namespace lp::gl
