// The contents of buffers: GL 4.6 sections 6.2 and 6.5 to 6.7.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <span>

#include "mesa/buffer/commands.h"
#include "mesa/buffer_api.h"
#include "mesa/pixel/convert.h"

namespace lp::gl {
namespace {

constexpr GLbitfield mutable_flags = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_DYNAMIC_STORAGE_BIT;
constexpr GLbitfield known_flags = mutable_flags | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | GL_CLIENT_STORAGE_BIT;

bool is_usage(const Context& ctx, GLenum usage) {
  if (ctx.is_es1()) return usage == GL_STATIC_DRAW || usage == GL_DYNAMIC_DRAW;
  return usage >= GL_STREAM_DRAW && usage <= GL_DYNAMIC_COPY && usage % 4 != 3;
}

bool check_mutable(Context& ctx, const Buffer& buffer) {
  return !buffer.immutable || ctx.fail(GL_INVALID_OPERATION, "the storage of buffer {} is immutable", buffer.name);
}

bool check_unmapped(Context& ctx, const Buffer& buffer) {
  return !buffer.is_mapped() || ctx.fail(GL_INVALID_OPERATION, "buffer {} is mapped", buffer.name);
}

bool check_readable(Context& ctx, const Buffer& buffer, ByteRange range) {
  return check_range(ctx, range, buffer.size()) && check_unmapped(ctx, buffer);
}

/// The commands that change a range mind only a mapping that meets it.
bool check_changeable(Context& ctx, const Buffer& buffer, ByteRange range) {
  if (!check_range(ctx, range, buffer.size())) return false;
  const Buffer::Mapping& mapping = buffer.mapping;
  const bool meets = range.offset < mapping.offset + mapping.length && mapping.offset < range.offset + range.size;
  return !meets || check_unmapped(ctx, buffer);
}

void replace_contents(Context& ctx, Buffer& buffer, size_t size, const void* data) {
  if (size != buffer.size()) {
    buffer.storage = size != 0 ? ctx.screen.create_buffer(size) : nullptr;
    ctx.dirty |= {Dirty::vertex_arrays, Dirty::uniform_buffers, Dirty::storage_buffers, Dirty::textures};
  }
  if (buffer.mapping.access != 0) unmap(ctx, buffer);
  if (size == 0) return;
  // Discarding matters even with no data: programs rely on it to write unsynchronised afterwards.
  std::byte* bytes = ctx.pipe->map(*buffer.storage, pipe::Access::discard);
  if (data) std::memcpy(bytes, data, size);
}

/// Each copy doubles what is filled, up to a piece that stays in the cache.
void fill(std::span<std::byte> bytes, std::span<const std::byte> pattern) {
  constexpr size_t most_repeats = 1024;
  std::ranges::copy(pattern, bytes.begin());
  for (size_t done = pattern.size(); done < bytes.size();) {
    const size_t piece = std::min({done, bytes.size() - done, most_repeats * pattern.size()});
    std::memcpy(&bytes[done], bytes.data(), piece);
    done += piece;
  }
}

std::shared_ptr<Buffer> buffer_to_invalidate(Context& ctx, GLuint name) {
  auto buffer = ctx.shared->buffers.find(name);
  if (!buffer) ctx.invalid_value("{} is not the name of a buffer", name);
  return buffer;
}

void invalidate(Context& ctx, const Buffer& buffer, ByteRange range) {
  if (check_changeable(ctx, buffer, range) && range.size != 0 && range.size == all_of(buffer).size) {
    ctx.pipe->map(*buffer.storage, pipe::Access::discard);
  }
}

}  // namespace

size_t BufferRange::available() const {
  const size_t total = buffer ? buffer->size() : 0;
  const size_t rest = total - std::min<size_t>(offset, total);
  return size == 0 ? rest : std::min<size_t>(size, rest);
}

bool check_range(Context& ctx, ByteRange range, size_t limit) {
  if (range.offset < 0 || range.size < 0 || static_cast<size_t>(range.offset) + range.size > limit) {
    return ctx.fail(GL_INVALID_VALUE, "{} bytes at offset {} do not lie within {}", range.size, range.offset, limit);
  }
  return true;
}

bool check_command_range(Context& ctx, const Buffer& buffer, uintptr_t offset, size_t size) {
  if (offset > buffer.size() || size > buffer.size() - offset) {
    return ctx.fail(GL_INVALID_OPERATION, "{} bytes at offset {} do not lie within {}", size, offset, buffer.size());
  }
  return check_unmapped(ctx, buffer);
}

void set_buffer_data(Context& ctx, Buffer& buffer, GLsizeiptr size, const void* data, GLenum usage) {
  if (size < 0) return ctx.invalid_value("the size is negative");
  if (!is_usage(ctx, usage)) return ctx.invalid_enum("usage", usage);
  if (!check_mutable(ctx, buffer)) return;
  replace_contents(ctx, buffer, size, data);
  buffer.usage = usage;
  buffer.storage_flags = mutable_flags;
}

void set_buffer_storage(Context& ctx, Buffer& buffer, GLsizeiptr size, const void* data, GLbitfield flags) {
  if (size <= 0) return ctx.invalid_value("the size is not positive");
  if (flags & ~known_flags) return ctx.invalid_value("the flags {:#x} have unknown bits", flags);
  if ((flags & GL_MAP_PERSISTENT_BIT) && !(flags & (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT))) {
    return ctx.invalid_value("persistent storage must allow a mapping to read or to write");
  }
  if ((flags & GL_MAP_COHERENT_BIT) && !(flags & GL_MAP_PERSISTENT_BIT)) {
    return ctx.invalid_value("coherent storage must be persistent");
  }
  if (!check_mutable(ctx, buffer)) return;
  replace_contents(ctx, buffer, size, data);
  buffer.usage = GL_DYNAMIC_DRAW;
  buffer.storage_flags = flags;
  buffer.immutable = true;
}

void write_buffer(Context& ctx, const Buffer& buffer, ByteRange range, const void* data) {
  if (!check_changeable(ctx, buffer, range)) return;
  if (buffer.immutable && !(buffer.storage_flags & GL_DYNAMIC_STORAGE_BIT)) {
    return ctx.invalid_operation("the storage of buffer {} is not dynamic", buffer.name);
  }
  if (range.size == 0 || !data) return;
  ctx.pipe->write(*buffer.storage, range.offset,
                  {static_cast<const std::byte*>(data), static_cast<size_t>(range.size)});
}

void read_buffer_data(Context& ctx, const Buffer& buffer, ByteRange range, void* data) {
  if (!check_readable(ctx, buffer, range) || range.size == 0 || !data) return;
  std::memcpy(data, ctx.pipe->map(*buffer.storage, pipe::Access::read) + range.offset, range.size);
}

void copy_buffer(Context& ctx, const Buffer& from, const Buffer& to, ByteRange source, GLintptr write_offset) {
  if (!check_unmapped(ctx, from) || !check_unmapped(ctx, to)) return;
  if (!check_range(ctx, source, from.size()) || !check_range(ctx, {write_offset, source.size}, to.size())) return;
  if (source.size == 0) return;
  if (&from == &to && std::abs(source.offset - write_offset) < source.size)
    return ctx.invalid_value("the ranges overlap");
  std::byte* destination = ctx.pipe->map(*to.storage, pipe::Access::write) + write_offset;
  std::memcpy(destination, ctx.pipe->map(*from.storage, pipe::Access::read) + source.offset, source.size);
}

void clear_buffer_range(Context& ctx, const Buffer& buffer, ByteRange range, GLenum internal_name, GLenum format,
                        GLenum type, const void* data) {
  if (!check_changeable(ctx, buffer, range)) return;
  const InternalFormat* internal = find_buffer_texture_format(ctx.api, internal_name);
  if (!internal) return ctx.invalid_enum("buffer texture format", internal_name);
  const PixelFormatResult given = describe_pixels(ctx.api, format, type);
  if (given.error != GL_NO_ERROR || given.format.kind > PixelKind::integer) {
    return ctx.invalid_value("{} and {} do not describe a colour", Enum{format}, Enum{type});
  }
  if ((given.format.kind == PixelKind::integer) != internal->is_integer()) {
    return ctx.invalid_operation("only one of the two formats holds integers");
  }
  const PixelBuffer texel(internal->buffer_layout(), {1, 1, 1});
  const unsigned bytes = texel.format.layout.bytes;
  if (range.offset % bytes != 0 || range.size % bytes != 0) {
    return ctx.invalid_value("the offset and the size must be multiples of {}", bytes);
  }
  if (range.size == 0) return;
  if (data) convert_image(texel, {given.format, {1, 1, 1}, static_cast<std::byte*>(const_cast<void*>(data))}, {});
  std::byte* start = ctx.pipe->map(*buffer.storage, pipe::Access::write) + range.offset;
  fill({start, static_cast<size_t>(range.size)}, {texel.data, bytes});
}

void api::invalidate_buffer_sub_data(Context& ctx, GLuint name, GLintptr offset, GLsizeiptr length) {
  if (const auto buffer = buffer_to_invalidate(ctx, name)) invalidate(ctx, *buffer, {offset, length});
}

void api::invalidate_buffer_data(Context& ctx, GLuint name) {
  if (const auto buffer = buffer_to_invalidate(ctx, name)) invalidate(ctx, *buffer, all_of(*buffer));
}

}  // namespace lp::gl
