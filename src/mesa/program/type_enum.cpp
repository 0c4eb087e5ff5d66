#include "mesa/program/resources.h"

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
    {GL_INT64_ARB, GL_INT64_VEC2_ARB, GL_INT64_VEC3_ARB, GL_INT64_VEC4_ARB},
    {GL_UNSIGNED_INT64_ARB, GL_UNSIGNED_INT64_VEC2_ARB, GL_UNSIGNED_INT64_VEC3_ARB, GL_UNSIGNED_INT64_VEC4_ARB},
    {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
};

/// By BaseType, columns and rows.
constexpr GLenum matrices[2][3][3] = {
    {{GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
     {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
     {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}},
    {{GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4},
     {GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4},
     {GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}},
};

struct OpaqueEnums {
  SamplerDim dim;
  bool arrayed;
  GLenum samplers[3];  ///< Of floats, integers and unsigned integers.
  GLenum images[3];
  GLenum shadow;
};

#define LP_OPAQUE(name)                                                         \
  {GL_SAMPLER_##name, GL_INT_SAMPLER_##name, GL_UNSIGNED_INT_SAMPLER_##name}, { \
    GL_IMAGE_##name, GL_INT_IMAGE_##name, GL_UNSIGNED_INT_IMAGE_##name          \
  }
constexpr OpaqueEnums opaque_types[] = {
    {SamplerDim::d1, false, LP_OPAQUE(1D), GL_SAMPLER_1D_SHADOW},
    {SamplerDim::d1, true, LP_OPAQUE(1D_ARRAY), GL_SAMPLER_1D_ARRAY_SHADOW},
    {SamplerDim::d2, false, LP_OPAQUE(2D), GL_SAMPLER_2D_SHADOW},
    {SamplerDim::d2, true, LP_OPAQUE(2D_ARRAY), GL_SAMPLER_2D_ARRAY_SHADOW},
    {SamplerDim::d3, false, LP_OPAQUE(3D)},
    {SamplerDim::cube, false, LP_OPAQUE(CUBE), GL_SAMPLER_CUBE_SHADOW},
    {SamplerDim::cube, true, LP_OPAQUE(CUBE_MAP_ARRAY), GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW},
    {SamplerDim::rectangle, false, LP_OPAQUE(2D_RECT), GL_SAMPLER_2D_RECT_SHADOW},
    {SamplerDim::buffer, false, LP_OPAQUE(BUFFER)},
    {SamplerDim::multisample, false, LP_OPAQUE(2D_MULTISAMPLE)},
    {SamplerDim::multisample, true, LP_OPAQUE(2D_MULTISAMPLE_ARRAY)},
    {SamplerDim::external, false, {sampler_external}},
};
#undef LP_OPAQUE

GLenum opaque_enum(const glsl::Type* type) {
  const glsl::SamplerShape& shape = type->sampler;
  const unsigned kind = shape.result == BaseType::int32 ? 1 : shape.result == BaseType::uint32 ? 2 : 0;
  for (const OpaqueEnums& row : opaque_types) {
    if (row.dim != shape.dim || row.arrayed != shape.arrayed) continue;
    return type->is_image() ? row.images[kind] : shape.shadow ? row.shadow : row.samplers[kind];
  }
  return GL_NONE;
}

}  // namespace

GLenum type_enum(const glsl::Type* type) {
  if (type->is_counter()) return GL_UNSIGNED_INT_ATOMIC_COUNTER;
  if (type->is_opaque()) return opaque_enum(type);
  const auto base = static_cast<size_t>(type->base);
  return type->is_matrix() ? matrices[base][type->columns - 2][type->rows - 2] : vectors[base][type->rows - 1];
}

}  // namespace lp::gl
