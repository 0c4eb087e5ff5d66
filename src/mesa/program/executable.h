#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gallium/pipe/resource.h"
#include "gallium/pipe/state.h"
#include "mesa/legacy/fixed/state_variable.h"

namespace lp::gl {

/// A sampler unit of a shader, and the texture unit that feeds it.
struct SamplerUse {
  uint8_t sampler = 0;  ///< The unit to give pipe::Context::set_sampler.
  uint8_t texture_unit = 0;
  tgsi::Sampler kind;
  bool external = false;       ///< It reads TEXTURE_EXTERNAL_OES.
  bool scalar_shadow = false;  ///< From GLSL 1.30 on, a comparison is read from red whatever the depth texture mode.
  bool fetched = false;        ///< The shader has a texelFetch of it.
};

/// A buffer or image of a shader, and the binding point or image unit that feeds it.
struct BindingUse {
  uint8_t slot = 0;  ///< To give pipe::Context::set_constant_buffer, set_storage_buffer or set_image.
  uint8_t binding = 0;
};

/// The z and w of a 64-bit vector attribute, which the shader reads as an attribute of their own.
struct UpperAttribute {
  uint8_t slot = 0;  ///< It is in `attributes_read`, and takes bytes 16 to 31 of each value of attribute slot `of`.
  uint8_t of = 0;
};

/// The varyings of the compatibility profile.
struct LegacyVaryings {
  uint8_t colors = 0;     ///< Bit 0 is the primary colour, and bit 1 the secondary.
  uint8_t texcoords = 0;  ///< A bit for each.
  bool fog = false;
};

/// One stage, ready to draw with, whether it came from GLSL, from assembly or from fixed function.
struct ExecutableStage {
  ExecutableStage() = default;
  /// Lists what the shader uses. Each sampler starts on the texture unit of its own number.
  explicit ExecutableStage(std::shared_ptr<pipe::Shader> compiled);

  std::shared_ptr<pipe::Shader> shader;
  /// The start of constant buffer 0, borrowed from whoever made the stage. The slots after it are zero.
  std::span<const pipe::Bits4> constants;
  /// Loaded over a copy of the constants, since contexts share stages but not state.
  std::vector<StateLoad> state;
  std::vector<SamplerUse> samplers;
  // When these bindings change, Dirty::uniform_buffers, storage_buffers or images is marked.
  std::vector<BindingUse> uniform_buffers;
  std::vector<BindingUse> storage_buffers;
  std::vector<BindingUse> counter_buffers;  ///< Their slots are those of storage buffers.
  std::vector<BindingUse> images;
  uint32_t attributes_read = 0;  ///< Of a vertex stage: a bit for each attribute slot.
  std::vector<UpperAttribute> upper_attributes;
  LegacyVaryings varyings_read;
  bool reads_primitive_id = false;
  uint16_t blend_support = 0;  ///< Of a fragment stage: a bit for each glsl::BlendEquation that it allows.
};

/// What a draw runs, by pipe::Stage; null for a stage that is absent.
using ExecutableStages = std::array<std::shared_ptr<const ExecutableStage>, tgsi::stage_count>;

}  // namespace lp::gl
