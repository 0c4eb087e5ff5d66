// The drawing commands: GL 4.6 section 10.4.
#include "mesa/draw/draw.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "mesa/draw/arrays.h"
#include "mesa/draw/commands.h"
#include "mesa/draw_api.h"
#include "mesa/feedback/feedback.h"
#include "mesa/framebuffer/drawable.h"
#include "mesa/query/query.h"
#include "mesa/state_tracker/tracker.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

static_assert(static_cast<GLenum>(pipe::Topology::polygon) == GL_POLYGON &&
              static_cast<GLenum>(pipe::Topology::triangle_strip_adjacency) == GL_TRIANGLE_STRIP_ADJACENCY &&
              static_cast<GLenum>(pipe::Topology::patches) == GL_PATCHES);

bool has_mode(uint32_t modes, GLenum mode) { return mode < 32 && ((modes >> mode) & 1); }

void bring_up_to_date(Context& ctx) {
  if (ctx.draw_drawable && ctx.draw_drawable->generation() != ctx.tracker.drawable_generation) {
    ctx.tracker.drawable_generation = ctx.draw_drawable->generation();
    update_window_framebuffers(ctx);
    ctx.dirty.set(Dirty::framebuffer);
  }
  if (ctx.dirty.any()) update_state(ctx);
}

[[gnu::cold]] bool refuse_mode(Context& ctx, GLenum mode) {
  if (!is_known_mode(ctx, mode)) return ctx.fail_enum("primitive mode", mode);
  if (ctx.tracker.reason) return ctx.fail(ctx.tracker.error, "{}", ctx.tracker.reason);
  return ctx.fail(GL_INVALID_OPERATION, "the primitive mode does not suit the shaders or transform feedback");
}

void draw_ranges(Context& ctx, GLenum mode, std::span<const pipe::DrawRange> ranges, Instances instances) {
  if (instances.count < 0) return ctx.invalid_value("the instance count is negative");
  pipe::Draw draw{
      .instance_count = static_cast<uint32_t>(instances.count), .base_instance = instances.base, .ranges = ranges};
  if (start_array_draw(ctx, mode, draw)) submit_array_draw(ctx, draw);
}

/// The other areas leave the size of patches to this.
void submit_foreign_draw(Context& ctx, const pipe::Draw& draw) {
  if (draw.topology != pipe::Topology::patches) return ctx.pipe->draw(draw);
  pipe::Draw patches = draw;
  patches.patch_vertices = ctx.tracker.patch_vertices;
  ctx.pipe->draw(patches);
}

void submit_elements(Context& ctx, pipe::Draw& draw, const Elements& elements) {
  const bool has_indices = draw.index_buffer || (elements.indices && !ctx.vertex.array->elements);
  if (elements.count == 0 || !has_indices) return;
  const pipe::DrawRange range{0, static_cast<uint32_t>(elements.count), elements.base_vertex};
  draw.index_offset = reinterpret_cast<uintptr_t>(elements.indices);
  draw.ranges = {&range, 1};
  submit_array_draw(ctx, draw);
}

bool check_counts(Context& ctx, const GLsizei* counts, GLsizei draw_count) {
  return are_counts(counts, draw_count) || ctx.fail(GL_INVALID_VALUE, "a count or a first vertex is negative");
}

}  // namespace

bool validate_draw(Context& ctx, GLenum mode) {
  bring_up_to_date(ctx);
  return has_mode(ctx.tracker.modes, mode) || refuse_mode(ctx, mode);
}

bool start_array_draw(Context& ctx, GLenum mode, pipe::Draw& draw) {
  if (!validate_draw(ctx, mode)) return false;
  if (!ctx.tracker.arrays_sent) send_vertex_arrays(ctx);
  if (ctx.tracker.arrays_error) return ctx.fail(GL_INVALID_OPERATION, "{}", ctx.tracker.arrays_error);
  draw.topology = static_cast<pipe::Topology>(mode);
  draw.patch_vertices = ctx.tracker.patch_vertices;
  return true;
}

