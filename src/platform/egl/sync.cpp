// Fences (EGL 1.5 section 3.8.1), and the syncs that the application signals (EGL_KHR_reusable_sync).

#include <chrono>
#include <condition_variable>

#include "platform/egl/objects.h"

namespace lp::platform::egl {

class Sync {
 public:
  /// Without a fence it is reusable.
  explicit Sync(std::shared_ptr<pipe::Fence> fence) : fence_(std::move(fence)) {}

  bool is_fence() const { return fence_ != nullptr; }

  /// Returns whether it was signalled.
  bool wait(EGLTime nanoseconds) {
    if (!fence_) return wait_for_signal(nanoseconds);
    // Waiting does the work, so a thread that is willing to wait at all sees it through.
    if (nanoseconds != 0) fence_->wait();
    return fence_->is_done();
  }

  void set_signalled(bool signalled) {
    const std::scoped_lock lock(mutex_);
    signalled_ = signalled;
    if (!signalled) return;
    ++signals_;
    changed_.notify_all();
  }

 private:
  bool wait_for_signal(EGLTime nanoseconds) {
    // The clock has no room for EGL_FOREVER.
    constexpr EGLTime century = std::chrono::nanoseconds(std::chrono::years(100)).count();
    std::unique_lock lock(mutex_);
    // A signal releases the threads that wait, even if it is taken back before they wake.
    return changed_.wait_for(lock, std::chrono::nanoseconds(std::min(nanoseconds, century)),
                             [this, before = signals_] { return signalled_ || signals_ != before; });
  }

  std::shared_ptr<pipe::Fence> fence_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool signalled_ = false;
  uint64_t signals_ = 0;
};

namespace {

/// Null, with the error set, unless both handles are good.
std::shared_ptr<Sync> find_sync(EGLDisplay display_handle, EGLSync handle) {
  const Display* display = find_display(display_handle);
  if (display == nullptr) return nullptr;
  auto sync = display->syncs.find(handle);
  if (!sync) fail(EGL_BAD_PARAMETER);
  return sync;
}

EGLSync make_sync(EGLDisplay handle, EGLenum type, const Attributes& attributes, Error unknown_type) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_NO_SYNC;
  if (type != EGL_SYNC_FENCE && type != EGL_SYNC_REUSABLE_KHR) return fail(unknown_type);
  if (!attributes.empty()) return fail(EGL_BAD_ATTRIBUTE);
  if (type == EGL_SYNC_REUSABLE_KHR) return display->syncs.add(new_handle(), std::make_shared<Sync>(nullptr));
  Context* context = Context::current();
  if (context == nullptr || current_display() != handle) return fail(EGL_BAD_MATCH);
  context->flush();  // The fence also covers the copies out to pixmaps and dma-bufs.
  return display->syncs.add(new_handle(), std::make_shared<Sync>(context->submit().flush()));
}

}  // namespace

void destroy_all_syncs(Display& display) {
  for (const auto& [handle, sync] : display.syncs.remove_all()) sync->set_signalled(true);
}

EGLSync create_sync(EGLDisplay handle, EGLenum type, const EGLAttrib* list) {
  return make_sync(handle, type, Attributes(list), EGL_BAD_PARAMETER);
}

EGLSync create_sync_khr(EGLDisplay handle, EGLenum type, const EGLint* list) {
  return make_sync(handle, type, Attributes(list), EGL_BAD_ATTRIBUTE);
}

EGLBoolean destroy_sync(EGLDisplay handle, EGLSync sync_handle) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  const auto sync = display->syncs.remove(sync_handle);
  if (!sync) return fail(EGL_BAD_PARAMETER);
  sync->set_signalled(true);
  return EGL_TRUE;
}

EGLBoolean signal_sync(EGLDisplay display, EGLSync handle, EGLenum mode) {
  const auto sync = find_sync(display, handle);
  if (!sync) return EGL_FALSE;
  if (sync->is_fence()) return fail(EGL_BAD_MATCH);
  if (mode != EGL_SIGNALED && mode != EGL_UNSIGNALED) return fail(EGL_BAD_ATTRIBUTE);
  sync->set_signalled(mode == EGL_SIGNALED);
  return EGL_TRUE;
}

EGLint client_wait_sync(EGLDisplay display, EGLSync handle, EGLint flags, EGLTime timeout) {
  const auto sync = find_sync(display, handle);
  if (!sync) return EGL_FALSE;
  const bool flushes = (flags & EGL_SYNC_FLUSH_COMMANDS_BIT) != 0 && !sync->is_fence();  // Making a fence flushed.
  if (flushes && Context::current() != nullptr) Context::current()->flush();
  return sync->wait(timeout) ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;
}

/// Contexts wait for each other's submitted work by themselves, so a fence needs only the checks.
EGLBoolean wait_sync(EGLDisplay display, EGLSync handle, EGLint flags) {
  const auto sync = find_sync(display, handle);
  if (!sync) return EGL_FALSE;
  if (Context::current() == nullptr) return fail(EGL_BAD_MATCH);
  if (flags != 0) return fail(EGL_BAD_PARAMETER);
  if (!sync->is_fence()) sync->wait(EGL_FOREVER);
  return EGL_TRUE;
}

EGLint wait_sync_khr(EGLDisplay display, EGLSync handle, EGLint flags) {
  return static_cast<EGLint>(wait_sync(display, handle, flags));
}

EGLBoolean get_sync_attrib(EGLDisplay display, EGLSync handle, EGLint name, EGLAttrib* value) {
  const auto sync = find_sync(display, handle);
  if (!sync) return EGL_FALSE;
  if (value == nullptr) return fail(EGL_BAD_PARAMETER);
  switch (name) {
    case EGL_SYNC_TYPE: *value = sync->is_fence() ? EGL_SYNC_FENCE : EGL_SYNC_REUSABLE_KHR; break;
    case EGL_SYNC_STATUS: *value = sync->wait(0) ? EGL_SIGNALED : EGL_UNSIGNALED; break;
    case EGL_SYNC_CONDITION:
      if (!sync->is_fence()) return fail(EGL_BAD_MATCH);
      *value = EGL_SYNC_PRIOR_COMMANDS_COMPLETE;
      break;
    default: return fail(EGL_BAD_ATTRIBUTE);
  }
  return EGL_TRUE;
}

EGLBoolean get_sync_attrib_khr(EGLDisplay display, EGLSync handle, EGLint name, EGLint* value) {
  EGLAttrib wide = 0;
  if (get_sync_attrib(display, handle, name, value != nullptr ? &wide : nullptr) == EGL_FALSE) return EGL_FALSE;
  *value = static_cast<EGLint>(wide);
  return EGL_TRUE;
}

}  // namespace lp::platform::egl
