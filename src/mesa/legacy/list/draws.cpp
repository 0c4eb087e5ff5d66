// The commands that a display list keeps as vertices. It reads their arrays as it is compiled.
#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "mesa/legacy/immediate/immediate.h"
#include "mesa/legacy/list/commands.h"
#include "mesa/legacy/list/compiler.h"
#include "mesa/legacy/list/state.h"
#include "mesa/state_tracker/tracker.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

/// Runs `add_vertices` between a glBegin and a glEnd, or keeps the error of a draw.
void record_primitive(Context& ctx, GLenum mode, bool values_are_valid, FunctionRef<void()> add_vertices) {
  ListCompiler& compiler = *ctx.lists.compiler;
  if (compiler.vertices().open_mode()) return compiler.store_error(GL_INVALID_OPERATION);
  if (!is_known_mode(ctx, mode)) return compiler.store_error(GL_INVALID_ENUM);
  if (!values_are_valid) return compiler.store_error(GL_INVALID_VALUE);
  compiler.vertices().begin(mode);
  compiler.capture(add_vertices);
  compiler.vertices().end();
}

/// False if the list has no primitive open.
bool restart_primitive(Context& ctx) {
  VertexRecorder& vertices = ctx.lists.compiler->vertices();
  const std::optional<GLenum> mode = vertices.open_mode();
  if (!mode) return false;
  vertices.end();
  vertices.begin(*mode);
  return true;
}

/// The indices that can be read; those past the end of a buffer are left out.
std::span<const std::byte> index_memory(Context& ctx, const void* indices, size_t size) {
  const Buffer* buffer = ctx.vertex.array->elements.get();
  if (!buffer) return {static_cast<const std::byte*>(indices), indices ? size : 0};
  if (buffer->is_mapped()) return ctx.fail(GL_INVALID_OPERATION, "the element array buffer is mapped");
  const auto offset = reinterpret_cast<uintptr_t>(indices);
  if (offset >= buffer->size()) return {};
  return {ctx.pipe->map(*buffer->storage, pipe::Access::read) + offset, std::min(size, buffer->size() - offset)};
}

}  // namespace

void record_begin(Context& ctx, GLenum mode) { ctx.lists.compiler->vertices().begin(mode); }

void record_end(Context& ctx) { ctx.lists.compiler->vertices().end(); }

void record_restart(Context& ctx, const Call& call) {
  if (!restart_primitive(ctx)) ctx.lists.compiler->store(call);
}

void record_attributes(Context& ctx, const Call& call) {
  ctx.lists.compiler->capture([&] { call.invoker(ctx, call.body, call.arguments.data()); });
}

void record_rectangle(Context& ctx, const std::array<float, 2>& from, const std::array<float, 2>& to) {
  record_primitive(ctx, GL_POLYGON, true, [&] {
    for (const auto& [x, y] : {from, {to[0], from[1]}, to, {from[0], to[1]}}) {
      record_attribute(ctx, slot_generic0, std::bit_cast<pipe::Bits4>(pipe::Vec4{x, y, 0, 1}));
    }
  });
}

void record_array_element(Context& ctx, GLint index) {
  if (ctx.vertex.restart && static_cast<GLuint>(index) == ctx.vertex.restart_index) {
    restart_primitive(ctx);
  } else {
    ctx.lists.compiler->capture([&] { array_element(ctx, index); });
  }
}

void record_arrays(Context& ctx, GLenum mode, GLint first, GLsizei count) {
  record_primitive(ctx, mode, first >= 0 && count >= 0, [&] {
    for (GLsizei i = 0; i < std::min(count, INT32_MAX - first); ++i) array_element(ctx, first + i);
  });
}

void record_multi_arrays(Context& ctx, GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draw_count) {
  if (!are_counts(counts, draw_count) || !are_counts(firsts, draw_count)) return record_arrays(ctx, mode, 0, -1);
  if (!is_known_mode(ctx, mode)) return record_arrays(ctx, mode, 0, 0);
  for (GLsizei i = 0; i < draw_count; ++i) record_arrays(ctx, mode, firsts[i], counts[i]);
}

void record_elements(Context& ctx, GLenum mode, const Elements& elements, bool range_is_valid) {
  const unsigned size = index_size(elements.type);
  if (size == 0) return ctx.lists.compiler->store_error(GL_INVALID_ENUM);
  record_primitive(ctx, mode, elements.count >= 0 && range_is_valid, [&] {
    const std::optional<uint32_t> restart = ctx.vertex.restart_index_for(size);
    const auto memory = index_memory(ctx, elements.indices, static_cast<size_t>(elements.count) * size);
    for (size_t at = 0; at + size <= memory.size(); at += size) {
      uint32_t index = 0;
      std::memcpy(&index, &memory[at], size);
      if (index == restart) {
        restart_primitive(ctx);
      } else {
        array_element(ctx, static_cast<GLint>(index + elements.base_vertex));
      }
    }
  });
}

void record_multi_elements(Context& ctx, GLenum mode, const GLsizei* counts, GLenum type, const void* const* indices,
                           GLsizei draw_count, const GLint* base_vertices) {
  if (!are_counts(counts, draw_count)) return record_elements(ctx, mode, {-1, type, nullptr});
  if (!is_known_mode(ctx, mode) || index_size(type) == 0) return record_elements(ctx, mode, {0, type, nullptr});
  for (GLsizei i = 0; i < draw_count; ++i) {
    record_elements(ctx, mode, {counts[i], type, indices[i], base_vertices ? base_vertices[i] : 0});
  }
}

}  // namespace lp::gl
