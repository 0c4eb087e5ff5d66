// Dispatches and memory barriers: GL 4.6 chapter 19 and section 7.13.2.
#include <algorithm>
#include <array>
#include <cstring>

#include "mesa/buffer/buffer.h"
#include "mesa/draw/draw.h"
#include "mesa/draw_api.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

using Groups = std::array<uint32_t, 3>;

constexpr GLbitfield region_barriers = GL_ATOMIC_COUNTER_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                                       GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                                       GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT;
/// For commands that reach memory through a map or a transfer, which waits for stores by itself.
constexpr GLbitfield transfer_barriers =
    GL_COMMAND_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT;
constexpr GLbitfield es_barriers = region_barriers | transfer_barriers | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                                   GL_ELEMENT_ARRAY_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                                   GL_TRANSFORM_FEEDBACK_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;

bool prepare_dispatch(Context& ctx) {
  if (ctx.dirty.any()) update_state(ctx);
  const Pipeline& pipeline = ctx.tracker.pipeline;
  if (pipeline.compute_error) return ctx.fail(GL_INVALID_OPERATION, "{}", pipeline.compute_error);
  return pipeline.stage(pipe::Stage::compute) || ctx.fail(GL_INVALID_OPERATION, "no compute shader is in use");
}

bool fits(const Groups& groups) { return std::ranges::max(groups) <= limits::group_count; }

void dispatch(Context& ctx, const Groups& groups) {
  if (std::ranges::min(groups) != 0 && render_condition_passes(ctx)) ctx.pipe->dispatch(groups);
}

void order_stores(Context& ctx, GLbitfield barriers, GLbitfield known) {
  if (barriers != GL_ALL_BARRIER_BITS && (barriers & ~known)) {
    return ctx.invalid_value("the barriers {:#x} have unknown bits", barriers);
  }
  if (barriers & ~transfer_barriers) ctx.pipe->memory_barrier();
}

}  // namespace

void api::dispatch_compute(Context& ctx, GLuint x, GLuint y, GLuint z) {
  if (!prepare_dispatch(ctx)) return;
  if (!fits({x, y, z})) return ctx.invalid_value("a count of workgroups is above {}", limits::group_count);
  dispatch(ctx, {x, y, z});
}

/// Counts that are too large cannot raise an error, and run nothing.
void api::dispatch_compute_indirect(Context& ctx, GLintptr offset) {
  if (offset < 0 || offset % 4 != 0) return ctx.invalid_value("the offset is negative, or not a multiple of 4");
  if (!prepare_dispatch(ctx)) return;
  const Buffer* buffer = ctx.buffers.dispatch_indirect.get();
  if (!buffer) return ctx.invalid_operation("no buffer is bound to GL_DISPATCH_INDIRECT_BUFFER");
  Groups groups{};
  if (!check_command_range(ctx, *buffer, offset, sizeof groups)) return;
  std::memcpy(groups.data(), ctx.pipe->map(*buffer->storage, pipe::Access::read) + offset, sizeof groups);
  if (fits(groups)) dispatch(ctx, groups);
}

void api::memory_barrier(Context& ctx, GLbitfield barriers) {
  order_stores(ctx, barriers, es_barriers | (ctx.is_es() ? 0 : GL_QUERY_BUFFER_BARRIER_BIT));
}

void api::memory_barrier_by_region(Context& ctx, GLbitfield barriers) { order_stores(ctx, barriers, region_barriers); }

}  // namespace lp::gl
