#include "platform/context.h"

#include <pthread.h>

#include <array>
#include <new>
#include <string>
#include <utility>

#include "gallium/lanepipe/screen.h"
#include "util/per_thread.h"

namespace lp::platform {
namespace {

gl::ContextRequest translate(const ContextRequest& request) {
  const gl::Api desktop = request.core_profile ? gl::Api::core : gl::Api::compat;
  return {.api = request.es ? gl::Api::es : desktop,
          .version = static_cast<unsigned>(request.version.major * 10 + request.version.minor),
          .debug = request.debug,
          .forward_compatible = request.forward_compatible,
          .no_error = request.no_error,
          .robust_access = request.robust_access,
          .lose_context_on_reset = request.lose_on_reset,
          .flush_on_release = request.flush_on_release,
          .find_image = request.find_image};
}

}  // namespace

std::mutex& object_mutex() {
  static std::mutex mutex;
  // The child of a fork must not inherit a lock that another thread held.
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

bool ContextRequest::is_defined() const {
  constexpr std::array desktop_minors{5, 1, 3, 6};  // The last of each major version.
  constexpr std::array es_minors{1, 0, 2, -1};
  if (version.major < 1 || version.major > 4 || version.minor < 0) return false;
  if (forward_compatible && (es || version.major < 3)) return false;
  return version.minor <= (es ? es_minors : desktop_minors)[version.major - 1];
}

Version ContextRequest::granted_version() const {
  return supported_version(es && version.major == 1 ? gl::Api::es1 : translate(*this).api);
}

Version supported_version(gl::Api api) {
  const auto version = static_cast<int>(gl::highest_version(api));
  return {version / 10, version % 10};
}

const char* renderer_name() {
  static const auto& name = *new std::string(driver::screen().name());
  return name.c_str();
}

void* gl_function(const char* name) { return reinterpret_cast<void*>(gl::proc_address(name)); }

Context::Context(const ContextRequest& request, const Config* config, const Context* share) : request_(request) {
  if (config != nullptr) config_ = *config;
  gl::ContextRequest wanted = translate(request);
  wanted.share = share != nullptr ? share->gl_.get() : nullptr;
  gl_ = gl::create_context(driver::screen(), wanted);
}

Context::~Context() = default;

/// A thread that has made a context current.
struct Context::Thread {
  Thread() { self = this; }
  /// Nothing is flushed: the window, or the buffer of OSMesa, may be gone by now.
  ~Thread() {
    forget_if_taken();
    gl::forget_current();
    if (context) context->unbind();
    self = nullptr;
  }

  static inline constinit thread_local Thread* self = nullptr;
  std::shared_ptr<Context> context;  ///< Even if another thread has taken it since.
};

Context* Context::current() { return Thread::self != nullptr ? Thread::self->context.get() : nullptr; }

bool Context::is_current() const {
  const std::scoped_lock lock(object_mutex());
  return binding_.thread != nullptr;
}

Context::Binding Context::rebind(Binding binding) {
  if (binding.draw) ++binding.draw->bindings, ++binding.read->bindings;
  if (draw()) --draw()->bindings, --read()->bindings;
  return std::exchange(binding_, std::move(binding));
}

void Context::unbind() {
  Binding replaced;
  const std::scoped_lock lock(object_mutex());
  replaced = rebind({});
}

bool Context::is_bound_elsewhere(const std::shared_ptr<Drawable>& drawable) {
  const Context* own = current();
  const int here = own != nullptr ? (own->draw() == drawable) + (own->read() == drawable) : 0;
  return drawable && drawable->bindings > here;
}

void Context::take_from_other_thread() {
  forget_if_taken();
  if (current() != this) unbind();
}

void Context::forget_if_taken() {
  std::shared_ptr<Context> taken;
  const std::scoped_lock lock(object_mutex());
  if (current() == nullptr || current()->binding_.thread == Thread::self) return;
  taken = std::move(Thread::self->context);
  gl::forget_current();
}

void Context::release_current() {
  forget_if_taken();
  if (current() == nullptr) return;
  gl::make_current(nullptr, nullptr, nullptr);
  std::exchange(Thread::self->context, nullptr)->unbind();
}

BindError Context::make_current(const std::shared_ptr<Drawable>& draw, const std::shared_ptr<Drawable>& read,
                                Sharing sharing) {
  if (draw && !(draw->is_usable() && (read == draw || read->is_usable()))) return BindError::window_gone;
  Thread& thread = per_thread<Thread>();
  forget_if_taken();
  Binding replaced;
  {
    const std::scoped_lock lock(object_mutex());
    const bool is_taken = binding_.thread != nullptr && binding_.thread != &thread;
    const bool would_share = is_bound_elsewhere(draw) || is_bound_elsewhere(read);
    if (is_taken || (would_share && sharing == Sharing::refused)) return BindError::in_other_thread;
    replaced = rebind({&thread, draw, read});
  }
  gl::make_current(gl_.get(), draw, read);
  const std::shared_ptr<Context> previous = std::exchange(thread.context, shared_from_this());
  if (previous && previous.get() != this) previous->unbind();
  try {
    fetch_pixmaps();
  } catch (const std::bad_alloc&) {
    // It is too late to fail: the loader would take the context before for the current one.
  }
  return BindError::none;
}

void Context::fetch_pixmaps() {
  if (draw()) draw()->fetch_native(submit());
  if (read() != draw()) read()->fetch_native(submit());
}

pipe::Context& Context::submit() { return gl::submit(*gl_); }

void Context::flush() { gl::flush(*gl_); }

bool Context::wait_gl() {
  gl::finish(*gl_);
  return !draw() || draw()->is_usable();
}

bool Context::wait_native() {
  if (!draw()) return true;
  flush();
  const bool can_draw = draw()->is_usable();
  const bool can_read = read() == draw() || read()->is_usable();
  fetch_pixmaps();
  return can_draw && can_read;
}

bool swap_buffers(Drawable& drawable, const Damage& damage) {
  Context* context = Context::current();
  if (context == nullptr) return drawable.swap(*driver::screen().create_context(), damage);
  // The flush comes second, so that each tile is copied out as it is drawn, while it is in the cache.
  const bool shown = drawable.swap(context->submit(), damage);
  context->flush();
  return shown;
}

}  // namespace lp::platform
