#pragma once

#include <array>
#include <memory>
#include <vector>

#include "mesa/texture/state.h"

namespace lp::gl {

/// The part of GL_TEXTURE_BIT that is in TextureState: the bindings, and the parameters of what is bound.
class SavedTextures {
 public:
  explicit SavedTextures(const TextureState& state);
  void restore(Context& ctx) const;

 private:
  struct Binding {
    unsigned unit;
    std::shared_ptr<Texture> texture;
    TextureParameters parameters;
  };

  unsigned active_unit_;
  std::array<float, limits::combined_texture_units> lod_biases_{};
  std::array<TextureParameters, target_count> defaults_;
  std::vector<Binding> bindings_;  ///< By unit and then by target. The others are of default textures.
};

}  // namespace lp::gl
