#include "mesa/context/get.h"

#include <utility>

#include "mesa/api/lookup.h"
#include "mesa/context/substitution.h"
#include "mesa/context_api.h"
#include "mesa/legacy/immediate/named_arrays.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

/// Runs `command` with the index that the rows are to see: none, if the index selects a texture unit.
template <typename Command>
void at_index(Context& ctx, GLenum pname, int64_t index, const Command& command) {
  if (index == no_index) return command(index);
  if (!ctx.is_es() && is_per_unit(pname)) {
    if (!check_index(ctx, index, limits::combined_texture_units)) return;
    const Substitution<unsigned> unit(ctx.textures.active_unit, index);
    command(no_index);
  } else if (ctx.is_compat() && belongs_to_texcoord_array(pname)) {
    if (const auto unit = select_client_unit(ctx, index, GL_INVALID_VALUE)) command(no_index);
  } else {
    command(index);
  }
}

/// Writes nothing after an error, even one that an earlier error hides.
void get_enable_value(Context& ctx, GLenum cap, int64_t index, Results& out) {
  bool on = false;
  const GLenum earlier_error = std::exchange(ctx.pending_error, GL_NO_ERROR);
  if (!get_enable(ctx, cap, index, on)) ctx.invalid_enum("parameter name", cap);
  if (ctx.pending_error == GL_NO_ERROR) out.put(on);
  if (earlier_error != GL_NO_ERROR) ctx.pending_error = earlier_error;
}

}  // namespace

void get_values(Context& ctx, GLenum pname, int64_t index, Results& out) {
  at_index(ctx, pname, index, [&](int64_t row_index) {
    if (!get_state(ctx, pname, row_index, out)) get_enable_value(ctx, pname, row_index, out);
  });
}

bool is_enabled_at(Context& ctx, GLenum cap, int64_t index) {
  bool on = false;
  at_index(ctx, cap, index, [&](int64_t row_index) {
    if (!get_enable(ctx, cap, row_index, on)) ctx.invalid_enum("capability", cap);
  });
  return on;
}

void set_enabled_at(Context& ctx, GLenum cap, int64_t index, bool on) {
  at_index(ctx, cap, index, [&](int64_t row_index) {
    if (!set_enable(ctx, cap, row_index, on)) ctx.invalid_enum("capability", cap);
  });
}

void api::get_pointerv(Context& ctx, GLenum pname, void** params) {
  const void* pointer = nullptr;
  if (!get_pointer(ctx, pname, no_index, pointer)) return ctx.invalid_enum("pointer name", pname);
  if (params) *params = const_cast<void*>(pointer);
}

GLint context_flags(const Context& ctx) {
  return (ctx.request.forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0) |
         (ctx.request.debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) |
         (ctx.request.no_error ? GL_CONTEXT_FLAG_NO_ERROR_BIT : 0) |
         (ctx.request.robust_access ? GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT : 0);
}

}  // namespace lp::gl
