// The contents of buffers: GL 4.6 sections 6.2 to 6.7.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "mesa/buffer/commands.h"
#include "mesa/buffer_api.h"

namespace lp::gl {
namespace {

constexpr GLbitfield map_read_write = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
constexpr GLbitfield map_invalidate = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT;
constexpr GLbitfield map_bits = map_read_write | map_invalidate | GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_UNSYNCHRONIZED_BIT;

bool is_usage(GLenum usage) { return usage >= GL_STREAM_DRAW && usage <= GL_DYNAMIC_COPY && usage % 4 != 3; }

bool check_range(Context& ctx, GLintptr offset, GLsizeiptr size, size_t limit) {
  if (offset < 0 || size < 0 || static_cast<size_t>(offset) + size > limit) {
    return ctx.fail(GL_INVALID_VALUE, "{} bytes at offset {} do not lie within {}", size, offset, limit);
  }
  return true;
}

bool check_unmapped(Context& ctx, const Buffer& buffer) {
  if (buffer.is_mapped()) return ctx.fail(GL_INVALID_OPERATION, "buffer {} is mapped", buffer.name);
  return true;
}

/// The bound buffer, if it has the range and is not mapped.
Buffer* accessible_buffer(Context& ctx, GLenum target, GLintptr offset, GLsizeiptr size) {
  Buffer* buffer = bound_buffer(ctx, target);
  return buffer && check_range(ctx, offset, size, buffer->size()) && check_unmapped(ctx, *buffer) ? buffer : nullptr;
}

pipe::Access pipe_access(GLbitfield access, bool whole_buffer) {
  if (!(access & GL_MAP_WRITE_BIT)) return pipe::Access::read;
  if (access & (whole_buffer ? map_invalidate : GL_MAP_INVALIDATE_BUFFER_BIT)) return pipe::Access::discard;
  return access & GL_MAP_UNSYNCHRONIZED_BIT ? pipe::Access::unsynchronized : pipe::Access::write;
}

void* map(Context& ctx, Buffer& buffer, GLintptr offset, GLsizeiptr length, GLbitfield access) {
  if (!check_unmapped(ctx, buffer)) return nullptr;
  if (length == 0) return ctx.fail(GL_INVALID_OPERATION, "there are no bytes to map");
  const bool whole_buffer = static_cast<size_t>(length) == buffer.size();
  buffer.mapping = {ctx.pipe->map(*buffer.storage, pipe_access(access, whole_buffer)) + offset, access, offset, length};
  ctx.dirty.set(Dirty::mappings);
  return buffer.mapping.pointer;
}

GLenum simple_access(const Context& ctx, GLbitfield access) {
  switch (access & map_read_write) {
    case GL_MAP_READ_BIT: return GL_READ_ONLY;
    case GL_MAP_WRITE_BIT: return GL_WRITE_ONLY;
    default: return ctx.is_es() ? GL_WRITE_ONLY : GL_READ_WRITE;
  }
}

std::shared_ptr<Buffer> named_buffer(Context& ctx, GLuint name) {
  auto buffer = ctx.shared->buffers.find(name);
  if (!buffer) ctx.invalid_value("{} is not the name of a buffer", name);
  return buffer;
}

}  // namespace

size_t BufferRange::available() const {
  const size_t total = buffer ? buffer->size() : 0;
  const size_t rest = total - std::min<size_t>(offset, total);
  return size == 0 ? rest : std::min<size_t>(size, rest);
}

void api::buffer_data(Context& ctx, GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
  Buffer* buffer = bound_buffer(ctx, target);
  if (!buffer) return;
  if (size < 0) return ctx.invalid_value("the size is negative");
  if (!is_usage(usage)) return ctx.invalid_enum("usage", usage);
  if (static_cast<size_t>(size) != buffer->size()) {
    buffer->storage = size != 0 ? ctx.screen.create_buffer(size) : nullptr;
    ctx.dirty |= {Dirty::vertex_arrays, Dirty::uniform_buffers, Dirty::textures};
  }
  if (buffer->is_mapped()) ctx.dirty.set(Dirty::mappings);
  buffer->mapping = {};
  buffer->usage = usage;
  if (size == 0) return;
  // Discarding matters even with no data: programs rely on it to write unsynchronised afterwards.
  std::byte* bytes = ctx.pipe->map(*buffer->storage, pipe::Access::discard);
  if (data) std::memcpy(bytes, data, size);
}

void api::buffer_sub_data(Context& ctx, GLenum target, GLintptr offset, GLsizeiptr size, const void* data) {
  const Buffer* buffer = accessible_buffer(ctx, target, offset, size);
  if (!buffer || size == 0 || !data) return;
  ctx.pipe->write(*buffer->storage, offset, {static_cast<const std::byte*>(data), static_cast<size_t>(size)});
}

void api::get_buffer_sub_data(Context& ctx, GLenum target, GLintptr offset, GLsizeiptr size, void* data) {
  const Buffer* buffer = accessible_buffer(ctx, target, offset, size);
  if (buffer && size != 0 && data)
    std::memcpy(data, ctx.pipe->map(*buffer->storage, pipe::Access::read) + offset, size);
}

void api::copy_buffer_sub_data(Context& ctx, GLenum read_target, GLenum write_target, GLintptr read_offset,
                               GLintptr write_offset, GLsizeiptr size) {
  if (!bound_buffer(ctx, read_target) || !bound_buffer(ctx, write_target)) return;
  const Buffer* from = accessible_buffer(ctx, read_target, read_offset, size);
  const Buffer* to = from ? accessible_buffer(ctx, write_target, write_offset, size) : nullptr;
  if (!to || size == 0) return;
  if (from == to && std::abs(read_offset - write_offset) < size) return ctx.invalid_value("the ranges overlap");
  // A map for writing may move the bytes, so it comes first.
  std::byte* destination = ctx.pipe->map(*to->storage, pipe::Access::write) + write_offset;
  std::memcpy(destination, ctx.pipe->map(*from->storage, pipe::Access::read) + read_offset, size);
}

void api::invalidate_buffer_sub_data(Context& ctx, GLuint name, GLintptr offset, GLsizeiptr length) {
  const auto buffer = named_buffer(ctx, name);
  if (!buffer || !check_range(ctx, offset, length, buffer->size())) return;
  const Buffer::Mapping& mapping = buffer->mapping;
  if (offset < mapping.offset + mapping.length && mapping.offset < offset + length) {
    return ctx.invalid_operation("part of the range is mapped");
  }
  if (length != 0 && static_cast<size_t>(length) == buffer->size())
    ctx.pipe->map(*buffer->storage, pipe::Access::discard);
}

void api::invalidate_buffer_data(Context& ctx, GLuint name) {
  if (const auto buffer = named_buffer(ctx, name)) {
    invalidate_buffer_sub_data(ctx, name, 0, static_cast<GLsizeiptr>(buffer->size()));
  }
}

void* api::map_buffer(Context& ctx, GLenum target, GLenum access) {
  const bool reads = (access == GL_READ_ONLY || access == GL_READ_WRITE) && !ctx.is_es();
  if (!reads && access != GL_WRITE_ONLY) return ctx.fail_enum("access", access);
  Buffer* buffer = bound_buffer(ctx, target);
  if (!buffer) return nullptr;
  const GLbitfield bits = (reads ? GL_MAP_READ_BIT : 0) | (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0);
  return map(ctx, *buffer, 0, static_cast<GLsizeiptr>(buffer->size()), bits);
}

void* api::map_buffer_range(Context& ctx, GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access) {
  Buffer* buffer = bound_buffer(ctx, target);
  if (!buffer || !check_range(ctx, offset, length, buffer->size())) return nullptr;
  if (access & ~map_bits) return ctx.fail(GL_INVALID_VALUE, "the access {:#x} has unknown bits", access);
  if (!(access & map_read_write)) return ctx.fail(GL_INVALID_OPERATION, "the access neither reads nor writes");
  if ((access & GL_MAP_READ_BIT) && (access & (map_invalidate | GL_MAP_UNSYNCHRONIZED_BIT))) {
    return ctx.fail(GL_INVALID_OPERATION, "a mapping that reads cannot invalidate or be unsynchronised");
  }
  if ((access & GL_MAP_FLUSH_EXPLICIT_BIT) && !(access & GL_MAP_WRITE_BIT)) {
    return ctx.fail(GL_INVALID_OPERATION, "only a mapping that writes can be flushed");
  }
  return map(ctx, *buffer, offset, length, access);
}

void api::flush_mapped_buffer_range(Context& ctx, GLenum target, GLintptr offset, GLsizeiptr length) {
  const Buffer* buffer = bound_buffer(ctx, target);
  if (!buffer) return;
  if (offset >= 0 && length >= 0 && !(buffer->mapping.access & GL_MAP_FLUSH_EXPLICIT_BIT)) {
    return ctx.invalid_operation("the buffer is not mapped for explicit flushes");
  }
  check_range(ctx, offset, length, buffer->mapping.length);  // The mapping is the storage itself: nothing is copied.
}

GLboolean api::unmap_buffer(Context& ctx, GLenum target) {
  Buffer* buffer = bound_buffer(ctx, target);
  if (!buffer) return GL_FALSE;
  if (!buffer->is_mapped()) return ctx.fail(GL_INVALID_OPERATION, "the buffer is not mapped");
  buffer->mapping = {};
  ctx.dirty.set(Dirty::mappings);
  return GL_TRUE;
}

void get_buffer_parameter(Context& ctx, GLenum target, GLenum pname, Results& out) {
  const Buffer* buffer = bound_buffer(ctx, target);
  if (!buffer) return;
  switch (pname) {
    case GL_BUFFER_SIZE: return out.put(buffer->size());
    case GL_BUFFER_USAGE: return out.put(buffer->usage);
    case GL_BUFFER_ACCESS: return out.put(simple_access(ctx, buffer->mapping.access));
    case GL_BUFFER_ACCESS_FLAGS: return out.put(buffer->mapping.access);
    case GL_BUFFER_MAPPED: return out.put(buffer->is_mapped());
    case GL_BUFFER_MAP_OFFSET: return out.put(buffer->mapping.offset);
    case GL_BUFFER_MAP_LENGTH: return out.put(buffer->mapping.length);
    default: return ctx.invalid_enum("buffer parameter", pname);
  }
}

void api::get_buffer_pointerv(Context& ctx, GLenum target, GLenum pname, void** params) {
  if (pname != GL_BUFFER_MAP_POINTER) return ctx.invalid_enum("buffer pointer", pname);
  if (const Buffer* buffer = bound_buffer(ctx, target)) *params = buffer->mapping.pointer;
}

}  // namespace lp::gl
