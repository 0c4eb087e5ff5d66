#include "mesa/state_tracker/tracker.h"

#include <utility>

#include "mesa/state/state.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

constexpr DirtySet program_inputs{Dirty::program,         Dirty::legacy_program, Dirty::constants,
                                  Dirty::uniform_buffers, Dirty::textures,       Dirty::framebuffer};
/// What a change of stages makes dirty.
constexpr DirtySet after_new_stages{Dirty::program, Dirty::rasterizer, Dirty::clip_planes, Dirty::textures,
                                    Dirty::vertex_arrays, Dirty::viewport};
constexpr DirtySet validity_inputs{Dirty::program, Dirty::framebuffer, Dirty::blend, Dirty::feedback, Dirty::textures};

void update_framebuffer(Context& ctx) {
  const FramebufferInfo info = describe_draw_framebuffer(ctx);
  if (info.fixed_point != ctx.tracker.framebuffer.fixed_point) {
    mark_shader_state(ctx, {StateGroup::texturing, StateGroup::fog});
  }
  ctx.set(ctx.tracker.framebuffer, info, {Dirty::rasterizer, Dirty::tests, Dirty::blend});
  if (info.status == GL_FRAMEBUFFER_COMPLETE) bind_draw_framebuffer(ctx);
}

void send_samplers(Context& ctx) {
  for (unsigned index = 0; index < tgsi::stage_count; ++index) {
    const auto stage = static_cast<pipe::Stage>(index);
    if (const ExecutableStage* executable = ctx.tracker.pipeline.stage(stage)) {
      for (const SamplerUse& use : executable->samplers) bind_sampler(ctx, stage, use);
    }
  }
}

void send_rasterizer(Context& ctx) {
  Tracker& tracker = ctx.tracker;
  const pipe::Rasterizer state = translate_rasterizer(ctx);
  const ExecutableStage* fragment = tracker.pipeline.stage(pipe::Stage::fragment);
  tracker.polygons_are_triangles = state.fill_front == pipe::Fill::solid && state.fill_back == pipe::Fill::solid &&
                                   !state.polygon_smooth && !state.provoke_first && !tracker.sink &&
                                   !tracker.pipeline.stage(pipe::Stage::geometry) &&
                                   !(fragment && fragment->reads_primitive_id);
  ctx.pipe->set_rasterizer(state);
}

void send_current_attributes(Context& ctx) {
  for (const unsigned slot : SetBits(std::exchange(ctx.vertex.changed_current, 0))) {
    ctx.pipe->set_vertex_value(slot, ctx.vertex.current[slot]);
  }
}

}  // namespace

void update_state(Context& ctx) {
  Tracker& tracker = ctx.tracker;
  pipe::Context& pipe = *ctx.pipe;
  if (ctx.dirty.has(Dirty::framebuffer)) update_framebuffer(ctx);
  if (ctx.dirty.has_any(program_inputs) && update_programs(ctx, tracker.pipeline)) ctx.dirty |= after_new_stages;

  const DirtySet dirty = ctx.dirty;
  if (dirty.has(Dirty::textures)) send_samplers(ctx);
  if (dirty.has(Dirty::rasterizer)) send_rasterizer(ctx);
  if (dirty.has(Dirty::viewport)) send_viewports(ctx);
  if (dirty.has(Dirty::patches)) pipe.set_tessellation_levels(ctx.state.patch.levels);
  if (dirty.has(Dirty::tests)) pipe.set_tests(translate_tests(ctx));
  if (dirty.has(Dirty::blend)) pipe.set_blend(translate_blend(ctx));
  if (dirty.has(Dirty::stipple)) pipe.set_polygon_stipple(ctx.state.polygon_stipple);
  if (dirty.has(Dirty::clip_planes) && ctx.has_fixed_function()) bind_clip_planes(ctx, tracker.pipeline);
  if (dirty.has(Dirty::current_attributes)) send_current_attributes(ctx);
  if (dirty.has_any({Dirty::vertex_arrays, Dirty::mappings})) tracker.arrays_sent = false;
  if (dirty.has_any(validity_inputs)) update_draw_validity(ctx);
  ctx.dirty = {};
}

void send_vertex_arrays(Context& ctx) {
  Tracker& tracker = ctx.tracker;
  const VertexArray& object = *ctx.vertex.array;
  const ExecutableStage* vertex = tracker.pipeline.stage(pipe::Stage::vertex);
  tracker.arrays_error = ctx.is_core() && object.name == 0 ? "no vertex array object is bound" : nullptr;

  uint32_t slots = 0;
  for (const unsigned source : SetBits(object.enabled)) {
    const AttributeArray& array = object.arrays[source];
    if (array.buffer && array.buffer->is_mapped()) tracker.arrays_error = "the buffer of an enabled array is mapped";
    if (source == slot_position_array && object.is_enabled(slot_generic0)) continue;
    const unsigned slot = source == slot_position_array ? slot_generic0 : source;
    if (!vertex || !((vertex->attributes_read >> slot) & 1) || !array.has_data()) continue;
    slots |= 1U << slot;
    ctx.pipe->set_vertex_array(
        slot, {array.format, array.effective_stride(), array.divisor, array.buffer ? array.buffer->storage : nullptr,
               reinterpret_cast<uintptr_t>(array.pointer)});
  }
  ctx.pipe->set_enabled_arrays(slots);
  // A shader can make positions from nothing; fixed function cannot.
  tracker.has_positions = vertex && (!tracker.pipeline.fixed_vertex || (slots & 1));
  tracker.arrays_sent = true;
}

}  // namespace lp::gl
