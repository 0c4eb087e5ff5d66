// Viewports, depth ranges and scissors: GL 4.6 sections 13.8 and 14.9.2.
#include <algorithm>
#include <span>

#include "mesa/framebuffer/drawable.h"
#include "mesa/hooks.h"
#include "mesa/state/commands.h"
#include "mesa/state_api.h"

namespace lp::gl {
namespace {

bool check_range(Context& ctx, GLuint first, GLsizei count) {
  if (count >= 0 && uint64_t{first} + count <= pipe::max_viewports) return true;
  return ctx.fail(GL_INVALID_VALUE, "there are only {} viewports", pipe::max_viewports);
}

/// Each box is x, y, width and height.
template <typename T>
bool check_sizes(Context& ctx, GLsizei count, const T* boxes) {
  for (const T* box = boxes; box != boxes + 4 * ptrdiff_t{count}; box += 4) {
    if (box[2] < 0 || box[3] < 0) return ctx.fail(GL_INVALID_VALUE, "the size {}x{} is negative", box[2], box[3]);
  }
  return true;
}

std::array<float, 4> bounded_viewport(const GLfloat* box) {
  constexpr auto size = static_cast<float>(limits::viewport_size);
  constexpr auto bound = static_cast<float>(limits::viewport_bounds);
  // In this order, min and max replace a NaN.
  const auto within = [](float value, float low, float high) { return std::max(low, std::min(high, value)); };
  return {within(box[0], -bound, bound - 1), within(box[1], -bound, bound - 1), within(box[2], 0, size),
          within(box[3], 0, size)};
}

template <typename T>
void set_all(Context& ctx, ByViewport<T>& state, const T& value) {
  for (T& each : state) ctx.set(each, value, {Dirty::viewport});
}

void hint_at_window_size(Context& ctx, unsigned viewport) {
  const auto [x, y, width, height] = ctx.state.viewport.boxes[viewport];
  if (ctx.draw_drawable && ctx.draw_drawable->notice_viewport(x + width, y + height)) ctx.dirty.set(Dirty::framebuffer);
}

}  // namespace

pipe::Rect ScissorState::rect(unsigned viewport) const {
  if (!enabled[viewport]) return pipe::everywhere;
  const auto [x, y, width, height] = boxes[viewport];
  const auto edge = [](int64_t at) { return static_cast<int32_t>(std::clamp<int64_t>(at, 0, pipe::max_target_size)); };
  return {edge(x), edge(y), edge(int64_t{x} + width), edge(int64_t{y} + height)};
}

void fit_viewports(Context& ctx, GLint width, GLint height) {
  set_all(ctx, ctx.state.viewport.boxes, {0, 0, static_cast<float>(width), static_cast<float>(height)});
  set_all(ctx, ctx.state.scissor.boxes, {0, 0, width, height});
}

void api::viewport(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height) {
  const std::array box{static_cast<float>(x), static_cast<float>(y), static_cast<float>(width),
                       static_cast<float>(height)};
  if (!check_sizes(ctx, 1, box.data())) return;
  set_all(ctx, ctx.state.viewport.boxes, bounded_viewport(box.data()));
  hint_at_window_size(ctx, 0);
}

void api::viewport_arrayv(Context& ctx, GLuint first, GLsizei count, const GLfloat* boxes) {
  if (!check_range(ctx, first, count) || !check_sizes(ctx, count, boxes)) return;
  for (auto& box : std::span(ctx.state.viewport.boxes).subspan(first, count)) {
    ctx.set(box, bounded_viewport(boxes), {Dirty::viewport});
    boxes += 4;
  }
  if (count != 0) hint_at_window_size(ctx, first);
}

void api::scissor(Context& ctx, GLint x, GLint y, GLsizei width, GLsizei height) {
  const std::array box{x, y, width, height};
  if (check_sizes(ctx, 1, box.data())) set_all(ctx, ctx.state.scissor.boxes, box);
}

void api::scissor_arrayv(Context& ctx, GLuint first, GLsizei count, const GLint* boxes) {
  if (!check_range(ctx, first, count) || !check_sizes(ctx, count, boxes)) return;
  for (auto& box : std::span(ctx.state.scissor.boxes).subspan(first, count)) {
    ctx.set(box, {boxes[0], boxes[1], boxes[2], boxes[3]}, {Dirty::viewport});
    boxes += 4;
  }
}

void api::depth_range(Context& ctx, GLdouble near, GLdouble far) {
  set_all(ctx, ctx.state.viewport.depth_ranges, {saturate(near), saturate(far)});
  mark_shader_state(ctx, {StateGroup::viewport});
}

void set_depth_ranges(Context& ctx, GLuint first, GLsizei count, const Params& values) {
  if (!check_range(ctx, first, count)) return;
  for (GLsizei index = 0; index < count; ++index) {
    ctx.set(ctx.state.viewport.depth_ranges[first + index],
            {saturate(values.as_double(2 * index)), saturate(values.as_double(2 * index + 1))}, {Dirty::viewport});
  }
  mark_shader_state(ctx, {StateGroup::viewport});
}

void set_depth_range(Context& ctx, GLuint index, const std::array<double, 2>& range) {
  set_depth_ranges(ctx, index, 1, {range.data(), ValueType::float64, true});
}

void api::clip_control(Context& ctx, GLenum origin, GLenum depth) {
  if (origin != GL_LOWER_LEFT && origin != GL_UPPER_LEFT) return ctx.invalid_enum("origin", origin);
  if (depth != GL_NEGATIVE_ONE_TO_ONE && depth != GL_ZERO_TO_ONE) return ctx.invalid_enum("depth mode", depth);
  ctx.set(ctx.state.clip.origin, origin, {Dirty::viewport, Dirty::rasterizer});
  ctx.set(ctx.state.clip.depth_mode, depth, {Dirty::viewport, Dirty::rasterizer});
}

}  // namespace lp::gl
