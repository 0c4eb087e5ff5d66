// The names of textures and samplers, and the units that they are bound to.

#include <algorithm>
#include <utility>

#include "mesa/context/objects.h"
#include "mesa/framebuffer/state.h"
#include "mesa/texture/state.h"
#include "mesa/texture_api.h"

namespace lp::gl {
namespace {

void unit_changed(Context& ctx, const TextureUnit& unit) {
  ctx.dirty.set(Dirty::textures);
  if (unit.enabled_targets != 0) ctx.dirty.set(Dirty::legacy_program);
}

uint8_t target_bit(const Context& ctx, GLenum target) { return 1 << static_cast<unsigned>(*find_target(ctx, target)); }

bool check_fixed_unit(Context& ctx) {
  return ctx.textures.active_unit < limits::fixed_texture_units ||
         ctx.fail(GL_INVALID_OPERATION, "fixed function has no texture unit {}", ctx.textures.active_unit);
}

}  // namespace

TextureState::TextureState(const Context& ctx) : seamless_cube(ctx.is_es()) {
  for (unsigned i = 0; i < target_count; ++i) defaults[i] = std::make_shared<Texture>(0, Target(i), ctx.api);
  for (TextureUnit& unit : units) unit.textures = defaults;
}

void bind_texture(Context& ctx, unsigned index, Target target, std::shared_ptr<Texture> texture) {
  TextureUnit& unit = ctx.textures.units[index];
  const auto slot = static_cast<size_t>(target);
  if (!texture) texture = ctx.textures.defaults[slot];
  // Binding a texture again is how a context comes to see what another has done to it (GL 4.6 section 5.3.3).
  if (unit.textures[slot] == texture && ctx.shared.use_count() == 1) return;
  unit.textures[slot] = std::move(texture);
  unit_changed(ctx, unit);
}

Texture& current_texture(Context& ctx, const ImageTarget& target) {
  if (!target.proxy) return *ctx.textures.active().binding(target.target);
  std::unique_ptr<Texture>& proxy = ctx.textures.proxies[static_cast<size_t>(target.target)];
  if (!proxy) proxy = std::make_unique<Texture>(0, target.target, ctx.api);
  return *proxy;
}

Texture* current_texture(Context& ctx, GLenum name) {
  const std::optional<Target> target = find_target(ctx, name);
  if (!target) return ctx.fail_enum("texture target", name);
  return ctx.textures.active().binding(*target).get();
}

void set_enabled_targets(Context& ctx, unsigned unit, uint8_t targets) {
  TextureState& state = ctx.textures;
  ctx.set(state.units[unit].enabled_targets, targets, {Dirty::legacy_program, Dirty::textures});
  state.enabled_units = targets != 0 ? state.enabled_units | 1 << unit : state.enabled_units & ~(1 << unit);
}

void enable_target(Context& ctx, GLenum target, bool on) {
  if (!check_fixed_unit(ctx)) return;
  const uint8_t before = ctx.textures.active().enabled_targets;
  const uint8_t bit = target_bit(ctx, target);
  set_enabled_targets(ctx, ctx.textures.active_unit, on ? before | bit : before & ~bit);
}

bool is_target_enabled(Context& ctx, GLenum target) {
  return (ctx.textures.active().enabled_targets & target_bit(ctx, target)) != 0;
}

void api::active_texture(Context& ctx, GLenum texture) {
  const GLenum unit = texture - GL_TEXTURE0;
  if (unit >= limits::combined_texture_units) return ctx.invalid_enum("texture unit", texture);
  ctx.textures.active_unit = unit;
}

void api::gen_textures(Context& ctx, GLsizei n, GLuint* textures) {
  generate_names(ctx, ctx.shared->textures, n, textures);
}

void api::bind_texture(Context& ctx, GLenum target_name, GLuint name) {
  const std::optional<Target> target = find_target(ctx, target_name);
  if (!target) return ctx.invalid_enum("texture target", target_name);
  std::shared_ptr<Texture> texture;
  if (name != 0) {
    NameTable<Texture>& table = ctx.shared->textures;
    if (ctx.is_core() && !table.is_used(name)) return ctx.invalid_operation("{} is not from glGenTextures", name);
    texture = table.find_or_create(name, *target, ctx.api);
    if (texture->target != *target) {
      return ctx.invalid_operation("texture {} was first bound to {}", name, Enum{describe(texture->target).name});
    }
  }
  gl::bind_texture(ctx, ctx.textures.active_unit, *target, std::move(texture));
}

void api::delete_textures(Context& ctx, GLsizei n, const GLuint* textures) {
  for (const GLuint name : given_names(ctx, n, textures)) {
    const std::shared_ptr<Texture> texture = ctx.shared->textures.erase(name);
    if (!texture) continue;
    texture->deleted = true;
    detach_from_bound_framebuffers(ctx, *texture);
    for (unsigned unit = 0; unit < limits::combined_texture_units; ++unit) {
      if (ctx.textures.units[unit].binding(texture->target) != texture) continue;
      gl::bind_texture(ctx, unit, texture->target, nullptr);
    }
  }
}

GLboolean api::is_texture(Context& ctx, GLuint texture) { return ctx.shared->textures.find(texture) != nullptr; }

GLboolean api::are_textures_resident(Context& ctx, GLsizei n, const GLuint* textures, GLboolean* /*residences*/) {
  for (const GLuint name : given_names(ctx, n, textures)) {
    if (!is_texture(ctx, name)) return ctx.fail(GL_INVALID_VALUE, "{} is not a texture", name);
  }
  return n >= 0;
}

void api::prioritize_textures(Context& ctx, GLsizei n, const GLuint* textures, const GLfloat* priorities) {
  for (const GLuint name : given_names(ctx, n, textures)) {
    const float priority = std::clamp(*priorities++, 0.0F, 1.0F);
    if (const auto texture = ctx.shared->textures.find(name)) texture->parameters.priority = priority;
  }
}

void api::gen_samplers(Context& ctx, GLsizei count, GLuint* samplers) {
  generate_names(ctx, ctx.shared->samplers, count, samplers);
  for (GLsizei i = 0; samplers && i < count; ++i) ctx.shared->samplers.find_or_create(samplers[i]);
}

void api::bind_sampler(Context& ctx, GLuint index, GLuint name) {
  if (index >= limits::combined_texture_units) return ctx.invalid_value("there is no texture unit {}", index);
  std::shared_ptr<Sampler> sampler = ctx.shared->samplers.find(name);
  if (name != 0 && !sampler) return ctx.invalid_operation("{} is not a sampler", name);
  TextureUnit& unit = ctx.textures.units[index];
  if (unit.sampler == sampler && ctx.shared.use_count() == 1) return;
  unit.sampler = std::move(sampler);
  unit_changed(ctx, unit);
}

void api::delete_samplers(Context& ctx, GLsizei count, const GLuint* samplers) {
  for (const GLuint name : given_names(ctx, count, samplers)) {
    const std::shared_ptr<Sampler> sampler = ctx.shared->samplers.erase(name);
    for (TextureUnit& unit : ctx.textures.units) {
      if (!sampler || unit.sampler != sampler) continue;
      unit.sampler = nullptr;
      unit_changed(ctx, unit);
    }
  }
}

GLboolean api::is_sampler(Context& ctx, GLuint sampler) { return ctx.shared->samplers.find(sampler) != nullptr; }

}  // namespace lp::gl
