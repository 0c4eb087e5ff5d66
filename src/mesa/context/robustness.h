#pragma once

#include <cstddef>
#include <optional>

#include "mesa/api/call.h"
#include "mesa/api/values.h"

/// Resets and bounded queries: GL 4.6 section 2.3.2 and ARB_robustness.
namespace lp::gl {

/// The bytes that the application has for a result, if it says.
using Capacity = std::optional<GLsizei>;

/// Raises the error if `count` values do not fit.
bool check_capacity(Context& ctx, const Results& out, size_t count, Capacity capacity);

/// Turns what has gone wrong with queued work into an error or a reset.
void notice_faults(Context& ctx);
GLenum take_reset_status(Context& ctx);
/// The gate of a context that is lost. Returns whether the call is to run.
bool admit_when_lost(Context& ctx, const Call& call);

}  // namespace lp::gl
