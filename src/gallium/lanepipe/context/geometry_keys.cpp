#include "gallium/lanepipe/context/geometry_keys.h"

#include <algorithm>

#include "gallium/lanepipe/geometry/decomposer.h"

namespace lp::driver {

Shapes::Shapes(const Bindings& bound) {
  const Shader* geometry = bound.shader(Stage::geometry);
  const unsigned corners =
      geometry ? tgsi::vertex_count(geometry->source().properties.output_primitive) : bound.corners;
  const auto drawn_as = [&](pipe::Fill fill) {
    return corners == 3 && (bound.rasterizer.fill_front == fill || bound.rasterizer.fill_back == fill);
  };
  points = corners == 1 || drawn_as(pipe::Fill::point);
  lines = corners == 2 || drawn_as(pipe::Fill::line);
  polygons = corners == 3;
}

GeometryKeys::GeometryKeys(const Bindings& bound, const Shapes& shapes, const ShadeKey& shade, bool rasterises) {
  constexpr uint32_t usual_dashes = 64;
  const pipe::Rasterizer& rasterizer = bound.rasterizer;
  stipples_lines = rasterises && shapes.lines && rasterizer.line_stipple;
  if (const Shader* geometry = bound.shader(Stage::geometry))
    expansion = std::max<uint32_t>(geometry->source().properties.max_vertices, 1);
  if (stipples_lines) expansion *= usual_dashes;

  linkage = {.clip_enable = rasterizer.clip_enable,
             .flat_shade = bound.sink ? rasterizer.flat_shade : shade.flat_shade,
             .two_sided = shade.two_sided,
             .clamp_color = rasterizer.clamp_vertex_color,
             .smooth = shade.smooth,
             .point_size = shapes.points && rasterizer.point_size_from_shader,
             .edge_flags = shapes.polygons && !fills_all(rasterizer) && !bound.shader(Stage::geometry),
             .every_output = bound.stream || bound.sink};
}

}  // namespace lp::driver
