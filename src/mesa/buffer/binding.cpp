// The names and binding points of buffers: GL 4.6 section 6.1.
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "mesa/api/lookup.h"
#include "mesa/buffer/commands.h"
#include "mesa/buffer_api.h"
#include "mesa/feedback/feedback.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

using BufferPtr = std::shared_ptr<Buffer>;

struct Target {
  GLenum name;
  BufferPtr BufferState::*binding;
  bool in_es = true;
};

/// All but the two that ES 1.1 has.
constexpr std::array targets = std::to_array<Target>({
    {GL_UNIFORM_BUFFER, &BufferState::uniform},
    {GL_SHADER_STORAGE_BUFFER, &BufferState::storage},
    {GL_PIXEL_UNPACK_BUFFER, &BufferState::pixel_unpack},
    {GL_PIXEL_PACK_BUFFER, &BufferState::pixel_pack},
    {GL_COPY_READ_BUFFER, &BufferState::copy_read},
    {GL_COPY_WRITE_BUFFER, &BufferState::copy_write},
    {GL_DRAW_INDIRECT_BUFFER, &BufferState::draw_indirect},
    {GL_TEXTURE_BUFFER, &BufferState::texture},
    {GL_TRANSFORM_FEEDBACK_BUFFER, &BufferState::feedback},
    {GL_ATOMIC_COUNTER_BUFFER, &BufferState::atomic},
    {GL_DISPATCH_INDIRECT_BUFFER, &BufferState::dispatch_indirect},
    {GL_PARAMETER_BUFFER, &BufferState::parameter, false},
    {GL_QUERY_BUFFER, &BufferState::query, false},
});

/// Null after an error.
BufferPtr* binding_point(Context& ctx, GLenum name) {
  if (name == GL_ARRAY_BUFFER) return &ctx.buffers.array;
  if (name == GL_ELEMENT_ARRAY_BUFFER) return &ctx.vertex.array->elements;
  for (const Target& target : targets) {
    if (target.name == name && !ctx.is_es1() && (target.in_es || !ctx.is_es())) return &(ctx.buffers.*target.binding);
  }
  return ctx.fail_enum("buffer target", name);
}

/// Table 6.5.
struct IndexedTarget {
  std::span<BufferRange> ranges;
  int offset_alignment;
  int size_alignment;
  DirtySet changes;
};

std::optional<IndexedTarget> indexed_target(Context& ctx, GLenum name) {
  BufferState& state = ctx.buffers;
  switch (name) {
    case GL_UNIFORM_BUFFER:
      return IndexedTarget{state.uniform_ranges, limits::uniform_buffer_alignment, 1, {Dirty::uniform_buffers}};
    case GL_SHADER_STORAGE_BUFFER:
      return IndexedTarget{state.storage_ranges, limits::storage_buffer_alignment, 1, {Dirty::storage_buffers}};
    case GL_ATOMIC_COUNTER_BUFFER: return IndexedTarget{state.atomic_ranges, 4, 1, {Dirty::storage_buffers}};
    case GL_TRANSFORM_FEEDBACK_BUFFER:
      if (!ctx.feedback.object->active) return IndexedTarget{ctx.feedback.object->ranges, 4, 4, {}};
      ctx.invalid_operation("transform feedback is active");
      return std::nullopt;
    default: ctx.invalid_enum("indexed target", name); return std::nullopt;
  }
}

bool check_alignment(Context& ctx, const IndexedTarget& target, ByteRange range) {
  if (range.offset % target.offset_alignment != 0) {
    return ctx.fail(GL_INVALID_VALUE, "offset {} is not a multiple of {}", range.offset, target.offset_alignment);
  }
  return range.size % target.size_alignment == 0 ||
         ctx.fail(GL_INVALID_VALUE, "size {} is not a multiple of {}", range.size, target.size_alignment);
}

bool check_not_empty(Context& ctx, ByteRange range) {
  return (range.offset >= 0 && range.size > 0) ||
         ctx.fail(GL_INVALID_VALUE, "offset {} and size {} are not a range", range.offset, range.size);
}

void bind_range(Context& ctx, GLenum target_name, GLuint index, GLuint name, ByteRange range) {
  const auto target = indexed_target(ctx, target_name);
  if (!target) return;
  if (!check_index(ctx, index, std::ssize(target->ranges)) || !check_alignment(ctx, *target, range)) return;
  auto buffer = buffer_to_bind(ctx, name);
  if (!buffer) return;
  *binding_point(ctx, target_name) = *buffer;
  target->ranges[index] = {std::move(*buffer), range.offset, range.size};
  ctx.dirty |= target->changes;
}

