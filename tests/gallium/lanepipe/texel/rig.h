#pragma once

// What the tests and the benchmark of the texel emitters share.

#include <memory>
#include <random>
#include <vector>

#include "gallium/format/pack.h"
#include "gallium/lanepipe/texel/sampler.h"

namespace lp::driver {

/// The interpreter at both lane counts, and every other back end that the CPU has.
std::vector<jit::Target> all_targets();

/// Zeroed memory between two pages that cannot be touched. It ends right at the second.
class FencedMemory {
 public:
  explicit FencedMemory(size_t bytes);
  FencedMemory(const FencedMemory&) = delete;
  FencedMemory& operator=(const FencedMemory&) = delete;
  ~FencedMemory();

  std::byte* data() const { return data_; }

 private:
  size_t mapped_bytes_;
  std::byte* mapping_;
  std::byte* data_;
};

/// A texture in the driver's layout.
class TestTexture : public pipe::Texture {
 public:
  explicit TestTexture(const pipe::TextureShape& shape);

  struct Place {
    unsigned level, layer, x, y, sample = 0;
  };
  void write(Place place, const format::FloatColor& color);
  format::FloatColor read(Place place) const;
  /// Gives every texel random components between 0 and 1.
  void fill(std::mt19937& random);

  const TextureLayout& layout() const { return layout_; }
  std::byte* memory() const { return memory_.data() + memory_slack; }

 private:
  std::byte* address(Place place) const;

  TextureLayout layout_;
  FencedMemory memory_;
};

/// A whole texture with a sampler.
struct Binding {
  Binding(tgsi::TextureTarget target, const pipe::TextureShape& shape);

  SamplerKey key() const { return make_sampler_key(declared, view, state, &texture->layout()); }
  SamplerDescriptor descriptor() const {
    return make_texture_descriptor(view, state, texture->memory(), texture->layout());
  }

  std::shared_ptr<TestTexture> texture;
  tgsi::Sampler declared;
  pipe::SamplerView view;
  pipe::SamplerState state;
};

/// Four components of the 16 pixels of a block.
using Block = std::array<std::array<uint32_t, block_texels>, 4>;
/// By tgsi::TextureSource.
using BlockOperands = std::array<Block, tgsi::tex_gradient_y + 1>;

/// One texture instruction, compiled.
class TextureRoutine {
 public:
  /// Without `offsets`, that operand is absent. With `divergent`, the instruction lies in branches that split the
  /// lanes.
  struct Options {
    bool offsets = false;
    bool divergent = false;
  };
  TextureRoutine(const SamplerKey& key, tgsi::Op op, jit::Target target, Options options);

  Block operator()(const SamplerDescriptor& descriptor, const BlockOperands& operands) const;

 private:
  std::unique_ptr<jit::Routine> routine_;
};

}  // namespace lp::driver
