#include "gallium/lanepipe/context/geometry_keys.h"

#include <algorithm>

#include "gallium/lanepipe/geometry/decomposer.h"

namespace lp::driver {

LinkedShaders geometry_shaders(const Bindings& bound) {
  const Shader* evaluation = bound.shader(Stage::tess_eval);
  return {bound.shader(Stage::vertex), evaluation ? bound.shader(Stage::tess_control) : nullptr, evaluation,
          bound.shader(Stage::geometry)};
}

TessellationMode tessellation_mode(const Shader& evaluation) {
  const tgsi::Properties& properties = evaluation.source().properties;
  return {properties.domain, properties.spacing, properties.clockwise, properties.point_mode};
}

Shapes::Shapes(const Bindings& bound) {
  const Shader* evaluation = bound.shader(Stage::tess_eval);
  const Shader* geometry = bound.shader(Stage::geometry);
  const unsigned corners = geometry     ? tgsi::vertex_count(geometry->source().properties.output_primitive)
                           : evaluation ? tessellation_mode(*evaluation).corners()
                                        : bound.corners;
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
  const LinkedShaders shaders = geometry_shaders(bound);
  for (const Shader* shader : {shaders.vertex, shaders.control, shaders.evaluation, shaders.geometry}) {
    has_effects |= shader && shader->info().has_side_effects();
  }
  reads_draw_parameters =
      shaders.vertex->info().system_values.has_any({tgsi::SystemValue::base_vertex, tgsi::SystemValue::draw_id});
  if (shaders.last().output(tgsi::Semantic::viewport_index)) viewports = pipe::max_viewports;
  const auto patch_vertices = static_cast<uint8_t>(shaders.evaluation ? bound.corners : 0);
  patch_size =
      std::max<uint8_t>(patch_vertices, shaders.control ? shaders.control->source().properties.patch_vertices : 0);
  if (shaders.geometry) {
    const tgsi::Properties& properties = shaders.geometry->source().properties;
    invocations = properties.invocations;
    expansion = std::max<uint32_t>(properties.max_vertices * invocations, 1);
  }
  if (stipples_lines) expansion *= usual_dashes;

  linkage = {.clip_enable = rasterizer.clip_enable,
             .patch_vertices = patch_vertices,
             .flat_shade = bound.sink ? rasterizer.flat_shade : shade.flat_shade,
             .two_sided = shade.two_sided,
             .clamp_color = rasterizer.clamp_vertex_color,
             .smooth = shade.smooth,
             .point_size = shapes.points && rasterizer.point_size_from_shader,
             .edge_flags = shapes.polygons && !fills_all(rasterizer) && &shaders.last() == shaders.vertex,
             .every_output = bound.stream || bound.sink};
}

}  // namespace lp::driver
