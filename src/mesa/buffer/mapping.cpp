// Mapping buffers, and asking about them: GL 4.6 sections 6.3 and 6.7.
// A mapping is the storage itself, so it is always coherent and a flush has nothing to copy.
#include "mesa/buffer/commands.h"

namespace lp::gl {
namespace {

constexpr GLbitfield read_write = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
constexpr GLbitfield invalidate = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT;
/// Those that the storage flags must allow.
constexpr GLbitfield granted_bits = read_write | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
constexpr GLbitfield known_bits = granted_bits | invalidate | GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_UNSYNCHRONIZED_BIT;

pipe::Access pipe_access(GLbitfield access, bool whole_buffer) {
  if (!(access & GL_MAP_WRITE_BIT)) return pipe::Access::read;
  if (access & GL_MAP_PERSISTENT_BIT) return pipe::Access::persistent;
  if (access & (whole_buffer ? invalidate : GL_MAP_INVALIDATE_BUFFER_BIT)) return pipe::Access::discard;
  return access & GL_MAP_UNSYNCHRONIZED_BIT ? pipe::Access::unsynchronized : pipe::Access::write;
}

GLenum simple_access(const Context& ctx, GLbitfield access) {
  switch (access & read_write) {
    case GL_MAP_READ_BIT: return GL_READ_ONLY;
    case GL_MAP_WRITE_BIT: return GL_WRITE_ONLY;
    default: return ctx.is_es() ? GL_WRITE_ONLY : GL_READ_WRITE;
  }
}

}  // namespace

void* map_whole_buffer(Context& ctx, Buffer& buffer, GLenum access) {
  const bool reads = (access == GL_READ_ONLY || access == GL_READ_WRITE) && !ctx.is_es();
  if (!reads && access != GL_WRITE_ONLY) return ctx.fail_enum("access", access);
  const GLbitfield bits = (reads ? GL_MAP_READ_BIT : 0) | (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0);
  return map_range(ctx, buffer, all_of(buffer), bits);
}

void* map_range(Context& ctx, Buffer& buffer, ByteRange range, GLbitfield access) {
  const auto refuse = [&](const char* reason) -> void* { return ctx.fail(GL_INVALID_OPERATION, "{}", reason); };
  if (!check_range(ctx, range, buffer.size())) return nullptr;
  if (access & ~known_bits) return ctx.fail(GL_INVALID_VALUE, "the access {:#x} has unknown bits", access);
  if (!(access & read_write)) return refuse("the access neither reads nor writes");
  if ((access & GL_MAP_READ_BIT) && (access & (invalidate | GL_MAP_UNSYNCHRONIZED_BIT))) {
    return refuse("a mapping that reads cannot invalidate or be unsynchronised");
  }
  if ((access & GL_MAP_FLUSH_EXPLICIT_BIT) && !(access & GL_MAP_WRITE_BIT)) {
    return refuse("only a mapping that writes can be flushed");
  }
  if (buffer.mapping.access != 0) return refuse("the buffer is mapped already");
  if (range.size == 0) return refuse("there are no bytes to map");
  if (access & granted_bits & ~buffer.storage_flags) return refuse("the storage flags do not allow this access");

  std::byte* start = ctx.pipe->map(*buffer.storage, pipe_access(access, range.size == all_of(buffer).size));
  buffer.mapping = {start + range.offset, access, range.offset, range.size};
  ctx.dirty.set(Dirty::mappings);
  return buffer.mapping.pointer;
}

void flush_mapped_range(Context& ctx, const Buffer& buffer, ByteRange range) {
  if (range.offset >= 0 && range.size >= 0 && !(buffer.mapping.access & GL_MAP_FLUSH_EXPLICIT_BIT)) {
    return ctx.invalid_operation("the buffer is not mapped for explicit flushes");
  }
  check_range(ctx, range, buffer.mapping.length);
}

bool unmap(Context& ctx, Buffer& buffer) {
  if (buffer.mapping.access == 0) return ctx.fail(GL_INVALID_OPERATION, "the buffer is not mapped");
  buffer.mapping = {};
  ctx.dirty.set(Dirty::mappings);
  return true;
}

void get_buffer_parameter(Context& ctx, const Buffer& buffer, GLenum pname, Results& out) {
  switch (pname) {
    case GL_BUFFER_SIZE: return out.put(buffer.size());
    case GL_BUFFER_USAGE: return out.put(buffer.usage);
    case GL_BUFFER_IMMUTABLE_STORAGE: return out.put(buffer.immutable);
    case GL_BUFFER_STORAGE_FLAGS: return out.put(buffer.storage_flags);
    case GL_BUFFER_ACCESS: return out.put(simple_access(ctx, buffer.mapping.access));
    case GL_BUFFER_ACCESS_FLAGS: return out.put(buffer.mapping.access);
    case GL_BUFFER_MAPPED: return out.put(buffer.mapping.access != 0);
    case GL_BUFFER_MAP_OFFSET: return out.put(buffer.mapping.offset);
    case GL_BUFFER_MAP_LENGTH: return out.put(buffer.mapping.length);
    default: return ctx.invalid_enum("buffer parameter", pname);
  }
}

void get_buffer_pointer(Context& ctx, const Buffer& buffer, GLenum pname, void** pointer) {
  if (pname != GL_BUFFER_MAP_POINTER) return ctx.invalid_enum("buffer pointer", pname);
  if (pointer) *pointer = buffer.mapping.pointer;
}

}  // namespace lp::gl
