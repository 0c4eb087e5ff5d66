#pragma once

#include <span>

#include "mesa/context/context.h"

/// What the commands of all kinds of object have in common.
namespace lp::gl {

inline void generate_names(Context& ctx, Names& table, GLsizei count, GLuint* names) {
  if (count < 0) return ctx.invalid_value("the count is negative");
  if (names) table.generate(count, names);
}

/// As glCreate* does: each name gets an object, made as T(name, arguments...).
template <typename T, typename... Args>
void create_objects(Context& ctx, NameTable<T>& table, GLsizei count, GLuint* names, const Args&... arguments) {
  generate_names(ctx, table, count, names);
  for (GLsizei i = 0; names && i < count; ++i) table.find_or_create(names[i], arguments...);
}

/// The object that a command of direct state access names; null after an error. `what` is its kind, as "buffer".
template <typename T>
std::shared_ptr<T> existing_object(Context& ctx, const NameTable<T>& table, GLuint name, const char* what) {
  auto object = table.find(name);
  if (!object) ctx.invalid_operation("there is no {} object with the name {}", what, name);
  return object;
}

/// For the commands that bind to `count` consecutive points of the `limit` that there are.
inline bool check_binding_span(Context& ctx, GLuint first, GLsizei count, size_t limit) {
  if (count < 0) return ctx.fail(GL_INVALID_VALUE, "the count is negative");
  return size_t{first} + count <= limit || ctx.fail(GL_INVALID_OPERATION, "there are only {} binding points", limit);
}

/// Makes the next draw look again at the objects that are bound, which another context may have changed.
inline void notice_shared_changes(Context& ctx) {
  ctx.dirty |= {Dirty::vertex_arrays, Dirty::uniform_buffers, Dirty::storage_buffers,
                Dirty::textures,      Dirty::framebuffer,     Dirty::program};
}

/// The names that a command was given; none after an error.
inline std::span<const GLuint> given_names(Context& ctx, GLsizei count, const GLuint* names) {
  if (count < 0) ctx.invalid_value("the count is negative");
  return {names, count < 0 || !names ? 0 : static_cast<size_t>(count)};
}

}  // namespace lp::gl
