// Texture application, the colour sum and fog as TGSI: GL 2.1 sections 3.8.13 to 3.10.
#include "mesa/legacy/fixed/emit.h"

namespace lp::gl {
namespace {

using tgsi::Op;
using tgsi::Semantic;
using tgsi::Src;

/// Whether arguments in [0, 1] can give a result outside it.
bool can_overflow(const CombineKey& key) {
  return key.scale != 1 ||
         (key.op != CombineOp::replace && key.op != CombineOp::modulate && key.op != CombineOp::interpolate);
}

class FragmentEmitter {
 public:
  FragmentEmitter(FixedBuilder& b, const FragmentKey& key) : b_(b), key_(key), primary_(color_input(0)) {}

  void emit() {
    Src color = primary_;
    for (unsigned unit = 0; unit < key_.units.size(); ++unit) color = apply_unit(unit, color);
    if (key_.color_sum) {
      color = b_.merge(color, b_.add(color, color_input(1)), tgsi::mask_xyz);
      if (key_.clamp && key_.fog != FogMode::none) color = b_.saturate(color);
    }
    if (key_.fog != FogMode::none) {
      const Src fog_color = b_.state(StateName::fog_color);
      color = emit_fog(b_, key_.fog, color, fog_color, b_.state(StateName::fog_parameters));
    }
    b_.mov(b_.output(Semantic::color), color);
    b_.properties().color0_writes_all = true;
  }

 private:
  Src color_input(unsigned index) {
    const Src color = b_.input(Semantic::color, index, tgsi::Interpolation::color);
    return key_.clamp_inputs ? b_.saturate(color) : color;
  }

  const Src& texel(unsigned unit) {
    Src& value = texels_[unit];
    if (value) return value;
    const tgsi::Sampler& kind = key_.units[unit].sampler;
    const Src coordinates = b_.input(Semantic::texcoord, unit);
    // A direction is not projected, which leaves q for the reference.
    const bool is_cube = kind.target == tgsi::TextureTarget::cube;
    tgsi::TextureOperands operands{b_.sampler(unit, kind), coordinates};
    if (kind.shadow) operands.reference = is_cube ? coordinates.w() : coordinates.z();
    if (!is_cube) operands.level = coordinates.w();
    value = b_.texture(is_cube ? Op::tex : Op::txp, operands);
    if (key_.units[unit].clamp_texel) value = b_.saturate(value);
    return value;
  }

  Src source(const CombineArgument& argument, unsigned unit, const Src& previous) {
    switch (argument.source) {
      case CombineArgument::Source::primary: return primary_;
      case CombineArgument::Source::constant: return b_.state(StateName::texture_env_color, unit);
      case CombineArgument::Source::texture: return texel(argument.unit);
      case CombineArgument::Source::zero: return b_.imm(0.0F);
      case CombineArgument::Source::one: return b_.imm(1.0F);
      case CombineArgument::Source::previous: break;
    }
    return previous;
  }

  Src apply(CombineOp op, const std::array<Src, 4>& arguments) {
    const auto& [first, second, third, fourth] = arguments;
    switch (op) {
      case CombineOp::replace: return first;
      case CombineOp::modulate: return b_.mul(first, second);
      case CombineOp::add: return b_.add(first, second);
      case CombineOp::add_signed: return b_.add(b_.add(first, second), b_.imm(-0.5F));
      case CombineOp::subtract: return b_.sub(first, second);
      case CombineOp::interpolate: return b_.lrp(third, first, second);
      case CombineOp::modulate_add: return b_.mad(first, third, second);
      case CombineOp::modulate_signed_add: return b_.add(b_.mad(first, third, second), b_.imm(-0.5F));
      case CombineOp::modulate_subtract: return b_.mad(first, third, -second);
      case CombineOp::add_products: return b_.mad(first, second, b_.mul(third, fourth));
      case CombineOp::add_products_signed: return b_.mad(first, second, b_.mad(third, fourth, b_.imm(-0.5F)));
      case CombineOp::dot3_rgb:
      case CombineOp::dot3_rgba: break;
    }
    const Src first_vector = b_.mad(first, b_.imm(2), b_.imm(-1));
    return b_.dp3(first_vector, b_.mad(second, b_.imm(2), b_.imm(-1)));
  }

  Src combine(const CombineKey& key, unsigned unit, const Src& previous) {
    std::array<Src, 4> arguments;
    for (unsigned i = 0; i < argument_count(key.op); ++i) {
      Src& value = arguments[i] = source(key.arguments[i], unit, previous);
      if (key.arguments[i].alpha) value = value.w();
      if (key.arguments[i].inverted) value = b_.add(-value, b_.imm(1));
    }
    Src result = apply(key.op, arguments);
    if (key.scale != 1) result = b_.mul(result, b_.imm(key.scale));
    return key_.clamp && can_overflow(key) ? b_.saturate(result) : result;
  }

  Src apply_unit(unsigned unit, const Src& previous) {
    const UnitKey& key = key_.units[unit];
    const Src rgb = combine(key.rgb, unit, previous);
    if (key.alpha == key.rgb || key.rgb.op == CombineOp::dot3_rgba) return rgb;
    return b_.merge(rgb, combine(key.alpha, unit, previous), tgsi::mask_w);
  }

  FixedBuilder& b_;
  const FragmentKey& key_;
  const Src primary_;
  std::array<Src, limits::fixed_texture_units> texels_;  ///< Each is sampled when it is first needed.
};

}  // namespace

void emit_fixed_shader(FixedBuilder& b, const FragmentKey& key) { FragmentEmitter(b, key).emit(); }

}  // namespace lp::gl
