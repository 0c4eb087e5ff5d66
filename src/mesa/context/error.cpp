#include <new>
#include <string>
#include <utility>

#include "mesa/api/lookup.h"
#include "mesa/context/debug.h"
#include "mesa/context/robustness.h"
#include "mesa/context_api.h"
#include "util/log.h"
#include "util/options.h"

namespace lp::gl {

void Context::raise(GLenum error, const char* message, fmt::format_args args) {
  if (pending_error == GL_NO_ERROR || (request.no_error && error == GL_OUT_OF_MEMORY)) pending_error = error;
  const bool printed = lp::debug(Debug::errors);
  if (!printed && !debug.output) return;
  try {
    const std::string text = fmt::format("{} in {}: {}", Enum{error}, entry_name(entry), fmt::vformat(message, args));
    if (printed) log(text);
    emit_debug_message(*this, {GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, error, GL_DEBUG_SEVERITY_HIGH, text});
  } catch (const std::bad_alloc&) {
    // The error code is what matters, and it is recorded.
  }
}

void Context::invalid_enum(const char* what, GLenum value) { fail_enum(what, value); }

Failure Context::fail_enum(const char* what, GLenum value) {
  return fail(GL_INVALID_ENUM, "{} is not a valid {}", Enum{value}, what);
}

GLenum api::get_error(Context& ctx) {
  notice_faults(ctx);
  const GLenum error = std::exchange(ctx.pending_error, GL_NO_ERROR);
  return ctx.request.no_error && error != GL_OUT_OF_MEMORY ? GL_NO_ERROR : error;
}

}  // namespace lp::gl
