#include "mesa/state_tracker/tracker.h"

#include <algorithm>
#include <span>
#include <utility>

#include "mesa/state/state.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

constexpr DirtySet program_inputs{Dirty::program,         Dirty::legacy_program, Dirty::constants,
                                  Dirty::uniform_buffers, Dirty::textures,       Dirty::framebuffer};
/// What a change of stages makes dirty.
constexpr DirtySet after_new_stages{Dirty::program,  Dirty::rasterizer,        Dirty::clip_planes,
                                    Dirty::textures, Dirty::storage_buffers,   Dirty::vertex_arrays,
                                    Dirty::viewport, Dirty::current_attributes};
constexpr DirtySet resource_inputs{Dirty::textures, Dirty::images, Dirty::storage_buffers};
constexpr DirtySet validity_inputs{Dirty::program, Dirty::framebuffer, Dirty::blend, Dirty::feedback};

void update_framebuffer(Context& ctx) {
  const FramebufferInfo info = describe_draw_framebuffer(ctx);
  if (info.fixed_point != ctx.tracker.framebuffer.fixed_point) {
    mark_shader_state(ctx, {StateGroup::texturing, StateGroup::fog});
  }
  ctx.set(ctx.tracker.framebuffer, info, {Dirty::rasterizer, Dirty::tests, Dirty::blend});
  if (info.status == GL_FRAMEBUFFER_COMPLETE) bind_draw_framebuffer(ctx);
}

void send_buffers(Context& ctx, pipe::Stage stage, std::span<const BindingUse> uses,
                  std::span<const BufferRange> ranges) {
  for (const BindingUse& use : uses) {
    const BufferRange& range = ranges[use.binding];
    ctx.pipe->set_storage_buffer(stage, use.slot, range.buffer ? range.buffer->storage : nullptr, range.offset,
                                 range.available());
  }
}

void send_resources(Context& ctx, DirtySet dirty) {
  for (unsigned index = 0; index < tgsi::stage_count; ++index) {
    const auto stage = static_cast<pipe::Stage>(index);
    const ExecutableStage* executable = ctx.tracker.pipeline.stage(stage);
    if (!executable) continue;
    if (dirty.has(Dirty::textures)) {
      for (const SamplerUse& use : executable->samplers) bind_sampler(ctx, stage, use);
    }
    if (dirty.has_any({Dirty::textures, Dirty::images})) {
      for (const BindingUse& use : executable->images) {
        ctx.pipe->set_image(stage, use.slot, image_unit_view(ctx, use.binding));
      }
    }
    if (dirty.has(Dirty::storage_buffers)) {
      send_buffers(ctx, stage, executable->storage_buffers, ctx.buffers.storage_ranges);
      send_buffers(ctx, stage, executable->counter_buffers, ctx.buffers.atomic_ranges);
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

void send_patch_state(Context& ctx) {
  ctx.tracker.patch_vertices = ctx.state.patch.vertices;
  ctx.pipe->set_tessellation_levels(ctx.state.patch.levels);
}

void send_current_attributes(Context& ctx) {
  for (const unsigned slot : SetBits(std::exchange(ctx.vertex.changed_current, 0))) {
    ctx.pipe->set_vertex_value(slot, ctx.vertex.current[slot]);
  }
  const ExecutableStage* vertex = ctx.tracker.pipeline.stage(pipe::Stage::vertex);
  if (!vertex) return;
  for (const UpperAttribute& upper : vertex->upper_attributes) {
    ctx.pipe->set_vertex_value(upper.slot, ctx.vertex.current_last_doubles[upper.of]);
    ctx.vertex.changed_current |= 1U << upper.slot;  // The next shader may want the slot's own value.
  }
}

/// Of doubles that stay doubles, a register takes the first two.
pipe::VertexArray translate_array(const VertexArray& object, unsigned slot) {
  const AttributeArray& array = object.arrays[slot];
  const VertexBinding& binding = object.binding_of(slot);
  pipe::VertexArray result{array.format, static_cast<uint32_t>(binding.stride), binding.divisor,
                           binding.buffer ? binding.buffer->storage : nullptr, binding.offset + array.relative_offset};
  if (array.format.conversion == pipe::VertexConversion::raw)
    result.format.count = std::min<uint8_t>(array.format.count, 2);
  return result;
}

uint32_t upper_slots(const ExecutableStage& vertex) {
  uint32_t slots = 0;
  for (const UpperAttribute& upper : vertex.upper_attributes) slots |= 1U << upper.slot;
  return slots;
}

/// Sends the third and fourth doubles of the arrays in `sent`, and returns the slots that they went to.
uint32_t send_upper_arrays(Context& ctx, const ExecutableStage& vertex, uint32_t sent) {
  const VertexArray& object = *ctx.vertex.array;
  uint32_t slots = 0;
  for (const UpperAttribute& upper : vertex.upper_attributes) {
    const pipe::VertexFormat& format = object.arrays[upper.of].format;
    const bool is_sent = ((sent & object.enabled) >> upper.of) & 1;
    if (!is_sent || format.conversion != pipe::VertexConversion::raw || format.count <= 2) continue;
    pipe::VertexArray array = translate_array(object, upper.of);
    array.format.count = format.count - 2;
    array.offset += sizeof(pipe::Bits4);
    ctx.pipe->set_vertex_array(upper.slot, array);
    slots |= 1U << upper.slot;
  }
  return slots;
}

}  // namespace

void update_state(Context& ctx) {
  Tracker& tracker = ctx.tracker;
  pipe::Context& pipe = *ctx.pipe;
  if (ctx.dirty.has(Dirty::framebuffer)) update_framebuffer(ctx);
  if (ctx.is_es1()) {
    ctx.set(tracker.has_point_sizes, ctx.vertex.array->is_enabled(slot_point_size), {Dirty::legacy_program});
  }
  if (ctx.dirty.has_any(program_inputs) && update_programs(ctx, tracker.pipeline)) ctx.dirty |= after_new_stages;

  const DirtySet dirty = ctx.dirty;
  if (dirty.has_any(resource_inputs)) send_resources(ctx, dirty);
  if (dirty.has(Dirty::rasterizer)) send_rasterizer(ctx);
  if (dirty.has(Dirty::viewport)) send_viewports(ctx);
  if (dirty.has(Dirty::patches)) send_patch_state(ctx);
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

  const uint32_t wanted = vertex ? vertex->attributes_read & ~upper_slots(*vertex) : 0;
  uint32_t slots = 0;
  for (const unsigned source : SetBits(object.enabled)) {
    const VertexBinding& binding = object.binding_of(source);
    if (binding.buffer && binding.buffer->is_mapped())
      tracker.arrays_error = "the buffer of an enabled array is mapped";
    if (source == slot_position_array && object.is_enabled(slot_generic0)) continue;
    const unsigned slot = source == slot_position_array ? slot_generic0 : source;
    if (!((wanted >> slot) & 1) || !binding.has_data()) continue;
    slots |= 1U << slot;
    ctx.pipe->set_vertex_array(slot, translate_array(object, source));
  }
  if (vertex) slots |= send_upper_arrays(ctx, *vertex, slots);
  ctx.pipe->set_enabled_arrays(slots);
  // A shader can make positions from nothing; fixed function cannot.
  tracker.has_positions = vertex && (!tracker.pipeline.fixed_vertex || (slots & 1));
  tracker.arrays_sent = true;
}

}  // namespace lp::gl
