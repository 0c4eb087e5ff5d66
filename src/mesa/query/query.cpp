// Queries and conditional rendering: GL 4.6 sections 4.2, 4.3 and 10.9.
#include "mesa/query/query.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "mesa/buffer/buffer.h"
#include "mesa/context/objects.h"
#include "mesa/draw/draw.h"
#include "mesa/query_api.h"

namespace lp::gl {
namespace {

using pipe::QueryKind;

enum class Trait : uint8_t { boolean, by_stream, condition };

struct Target {
  GLenum name;
  QueryKind kind;
  EnumSet<Trait> traits = {};
};

constexpr std::array targets = std::to_array<Target>({
    {GL_SAMPLES_PASSED, QueryKind::samples_passed, {Trait::condition}},
    {GL_ANY_SAMPLES_PASSED, QueryKind::samples_passed, {Trait::boolean, Trait::condition}},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, QueryKind::samples_passed, {Trait::boolean, Trait::condition}},
    {GL_TIME_ELAPSED, QueryKind::time_elapsed},
    {GL_TIMESTAMP, QueryKind::timestamp},
    {GL_PRIMITIVES_GENERATED, QueryKind::primitives_generated, {Trait::by_stream}},
    {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, QueryKind::primitives_written, {Trait::by_stream}},
    {GL_TRANSFORM_FEEDBACK_OVERFLOW, QueryKind::any_primitives_dropped, {Trait::boolean, Trait::condition}},
    {GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW,
     QueryKind::primitives_dropped,
     {Trait::boolean, Trait::by_stream, Trait::condition}},
    {GL_VERTICES_SUBMITTED, QueryKind::vertices_submitted},
    {GL_PRIMITIVES_SUBMITTED, QueryKind::primitives_submitted},
    {GL_VERTEX_SHADER_INVOCATIONS, QueryKind::vertex_invocations},
    {GL_TESS_CONTROL_SHADER_PATCHES, QueryKind::control_patches},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, QueryKind::evaluation_invocations},
    {GL_GEOMETRY_SHADER_INVOCATIONS, QueryKind::geometry_invocations},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, QueryKind::geometry_primitives},
    {GL_CLIPPING_INPUT_PRIMITIVES, QueryKind::clipper_inputs},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, QueryKind::clipper_outputs},
    {GL_FRAGMENT_SHADER_INVOCATIONS, QueryKind::fragment_invocations},
    {GL_COMPUTE_SHADER_INVOCATIONS, QueryKind::compute_invocations},
});

const Target* find_target(GLenum name) { return std::ranges::find(targets, name, &Target::name); }

/// Null after an error.
const Target* checked_target(Context& ctx, GLenum name, GLuint stream) {
  const Target* target = find_target(name);
  // ES has GL_GEOMETRY_SHADER_INVOCATIONS, but not as a query.
  if (target == targets.end() || !ctx.knows(name) || (ctx.is_es() && name == GL_GEOMETRY_SHADER_INVOCATIONS)) {
    return ctx.fail_enum("query target", name);
  }
  if (stream >= (target->traits.has(Trait::by_stream) ? limits::vertex_streams : 1U)) {
    return ctx.fail(GL_INVALID_VALUE, "{} has no index {}", Enum{name}, stream);
  }
  return target;
}

/// For the commands that begin and end a query.
const Target* interval_target(Context& ctx, GLenum name, GLuint stream) {
  if (name == GL_TIMESTAMP) return ctx.fail_enum("query target", name);
  return checked_target(ctx, name, stream);
}

std::shared_ptr<Query>& active_query(Context& ctx, const Target& target, GLuint stream) {
  return ctx.queries.active[static_cast<size_t>(target.kind)][stream];
}

/// The object that is to hold a new result; null after an error.
std::shared_ptr<Query> restart_query(Context& ctx, GLuint name, const Target& target, GLuint stream) {
  if (name == 0 || (!ctx.queries.names.is_used(name) && (!ctx.is_compat() || target.name == GL_TIMESTAMP))) {
    ctx.invalid_operation("{} did not come from glGenQueries", name);
    return nullptr;
  }
  auto query = ctx.queries.names.find_or_create(name);
  if (query->active_in || query == ctx.queries.condition_query ||
      (query->target != GL_NONE && query->target != target.name)) {
    ctx.invalid_operation("query {} is in use, or has another target", name);
    return nullptr;
  }
  query->counter = ctx.pipe->create_query(target.kind, stream);
  query->target = target.name;
  return query;
}

bool counts_geometry(const Target& target) { return target.kind >= QueryKind::primitives_generated; }

void stop(Context& ctx, Query& query) {
  ctx.queries.geometry_counters -= counts_geometry(*find_target(query.target));
  ctx.pipe->end_query(query.counter);
  std::exchange(query.active_in, nullptr)->reset();
}

/// A query that was created but never used has counted nothing.
std::optional<uint64_t> result_of(Context& ctx, const Query& query, bool wait) {
  if (!query.counter) return 0;
  const std::optional<uint64_t> count = ctx.pipe->query_result(*query.counter, wait);
  return count && find_target(query.target)->traits.has(Trait::boolean) ? std::optional<uint64_t>(*count != 0) : count;
}

bool is_object_parameter(const Context& ctx, GLenum pname) {
  return pname == GL_QUERY_RESULT || pname == GL_QUERY_RESULT_AVAILABLE ||
         (!ctx.is_es() && (pname == GL_QUERY_RESULT_NO_WAIT || pname == GL_QUERY_TARGET));
}

