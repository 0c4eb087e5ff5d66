#include "mesa/state_tracker/lower/instructions.h"

#include <array>

namespace lp::gl::lower {

using glsl::BaseType;
using tgsi::TextureTarget;

namespace {

/// By BaseType: float, double, int, uint, and the two 64-bit integers.
using ByBase = std::array<tgsi::Op, 6>;

ByBase instructions_for(glsl::Op op) {
  using enum tgsi::Op;
  constexpr tgsi::Op none = count;
  const auto always = [](tgsi::Op same) { return ByBase{same, same, same, same, same, same}; };
  switch (op) {
    case glsl::Op::pack_half: return always(f2h);
    case glsl::Op::unpack_half: return always(h2f);
    case glsl::Op::negate: return {none, dneg, ineg, ineg, lneg, lneg};
    case glsl::Op::abs: return {none, dabs, iabs, none, labs, none};
    case glsl::Op::sign: return {ssg, dssg, issg, none, lssg, none};
    case glsl::Op::subtract:
    case glsl::Op::add: return {add, dadd, iadd, iadd, ladd, ladd};
    case glsl::Op::multiply: return {mul, dmul, imul, imul, lmul, lmul};
    case glsl::Op::divide: return {div, ddiv, idiv, udiv, ldiv, qdiv};
    case glsl::Op::remainder: return {none, none, imod, umod, lmod, qmod};
    case glsl::Op::min: return {min, dmin, imin, umin, lmin, qmin};
    case glsl::Op::max: return {max, dmax, imax, umax, lmax, qmax};
    case glsl::Op::fma: return {mad, dfma};
    case glsl::Op::multiply_high: return {none, none, imul_high, umul_high};
    case glsl::Op::floor: return {flr, dflr};
    case glsl::Op::ceil: return {ceil, dceil};
    case glsl::Op::trunc: return {trunc, dtrunc};
    case glsl::Op::round_even: return {round, dround};
    case glsl::Op::fract: return {frc, dfrc};
    case glsl::Op::sqrt: return {sqrt, dsqrt};
    case glsl::Op::inverse_sqrt: return {rsq, drsq};
    case glsl::Op::exp2: return {ex2};
    case glsl::Op::log2: return {lg2};
    case glsl::Op::pow: return {pow};
    case glsl::Op::sin: return {sin};
    case glsl::Op::cos: return {cos};
    case glsl::Op::atan2: return {atan2};
    case glsl::Op::ddx:
    case glsl::Op::ddx_fine:
    case glsl::Op::ddx_coarse: return {ddx};
    case glsl::Op::ddy:
    case glsl::Op::ddy_fine:
    case glsl::Op::ddy_coarse: return {ddy};
    case glsl::Op::interpolate_at_centroid: return {at_centroid};
    case glsl::Op::interpolate_at_sample: return {at_sample};
    case glsl::Op::interpolate_at_offset: return {at_offset};
    case glsl::Op::bit_not: return always(bit_not);
    case glsl::Op::bit_and: return always(bit_and);
    case glsl::Op::bit_or: return always(bit_or);
    case glsl::Op::bit_xor: return always(bit_xor);
    case glsl::Op::shift_left: return {none, none, shl, shl, qshl, qshl};
    case glsl::Op::shift_right: return {none, none, ishr, ushr, lshr, qshr};
    case glsl::Op::bit_reverse: return always(brev);
    case glsl::Op::bit_count: return always(popc);
    case glsl::Op::find_msb: return always(umsb);
    case glsl::Op::less: return {fslt, dslt, islt, uslt, lslt, qslt};
    case glsl::Op::greater_equal: return {fsge, dsge, isge, usge, lsge, qsge};
    case glsl::Op::equal: return {fseq, dseq, useq, useq, qseq, qseq};
    case glsl::Op::not_equal: return {fsne, dsne, usne, usne, qsne, qsne};
    case glsl::Op::cross: return {xpd, none};
    default: return always(none);
  }
}

TextureTarget target_of(const glsl::SamplerShape& shape) {
  switch (shape.dim) {
    case glsl::SamplerDim::d1: return shape.arrayed ? TextureTarget::array_1d : TextureTarget::tex_1d;
    case glsl::SamplerDim::d3: return TextureTarget::tex_3d;
    case glsl::SamplerDim::cube: return shape.arrayed ? TextureTarget::cube_array : TextureTarget::cube;
    case glsl::SamplerDim::rectangle: return TextureTarget::rect;
    case glsl::SamplerDim::buffer: return TextureTarget::buffer;
    case glsl::SamplerDim::multisample: return shape.arrayed ? TextureTarget::ms_array_2d : TextureTarget::ms_2d;
    default: return shape.arrayed ? TextureTarget::array_2d : TextureTarget::tex_2d;
  }
}

tgsi::ReturnType return_type_of(BaseType base) {
  if (base == BaseType::int32) return tgsi::ReturnType::sint;
  return base == BaseType::uint32 ? tgsi::ReturnType::uint : tgsi::ReturnType::real;
}

format::Format format_of(glsl::ImageFormat qualifier) {
  using enum glsl::ImageFormat;
  using format::Format;
  switch (qualifier) {
    case rgba32f: return Format::r32g32b32a32_float;
    case rgba16f: return Format::r16g16b16a16_float;
    case r32f: return Format::r32_float;
    case rgba8: return Format::r8g8b8a8_unorm;
    case rgba8_snorm: return Format::r8g8b8a8_snorm;
    case rg32f: return Format::r32g32_float;
    case rg16f: return Format::r16g16_float;
    case r11f_g11f_b10f: return Format::r11g11b10_float;
    case r16f: return Format::r16_float;
    case rgba16: return Format::r16g16b16a16_unorm;
    case rgb10_a2: return Format::r10g10b10a2_unorm;
    case rg16: return Format::r16g16_unorm;
    case rg8: return Format::r8g8_unorm;
    case r16: return Format::r16_unorm;
    case r8: return Format::r8_unorm;
    case rgba16_snorm: return Format::r16g16b16a16_snorm;
    case rg16_snorm: return Format::r16g16_snorm;
    case rg8_snorm: return Format::r8g8_snorm;
    case r16_snorm: return Format::r16_snorm;
    case r8_snorm: return Format::r8_snorm;
    case rgba32i: return Format::r32g32b32a32_sint;
    case rgba16i: return Format::r16g16b16a16_sint;
    case rgba8i: return Format::r8g8b8a8_sint;
    case r32i: return Format::r32_sint;
    case rg32i: return Format::r32g32_sint;
    case rg16i: return Format::r16g16_sint;
    case rg8i: return Format::r8g8_sint;
    case r16i: return Format::r16_sint;
    case r8i: return Format::r8_sint;
    case rgba32ui: return Format::r32g32b32a32_uint;
    case rgba16ui: return Format::r16g16b16a16_uint;
    case rgba8ui: return Format::r8g8b8a8_uint;
    case r32ui: return Format::r32_uint;
    case rgb10_a2ui: return Format::r10g10b10a2_uint;
    case rg32ui: return Format::r32g32_uint;
    case rg16ui: return Format::r16g16_uint;
    case rg8ui: return Format::r8g8_uint;
    case r16ui: return Format::r16_uint;
    case r8ui: return Format::r8_uint;
    case none: break;
  }
  return Format::none;
}

}  // namespace

tgsi::Op instruction_for(glsl::Op op, BaseType base) {
  return instructions_for(op)[static_cast<unsigned>(base == BaseType::boolean ? BaseType::uint32 : base)];
}

tgsi::Op instruction_for(glsl::IntrinsicOp op, BaseType base) {
  using enum tgsi::Op;
  const bool real = base == BaseType::float32;
  const bool is_signed = base == BaseType::int32;
  switch (op) {
    case glsl::IntrinsicOp::atomic_add: return real ? atom_fadd : atom_add;
    case glsl::IntrinsicOp::atomic_min: return real ? atom_fmin : is_signed ? atom_imin : atom_umin;
    case glsl::IntrinsicOp::atomic_max: return real ? atom_fmax : is_signed ? atom_imax : atom_umax;
    case glsl::IntrinsicOp::atomic_and: return atom_and;
    case glsl::IntrinsicOp::atomic_or: return atom_or;
    case glsl::IntrinsicOp::atomic_xor: return atom_xor;
    case glsl::IntrinsicOp::atomic_exchange: return atom_exchange;
    default: return real ? atom_fcas : atom_cas;
  }
}

tgsi::Sampler sampler_of(const glsl::SamplerShape& shape) {
  return {target_of(shape), return_type_of(shape.result), shape.shadow};
}

tgsi::Image image_of(const glsl::SamplerShape& shape, glsl::ImageFormat format) {
  return {target_of(shape), return_type_of(shape.result), format_of(format)};
}

}  // namespace lp::gl::lower