bool start_indexed_draw(Context& ctx, GLenum mode, GLenum type, pipe::Draw& draw) {
  draw.index_bytes = index_size(type);
  if (draw.index_bytes == 0) return ctx.fail_enum("index type", type);
  if (!start_array_draw(ctx, mode, draw)) return false;
  const VertexState& vertex = ctx.vertex;
  if (const Buffer* buffer = vertex.array->elements.get()) {
    if (buffer->is_mapped()) return ctx.fail(GL_INVALID_OPERATION, "the element array buffer is mapped");
    draw.index_buffer = buffer->storage.get();
  }
  const std::optional<uint32_t> restart = vertex.restart_index_for(draw.index_bytes);
  draw.restart = restart.has_value();
  draw.restart_index = restart.value_or(0);
  return true;
}

void submit_array_draw(Context& ctx, const pipe::Draw& draw) {
  if (ctx.tracker.has_positions && draw.instance_count != 0 && ctx.queries.condition.value_or(true)) {
    ctx.pipe->draw(draw);
  }
}

const Pipeline* prepare_draw(Context& ctx) {
  bring_up_to_date(ctx);
  if (ctx.tracker.reason) return ctx.fail(ctx.tracker.error, "{}", ctx.tracker.reason);
  return &ctx.tracker.pipeline;
}

void set_primitive_sink(Context& ctx, pipe::PrimitiveSink* sink) {
  ctx.set(ctx.tracker.sink, sink, {Dirty::legacy_program, Dirty::rasterizer});
  ctx.pipe->set_primitive_sink(sink);
}

InternalDraws::InternalDraws(Context& ctx, Options options) : ctx_(ctx) {
  ctx.pipe->set_stream_output(nullptr);
  ctx.pipe->set_primitive_sink(options.sink);
  ctx.pipe->pause_queries(!options.counted);
}

InternalDraws::~InternalDraws() {
  ctx_.pipe->set_stream_output(ctx_.feedback.output());
  ctx_.pipe->set_primitive_sink(ctx_.tracker.sink);
  ctx_.pipe->pause_queries(false);
}

void draw_from(Context& ctx, std::span<const pipe::VertexArray, slot_count> arrays, uint32_t slots,
               const pipe::Draw& draw) {
  if (!validate_draw(ctx, static_cast<GLenum>(draw.topology)) || !render_condition_passes(ctx)) return;
  const ExecutableStage* vertex = ctx.tracker.pipeline.stage(pipe::Stage::vertex);
  if (!vertex) return;
  slots &= vertex->attributes_read;
  ctx.tracker.arrays_sent = false;
  for (const unsigned slot : SetBits(slots)) ctx.pipe->set_vertex_array(slot, arrays[slot]);
  ctx.pipe->set_enabled_arrays(slots);
  submit_foreign_draw(ctx, draw);
}

void draw_prepared(Context& ctx, std::span<const pipe::VertexArray> arrays, uint32_t slots,
                   std::span<const pipe::Draw> draws) {
  const ExecutableStage* vertex = ctx.tracker.pipeline.stage(pipe::Stage::vertex);
  if (!vertex || !render_condition_passes(ctx)) return;
  ctx.tracker.arrays_sent = false;
  const pipe::VertexArray* array = arrays.data();
  for (const unsigned slot : SetBits(slots)) {
    if ((vertex->attributes_read >> slot) & 1) ctx.pipe->set_vertex_array(slot, *array);
    ++array;
  }
  ctx.pipe->set_enabled_arrays(slots & vertex->attributes_read);
  for (const pipe::Draw& draw : draws) {
    const auto mode = static_cast<GLenum>(draw.topology);
    if (has_mode(ctx.tracker.modes, mode) || refuse_mode(ctx, mode)) submit_foreign_draw(ctx, draw);
  }
}

void draw_arrays(Context& ctx, GLenum mode, GLint first, GLsizei count, Instances instances) {
  if (first < 0 || count < 0) return ctx.invalid_value("the first vertex or the count is negative");
  const pipe::DrawRange range{static_cast<uint32_t>(first), static_cast<uint32_t>(count)};
  draw_ranges(ctx, mode, {&range, 1}, instances);
}

