#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "mesa/texture/texture.h"

namespace lp::gl {

struct TextureUnit {
  const std::shared_ptr<Texture>& binding(Target target) const { return textures[static_cast<size_t>(target)]; }

  std::array<std::shared_ptr<Texture>, target_count> textures;  ///< Never null.
  std::shared_ptr<Sampler> sampler;
  float lod_bias = 0;           ///< After changing it, mark Dirty::textures.
  uint8_t enabled_targets = 0;  ///< For fixed function: a bit for each Target. See set_enabled_targets.
};

struct TextureState {
  explicit TextureState(const Context& ctx);

  TextureUnit& active() { return units[active_unit]; }

  unsigned active_unit = 0;
  std::array<TextureUnit, limits::combined_texture_units> units;
  uint8_t enabled_units = 0;  ///< A bit for each unit that has an enabled target.
  bool seamless_cube = false;
  std::array<std::shared_ptr<Texture>, target_count> defaults;  ///< Those named zero.
  std::array<std::unique_ptr<Texture>, target_count> proxies;   ///< Made on first use.
};

/// Binds a texture, or for null the default one, to a unit.
void bind_texture(Context& ctx, unsigned unit, Target target, std::shared_ptr<Texture> texture);
/// The texture of the active unit, or the proxy.
Texture& current_texture(Context& ctx, const ImageTarget& target);
/// The texture of the active unit. Null, with an error, if there is no such target.
Texture* current_texture(Context& ctx, GLenum target);

/// `unit` is below limits::fixed_texture_units.
void set_enabled_targets(Context& ctx, unsigned unit, uint8_t targets);
// glEnable and glIsEnabled, for the active unit.
void enable_target(Context& ctx, GLenum target, bool on);
bool is_target_enabled(Context& ctx, GLenum target);

/// The texture that a unit applies in fixed function. Dirty::legacy_program is marked when it may have changed.
struct FixedTexture {
  tgsi::Sampler kind;  ///< `shadow` if it compares.
  GLenum base_format;  ///< For a depth texture, its depth mode.
  bool unit_range;     ///< Its texels lie in [0, 1].
};
/// Nothing if no target is enabled, or if the texture is incomplete.
std::optional<FixedTexture> fixed_function_texture(Context& ctx, unsigned unit);

}  // namespace lp::gl
