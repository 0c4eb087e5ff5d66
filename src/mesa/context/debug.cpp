#include "mesa/context/debug.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "mesa/context_api.h"

namespace lp::gl {
namespace {

constexpr std::array<GLenum, DebugGroup::source_count> sources{
    GL_DEBUG_SOURCE_API,         GL_DEBUG_SOURCE_WINDOW_SYSTEM, GL_DEBUG_SOURCE_SHADER_COMPILER,
    GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_SOURCE_APPLICATION,   GL_DEBUG_SOURCE_OTHER};
constexpr std::array<GLenum, DebugGroup::type_count> types{
    GL_DEBUG_TYPE_ERROR,       GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR,
    GL_DEBUG_TYPE_PORTABILITY, GL_DEBUG_TYPE_PERFORMANCE,         GL_DEBUG_TYPE_OTHER,
    GL_DEBUG_TYPE_MARKER,      GL_DEBUG_TYPE_PUSH_GROUP,          GL_DEBUG_TYPE_POP_GROUP};
constexpr std::array<GLenum, 4> severities{GL_DEBUG_SEVERITY_HIGH, GL_DEBUG_SEVERITY_MEDIUM, GL_DEBUG_SEVERITY_LOW,
                                           GL_DEBUG_SEVERITY_NOTIFICATION};

size_t position(std::span<const GLenum> list, GLenum value) { return std::ranges::find(list, value) - list.begin(); }

/// A bit for each member of `list` that `value` selects; none if it is not valid.
uint32_t selection(std::span<const GLenum> list, GLenum value) {
  const uint32_t all = (1U << list.size()) - 1;
  return value == GL_DONT_CARE ? all : (1U << position(list, value)) & all;
}

bool is_wanted(const DebugGroup& group, const DebugMessage& message) {
  const DebugFilter& filter = group.filters[position(sources, message.source)][position(types, message.type)];
  const auto exception = filter.by_id.find(message.id);
  return (exception == filter.by_id.end() ? filter.severities : exception->second) &
         selection(severities, message.severity);
}

void control(DebugFilter& filter, uint32_t chosen_severities, std::span<const GLuint> ids, bool enabled) {
  const auto apply = [&](uint8_t& bits) { bits = enabled ? bits | chosen_severities : bits & ~chosen_severities; };
  for (const GLuint id : ids) apply(filter.by_id[id]);
  if (!ids.empty()) return;
  apply(filter.severities);
  for (auto& [id, bits] : filter.by_id) apply(bits);
}

/// Validates what an application says in a message or a group.
std::optional<std::string> application_text(Context& ctx, GLenum source, GLsizei length, const GLchar* text) {
  if (source != GL_DEBUG_SOURCE_APPLICATION && source != GL_DEBUG_SOURCE_THIRD_PARTY) {
    ctx.invalid_enum("source for an application's message", source);
    return std::nullopt;
  }
  const size_t size = length >= 0 ? length : text ? std::strlen(text) : 0;
  if (size >= limits::debug_message_length) {
    ctx.invalid_value("the message has {} characters, and the limit is {}", size, limits::debug_message_length - 1);
    return std::nullopt;
  }
  return text ? std::string(text, size) : std::string();
}

}  // namespace

void emit_debug_message(Context& ctx, DebugMessage message) {
  DebugState& debug = ctx.debug;
  if (!debug.output || !is_wanted(debug.groups.back(), message)) return;
  message.text.resize(std::min<size_t>(message.text.size(), limits::debug_message_length - 1));
  if (debug.callback) {
    debug.callback(message.source, message.type, message.id, message.severity,
                   static_cast<GLsizei>(message.text.size()), message.text.c_str(), debug.user_data);
  } else if (debug.log.size() < limits::debug_logged_messages) {
    debug.log.push_back(std::move(message));
  }
}

void api::debug_message_callback(Context& ctx, GLDEBUGPROC callback, const void* user_data) {
  ctx.debug.callback = callback;
  ctx.debug.user_data = user_data;
}

void api::debug_message_control(Context& ctx, GLenum source, GLenum type, GLenum severity, GLsizei count,
                                const GLuint* ids, GLboolean enabled) {
  if (count < 0) return ctx.invalid_value("the count is negative");
  if (!selection(sources, source)) return ctx.invalid_enum("source", source);
  if (!selection(types, type)) return ctx.invalid_enum("type", type);
  if (!selection(severities, severity)) return ctx.invalid_enum("severity", severity);
  if (count > 0 && (source == GL_DONT_CARE || type == GL_DONT_CARE || severity != GL_DONT_CARE)) {
    return ctx.invalid_operation("a list of identifiers needs one source, one type and no severity");
  }
  for (const unsigned source_index : SetBits(selection(sources, source))) {
    for (const unsigned type_index : SetBits(selection(types, type))) {
      control(ctx.debug.groups.back().filters[source_index][type_index], selection(severities, severity),
              {ids, static_cast<size_t>(count)}, enabled);
    }
  }
}

void api::debug_message_insert(Context& ctx, GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                               const GLchar* text) {
  if (position(types, type) == types.size()) return ctx.invalid_enum("type", type);
  if (position(severities, severity) == severities.size()) return ctx.invalid_enum("severity", severity);
  if (auto checked = application_text(ctx, source, length, text)) {
    emit_debug_message(ctx, {source, type, id, severity, std::move(*checked)});
  }
}

GLuint api::get_debug_message_log(Context& ctx, GLuint count, GLsizei capacity, GLenum* out_sources, GLenum* out_types,
                                  GLuint* ids, GLenum* out_severities, GLsizei* lengths, GLchar* text) {
  if (text && capacity < 0) return ctx.fail(GL_INVALID_VALUE, "the size of the buffer is negative");
  GLuint taken = 0;
  for (auto& log = ctx.debug.log; taken < count && !log.empty(); log.pop_front(), ++taken) {
    const DebugMessage& message = log.front();
    const auto length = static_cast<GLsizei>(message.text.size() + 1);
    if (text) {
      if (length > capacity) break;
      text = std::copy_n(message.text.c_str(), length, text);
      capacity -= length;
    }
    if (out_sources) out_sources[taken] = message.source;
    if (out_types) out_types[taken] = message.type;
    if (ids) ids[taken] = message.id;
    if (out_severities) out_severities[taken] = message.severity;
    if (lengths) lengths[taken] = length;
  }
  return taken;
}

void api::push_debug_group(Context& ctx, GLenum source, GLuint id, GLsizei length, const GLchar* text) {
  auto checked = application_text(ctx, source, length, text);
  if (!checked) return;
  auto& groups = ctx.debug.groups;
  if (groups.size() == limits::debug_group_stack_depth) return ctx.error(GL_STACK_OVERFLOW, "the group stack is full");
  const DebugMessage message{source, GL_DEBUG_TYPE_PUSH_GROUP, id, GL_DEBUG_SEVERITY_NOTIFICATION, std::move(*checked)};
  groups.push_back({message, groups.back().filters});
  emit_debug_message(ctx, message);
}

void api::pop_debug_group(Context& ctx) {
  auto& groups = ctx.debug.groups;
  if (groups.size() == 1) return ctx.error(GL_STACK_UNDERFLOW, "no group has been pushed");
  DebugMessage message = std::move(groups.back().message);
  groups.pop_back();
  message.type = GL_DEBUG_TYPE_POP_GROUP;
  emit_debug_message(ctx, std::move(message));
}

}  // namespace lp::gl
