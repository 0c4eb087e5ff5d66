// The names of textures and samplers, and the units that they are bound to.

#include <algorithm>
#include <utility>

#include "mesa/context/objects.h"
#include "mesa/framebuffer/state.h"
#include "mesa/texture/commands.h"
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

bool check_unit(Context& ctx, GLuint unit) {
  return unit < limits::combined_texture_units || ctx.fail(GL_INVALID_VALUE, "there is no texture unit {}", unit);
}

/// The unit that GL_TEXTUREi names; nothing after an error.
std::optional<unsigned> find_unit(Context& ctx, GLenum name) {
  if (name - GL_TEXTURE0 < limits::combined_texture_units) return name - GL_TEXTURE0;
  ctx.invalid_enum("texture unit", name);
  return std::nullopt;
}

/// The first use of a name makes its object. Null after an error.
std::shared_ptr<Texture> texture_for_target(Context& ctx, GLuint name, Target target) {
  if (name == 0) return ctx.textures.defaults[static_cast<size_t>(target)];
  NameTable<Texture>& table = ctx.shared->textures;
  if (ctx.is_core() && !table.is_used(name)) {
    ctx.invalid_operation("{} is not from glGenTextures", name);
    return nullptr;
  }
  std::shared_ptr<Texture> texture = table.find_or_create(name, target, ctx.api);
  if (texture->target == target) return texture;
  ctx.invalid_operation("texture {} has the target {}", name, Enum{describe(texture->target).name});
  return nullptr;
}

void bind_to_target(Context& ctx, unsigned unit, GLenum target_name, GLuint name) {
  const std::optional<Target> target = find_target(ctx, target_name);
  if (!target) return ctx.invalid_enum("texture target", target_name);
  if (auto texture = texture_for_target(ctx, name, *target)) bind_texture(ctx, unit, *target, std::move(texture));
}

/// Zero empties every target.
void bind_to_own_target(Context& ctx, unsigned unit, GLuint name) {
  if (name == 0) {
    for (unsigned target = 0; target < target_count; ++target) bind_texture(ctx, unit, Target(target), nullptr);
  } else if (const auto texture = existing_object(ctx, ctx.shared->textures, name, "texture")) {
    bind_texture(ctx, unit, texture->target, texture);
  }
}

/// A texture, a face or a proxy; nothing after an error.
std::optional<ImageTarget> any_target(Context& ctx, GLenum name) {
  const auto target = name == GL_TEXTURE_CUBE_MAP ? ImageTarget{Target::cube} : find_image_target(ctx, name);
  if (!target) ctx.invalid_enum("texture target", name);
  return target;
}

std::optional<TextureRef> texture_in(Context& ctx, const TextureUnit& unit, GLenum name) {
  const std::optional<ImageTarget> target = any_target(ctx, name);
  if (!target) return std::nullopt;
  if (!target->proxy) return TextureRef{*target, *unit.binding(target->target), name};
  std::unique_ptr<Texture>& proxy = ctx.textures.proxies[static_cast<size_t>(target->target)];
  if (!proxy) proxy = std::make_unique<Texture>(0, target->target, ctx.api);
  return TextureRef{*target, *proxy, name};
}

}  // namespace

TextureState::TextureState(const Context& ctx) : seamless_cube(ctx.is_es()) {
  for (unsigned i = 0; i < target_count; ++i) defaults[i] = std::make_shared<Texture>(0, Target(i), ctx.api);
  for (TextureUnit& unit : units) unit.textures = defaults;
  image_units.fill(empty_image_unit(ctx));
}

void bind_texture(Context& ctx, unsigned index, Target target, std::shared_ptr<Texture> texture) {
  TextureUnit& unit = ctx.textures.units[index];
  const auto slot = static_cast<size_t>(target);
  if (!texture) texture = ctx.textures.defaults[slot];
  if (texture->sharing.foreign) load_mirror(ctx, texture->sharing);
  // Binding a texture again is how a context comes to see what another has done to it (GL 4.6 section 5.3.3).
  if (unit.textures[slot] == texture && ctx.shared.use_count() == 1) return;
  unit.textures[slot] = std::move(texture);
  unit_changed(ctx, unit);
}

