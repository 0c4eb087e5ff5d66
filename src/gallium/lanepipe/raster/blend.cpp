#include "gallium/lanepipe/raster/blend.h"

#include <optional>

#include "gallium/lanepipe/raster/advanced_blend.h"
#include "gallium/lanepipe/texel/codec.h"

namespace lp::driver {
namespace {

using namespace jit;
using pipe::BlendFactor;
using pipe::BlendOp;

/// The factors after `one` come in fours: a colour, its inverse, its alpha, and the inverse of that.
struct FactorParts {
  explicit FactorParts(BlendFactor factor) {
    const unsigned index = static_cast<unsigned>(factor) - static_cast<unsigned>(BlendFactor::source_color);
    color = index / 4;
    is_alpha = index % 4 >= 2;
    is_inverse = index % 2 != 0;
  }

  unsigned color;  ///< Source, target, constant or second source.
  bool is_alpha;
  bool is_inverse;
};

Components bits_of(const RegisterValue& color) {
  return {as<U32>(color[0]), as<U32>(color[1]), as<U32>(color[2]), as<U32>(color[3])};
}

bool is_advanced(const pipe::TargetBlend& blend) { return blend.rgb.op >= BlendOp::multiply; }

class Blender {
 public:
  Blender(Builder& b, const format::Description& layout, const BlendSources& sources, const Components& target)
      : is_signed_(layout.type() == format::ChannelType::snorm), is_fixed_(!layout.is_float()) {
    for (unsigned index = 0; index < 4; ++index) {
      source_[index] = in_range(sources.color[index]);
      second_[index] = in_range(sources.second[index]);
      constant_[index] = in_range(b.load_invariant<F32>(sources.constant.at(index, 4)));
      target_[index] = as<F32>(target[index]);
    }
  }

  RegisterValue blend(const pipe::TargetBlend& state) const {
    if (is_advanced(state)) return blend_advanced(state.rgb.op, source_, target_);
    return {blend(state.rgb, 0), blend(state.rgb, 1), blend(state.rgb, 2), blend(state.alpha, 3)};
  }

 private:
  F32 blend(const pipe::BlendEquation& equation, unsigned component) const {
    const F32 source = source_[component];
    const F32 target = target_[component];
    if (equation.op == BlendOp::min) return min(source, target);
    if (equation.op == BlendOp::max) return max(source, target);
    const std::optional<F32> kept =
        add_term(std::nullopt, equation.op == BlendOp::subtract ? -target : target, equation.target, component);
    return add_term(kept, equation.op == BlendOp::reverse_subtract ? -source : source, equation.source, component)
        .value_or(0.0F);
  }

  F32 in_range(F32 value) const { return is_fixed_ ? clamp(value, is_signed_ ? -1.0F : 0.0F, 1.0F) : value; }

  std::optional<F32> add_term(std::optional<F32> sum, F32 value, BlendFactor by, unsigned component) const {
    if (by == BlendFactor::zero) return sum;
    if (by == BlendFactor::one) return sum ? *sum + value : value;
    return sum ? fma(value, factor(by, component), *sum) : value * factor(by, component);
  }

  F32 factor(BlendFactor factor, unsigned component) const {
    if (factor == BlendFactor::source_alpha_saturate) return component == 3 ? 1.0F : min(source_[3], 1.0F - target_[3]);
    const FactorParts parts(factor);
    const std::array colors{&source_, &target_, &constant_, &second_};
    const F32 value = (*colors[parts.color])[parts.is_alpha ? 3 : component];
    return parts.is_inverse ? 1.0F - value : value;
  }

  bool is_signed_;
  bool is_fixed_;
  RegisterValue source_;
  RegisterValue second_;
  RegisterValue constant_;
  RegisterValue target_;
};

/// Blends four 8-bit channels within their word, in under half the instructions. The sources are rounded to 8 bits
/// first, as GL allows, so a result may be a step or two from that of floats.
class ByteBlender {
 public:
  static bool suits(const format::Description& layout) {
    const auto is_byte = [&](unsigned index) {
      return layout.component(index).bits == 8 && layout.component(index).shift < 24;
    };
    return layout.bytes == 4 && layout.channel_count == 4 && !layout.srgb &&
           layout.type() == format::ChannelType::unorm && is_byte(0) && is_byte(1) && is_byte(2);
  }

  ByteBlender(Builder& b, const format::Description& layout, const BlendSources& sources, U32 target)
      : has_alpha_(layout.has_alpha()) {
    format::Description with_alpha = layout;
    with_alpha.channels[3].type = format::ChannelType::unorm;
    with_alpha.swizzle[3] = format::Swizzle::w;
    RegisterValue constant;
    for (unsigned index = 0; index < 4; ++index) constant[index] = b.load_invariant<F32>(sources.constant.at(index, 4));
    const auto bytes = [&](const RegisterValue& color) { return encode_texel(with_alpha, bits_of(color))[0]; };
    colors_ = {bytes(sources.color), has_alpha_ ? target : target | alpha_byte, bytes(constant), bytes(sources.second)};
  }

