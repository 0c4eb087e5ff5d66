#pragma once

#include <cstddef>

#include "gallium/lanepipe/texel/binding.h"
#include "gallium/lanepipe/texel/codec.h"
#include "gallium/lanepipe/texel/target.h"

/// The parts of the sampler.
namespace lp::driver::sampling {

using jit::Bool;
using jit::F32;
using jit::I32;
using jit::Ptr;
using jit::U32;

/// From one word of a wide texel to the next.
constexpr int64_t word_pitch = block_texels * 4;

/// One level of one layer, which may differ from lane to lane.
struct Image {
  std::array<I32, 3> size;  ///< The third is that of a volume.
  U32 offset;
  U32 row_pitch;
  U32 layer_pitch;
  bool shared = false;  ///< It is known that every lane has the same image.

  Image at_layer(I32 layer) const {
    return {size, offset + U32(layer) * layer_pitch, row_pitch, layer_pitch, shared && layer.constant()};
  }
};

/// A sampler unit as generated code sees it: what is known from the key, and loads from the descriptor.
class Unit {
 public:
  Unit(jit::Builder& builder, const SamplerKey& sampler_key, Ptr descriptor, Bool wanted_lanes)
      : b(builder),
        key(sampler_key),
        layout(format::describe(key.format)),
        dimensions(image_dimensions(key.target)),
        wanted(wanted_lanes),
        descriptor_(descriptor) {}

  Ptr memory() const { return field<Ptr>(offsetof(Data, memory)); }
  I32 size(unsigned axis) const { return field<I32>(offsetof(Data, size), axis); }
  I32 last_level() const { return field<I32>(offsetof(Data, last_level)); }
  U32 samples() const { return field<U32>(offsetof(Data, samples)); }
  U32 sample_pitch() const { return field<U32>(offsetof(Data, sample_pitch)); }
  F32 lod_bias() const { return field<F32>(offsetof(Data, lod_bias)); }
  I32 fixed_lod_bias() const { return field<I32>(offsetof(Data, fixed_lod_bias)); }
  I32 minifies_above() const { return field<I32>(offsetof(Data, minifies_above)); }
  I32 min_level() const { return field<I32>(offsetof(Data, min_level)); }
  I32 max_level() const { return field<I32>(offsetof(Data, max_level)); }
  F32 max_anisotropy() const { return field<F32>(offsetof(Data, max_anisotropy)); }
  U32 border(unsigned word) const { return field<U32>(offsetof(Data, border), word); }
  template <typename T>
  T supply(size_t member) const {
    return field<T>(offsetof(Data, supply) + member);
  }

  unsigned block_bytes() const { return block_texels * layout.bytes; }
  unsigned lane_bytes() const { return layout.bytes < 4 ? layout.bytes : 4; }

  /// One word of each texel of a block.
  U32 load_block(Ptr block, unsigned word) const {
    return b.load_lanes<U32>(block + word * word_pitch, word_element(layout));
  }

  /// Layer 0 of a level that exists.
  Image image(I32 level) const {
    Image found{.offset = per_level(offsetof(Data, offset), level),
                .row_pitch = per_level(offsetof(Data, row_pitch), level),
                .layer_pitch = per_level(offsetof(Data, layer_pitch), level),
                .shared = level.constant().has_value()};
    for (unsigned axis = 0; axis < 3; ++axis)
      found.size[axis] = level.constant() == 0 ? size(axis) : max(size(axis) >> level, I32(1));
    return found;
  }

  jit::Builder& b;
  const SamplerKey& key;
  const format::Description& layout;
  const unsigned dimensions;
  const Bool wanted;  ///< The other lanes may get anything.

 private:
  using Data = SamplerDescriptor;

  template <typename T>
  T field(size_t offset, unsigned word = 0) const {
    return b.load_invariant<T>(descriptor_ + static_cast<int64_t>(offset + size_t{4} * word));
  }
  U32 per_level(size_t offset, I32 level) const {
    if (level.constant() == 0) return field<U32>(offset);
    return b.lookup<U32>(descriptor_ + static_cast<int64_t>(offset), std::tuple_size_v<Data::PerLevel>, level);
  }

  Ptr descriptor_;
};

inline TexelWords select_words(Bool condition, const TexelWords& if_true, const TexelWords& if_false) {
  TexelWords words;
  for (unsigned i = 0; i < 4; ++i) words[i] = select(condition, if_true[i], if_false[i]);
  return words;
}

/// Four words that leave a branch or go round a loop.
class WordVars {
 public:
  explicit WordVars(jit::Builder& b, const TexelWords& initial = {})
      : words_{Var(b, initial[0]), Var(b, initial[1]), Var(b, initial[2]), Var(b, initial[3])} {}

  TexelWords get() const { return {words_[0].get(), words_[1].get(), words_[2].get(), words_[3].get()}; }
  void set(const TexelWords& words) {
    for (unsigned i = 0; i < 4; ++i) words_[i] = words[i];
  }

 private:
  using Var = jit::Var<U32>;
  std::array<Var, 4> words_;
};

}  // namespace lp::driver::sampling
