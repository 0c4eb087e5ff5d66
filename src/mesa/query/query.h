#pragma once

#include <array>
#include <memory>
#include <optional>

#include "mesa/api/values.h"
#include "mesa/context/context.h"

namespace lp::gl {

struct Query : Object {
  using Object::Object;

  GLenum target = GL_NONE;
  bool active = false;
  std::shared_ptr<pipe::Query> counter;
};

struct QueryState {
  NameTable<Query> names;
  /// By pipe::QueryKind, so the targets that count samples exclude one another.
  std::array<std::shared_ptr<Query>, static_cast<size_t>(pipe::QueryKind::timestamp)> active;
  std::optional<bool> condition;  ///< During conditional rendering: whether it draws.
};

void get_query_object(Context& ctx, GLuint name, GLenum pname, Results& out);

}  // namespace lp::gl