Failure TextureRef::refuse(Context& ctx) const {
  return ctx.fail(is_direct ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "the command does not apply to {}", Enum{named});
}

std::optional<TextureRef> bound_texture(Context& ctx, GLenum target) {
  return texture_in(ctx, ctx.textures.active(), target);
}

std::optional<TextureRef> texture_of_unit(Context& ctx, GLenum unit_name, GLenum target) {
  const std::optional<unsigned> unit = find_unit(ctx, unit_name);
  return unit ? texture_in(ctx, ctx.textures.units[*unit], target) : std::nullopt;
}

std::optional<TextureRef> named_texture(Context& ctx, GLuint name) {
  const std::shared_ptr<Texture> texture = existing_object(ctx, ctx.shared->textures, name, "texture");
  if (!texture) return std::nullopt;
  return TextureRef{{texture->target}, *texture, describe(texture->target).name, true, texture};
}

std::optional<TextureRef> texture_made_on_use(Context& ctx, GLuint name, GLenum target_name) {
  const std::optional<ImageTarget> target = any_target(ctx, target_name);
  if (!target) return std::nullopt;
  if (target->proxy) {
    if (name == 0) return bound_texture(ctx, target_name);
    ctx.invalid_operation("a proxy has no name");
    return std::nullopt;
  }
  const std::shared_ptr<Texture> texture = texture_for_target(ctx, name, target->target);
  if (!texture) return std::nullopt;
  return TextureRef{*target, *texture, target_name, false, texture};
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
  if (const std::optional<unsigned> unit = find_unit(ctx, texture)) ctx.textures.active_unit = *unit;
}

void api::gen_textures(Context& ctx, GLsizei n, GLuint* textures) {
  generate_names(ctx, ctx.shared->textures, n, textures);
}

void api::create_textures(Context& ctx, GLenum target_name, GLsizei n, GLuint* textures) {
  const std::optional<Target> target = find_target(ctx, target_name);
  if (!target) return ctx.invalid_enum("texture target", target_name);
  create_objects(ctx, ctx.shared->textures, n, textures, *target, ctx.api);
}

void api::bind_texture(Context& ctx, GLenum target, GLuint name) {
  bind_to_target(ctx, ctx.textures.active_unit, target, name);
}

void api::bind_multi_texture_ext(Context& ctx, GLenum unit_name, GLenum target, GLuint name) {
  if (const std::optional<unsigned> unit = find_unit(ctx, unit_name)) bind_to_target(ctx, *unit, target, name);
}

void api::bind_texture_unit(Context& ctx, GLuint unit, GLuint name) {
  if (check_unit(ctx, unit)) bind_to_own_target(ctx, unit, name);
}

void api::bind_textures(Context& ctx, GLuint first, GLsizei count, const GLuint* names) {
  if (!check_binding_span(ctx, first, count, limits::combined_texture_units)) return;
  for (GLsizei i = 0; i < count; ++i) bind_to_own_target(ctx, first + i, names ? names[i] : 0);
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
    for (ImageUnit& unit : ctx.textures.image_units) {
      if (unit.texture != texture) continue;
      unit = empty_image_unit(ctx);
      ctx.dirty.set(Dirty::images);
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
  create_objects(ctx, ctx.shared->samplers, count, samplers);
}

void api::bind_sampler(Context& ctx, GLuint index, GLuint name) {
  if (!check_unit(ctx, index)) return;
  std::shared_ptr<Sampler> sampler = ctx.shared->samplers.find(name);
  if (name != 0 && !sampler) return ctx.invalid_operation("{} is not a sampler", name);
  TextureUnit& unit = ctx.textures.units[index];
  if (unit.sampler == sampler && ctx.shared.use_count() == 1) return;
  unit.sampler = std::move(sampler);
  unit_changed(ctx, unit);
}

void api::bind_samplers(Context& ctx, GLuint first, GLsizei count, const GLuint* names) {
  if (!check_binding_span(ctx, first, count, limits::combined_texture_units)) return;
  for (GLsizei i = 0; i < count; ++i) bind_sampler(ctx, first + i, names ? names[i] : 0);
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
