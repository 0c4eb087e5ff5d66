#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "mesa/legacy/fixed/shaders.h"
#include "mesa/legacy/fixed/state.h"

/// All that a fixed-function shader depends on. State that has no effect is left at zero, so equal work has equal
/// keys. They have no padding, and are hashed and compared as bytes.
namespace lp::gl {

struct LightKey {
  bool enabled = false;
  bool positional = false;
  bool attenuated = false;
  bool spot = false;

  bool operator==(const LightKey&) const = default;
};
LightKey light_key(const Light& light);

struct LightingKey {
  MaterialSet from_color = 0;
  MaterialSet from_arrays = 0;
  bool enabled = false;
  bool two_sided = false;
  bool local_viewer = false;
  bool separate_specular = false;
  std::array<LightKey, limits::lights> lights{};
};

/// Those from `sphere_map` on need the normal.
enum class Generator : uint8_t { none, object_linear, eye_linear, sphere_map, reflection_map, normal_map };
/// `none` for an unknown mode.
Generator to_generator(GLenum mode);

enum class NormalLength : uint8_t { kept, rescaled, normalized };
enum class FogDistance : uint8_t { attribute, absolute_depth, depth, radial };

struct VertexKey {
  LightingKey lighting;
  LegacyVaryings outputs;
  uint8_t transformed_units = 0;
  NormalLength normal = NormalLength::kept;
  FogDistance fog = FogDistance::attribute;
  bool clip_vertex = false;
  bool attenuate_points = false;
  bool point_size_array = false;
  bool padding = false;
  std::array<std::array<Generator, 4>, limits::texture_coords> generators{};
};
VertexKey vertex_key(const Context& ctx, const LegacyVaryings& outputs);

enum class CombineOp : uint8_t {
  replace,
  modulate,
  add,
  add_signed,
  subtract,
  interpolate,
  modulate_add,
  modulate_signed_add,
  modulate_subtract,
  dot3_rgb,
  dot3_rgba,
  add_products,  ///< These two are NV_texture_env_combine4.
  add_products_signed,
};
std::optional<CombineOp> to_combine_op(GLenum function);

constexpr unsigned argument_count(CombineOp op) {
  if (op == CombineOp::replace) return 1;
  if (op >= CombineOp::add_products) return 4;
  return op >= CombineOp::interpolate && op < CombineOp::dot3_rgb ? 3 : 2;
}

struct CombineArgument {
  enum class Source : uint8_t { previous, primary, constant, texture, zero, one };

  Source source = Source::previous;
  uint8_t unit = 0;  ///< Of a texture.
  bool alpha = false;
  bool inverted = false;

  bool operator==(const CombineArgument&) const = default;
};

/// Every environment mode is one of these for colour, and one for alpha. The default passes the previous value on.
struct CombineKey {
  CombineOp op = CombineOp::replace;
  uint8_t scale = 1;
  std::array<CombineArgument, 4> arguments{};

  bool operator==(const CombineKey&) const = default;
};

struct UnitKey {
  tgsi::Sampler sampler;
  bool clamp_texel = false;
  CombineKey rgb;
  CombineKey alpha;
};

struct FragmentKey {
  bool clamp = false;
  bool clamp_inputs = false;
  bool color_sum = false;
  FogMode fog = FogMode::none;
  std::array<UnitKey, limits::fixed_texture_units> units{};
};
FragmentKey fragment_key(Context& ctx, bool fixed_vertex);

}  // namespace lp::gl
