// Queries and conditional rendering: GL 4.6 sections 4.2, 4.3 and 10.9.
#include "mesa/query/query.h"

#include "mesa/context/objects.h"
#include "mesa/draw/draw.h"
#include "mesa/query_api.h"

namespace lp::gl {
namespace {

using pipe::QueryKind;

bool is_boolean(GLenum target) {
  return target == GL_ANY_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE;
}

/// Of the targets that begin and end.
std::optional<QueryKind> kind_of(Context& ctx, GLenum target) {
  switch (ctx.knows(target) ? target : GL_NONE) {
    case GL_SAMPLES_PASSED:
    case GL_ANY_SAMPLES_PASSED:
    case GL_ANY_SAMPLES_PASSED_CONSERVATIVE: return QueryKind::samples_passed;
    case GL_PRIMITIVES_GENERATED: return QueryKind::primitives_generated;
    case GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN: return QueryKind::primitives_written;
    case GL_TIME_ELAPSED: return QueryKind::time_elapsed;
    default: ctx.invalid_enum("query target", target); return std::nullopt;
  }
}

std::shared_ptr<Query>& active_query(Context& ctx, QueryKind kind) {
  return ctx.queries.active[static_cast<size_t>(kind)];
}

/// The object that is to hold a new result for `target`; null after an error.
std::shared_ptr<Query> restart_query(Context& ctx, GLuint name, GLenum target, QueryKind kind) {
  if (name == 0 || (!ctx.queries.names.is_used(name) && (!ctx.is_compat() || target == GL_TIMESTAMP))) {
    ctx.invalid_operation("{} did not come from glGenQueries", name);
    return nullptr;
  }
  auto query = ctx.queries.names.find_or_create(name);
  if (query->active || (query->target != GL_NONE && query->target != target)) {
    ctx.invalid_operation("query {} is active, or has another target", name);
    return nullptr;
  }
  query->counter = ctx.pipe->create_query(kind);
  query->target = target;
  return query;
}

void stop(Context& ctx, std::shared_ptr<Query>& active) {
  ctx.pipe->end_query(active->counter);
  active->active = false;
  active.reset();
}

}  // namespace

void api::delete_queries(Context& ctx, GLsizei count, const GLuint* names) {
  for (const GLuint name : given_names(ctx, count, names)) {
    const auto query = ctx.queries.names.erase(name);
    if (query && query->active) stop(ctx, active_query(ctx, *kind_of(ctx, query->target)));
  }
}

void api::begin_query(Context& ctx, GLenum target, GLuint name) {
  const auto kind = kind_of(ctx, target);
  if (!kind) return;
  auto& active = active_query(ctx, *kind);
  if (active) return ctx.invalid_operation("a query of {} is already active", Enum{active->target});
  const auto query = restart_query(ctx, name, target, *kind);
  if (!query) return;
  ctx.pipe->begin_query(query->counter);
  query->active = true;
  active = query;
}

void api::end_query(Context& ctx, GLenum target) {
  const auto kind = kind_of(ctx, target);
  if (!kind) return;
  auto& active = active_query(ctx, *kind);
  if (!active || active->target != target) return ctx.invalid_operation("no query of {} is active", Enum{target});
  stop(ctx, active);
}

void api::query_counter(Context& ctx, GLuint name, GLenum target) {
  if (target != GL_TIMESTAMP) return ctx.invalid_enum("counter", target);
  if (const auto query = restart_query(ctx, name, target, QueryKind::timestamp)) ctx.pipe->end_query(query->counter);
}

void api::get_queryiv(Context& ctx, GLenum target, GLenum pname, GLint* params) {
  const Query* active = nullptr;
  if (target != GL_TIMESTAMP || !ctx.knows(target)) {
    const auto kind = kind_of(ctx, target);
    if (!kind) return;
    active = active_query(ctx, *kind).get();
  }
  if (pname == GL_CURRENT_QUERY) {
    *params = active && active->target == target ? static_cast<GLint>(active->name) : 0;
  } else if (pname == GL_QUERY_COUNTER_BITS && ctx.knows(pname)) {
    *params = is_boolean(target) ? 1 : 64;
  } else {
    ctx.invalid_enum("query parameter", pname);
  }
}

void get_query_object(Context& ctx, GLuint name, GLenum pname, Results& out) {
  const auto query = ctx.queries.names.find(name);
  if (!query || !query->counter || query->active) return ctx.invalid_operation("{} is not a finished query", name);
  if (pname == GL_QUERY_RESULT_AVAILABLE) return out.put(ctx.pipe->query_result(*query->counter, false).has_value());
  if (pname != GL_QUERY_RESULT) return ctx.invalid_enum("query parameter", pname);
  const uint64_t result = ctx.pipe->query_result(*query->counter, true).value_or(0);
  out.put(is_boolean(query->target) ? result != 0 : result);
}

void api::begin_conditional_render(Context& ctx, GLuint name, GLenum mode) {
  if (ctx.queries.condition) return ctx.invalid_operation("conditional rendering is already active");
  const auto query = ctx.queries.names.find(name);
  if (!query || !query->counter) return ctx.invalid_value("{} is not the name of a query", name);
  const bool inverted =
      mode >= GL_QUERY_WAIT_INVERTED && mode <= GL_QUERY_BY_REGION_NO_WAIT_INVERTED && ctx.knows(mode);
  if (!inverted && (mode < GL_QUERY_WAIT || mode > GL_QUERY_BY_REGION_NO_WAIT)) return ctx.invalid_enum("mode", mode);
  if (query->active || (query->target != GL_SAMPLES_PASSED && !is_boolean(query->target))) {
    return ctx.invalid_operation("{} is not a finished occlusion query", name);
  }
  // Even the modes that need not wait do, so that the picture does not depend on timing.
  ctx.queries.condition = (ctx.pipe->query_result(*query->counter, true) != 0U) != inverted;
}

void api::end_conditional_render(Context& ctx) {
  if (!ctx.queries.condition) return ctx.invalid_operation("conditional rendering is not active");
  ctx.queries.condition.reset();
}

bool render_condition_passes(Context& ctx) { return ctx.queries.condition.value_or(true); }

}  // namespace lp::gl
