// Defines and queries the maps and grids of evaluators.
#include <optional>
#include <span>

#include "mesa/legacy/eval/state.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

constexpr std::array<int, map_kind_count> component_counts{4, 1, 3, 1, 2, 3, 4, 3, 4};

struct MapTarget {
  unsigned dimensions;
  unsigned kind;
};

std::optional<MapTarget> find_map(GLenum target) {
  if (target >= GL_MAP1_COLOR_4 && target <= GL_MAP1_VERTEX_4) return MapTarget{1, target - GL_MAP1_COLOR_4};
  if (target >= GL_MAP2_COLOR_4 && target <= GL_MAP2_VERTEX_4) return MapTarget{2, target - GL_MAP2_COLOR_4};
  return std::nullopt;
}

pipe::Vec4 initial_point(unsigned kind) {
  switch (kind) {
    case map_color: return {1, 1, 1, 1};
    case map_index: return {1, 0, 0, 1};
    case map_normal: return {0, 0, 1, 1};
    default: return {0, 0, 0, 1};
  }
}

bool is_valid(MapLayout layout, int components) {
  return layout.order >= 1 && layout.order <= limits::eval_order && layout.stride >= components;
}

MapAxis to_axis(const GivenAxis& axis) {
  return {static_cast<float>(axis.start), static_cast<float>(axis.end), axis.layout.order};
}

GridAxis to_grid(GLint segments, double start, double end) {
  return {segments, static_cast<float>(start), static_cast<float>(end)};
}

}  // namespace

const EvaluatorMap& EvaluatorState::map(unsigned dimensions, unsigned kind) {
  EvaluatorMap& found = maps[dimensions - 1][kind];
  if (found.points.empty()) found.points = {initial_point(kind)};
  return found;
}

int64_t map_extent(GLenum target, MapLayout u, MapLayout v) {
  const std::optional<MapTarget> map = find_map(target);
  if (!map) return 0;
  const int components = component_counts[map->kind];
  if (!is_valid(u, components) || !is_valid(v, components)) return 0;
  return int64_t{u.order - 1} * u.stride + int64_t{v.order - 1} * v.stride + components;
}

void define_map(Context& ctx, unsigned dimensions, GLenum target, const GivenAxis& u, const GivenAxis& v,
                const Params& points) {
  const std::optional<MapTarget> found = find_map(target);
  if (!found || found->dimensions != dimensions) return ctx.invalid_enum("map", target);
  EvaluatorMap map{to_axis(u), to_axis(v), {}};
  if (map.u.start == map.u.end || map.v.start == map.v.end) return ctx.invalid_value("the domain is empty");
  const int64_t extent = map_extent(target, u.layout, v.layout);
  if (extent == 0 || extent > UINT32_MAX) return ctx.invalid_value("an order or a stride is out of range");
  if (!points.data) return ctx.invalid_value("there are no points");
  if (ctx.textures.active_unit != 0) return ctx.invalid_operation("the active texture unit is not GL_TEXTURE0");
  for (int64_t i = 0; i < map.u.order; ++i) {
    for (int64_t j = 0; j < map.v.order; ++j) {
      const auto first = static_cast<unsigned>(i * u.layout.stride + j * v.layout.stride);
      pipe::Vec4& point = map.points.emplace_back(pipe::Vec4{0, 0, 0, 1});
      for (int c = 0; c < component_counts[found->kind]; ++c) point[c] = points.as_float(first + c);
    }
  }
  ctx.evaluators.maps[dimensions - 1][found->kind] = std::move(map);
}

void get_map(Context& ctx, GLenum target, GLenum query, Results& out, Capacity capacity) {
  const std::optional<MapTarget> found = find_map(target);
  if (!found) return ctx.invalid_enum("map", target);
  const EvaluatorMap& map = ctx.evaluators.map(found->dimensions, found->kind);
  const std::array axes{map.u, map.v};
  switch (query) {
    case GL_COEFF:
      if (!check_capacity(ctx, out, map.points.size() * component_counts[found->kind], capacity)) return;
      for (const pipe::Vec4& point : map.points) out.put(std::span(point).first(component_counts[found->kind]));
      return;
    case GL_ORDER:
      if (!check_capacity(ctx, out, found->dimensions, capacity)) return;
      for (unsigned i = 0; i < found->dimensions; ++i) out.put(axes[i].order);
      return;
    case GL_DOMAIN:
      if (!check_capacity(ctx, out, size_t{2} * found->dimensions, capacity)) return;
      for (unsigned i = 0; i < found->dimensions; ++i) out.put(axes[i].start, axes[i].end);
      return;
    default: return ctx.invalid_enum("map parameter", query);
  }
}

void set_grid(Context& ctx, GLint segments, double start, double end) {
  if (segments < 1) return ctx.invalid_value("a grid needs a segment");
  ctx.evaluators.settings.line_grid = to_grid(segments, start, end);
}

void set_grid(Context& ctx, GLint u_segments, double u1, double u2, GLint v_segments, double v1, double v2) {
  if (u_segments < 1 || v_segments < 1) return ctx.invalid_value("a grid needs a segment");
  ctx.evaluators.settings.u_grid = to_grid(u_segments, u1, u2);
  ctx.evaluators.settings.v_grid = to_grid(v_segments, v1, v2);
}

}  // namespace lp::gl
