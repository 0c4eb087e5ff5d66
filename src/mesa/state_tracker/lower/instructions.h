#pragma once

#include "gallium/tgsi/shader.h"
#include "glsl/ir.h"

/// The words of TGSI for those of the GLSL IR.
namespace lp::gl::lower {

/// The instruction that an operation is, if it is just one. Booleans count as unsigned.
tgsi::Op instruction_for(glsl::Op op, glsl::BaseType base);
/// Of an atomic operation.
tgsi::Op instruction_for(glsl::IntrinsicOp op, glsl::BaseType base);

tgsi::Sampler sampler_of(const glsl::SamplerShape& shape);
tgsi::Image image_of(const glsl::SamplerShape& shape, glsl::ImageFormat format);

}  // namespace lp::gl::lower
