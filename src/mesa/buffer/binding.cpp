// The names and binding points of buffers: GL 4.6 section 6.1.
#include <optional>
#include <utility>

#include "mesa/buffer/commands.h"
#include "mesa/buffer_api.h"
#include "mesa/feedback/feedback.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

using BufferPtr = std::shared_ptr<Buffer>;

constexpr std::array<GLenum, 9> targets{GL_ARRAY_BUFFER,      GL_ELEMENT_ARRAY_BUFFER, GL_COPY_READ_BUFFER,
                                        GL_COPY_WRITE_BUFFER, GL_PIXEL_PACK_BUFFER,    GL_PIXEL_UNPACK_BUFFER,
                                        GL_TEXTURE_BUFFER,    GL_UNIFORM_BUFFER,       GL_TRANSFORM_FEEDBACK_BUFFER};

BufferPtr* binding_point(Context& ctx, GLenum target) {
  switch (target) {
    case GL_ARRAY_BUFFER: return &ctx.buffers.array;
    case GL_ELEMENT_ARRAY_BUFFER: return &ctx.vertex.array->elements;
    case GL_COPY_READ_BUFFER: return &ctx.buffers.copy_read;
    case GL_COPY_WRITE_BUFFER: return &ctx.buffers.copy_write;
    case GL_PIXEL_PACK_BUFFER: return &ctx.buffers.pixel_pack;
    case GL_PIXEL_UNPACK_BUFFER: return &ctx.buffers.pixel_unpack;
    case GL_TEXTURE_BUFFER: return ctx.knows(target) ? &ctx.buffers.texture : nullptr;
    case GL_UNIFORM_BUFFER: return &ctx.buffers.uniform;
    case GL_TRANSFORM_FEEDBACK_BUFFER: return &ctx.buffers.feedback;
    default: return nullptr;
  }
}

/// What binding `name` binds, which for zero is null. Nothing after an error.
std::optional<BufferPtr> buffer_to_bind(Context& ctx, GLuint name) {
  if (name == 0) return nullptr;
  if (ctx.is_core() && !ctx.shared->buffers.is_used(name)) {
    ctx.invalid_operation("{} did not come from glGenBuffers", name);
    return std::nullopt;
  }
  return ctx.shared->buffers.find_or_create(name);
}

/// Only the bindings of this context, and of the containers that are bound in it, let go of a deleted buffer.
void unbind_everywhere(Context& ctx, const BufferPtr& buffer) {
  for (const GLenum target : targets) {
    if (BufferPtr* point = binding_point(ctx, target); point && *point == buffer) point->reset();
  }
  for (AttributeArray& array : ctx.vertex.array->arrays) {
    if (array.buffer == buffer) array.buffer.reset();
  }
  for (BufferRange& range : ctx.buffers.uniform_ranges) {
    if (range.buffer == buffer) range = {};
  }
  for (BufferRange& range : ctx.feedback.object->ranges) {
    if (range.buffer == buffer) range = {};
  }
  ctx.dirty |= {Dirty::vertex_arrays, Dirty::uniform_buffers};
}

void bind_range(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
  const bool uniform = target == GL_UNIFORM_BUFFER;
  if (!uniform && target != GL_TRANSFORM_FEEDBACK_BUFFER) return ctx.invalid_enum("indexed target", target);
  if (!uniform && ctx.feedback.object->active) return ctx.invalid_operation("transform feedback is active");
  const auto ranges = uniform ? std::span<BufferRange>(ctx.buffers.uniform_ranges) : ctx.feedback.object->ranges;
  if (index >= ranges.size()) return ctx.invalid_value("index {} is not below {}", index, ranges.size());
  const int alignment = uniform ? limits::uniform_buffer_alignment : 4;
  if (offset % alignment != 0) return ctx.invalid_value("offset {} is not a multiple of {}", offset, alignment);
  if (!uniform && size % 4 != 0) return ctx.invalid_value("size {} is not a multiple of 4", size);
  auto buffer = buffer_to_bind(ctx, name);
  if (!buffer) return;
  *binding_point(ctx, target) = *buffer;
  ranges[index] = {std::move(*buffer), offset, size};
  if (uniform) ctx.dirty.set(Dirty::uniform_buffers);
}

}  // namespace

Buffer* bound_buffer(Context& ctx, GLenum target) {
  const BufferPtr* point = binding_point(ctx, target);
  if (!point) return ctx.fail_enum("buffer target", target);
  if (!*point) return ctx.fail(GL_INVALID_OPERATION, "no buffer is bound to {}", Enum{target});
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
  if (!point) return ctx.invalid_enum("buffer target", target);
  if (auto buffer = buffer_to_bind(ctx, name)) *point = std::move(*buffer);
  // Another context may have given the buffer new storage.
  if (target == GL_ARRAY_BUFFER) ctx.dirty.set(Dirty::vertex_arrays);
}

void api::bind_buffer_base(Context& ctx, GLenum target, GLuint index, GLuint name) {
  bind_range(ctx, target, index, name, 0, 0);
}

void api::bind_buffer_range(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
  if (name == 0) return bind_range(ctx, target, index, 0, 0, 0);
  if (offset < 0 || size <= 0) return ctx.invalid_value("offset {} and size {} are not a range", offset, size);
  bind_range(ctx, target, index, name, offset, size);
}

void api::bind_buffer_offset_ext(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset) {
  if (target != GL_TRANSFORM_FEEDBACK_BUFFER) return ctx.invalid_enum("target", target);
  if (offset < 0) return ctx.invalid_value("the offset is negative");
  bind_range(ctx, target, index, name, offset, 0);
}

}  // namespace lp::gl
