#include "mesa/texture/target.h"

#include <algorithm>
#include <array>
#include <bit>

#include "mesa/context/context.h"

namespace lp::gl {
namespace {

using Lookup = pipe::TextureTarget;

constexpr uint8_t levels = limits::texture_levels;
constexpr uint8_t volume_levels = std::bit_width(unsigned{limits::texture_3d_size});
constexpr int32_t size = limits::texture_size;

/// By Target.
constexpr std::array<TargetInfo, target_count> targets{{
    {GL_TEXTURE_CUBE_MAP, GL_PROXY_TEXTURE_CUBE_MAP, Lookup::cube, 2, 2, levels, size, false},
    {GL_TEXTURE_3D, GL_PROXY_TEXTURE_3D, Lookup::tex_3d, 3, 3, volume_levels, limits::texture_3d_size, false},
    {GL_TEXTURE_RECTANGLE, GL_PROXY_TEXTURE_RECTANGLE, Lookup::rect, 2, 2, 1, size, false},
    {GL_TEXTURE_2D, GL_PROXY_TEXTURE_2D, Lookup::tex_2d, 2, 2, levels, size, false},
    {GL_TEXTURE_1D, GL_PROXY_TEXTURE_1D, Lookup::tex_1d, 1, 1, levels, size, false},
    {GL_TEXTURE_1D_ARRAY, GL_PROXY_TEXTURE_1D_ARRAY, Lookup::array_1d, 2, 1, levels, size, false},
    {GL_TEXTURE_2D_ARRAY, GL_PROXY_TEXTURE_2D_ARRAY, Lookup::array_2d, 3, 2, levels, size, false},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_PROXY_TEXTURE_CUBE_MAP_ARRAY, Lookup::cube_array, 3, 2, levels, size, false},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_PROXY_TEXTURE_2D_MULTISAMPLE, Lookup::ms_2d, 2, 2, 1, size, true},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY, Lookup::ms_array_2d, 3, 2, 1, size, true},
    {GL_TEXTURE_BUFFER, GL_NONE, Lookup::buffer, 0, 0, 1, 0, false},
    {GL_TEXTURE_EXTERNAL_OES, GL_NONE, Lookup::tex_2d, 0, 2, 1, size, false},
}};

constexpr auto targets_by_lookup = [] {
  std::array<Target, target_count> table{};
  for (unsigned i = target_count; i-- > 0;) table[static_cast<size_t>(targets[i].lookup)] = static_cast<Target>(i);
  return table;
}();

bool has_target(const Context& ctx, Target target) {
  switch (target) {
    case Target::cube:
    case Target::tex_2d: return true;
    case Target::tex_1d:
    case Target::array_1d:
    case Target::rect: return !ctx.is_es();
    case Target::external: return ctx.has(Extension::OES_EGL_image_external);
    default: return !ctx.is_es1();
  }
}

}  // namespace

const TargetInfo& describe(Target target) { return targets[static_cast<size_t>(target)]; }

Target target_of(pipe::TextureTarget lookup, bool external) {
  return external ? Target::external : targets_by_lookup[static_cast<size_t>(lookup)];
}

std::optional<Target> find_target(const Context& ctx, GLenum name) {
  const auto* found = std::ranges::find(targets, name, &TargetInfo::name);
  const auto target = static_cast<Target>(found - targets.begin());
  if (found == targets.end() || !has_target(ctx, target)) return std::nullopt;
  return target;
}

std::optional<ImageTarget> find_image_target(const Context& ctx, GLenum name) {
  if (const GLenum face = name - GL_TEXTURE_CUBE_MAP_POSITIVE_X; face < cube_faces) {
    return ImageTarget{Target::cube, static_cast<uint8_t>(face)};
  }
  if (const std::optional<Target> target = find_target(ctx, name)) {
    if (*target == Target::cube) return std::nullopt;
    return ImageTarget{*target};
  }
  const auto* found = std::ranges::find(targets, name, &TargetInfo::proxy);
  if (found == targets.end() || name == GL_NONE || ctx.is_es()) return std::nullopt;
  return ImageTarget{.target = static_cast<Target>(found - targets.begin()), .proxy = true};
}

Extent minify(Target target, const Extent& extent, unsigned count) {
  const unsigned axes = describe(target).axes;
  const auto halved = [&](int32_t value, unsigned axis) { return axis < axes ? std::max(value >> count, 1) : value; };
  return {halved(extent.width, 0), halved(extent.height, 1), halved(extent.depth, 2)};
}

unsigned full_level_count(Target target, const Extent& extent) {
  const TargetInfo& info = describe(target);
  const int32_t largest = std::max({extent.width, info.axes > 1 ? extent.height : 1, info.axes > 2 ? extent.depth : 1});
  return info.levels == 1 ? 1 : std::bit_width(static_cast<uint32_t>(largest));
}

}  // namespace lp::gl