/// Only the bindings of this context, and of the containers that are bound in it, let go of a deleted buffer.
void unbind_everywhere(Context& ctx, const BufferPtr& buffer) {
  const auto release = [&](BufferPtr& held) {
    if (held == buffer) held.reset();
  };
  BufferState& state = ctx.buffers;
  release(state.array);
  release(ctx.vertex.array->elements);
  for (const Target& target : targets) release(state.*target.binding);
  for (VertexBinding& binding : ctx.vertex.array->bindings) release(binding.buffer);
  for (const auto ranges : std::to_array<std::span<BufferRange>>(
           {state.uniform_ranges, state.storage_ranges, state.atomic_ranges, ctx.feedback.object->ranges})) {
    for (BufferRange& range : ranges) {
      if (range.buffer == buffer) range = {};
    }
  }
  ctx.dirty |= {Dirty::vertex_arrays, Dirty::uniform_buffers, Dirty::storage_buffers};
}

}  // namespace

std::optional<BufferPtr> buffer_to_bind(Context& ctx, GLuint name) {
  if (name == 0) return nullptr;
  if (ctx.is_core() && !ctx.shared->buffers.is_used(name)) {
    ctx.invalid_operation("{} did not come from glGenBuffers", name);
    return std::nullopt;
  }
  return ctx.shared->buffers.find_or_create(name);
}

std::optional<BufferPtr> existing_buffer_or_none(Context& ctx, GLuint name) {
  if (name == 0) return nullptr;
  BufferPtr buffer = named_buffer(ctx, name);
  return buffer ? std::optional(std::move(buffer)) : std::nullopt;
}

BufferPtr buffer_made_on_use(Context& ctx, GLuint name) {
  return name == 0 ? named_buffer(ctx, name) : ctx.shared->buffers.find_or_create(name);
}

Buffer* bound_buffer(Context& ctx, GLenum target, GLenum error_if_none) {
  const BufferPtr* point = binding_point(ctx, target);
  if (!point) return nullptr;
  if (!*point) return ctx.fail(error_if_none, "no buffer is bound to {}", Enum{target});
  return point->get();
}

void api::delete_buffers(Context& ctx, GLsizei count, const GLuint* names) {
  for (const GLuint name : given_names(ctx, count, names)) {
    if (const BufferPtr buffer = ctx.shared->buffers.erase(name)) {
      buffer->mapping = {};
      unbind_everywhere(ctx, buffer);
    }
  }
}

void api::bind_buffer(Context& ctx, GLenum target, GLuint name) {
  BufferPtr* point = binding_point(ctx, target);
  if (!point) return;
  if (auto buffer = buffer_to_bind(ctx, name)) *point = std::move(*buffer);
  // Another context may have given the buffer new storage.
  if (target == GL_ARRAY_BUFFER) ctx.dirty.set(Dirty::vertex_arrays);
}

void api::bind_buffer_base(Context& ctx, GLenum target, GLuint index, GLuint name) {
  bind_range(ctx, target, index, name, {});
}

void api::bind_buffer_range(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
  if (name == 0) return bind_range(ctx, target, index, 0, {});
  if (check_not_empty(ctx, {offset, size})) bind_range(ctx, target, index, name, {offset, size});
}

void api::bind_buffer_offset_ext(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset) {
  if (target != GL_TRANSFORM_FEEDBACK_BUFFER) return ctx.invalid_enum("target", target);
  if (offset < 0) return ctx.invalid_value("the offset is negative");
  bind_range(ctx, target, index, name, {offset, 0});
}

/// An error in one binding leaves the others to be made. The target's general binding point is not touched.
void bind_buffers(Context& ctx, GLenum target_name, GLuint first, GLsizei count, const GLuint* names,
                  const GLintptr* offsets, const GLsizeiptr* sizes) {
  const auto target = indexed_target(ctx, target_name);
  if (!target || !check_binding_span(ctx, first, count, target->ranges.size())) return;
  ctx.dirty |= target->changes;
  for (GLsizei i = 0; i < count; ++i) {
    const GLuint name = names ? names[i] : 0;
    ByteRange range{};
    if (name != 0 && offsets && sizes) {
      range = {offsets[i], sizes[i]};
      if (!check_not_empty(ctx, range) || !check_alignment(ctx, *target, range)) continue;
    }
    if (auto buffer = existing_buffer_or_none(ctx, name)) {
      target->ranges[first + i] = {std::move(*buffer), range.offset, range.size};
    }
  }
}

}  // namespace lp::gl
