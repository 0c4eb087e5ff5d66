#pragma once

#include <array>
#include <memory>
#include <optional>

#include "mesa/api/values.h"
#include "mesa/context/context.h"

namespace lp::gl {

struct Buffer;

struct Query : Object {
  explicit Query(GLuint name, GLenum target = GL_NONE) : Object(name), target(target) {}

  GLenum target;
  std::shared_ptr<Query>* active_in = nullptr;  ///< Its place in QueryState::active, while it is there.
  std::shared_ptr<pipe::Query> counter;         ///< Null until it is first used.
};

struct QueryState {
  NameTable<Query> names;
  /// By pipe::QueryKind, so the targets that count samples exclude one another; then by stream.
  std::array<std::array<std::shared_ptr<Query>, limits::vertex_streams>, pipe::query_kind_count> active;
  unsigned geometry_counters = 0;  ///< How many of those count vertices or primitives, seen or not.
  std::optional<bool> condition;   ///< During conditional rendering: whether it draws.
  std::shared_ptr<Query> condition_query;
};

/// With a buffer, `destination` is an offset into it.
void get_query_object(Context& ctx, GLuint name, GLenum pname, ValueType type, const Buffer* buffer, void* destination);
void store_query_object(Context& ctx, GLuint name, GLenum pname, ValueType type, const Buffer& buffer, GLintptr offset);

}  // namespace lp::gl
