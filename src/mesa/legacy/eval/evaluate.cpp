// Makes vertices from the maps of evaluators, and hands them to immediate mode.
#include <bit>
#include <cmath>
#include <optional>

#include "mesa/eval_api.h"
#include "mesa/legacy/eval/state.h"
#include "mesa/legacy/immediate/immediate.h"

namespace lp::gl {
namespace {

using Vector = std::array<double, 4>;

/// The Bernstein polynomials of an axis at one parameter, and their derivatives.
struct Basis {
  Basis(const MapAxis& axis, double parameter) {
    const double length = double{axis.end} - axis.start;
    const double t = (parameter - axis.start) / length;
    weights[0] = 1;
    for (int degree = 1; degree < axis.order; ++degree) {
      for (int i = degree; i >= 0; --i) {
        const double lower = i > 0 ? weights[i - 1] : 0;
        slopes[i] = degree * (lower - weights[i]) / length;
        weights[i] = t * lower + (1 - t) * weights[i];
      }
    }
  }

  using Terms = std::array<double, limits::eval_order>;
  Terms weights{};
  Terms slopes{};
};

Vector combine(const EvaluatorMap& map, const Basis::Terms& u, const Basis::Terms& v) {
  Vector sum{};
  const pipe::Vec4* point = map.points.data();
  for (int i = 0; i < map.u.order; ++i) {
    for (int j = 0; j < map.v.order; ++j, ++point) {
      for (int c = 0; c < 4; ++c) sum[c] += u[i] * v[j] * (*point)[c];
    }
  }
  return sum;
}

Vector value_at(const EvaluatorMap& map, double u, double v) {
  return combine(map, Basis(map.u, u).weights, Basis(map.v, v).weights);
}

/// The unit normal of the surface that a map of positions describes.
Vector normal_at(const EvaluatorMap& map, double u, double v) {
  const Basis along_u(map.u, u);
  const Basis along_v(map.v, v);
  const Vector point = combine(map, along_u.weights, along_v.weights);
  // The derivative of (x, y, z) / w, but for a positive factor.
  const auto tangent = [&](const Vector& slope) {
    Vector result{};
    for (int c = 0; c < 3; ++c) result[c] = slope[c] * point[3] - point[c] * slope[3];
    return result;
  };
  const Vector a = tangent(combine(map, along_u.slopes, along_v.weights));
  const Vector b = tangent(combine(map, along_u.weights, along_v.slopes));
  const Vector cross{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  const double length = std::sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
  if (length == 0) return {0, 0, 0, 1};
  return {cross[0] / length, cross[1] / length, cross[2] / length, 1};
}

/// Sets attributes for one vertex, and then puts their current values back.
class BorrowedAttributes {
 public:
  explicit BorrowedAttributes(Context& ctx) : ctx_(ctx) {}

  void set(unsigned slot, const Vector& value) {
    saved_[count_++] = {slot, immediate_current(ctx_, slot)};
    immediate_attribute(ctx_, slot, scaled_value<4>(value.data()));
  }
  void give_back() {
    for (const auto& [slot, value] : std::span(saved_).first(count_)) immediate_attribute(ctx_, slot, value);
  }

 private:
  Context& ctx_;
  std::array<std::pair<unsigned, pipe::Bits4>, 4> saved_;
  size_t count_ = 0;
};

double grid_parameter(const GridAxis& grid, int64_t index) {
  if (index == grid.segments) return grid.end;
  return grid.start + static_cast<double>(index) * (double{grid.end} - grid.start) / grid.segments;
}

void evaluate_grid(Context& ctx, int64_t i, int64_t j) {
  const EvaluatorSettings& settings = ctx.evaluators.settings;
  evaluate(ctx, 2, grid_parameter(settings.u_grid, i), grid_parameter(settings.v_grid, j));
}

/// One primitive, with the vertices that `add` makes of each number from `first` to `last`.
void draw_strip(Context& ctx, GLenum mode, GLint first, GLint last, FunctionRef<void(int64_t)> add) {
  if (!immediate_begin(ctx, mode)) return;
  for (int64_t i = first; i <= last; ++i) add(i);
  immediate_end(ctx);
}

}  // namespace

void evaluate(Context& ctx, unsigned dimensions, double u, double v) {
  EvaluatorState& state = ctx.evaluators;
  // Of several enabled maps, that with the most components counts.
  const auto highest = [&](MapKind first, MapKind last) -> const EvaluatorMap* {
    for (int kind = last; kind >= first; --kind) {
      if (state.settings.enabled[dimensions - 1][kind]) return &state.map(dimensions, kind);
    }
    return nullptr;
  };
  const EvaluatorMap* position = highest(map_vertex_3, map_vertex_4);
  if (!position) return;

  BorrowedAttributes attributes(ctx);
  const auto apply = [&](unsigned slot, const EvaluatorMap* map) {
    if (map) attributes.set(slot, value_at(*map, u, v));
  };
  apply(slot_color, highest(map_color, map_color));
  apply(slot_color_index, highest(map_index, map_index));
  apply(slot_texcoord0, highest(map_texcoord_1, map_texcoord_4));
  if (dimensions == 2 && state.settings.auto_normal) {
    attributes.set(slot_normal, normal_at(*position, u, v));
  } else {
    apply(slot_normal, highest(map_normal, map_normal));
  }
  immediate_attribute(ctx, slot_generic0, scaled_value<4>(value_at(*position, u, v).data()));
  attributes.give_back();
}

void api::eval_point1(Context& ctx, GLint i) { evaluate(ctx, 1, grid_parameter(ctx.evaluators.settings.line_grid, i)); }

void api::eval_point2(Context& ctx, GLint i, GLint j) { evaluate_grid(ctx, i, j); }

void api::eval_mesh1(Context& ctx, GLenum mode, GLint i1, GLint i2) {
  if (mode != GL_POINT && mode != GL_LINE) return ctx.invalid_enum("mesh mode", mode);
  draw_strip(ctx, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP, i1, i2,
             [&](int64_t i) { eval_point1(ctx, static_cast<GLint>(i)); });
}

void api::eval_mesh2(Context& ctx, GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2) {
  if (mode != GL_POINT && mode != GL_LINE && mode != GL_FILL) return ctx.invalid_enum("mesh mode", mode);
  for (int64_t j = j1; j <= j2; ++j) {
    if (mode != GL_FILL) {
      draw_strip(ctx, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP, i1, i2,
                 [&](int64_t i) { evaluate_grid(ctx, i, j); });
    } else if (j < j2) {
      draw_strip(ctx, GL_QUAD_STRIP, i1, i2, [&](int64_t i) {
        evaluate_grid(ctx, i, j);
        evaluate_grid(ctx, i, j + 1);
      });
    }
  }
  for (int64_t i = i1; mode == GL_LINE && i <= i2; ++i) {
    draw_strip(ctx, GL_LINE_STRIP, j1, j2, [&](int64_t j) { evaluate_grid(ctx, i, j); });
  }
}

}  // namespace lp::gl
