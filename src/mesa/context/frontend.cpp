#include "mesa/frontend.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "mesa/api/dispatch.h"
#include "mesa/api/lookup.h"
#include "mesa/context/objects.h"
#include "mesa/context/robustness.h"
#include "mesa/framebuffer/drawable.h"
#include "mesa/hooks.h"
#include "mesa/state/state.h"
#include "util/float_mode.h"

namespace lp::gl {

[[gnu::tls_model("initial-exec")]] constinit thread_local Context* current_context = nullptr;

namespace {

bool version_exists(Api api, unsigned version) {
  constexpr auto desktop =
      std::to_array<uint8_t>({10, 11, 12, 13, 14, 15, 20, 21, 30, 31, 32, 33, 40, 41, 42, 43, 44, 45, 46});
  constexpr auto es = std::to_array<uint8_t>({10, 11, 20, 30, 31, 32});
  const auto versions = api >= Api::es ? std::span<const uint8_t>(es) : desktop;
  return std::ranges::find(versions, version) != versions.end();
}

/// Profiles begin with 3.2. Before that, only forward compatibility takes the deprecated features away.
Api api_for(const ContextRequest& request) {
  if (request.api >= Api::es) return request.version < 20 ? Api::es1 : Api::es;
  if (request.version >= 32) return request.api;
  return request.forward_compatible ? Api::core : Api::compat;
}

void fit_viewport_to_first_drawable(Context& ctx) {
  if (!ctx.draw_drawable || std::exchange(ctx.has_had_drawable, true)) return;
  fit_viewports(ctx, static_cast<GLint>(ctx.draw_drawable->width()), static_cast<GLint>(ctx.draw_drawable->height()));
}

/// Other contexts may draw to the same drawables next, so the work is submitted even if no flush is wanted.
/// A context can always be released: what fails here is an error of its own.
void flush_for_release(Context& ctx) try {
  submit(ctx).flush();
  if (ctx.request.flush_on_release) flush_front_buffer(ctx);
} catch (const std::exception&) {
  report_exception(ctx);
}

}  // namespace

unsigned highest_version(Api api) { return api_versions[static_cast<size_t>(api)]; }

void ContextDeleter::operator()(Context* context) const {
  if (current_context == context) current_context = nullptr;
  delete context;
}

ContextPtr create_context(pipe::Screen& screen, const ContextRequest& request) {
  if (!version_exists(request.api, request.version)) return nullptr;
  if (request.forward_compatible && (request.api >= Api::es || request.version < 30)) return nullptr;
  ContextRequest granted = request;
  granted.api = api_for(request);
  return ContextPtr(new Context(screen, granted));
}

void make_current(Context* context, std::shared_ptr<Drawable> draw, std::shared_ptr<Drawable> read) {
  Context* const previous = current_context;
  if (previous == context && (!context || (context->draw_drawable == draw && context->read_drawable == read))) return;
  if (previous) flush_for_release(*previous);
  if (previous && previous != context) {
    previous->draw_drawable = previous->read_drawable = nullptr;
    update_window_framebuffers(*previous);
  }
  current_context = context;
  if (!context) return;
  context->draw_drawable = std::move(draw);
  context->read_drawable = std::move(read);
  update_window_framebuffers(*context);
  context->dirty.set(Dirty::framebuffer);
  notice_shared_changes(*context);
  fit_viewport_to_first_drawable(*context);
}

void forget_current() { current_context = nullptr; }

pipe::Context& submit(Context& context) {
  const StandardFloatMode float_mode;
  if ((context.mode & gate_batched) && !(context.mode & gate_begin_end)) flush_vertices(context);
  return *context.pipe;
}

void flush(Context& context) {
  submit(context).flush();
  flush_front_buffer(context);
  notice_faults(context);
}

void finish(Context& context) {
  submit(context).flush()->wait();
  flush_front_buffer(context);
  notice_faults(context);
}

}  // namespace lp::gl