  U32 blend(const pipe::TargetBlend& blend) const {
    const pipe::BlendEquation& alpha = has_alpha_ ? blend.alpha : blend.rgb;
    const U32 source = scaled(colors_[0], blend.rgb.source, alpha.source);
    const U32 target = scaled(colors_[1], blend.rgb.target, alpha.target);
    const U32 rgb = combine(blend.rgb.op, source, target);
    if (!has_alpha_) return rgb & ~alpha_byte;
    return alpha.op == blend.rgb.op ? rgb : blend_bytes(rgb, combine(alpha.op, source, target), 0b1000);
  }

 private:
  static constexpr uint32_t alpha_byte = 0xff000000;

  U32 combine(BlendOp op, U32 source, U32 target) const {
    switch (op) {
      case BlendOp::add: return add_sat_u8(source, target);
      case BlendOp::subtract: return sub_sat_u8(source, target);
      case BlendOp::reverse_subtract: return sub_sat_u8(target, source);
      case BlendOp::min: return min_u8(colors_[0], colors_[1]);
      default: return max_u8(colors_[0], colors_[1]);
    }
  }

  /// The factors of two channels, in 16 bits each.
  U32 factors(BlendFactor factor, int low, int high) const {
    if (factor <= BlendFactor::one) return factor == BlendFactor::one ? ~0U : 0;
    if (factor == BlendFactor::source_alpha_saturate) {
      return shuffle_bytes(min_u8(colors_[0], ~colors_[1]), {3, 3, 3, 3}) | (high == 3 ? 0xffff0000 : 0);
    }
    const FactorParts parts(factor);
    const U32 value =
        shuffle_bytes(colors_[parts.color], parts.is_alpha ? std::array{3, 3, 3, 3} : std::array{low, low, high, high});
    return parts.is_inverse ? ~value : value;
  }

  U32 scaled(U32 color, BlendFactor rgb, BlendFactor alpha) const {
    if (rgb == alpha && rgb <= BlendFactor::one) return rgb == BlendFactor::one ? color : 0;
    const U32 odd_factors =
        rgb == alpha ? factors(rgb, 1, 3) : blend_bytes(factors(rgb, 1, 3), factors(alpha, 1, 3), 0b1100);
    const U32 even = mul_round_s16(color & 0x00ff00ff, shr_u16(factors(rgb, 0, 2), 1));
    return even | shl_16(mul_round_s16(shr_u16(color, 8), shr_u16(odd_factors, 1)), 8);
  }

  bool has_alpha_;
  std::array<U32, 4> colors_;  ///< By FactorParts::color.
};

TexelWords blended_words(Builder& b, const ColorKey& key, const BlendSources& sources, const TexelWords& stored) {
  const format::Description& layout = format::describe(key.format);
  if (!key.blend.enabled) return encode_texel(layout, bits_of(sources.color));
  if (ByteBlender::suits(layout) && !is_advanced(key.blend))
    return {ByteBlender(b, layout, sources, stored[0]).blend(key.blend)};
  return encode_texel(layout, bits_of(Blender(b, layout, sources, decode_texel(layout, stored)).blend(key.blend)));
}

U32 apply(pipe::LogicOp op, U32 source, U32 target) {
  if (op == pipe::LogicOp::copy) return source;
  const std::array cases{source & target, source & ~target, ~source & target, ~(source | target)};
  U32 result = 0;
  for (const unsigned index : SetBits(static_cast<unsigned>(op))) result |= cases[index];
  return result;
}

Ptr word_address(Ptr texels, unsigned word) { return texels.at(word, block_texels * 4); }

TexelWords load_words(Builder& b, const format::Description& layout, Ptr texels) {
  TexelWords words;
  for (unsigned word = 0; word < word_count(layout); ++word)
    words[word] = b.load_lanes<U32>(word_address(texels, word), word_element(layout));
  return words;
}

}  // namespace

RegisterValue emit_color_read(Builder& b, pipe::Format format, Ptr texels) {
  const format::Description& layout = format::describe(format);
  const Components color = decode_texel(layout, load_words(b, layout, texels));
  return {as<F32>(color[0]), as<F32>(color[1]), as<F32>(color[2]), as<F32>(color[3])};
}

void emit_color_write(Builder& b, const ColorKey& key, const BlendSources& sources, Ptr texels, Bool lanes) {
  const format::Description& layout = format::describe(key.format);
  const TexelWords stored = load_words(b, layout, texels);
  const TexelWords words = blended_words(b, key, sources, stored);
  const std::array<uint32_t, 4> written = written_bits(layout, key.blend.write_mask);
  const std::array<uint32_t, 4> whole = written_bits(layout, 0xf);
  for (unsigned word = 0; word < word_count(layout); ++word) {
    if (written[word] == 0) continue;
    U32 result = apply(key.logic_op, words[word], stored[word]);
    if (written[word] != whole[word]) result = (result & written[word]) | (stored[word] & ~written[word]);
    b.store_lanes(word_address(texels, word), select(lanes, result, stored[word]), true, word_element(layout));
  }
}

}  // namespace lp::driver
