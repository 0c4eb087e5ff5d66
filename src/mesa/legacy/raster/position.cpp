// The raster position (GL 4.6 compatibility, section 14.7).

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "mesa/draw/draw.h"
#include "mesa/legacy/fixed/commands.h"
#include "mesa/legacy/fixed/shaders.h"
#include "mesa/legacy/fixed/state.h"
#include "mesa/legacy/raster/commands.h"
#include "mesa/legacy/raster/state.h"
#include "mesa/legacy/select/select.h"
#include "mesa/state/state.h"
#include "mesa/state_tracker/tracker.h"
#include "mesa/texture/state.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

using pipe::Stage;
using tgsi::Semantic;

/// The data that the position has where no shader gives it other.
RasterPosition from_current_values(Context& ctx) {
  const auto current = [&](unsigned slot) { return std::bit_cast<pipe::Vec4>(ctx.vertex.current[slot]); };
  RasterPosition position;
  position.colors = {current(slot_color), current(slot_secondary_color)};
  for (unsigned unit = 0; unit < limits::texture_coords; ++unit) {
    position.texcoords[unit] = current(slot_texcoord0 + unit);
  }
  if (ctx.fixed.fog.source == GL_FOG_COORD) position.distance = current(slot_fog_coord)[0];
  return position;
}

void commit(Context& ctx, RasterPosition position) {
  if (clamps_vertex_color(ctx)) {
    for (pipe::Vec4& color : position.colors) color = clamped_color(color);
  }
  ctx.raster.position = position;
  select_raster_position(ctx, position.window[2]);
}

/// Takes the place of the rasteriser, and notes the point that survives clipping.
class PointCatcher final : public pipe::PrimitiveSink {
 public:
  PointCatcher(const tgsi::Shader& shader, RasterPosition& position) : shader_(shader), position_(position) {
    position.valid = false;
  }

 private:
  void primitive(std::span<const pipe::SinkVertex> vertices, bool /*restarts_stipple*/) override {
    position_.valid = true;
    position_.window = vertices[0].window;
    for (size_t i = 0; i < shader_.outputs.size(); ++i) {
      const tgsi::Varying& output = shader_.outputs[i];
      const pipe::Vec4& value = vertices[0].outputs[i];
      if (output.semantic == Semantic::color) position_.colors[output.index] = value;
      if (output.semantic == Semantic::texcoord) position_.texcoords[output.index] = value;
      if (output.semantic == Semantic::fog) position_.distance = value[0];
    }
  }

  const tgsi::Shader& shader_;
  RasterPosition& position_;
};

/// Runs one vertex through the driver, so that it is treated exactly as those of primitives are.
RasterPosition transform(Context& ctx, const ExecutableStage& stage, const pipe::Vec4& object) {
  std::vector<pipe::Bits4> constants(stage.constants.begin(), stage.constants.end());
  constants.resize(std::max<size_t>(constants.size(), stage.shader->source().constant_count));
  load_state(ctx, stage.state, constants);
  pipe::Rasterizer rasterizer = translate_rasterizer(ctx);
  rasterizer.discard = false;

  pipe::Context& pipe = *ctx.pipe;
  ctx.dirty |= {Dirty::program, Dirty::constants, Dirty::rasterizer};
  ctx.tracker.arrays_sent = false;
  pipe.set_shader(Stage::vertex, stage.shader);
  for (const Stage later : {Stage::tess_control, Stage::tess_eval, Stage::geometry}) pipe.set_shader(later, nullptr);
  pipe.set_constants(Stage::vertex, std::as_bytes(std::span(constants)));
  pipe.set_rasterizer(rasterizer);
  pipe.set_vertex_array(slot_generic0, {.offset = reinterpret_cast<uintptr_t>(&object)});
  pipe.set_enabled_arrays(1U << slot_generic0);

  RasterPosition position = from_current_values(ctx);
  PointCatcher catcher(stage.shader->source(), position);
  const InternalDraws internal(ctx, {.sink = &catcher});
  constexpr pipe::DrawRange range{0, 1};
  pipe.draw({.topology = pipe::Topology::points, .ranges = {&range, 1}});
  return position;
}

}  // namespace

void set_raster_position(Context& ctx, const pipe::Vec4& object) {
  if (ctx.dirty.any()) update_state(ctx);
  const Pipeline& pipeline = ctx.tracker.pipeline;
  if (pipeline.error) return ctx.invalid_operation("{}", pipeline.error);
  // The stage that draws run leaves out what the present fragment stage does not read.
  const std::shared_ptr<const ExecutableStage> stage =
      pipeline.fixed_vertex ? fixed_vertex_stage(ctx, nullptr) : pipeline.stages[static_cast<size_t>(Stage::vertex)];
  RasterPosition position = transform(ctx, *stage, object);
  if (pipeline.fixed_vertex && ctx.fixed.fog.source != GL_FOG_COORD) position.distance = std::abs(position.distance);
  if (position.valid) return commit(ctx, position);
  ctx.raster.position.valid = false;
}

void set_window_position(Context& ctx, const pipe::Vec4& window) {
  const auto [near, far] = ctx.state.viewport.depth_ranges[0];
  RasterPosition position = from_current_values(ctx);
  position.window = {window[0], window[1], static_cast<float>(std::lerp(near, far, std::clamp(window[2], 0.0F, 1.0F))),
                     window[3]};
  commit(ctx, position);
}

std::span<const float> raster_texture_coords(Context& ctx) {
  const std::optional<unsigned> unit = active_coordinate_unit(ctx);
  if (!unit) return {};
  return ctx.raster.position.texcoords[*unit];
}

}  // namespace lp::gl
