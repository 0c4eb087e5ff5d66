#pragma once

// The texture instructions of TGSI, in lane IR. docs/sampling.md explains how they work.

#include "gallium/lanepipe/texel/binding.h"
#include "gallium/lanepipe/texel/codec.h"

namespace lp::driver {

struct TextureInstruction {
  tgsi::Op op = tgsi::Op::tex;
  /// The bits of the operands, indexed by tgsi::TextureSource. Absent ones stay zero. Give immediates as constants.
  std::array<Components, tgsi::tex_gradient_y + 1> sources{};
  /// Lanes form 2x2 quads, with neighbours at lane ^ 1 and lane ^ 4. Without quads, implicit gradients are zero.
  bool has_quads = false;
  jit::Bool wanted = true;  ///< The other lanes may get anything.
};

/// Call it ahead of all branches, so that lookups in several of them share what they need of the texture.
void prepare_sampler(jit::Builder& b, const SamplerKey& key, jit::Ptr descriptor);

/// Runs any texture opcode on all lanes, active or not. `descriptor` points to a SamplerDescriptor that does not change
/// while the routine runs. Components of the result that are never used cost nothing.
Components emit_texture(jit::Builder& b, const SamplerKey& key, jit::Ptr descriptor,
                        const TextureInstruction& instruction);

}  // namespace lp::driver
