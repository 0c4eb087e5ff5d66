#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "mesa/texture/texture.h"

namespace lp::gl {

struct TextureUnit {
  const std::shared_ptr<Texture>& binding(Target target) const { return textures[static_cast<size_t>(target)]; }

  std::array<std::shared_ptr<Texture>, target_count> textures;  ///< Never null.
  std::shared_ptr<Sampler> sampler;
  float lod_bias = 0;           ///< After changing it, mark Dirty::textures.
  uint8_t enabled_targets = 0;  ///< For fixed function: a bit for each Target. See set_enabled_targets.
};

/// What glBindImageTexture sets.
struct ImageUnit {
  std::shared_ptr<Texture> texture;
  GLint level = 0;
  bool layered = false;
  GLint layer = 0;
  GLenum access = GL_READ_ONLY;
  const InternalFormat* format = nullptr;
};

/// An image unit as it is at first.
ImageUnit empty_image_unit(const Context& ctx);

struct TextureState {
  explicit TextureState(const Context& ctx);

  TextureUnit& active() { return units[active_unit]; }

  unsigned active_unit = 0;
  std::array<TextureUnit, limits::combined_texture_units> units;
  uint8_t enabled_units = 0;  ///< A bit for each unit that has an enabled target.
  bool seamless_cube = false;
  std::array<std::shared_ptr<Texture>, target_count> defaults;  ///< Those named zero.
  std::array<std::unique_ptr<Texture>, target_count> proxies;   ///< Made on first use.
  std::array<ImageUnit, limits::image_units> image_units;
  std::vector<std::shared_ptr<const EglImage>> changed_mirrors;  ///< What the next flush owes to foreign memory.
};

/// Binds a texture, or for null the default one, to a unit.
void bind_texture(Context& ctx, unsigned unit, Target target, std::shared_ptr<Texture> texture);

/// `unit` is below limits::fixed_texture_units.
void set_enabled_targets(Context& ctx, unsigned unit, uint8_t targets);
// glEnable and glIsEnabled, for the active unit.
void enable_target(Context& ctx, GLenum target, bool on);
bool is_target_enabled(Context& ctx, GLenum target);

// Images that mirror foreign memory. These do nothing to others.
void load_mirror(Context& ctx, const ImageSharing& sharing);
void note_mirror_change(Context& ctx, const ImageSharing& sharing);
void store_mirrors(Context& ctx);

/// The texture that a unit applies in fixed function. Dirty::legacy_program is marked when it may have changed.
struct FixedTexture {
  tgsi::Sampler kind;  ///< `shadow` if it compares.
  GLenum base_format;  ///< For a depth texture, its depth mode.
  bool unit_range;     ///< Its texels lie in [0, 1].
};
/// Nothing if no target is enabled, or if the texture is incomplete.
std::optional<FixedTexture> fixed_function_texture(Context& ctx, unsigned unit);

}  // namespace lp::gl
