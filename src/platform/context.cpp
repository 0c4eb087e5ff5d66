#include "platform/context.h"

#include <pthread.h>

#include <array>
#include <string>
#include <utility>

#include "gallium/lanepipe/screen.h"

namespace lp::platform {
namespace {

constinit thread_local Context* bound = nullptr;

const void* this_thread() { return static_cast<const void*>(&bound); }

gl::ContextRequest translate(const ContextRequest& request) {
  const bool core = (request.core_profile && request.version >= Version{3, 2}) || request.forward_compatible;
  return {.api = request.es                     ? gl::Api::es
                 : request.core_profile && core ? gl::Api::core
                                                : gl::Api::compat,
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

bool ContextRequest::is_supported() const { return version <= supported_version(translate(*this).api); }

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

Context* Context::current() { return bound; }

Context::Binding Context::rebind(Binding binding) {
  const std::scoped_lock lock(object_mutex());
  return std::exchange(binding_, std::move(binding));
}

bool Context::is_current() const {
  const std::scoped_lock lock(object_mutex());
  return binding_.self != nullptr;
}

void Context::take_from_other_thread() {
  std::unique_lock lock(object_mutex());
  if (binding_.thread == this_thread()) return;
  const Binding taken = std::exchange(binding_, {});
  lock.unlock();
}

void Context::forget_if_taken() {
  const std::scoped_lock lock(object_mutex());
  if (bound == nullptr || bound->binding_.thread == this_thread()) return;
  bound = nullptr;
  gl::forget_current();
}

void Context::release_current() {
  forget_if_taken();
  if (bound == nullptr) return;
  gl::make_current(nullptr, nullptr, nullptr);
  std::exchange(bound, nullptr)->rebind({});
}

bool Context::make_current(const std::shared_ptr<Drawable>& draw, const std::shared_ptr<Drawable>& read) {
  if (draw) draw->synchronize();
  if (read != draw) read->synchronize();
  forget_if_taken();
  if (bound != this) {
    const std::scoped_lock lock(object_mutex());
    if (binding_.self) return false;
    binding_.self = shared_from_this();
  }
  gl::make_current(gl_.get(), draw, read);
  if (Context* previous = std::exchange(bound, this); previous != nullptr && previous != this) previous->rebind({});
  rebind({shared_from_this(), this_thread(), draw, read});
  if (draw) draw->fetch_native(submit());
  if (read != draw) read->fetch_native(submit());
  return true;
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
  bool usable = true;
  for (Drawable* drawable : {draw().get(), read() != draw() ? read().get() : nullptr}) {
    if (drawable == nullptr) continue;
    usable = drawable->is_usable() && usable;
    drawable->fetch_native(submit());
  }
  return usable;
}

bool swap_buffers(Drawable& drawable, const pipe::Rect& damage) {
  if (bound == nullptr) return drawable.swap(*driver::screen().create_context(), damage);
  bound->flush();
  return drawable.swap(bound->submit(), damage);
}

}  // namespace lp::platform
