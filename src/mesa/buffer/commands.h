#pragma once

#include "mesa/api/values.h"
#include "mesa/buffer/buffer.h"
#include "mesa/context/objects.h"

/// What the rows of buffer.api call.
namespace lp::gl {

// Each gives null after an error.
Buffer* bound_buffer(Context& ctx, GLenum target, GLenum error_if_none = GL_INVALID_OPERATION);
inline std::shared_ptr<Buffer> named_buffer(Context& ctx, GLuint name) {
  return existing_object(ctx, ctx.shared->buffers, name, "buffer");
}
/// For EXT_direct_state_access.
std::shared_ptr<Buffer> buffer_made_on_use(Context& ctx, GLuint name);

/// Bytes of a buffer, as the application gave them.
struct ByteRange {
  GLintptr offset;
  GLsizeiptr size;
};
inline ByteRange all_of(const Buffer& buffer) { return {0, static_cast<GLsizeiptr>(buffer.size())}; }

/// Raises GL_INVALID_VALUE unless the range lies within `limit` bytes.
bool check_range(Context& ctx, ByteRange range, size_t limit);

void set_buffer_data(Context& ctx, Buffer& buffer, GLsizeiptr size, const void* data, GLenum usage);
void set_buffer_storage(Context& ctx, Buffer& buffer, GLsizeiptr size, const void* data, GLbitfield flags);
void write_buffer(Context& ctx, const Buffer& buffer, ByteRange range, const void* data);
void read_buffer_data(Context& ctx, const Buffer& buffer, ByteRange range, void* data);
void copy_buffer(Context& ctx, const Buffer& from, const Buffer& to, ByteRange source, GLintptr write_offset);
void clear_buffer_range(Context& ctx, const Buffer& buffer, ByteRange range, GLenum internal_name, GLenum format,
                        GLenum type, const void* data);

void* map_whole_buffer(Context& ctx, Buffer& buffer, GLenum access);
void* map_range(Context& ctx, Buffer& buffer, ByteRange range, GLbitfield access);
void flush_mapped_range(Context& ctx, const Buffer& buffer, ByteRange range);
bool unmap(Context& ctx, Buffer& buffer);
void get_buffer_parameter(Context& ctx, const Buffer& buffer, GLenum pname, Results& out);
void get_buffer_pointer(Context& ctx, const Buffer& buffer, GLenum pname, void** pointer);

/// Without `offsets` and `sizes`, whole buffers are bound.
void bind_buffers(Context& ctx, GLenum target, GLuint first, GLsizei count, const GLuint* names,
                  const GLintptr* offsets, const GLsizeiptr* sizes);

}  // namespace lp::gl