void api::multi_draw_arrays(Context& ctx, GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draw_count) {
  if (!check_counts(ctx, counts, draw_count) || !check_counts(ctx, firsts, draw_count)) return;
  std::vector<pipe::DrawRange> ranges(draw_count);
  for (GLsizei i = 0; i < draw_count; ++i) {
    ranges[i] = {static_cast<uint32_t>(firsts[i]), static_cast<uint32_t>(counts[i])};
  }
  draw_ranges(ctx, mode, ranges, {});
}

void draw_elements(Context& ctx, GLenum mode, const Elements& elements, Instances instances) {
  if (elements.count < 0 || instances.count < 0) return ctx.invalid_value("a count is negative");
  pipe::Draw draw{.instance_count = static_cast<uint32_t>(instances.count), .base_instance = instances.base};
  if (start_indexed_draw(ctx, mode, elements.type, draw)) submit_elements(ctx, draw, elements);
}

void api::draw_range_elements_base_vertex(Context& ctx, GLenum mode, GLuint start, GLuint end, GLsizei count,
                                          GLenum type, const void* indices, GLint base_vertex) {
  if (end < start) return ctx.invalid_value("the range ends at {}, before its start at {}", end, start);
  draw_elements(ctx, mode, {count, type, indices, base_vertex}, {});
}

void api::multi_draw_elements_base_vertex(Context& ctx, GLenum mode, const GLsizei* counts, GLenum type,
                                          const void* const* indices, GLsizei draw_count, const GLint* base_vertices) {
  pipe::Draw draw;
  if (!check_counts(ctx, counts, draw_count) || !start_indexed_draw(ctx, mode, type, draw)) return;
  for (GLsizei i = 0; i < draw_count; ++i) {
    draw.first_draw_id = i;
    submit_elements(ctx, draw, {counts[i], type, indices[i], base_vertices ? base_vertices[i] : 0});
  }
}

bool are_counts(const GLsizei* counts, GLsizei draw_count) {
  return draw_count >= 0 && std::all_of(counts, counts + draw_count, [](GLsizei count) { return count >= 0; });
}

GLenum mode_at(const GLenum* modes, GLint stride, GLsizei index) {
  GLenum mode = 0;
  std::memcpy(&mode, reinterpret_cast<const std::byte*>(modes) + ptrdiff_t{stride} * index, sizeof mode);
  return mode;
}

void api::multi_mode_draw_arrays_ibm(Context& ctx, const GLenum* modes, const GLint* firsts, const GLsizei* counts,
                                     GLsizei draw_count, GLint mode_stride) {
  for (GLsizei i = 0; i < draw_count; ++i) {
    if (counts[i] > 0) draw_arrays(ctx, mode_at(modes, mode_stride, i), firsts[i], counts[i], {});
  }
}

void api::multi_mode_draw_elements_ibm(Context& ctx, const GLenum* modes, const GLsizei* counts, GLenum type,
                                       const void* const* indices, GLsizei draw_count, GLint mode_stride) {
  for (GLsizei i = 0; i < draw_count; ++i) {
    if (counts[i] > 0) draw_elements(ctx, mode_at(modes, mode_stride, i), {counts[i], type, indices[i]}, {});
  }
}

void draw_feedback(Context& ctx, GLenum mode, GLuint name, GLuint stream, GLsizei instance_count) {
  if (!is_known_mode(ctx, mode)) return ctx.invalid_enum("primitive mode", mode);
  const auto object = name == 0 ? ctx.feedback.default_object : ctx.feedback.names.find(name);
  if (!object) return ctx.invalid_value("{} is not the name of a transform feedback object", name);
  if (stream >= limits::vertex_streams) return ctx.invalid_value("there is no stream {}", stream);
  if (!object->vertices_recorded) return ctx.invalid_operation("transform feedback object {} has never ended", name);
  const pipe::DrawRange range{0, (*object->vertices_recorded)[stream]};
  draw_ranges(ctx, mode, {&range, 1}, {instance_count});
}

}  // namespace lp::gl
