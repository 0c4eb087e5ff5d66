#include "mesa/legacy/attrib/textures.h"

namespace lp::gl {
namespace {

void restore_parameters(Context& ctx, Texture& texture, const TextureParameters& parameters) {
  if (texture.parameters == parameters) return;
  texture.parameters = parameters;
  texture_changed(ctx, texture);
}

}  // namespace

SavedTextures::SavedTextures(const TextureState& state) : active_unit_(state.active_unit) {
  for (unsigned target = 0; target < target_count; ++target) defaults_[target] = state.defaults[target]->parameters;
  for (unsigned unit = 0; unit < state.units.size(); ++unit) {
    lod_biases_[unit] = state.units[unit].lod_bias;
    for (const std::shared_ptr<Texture>& texture : state.units[unit].textures) {
      if (texture->name != 0) bindings_.push_back({unit, texture, texture->parameters});
    }
  }
}

void SavedTextures::restore(Context& ctx) const {
  TextureState& state = ctx.textures;
  for (unsigned target = 0; target < target_count; ++target) {
    restore_parameters(ctx, *state.defaults[target], defaults_[target]);
  }
  auto saved = bindings_.begin();
  for (unsigned unit = 0; unit < state.units.size(); ++unit) {
    ctx.set(state.units[unit].lod_bias, lod_biases_[unit], {Dirty::textures});
    for (const std::shared_ptr<Texture>& bound : state.units[unit].textures) {
      const Target target = bound->target;
      const Binding* binding = nullptr;
      if (saved != bindings_.end() && saved->unit == unit && saved->texture->target == target) binding = &*saved++;
      // It may have been deleted, or after glXCopyContext belong to another share group.
      if (binding && ctx.shared->textures.find(binding->texture->name) == binding->texture) {
        if (bound != binding->texture) bind_texture(ctx, unit, target, binding->texture);
        restore_parameters(ctx, *binding->texture, binding->parameters);
      } else if (bound->name != 0) {
        bind_texture(ctx, unit, target, nullptr);
      }
    }
  }
  state.active_unit = active_unit_;
}

}  // namespace lp::gl
