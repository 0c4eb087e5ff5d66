#include "mesa/context/robustness.h"

#include <utility>

#include "mesa/api/dispatch.h"

namespace lp::gl {
namespace {

/// So that no program polls for ever.
void answer_poll(const Call& call) {
  if (call.entry != Entry::glGetSynciv && call.entry != Entry::glGetQueryObjectuiv) return;
  const auto name = from_argument<GLenum>(call.arguments[1]);
  Results out(from_argument<void*>(call.arguments.back()), ValueType::uint32);
  if (call.entry == Entry::glGetQueryObjectuiv) {
    if (name == GL_QUERY_RESULT_AVAILABLE) out.put(GL_TRUE);
  } else if (name == GL_SYNC_STATUS && from_argument<GLsizei>(call.arguments[2]) > 0) {
    out.put(GL_SIGNALED);
  }
}

}  // namespace

bool check_capacity(Context& ctx, const Results& out, size_t count, Capacity capacity) {
  const bool is_wide = out.type == ValueType::float64 || out.type == ValueType::int64 || out.type == ValueType::uint64;
  const size_t bytes = count * (is_wide ? sizeof(GLint64) : sizeof(GLint));
  return !capacity || std::cmp_less_equal(bytes, *capacity) ||
         ctx.fail(GL_INVALID_OPERATION, "the result has {} bytes, but there is room for {}", bytes, *capacity);
}

void notice_faults(Context& ctx) {
  const pipe::Fault fault = ctx.pipe->take_fault();
  if (fault == pipe::Fault::none || (ctx.mode & gate_lost)) return;
  if (fault == pipe::Fault::out_of_memory) return ctx.error(GL_OUT_OF_MEMORY, "earlier work ran out of memory");
  ctx.mode |= gate_lost;
  if (ctx.request.lose_context_on_reset) ctx.pending_reset = GL_GUILTY_CONTEXT_RESET;
  ctx.error(GL_CONTEXT_LOST, "a draw ran for longer than LANEPIPE_TIMEOUT_MS");
}

/// The reset is over as soon as it is told: a new context may be made at once.
GLenum take_reset_status(Context& ctx) {
  notice_faults(ctx);
  return std::exchange(ctx.pending_reset, GL_NO_ERROR);
}

bool admit_when_lost(Context& ctx, const Call& call) {
  if (call.entry == Entry::glGetError || call.entry == Entry::glGetGraphicsResetStatus ||
      call.entry == Entry::glGetGraphicsResetStatusARB) {
    return true;
  }
  answer_poll(call);
  return ctx.fail(GL_CONTEXT_LOST, "the context was lost in a reset");
}

}  // namespace lp::gl
