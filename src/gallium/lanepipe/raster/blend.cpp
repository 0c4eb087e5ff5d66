#include "gallium/lanepipe/raster/blend.h"

#include <optional>

#include "gallium/lanepipe/texel/codec.h"

namespace lp::driver {
namespace {

using namespace jit;
using pipe::BlendFactor;
using pipe::BlendOp;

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

  F32 blend(const pipe::BlendEquation& equation, unsigned component) const {
    const F32 source = source_[component];
    const F32 target = target_[component];
    if (equation.op == BlendOp::min) return min(source, target);
    if (equation.op == BlendOp::max) return max(source, target);
    const std::optional<F32> kept = add_term(std::nullopt, equation.op == BlendOp::subtract ? -target : target, equation.target, component);
    return add_term(kept, equation.op == BlendOp::reverse_subtract ? -source : source, equation.source, component).value_or(0.0F);
  }

 private:
  F32 in_range(F32 value) const { return is_fixed_ ? clamp(value, is_signed_ ? -1.0F : 0.0F, 1.0F) : value; }

  std::optional<F32> add_term(std::optional<F32> sum, F32 value, BlendFactor by, unsigned component) const {
    if (by == BlendFactor::zero) return sum;
    if (by == BlendFactor::one) return sum ? *sum + value : value;
    return sum ? fma(value, factor(by, component), *sum) : value * factor(by, component);
  }

  F32 factor(BlendFactor factor, unsigned component) const {
    if (factor == BlendFactor::source_alpha_saturate) return component == 3 ? 1.0F : min(source_[3], 1.0F - target_[3]);
    // The factors come in fours: a colour, its inverse, its alpha, and the inverse of that.
    const unsigned index = static_cast<unsigned>(factor) - static_cast<unsigned>(BlendFactor::source_color);
    const std::array colors{&source_, &target_, &constant_, &second_};
    const F32 value = (*colors[index / 4])[index % 4 < 2 ? component : 3];
    return index % 2 == 0 ? value : 1.0F - value;
  }

  bool is_signed_;
  bool is_fixed_;
  RegisterValue source_;
  RegisterValue second_;
  RegisterValue constant_;
  RegisterValue target_;
};

U32 apply(pipe::LogicOp op, U32 source, U32 target) {
  if (op == pipe::LogicOp::copy) return source;
  const std::array cases{source & target, source & ~target, ~source & target, ~(source | target)};
  U32 result = 0;
  for (const unsigned index : SetBits(static_cast<unsigned>(op))) result |= cases[index];
  return result;
}

}  // namespace

void emit_color_write(Builder& b, const ColorKey& key, const BlendSources& sources, Ptr texels, Bool lanes) {
  const format::Description& layout = format::describe(key.format);
  const auto address = [&](unsigned word) { return texels.at(word, block_texels * 4); };
  TexelWords stored;
  for (unsigned word = 0; word < word_count(layout); ++word) stored[word] = b.load_lanes<U32>(address(word), word_element(layout));

  RegisterValue color = sources.color;
  if (key.blend.enabled) {
    const Blender blender(b, layout, sources, decode_texel(layout, stored));
    for (unsigned index = 0; index < 4; ++index) color[index] = blender.blend(index == 3 ? key.blend.alpha : key.blend.rgb, index);
  }
  const TexelWords words = encode_texel(layout, {as<U32>(color[0]), as<U32>(color[1]), as<U32>(color[2]), as<U32>(color[3])});

  const std::array<uint32_t, 4> written = written_bits(layout, key.blend.write_mask);
  const std::array<uint32_t, 4> whole = written_bits(layout, 0xf);
  for (unsigned word = 0; word < word_count(layout); ++word) {
    if (written[word] == 0) continue;
    U32 result = apply(key.logic_op, words[word], stored[word]);
    if (written[word] != whole[word]) result = (result & written[word]) | (stored[word] & ~written[word]);
    b.store_lanes(address(word), select(lanes, result, stored[word]), true, word_element(layout));
  }
}

}  // namespace lp::driver
