#include "mesa/api/dispatch.h"

#include <stdexcept>

#include "mesa/context/robustness.h"
#include "mesa/hooks.h"

namespace lp::gl {
namespace {

bool is_closed(const Context& ctx, Entry entry, Gate gate) {
  return (ctx.gates[static_cast<size_t>(entry)] & ctx.mode & gate) != 0;
}

bool prepare_to_run(Context& ctx, Entry entry) {
  ctx.entry = entry;
  if (is_closed(ctx, entry, gate_begin_end)) {
    return ctx.fail(GL_INVALID_OPERATION, "not allowed between glBegin and glEnd");
  }
  if (is_closed(ctx, entry, gate_batched)) flush_vertices(ctx);
  return true;
}

}  // namespace

bool admit(Context& ctx, const Call& call) {
  ctx.entry = call.entry;
  if (is_closed(ctx, call.entry, gate_lost)) return admit_when_lost(ctx, call);
  if (is_closed(ctx, call.entry, gate_unsupported)) {
    return ctx.fail(GL_INVALID_OPERATION, "not part of this context's version, profile or extensions");
  }
  if (is_closed(ctx, call.entry, gate_compiling) && !record_call(ctx, call)) return false;
  return prepare_to_run(ctx, call.entry);
}

void execute(Context& ctx, const Call& call) {
  if (prepare_to_run(ctx, call.entry)) call.invoker(ctx, call.body, call.arguments.data());
}

void report_exception(Context& ctx) noexcept {
  // The call may have stopped halfway through sending state to the driver.
  ctx.dirty = DirtySet::all();
  try {
    throw;
  } catch (const std::length_error& limit) {
    ctx.error(GL_OUT_OF_MEMORY, "{}", limit.what());
  } catch (const std::exception&) {
    ctx.error(GL_OUT_OF_MEMORY, "there is not enough memory");
  }
}

}  // namespace lp::gl