std::optional<uint64_t> object_parameter(Context& ctx, const Query& query, GLenum pname) {
  if (pname == GL_QUERY_TARGET) return query.target;
  const std::optional<uint64_t> result = result_of(ctx, query, pname == GL_QUERY_RESULT);
  return pname == GL_QUERY_RESULT_AVAILABLE ? std::optional<uint64_t>(result.has_value()) : result;
}

}  // namespace

void api::create_queries(Context& ctx, GLenum target, GLsizei count, GLuint* names) {
  if (checked_target(ctx, target, 0)) create_objects(ctx, ctx.queries.names, count, names, target);
}

/// Section 4.2 keeps an active query going, but programs expect that deleting it ends it.
void api::delete_queries(Context& ctx, GLsizei count, const GLuint* names) {
  for (const GLuint name : given_names(ctx, count, names)) {
    const auto query = ctx.queries.names.erase(name);
    if (query && query->active_in) stop(ctx, *query);
  }
}

void api::begin_query_indexed(Context& ctx, GLenum target_name, GLuint stream, GLuint name) {
  const Target* target = interval_target(ctx, target_name, stream);
  if (!target) return;
  auto& active = active_query(ctx, *target, stream);
  if (active) return ctx.invalid_operation("a query of {} is already active", Enum{active->target});
  const auto query = restart_query(ctx, name, *target, stream);
  if (!query) return;
  ctx.pipe->begin_query(query->counter);
  query->active_in = &active;
  active = query;
  ctx.queries.geometry_counters += counts_geometry(*target);
}

void api::end_query_indexed(Context& ctx, GLenum target_name, GLuint stream) {
  const Target* target = interval_target(ctx, target_name, stream);
  if (!target) return;
  const auto query = active_query(ctx, *target, stream);
  if (!query || query->target != target_name)
    return ctx.invalid_operation("no query of {} is active", Enum{target_name});
  stop(ctx, *query);
}

void api::query_counter(Context& ctx, GLuint name, GLenum target) {
  if (target != GL_TIMESTAMP) return ctx.invalid_enum("counter", target);
  if (const auto query = restart_query(ctx, name, *find_target(target), 0)) ctx.pipe->end_query(query->counter);
}

void api::get_query_indexediv(Context& ctx, GLenum target_name, GLuint stream, GLenum pname, GLint* params) {
  const Target* target = checked_target(ctx, target_name, stream);
  if (!target) return;
  Results out(params, ValueType::int32);
  if (pname == GL_QUERY_COUNTER_BITS) return out.put(target->traits.has(Trait::boolean) ? 1 : 64);
  if (pname != GL_CURRENT_QUERY) return ctx.invalid_enum("query parameter", pname);
  const auto& active = active_query(ctx, *target, stream);
  out.put(active && active->target == target_name ? active->name : 0);
}

void get_query_object(Context& ctx, GLuint name, GLenum pname, ValueType type, const Buffer* buffer,
                      void* destination) {
  const auto query = ctx.queries.names.find(name);
  if (!query || query->active_in) return ctx.invalid_operation("{} is not a finished query", name);
  if (!is_object_parameter(ctx, pname)) return ctx.invalid_enum("query parameter", pname);
  const auto offset = reinterpret_cast<uintptr_t>(destination);
  const size_t size = type == ValueType::int64 || type == ValueType::uint64 ? sizeof(GLint64) : sizeof(GLint);
  if (buffer && !check_command_range(ctx, *buffer, offset, size)) return;
  // Later draws may read a buffer, and the picture must not depend on timing: so this always waits.
  if (buffer && pname != GL_QUERY_TARGET) result_of(ctx, *query, true);
  const std::optional<uint64_t> value = object_parameter(ctx, *query, pname);
  if (!value) return;
  if (!buffer) return Results(destination, type).put(*value);
  std::array<std::byte, sizeof(GLint64)> bytes{};
  Results(bytes.data(), type).put(*value);
  ctx.pipe->write(*buffer->storage, offset, std::span(bytes).first(size));
}

void store_query_object(Context& ctx, GLuint name, GLenum pname, ValueType type, const Buffer& buffer,
                        GLintptr offset) {
  if (offset < 0) return ctx.invalid_value("the offset is negative");
  get_query_object(ctx, name, pname, type, &buffer, std::bit_cast<void*>(offset));
}

void api::begin_conditional_render(Context& ctx, GLuint name, GLenum mode) {
  if (ctx.queries.condition) return ctx.invalid_operation("conditional rendering is already active");
  const auto query = ctx.queries.names.find(name);
  if (!query) return ctx.invalid_value("{} is not the name of a query", name);
  const bool inverted = mode >= GL_QUERY_WAIT_INVERTED && mode <= GL_QUERY_BY_REGION_NO_WAIT_INVERTED && !ctx.is_es();
  if (!inverted && (mode < GL_QUERY_WAIT || mode > GL_QUERY_BY_REGION_NO_WAIT)) return ctx.invalid_enum("mode", mode);
  if (query->active_in || query->target == GL_NONE || !find_target(query->target)->traits.has(Trait::condition)) {
    return ctx.invalid_operation("{} is not a finished query of samples or of overflow", name);
  }
  // Even the modes that need not wait do, so that the picture does not depend on timing.
  ctx.queries.condition = (result_of(ctx, *query, true) != 0U) != inverted;
  ctx.queries.condition_query = query;
}

void api::end_conditional_render(Context& ctx) {
  if (!ctx.queries.condition) return ctx.invalid_operation("conditional rendering is not active");
  ctx.queries.condition.reset();
  ctx.queries.condition_query.reset();
}

bool render_condition_passes(Context& ctx) { return ctx.queries.condition.value_or(true); }

}  // namespace lp::gl
