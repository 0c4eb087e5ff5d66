#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/pipe/state.h"
#include "mesa/api/values.h"
#include "mesa/context/context.h"
#include "mesa/context/robustness.h"

/// Evaluators: GL 4.6 (compatibility) section 21.1.
namespace lp::gl {

/// What a map gives, in the order of the targets from GL_MAP1_COLOR_4 on.
enum MapKind : uint8_t {
  map_color,
  map_index,
  map_normal,
  map_texcoord_1,
  map_texcoord_4 = map_texcoord_1 + 3,
  map_vertex_3,
  map_vertex_4,
  map_kind_count,
};

struct MapAxis {
  float start = 0;
  float end = 1;
  GLint order = 1;
};

/// A Bezier patch. That of glMap1 has order 1 in v.
struct EvaluatorMap {
  MapAxis u;
  MapAxis v;
  /// v runs fastest. Components that the map lacks are those of (0, 0, 0, 1). Empty for the initial map.
  std::vector<pipe::Vec4> points;
};

struct GridAxis {
  GLint segments = 1;
  float start = 0;
  float end = 1;
};

/// GL_EVAL_BIT.
struct EvaluatorSettings {
  std::array<std::array<bool, map_kind_count>, 2> enabled{};  ///< By dimensions less one.
  bool auto_normal = false;
  GridAxis line_grid;
  GridAxis u_grid;
  GridAxis v_grid;
};

struct EvaluatorState {
  /// With its initial point, if it has not been given any.
  const EvaluatorMap& map(unsigned dimensions, unsigned kind);

  EvaluatorSettings settings;
  std::array<std::array<EvaluatorMap, map_kind_count>, 2> maps;
};

/// How the application has laid out the control points along one axis.
struct MapLayout {
  GLint stride = 4;
  GLint order = 1;
};
struct GivenAxis {
  double start = 0;
  double end = 1;
  MapLayout layout;
};

/// How many values glMap reads, from the first to the last; zero if the arguments are wrong.
int64_t map_extent(GLenum target, MapLayout u, MapLayout v);

// What the rows of eval.api call.
void define_map(Context& ctx, unsigned dimensions, GLenum target, const GivenAxis& u, const GivenAxis& v,
                const Params& points);
void get_map(Context& ctx, GLenum target, GLenum query, Results& out, Capacity capacity = {});
void set_grid(Context& ctx, GLint segments, double start, double end);
void set_grid(Context& ctx, GLint u_segments, double u1, double u2, GLint v_segments, double v1, double v2);
void evaluate(Context& ctx, unsigned dimensions, double u, double v = 0);

}  // namespace lp::gl
