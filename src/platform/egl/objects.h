#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "platform/context.h"

namespace lp::platform::x11 {
class Connection;
}

/// EGL 1.5, as a GLVND vendor.
namespace lp::platform::egl {

/// The outcome of a call: EGL_SUCCESS, or what eglGetError will say.
using Error = EGLint;

/// Leaves `error` for eglGetError, and returns the zero of whatever type the call has.
struct Failure {
  template <typename Result>
  operator Result() const {
    return Result{};
  }
};
Failure fail(Error error);
inline EGLBoolean finish(Error error) { return error == EGL_SUCCESS ? EGL_TRUE : EGLBoolean(fail(error)); }

/// The objects behind one kind of handle. Handles are never used again, so a stale one is always an error.
template <typename Object>
class Handles {
 public:
  void* add(std::shared_ptr<Object> object);
  std::shared_ptr<Object> find(void* handle) const {
    const std::scoped_lock lock(object_mutex());
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }
  /// The object is returned so that it dies outside the lock.
  std::shared_ptr<Object> remove(void* handle) {
    const std::scoped_lock lock(object_mutex());
    auto node = objects_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }
  std::map<void*, std::shared_ptr<Object>> remove_all() {
    const std::scoped_lock lock(object_mutex());
    return std::exchange(objects_, {});
  }
  template <typename Predicate>
  bool any_of(Predicate predicate) const {
    const std::scoped_lock lock(object_mutex());
    return std::ranges::any_of(objects_, [&](const auto& entry) { return predicate(*entry.second); });
  }

 private:
  std::map<void*, std::shared_ptr<Object>> objects_;
};

void* new_handle();

template <typename Object>
void* Handles<Object>::add(std::shared_ptr<Object> object) {
  const std::scoped_lock lock(object_mutex());
  return objects_.emplace(new_handle(), std::move(object)).first->first;
}

struct Surface {
  std::shared_ptr<Drawable> drawable;
  uint32_t native = 0;  ///< The window or pixmap.
  EGLint render_buffer = EGL_BACK_BUFFER;
  EGLint mipmap_level = 0;
  bool mipmap_texture = false;
};

struct Sync {
  std::shared_ptr<pipe::Fence> fence;
};

/// It lives as long as the process, as EGL requires.
struct Display {
  EGLenum platform = EGL_PLATFORM_SURFACELESS_MESA;
  void* native = nullptr;
  int screen = -1;  ///< Negative for the default.

  std::atomic<bool> initialized = false;
  std::shared_ptr<x11::Connection> connection;  ///< Null on the platforms that have no windows.
  std::vector<Config> configs;                  ///< Made once, so that pointers to them stay valid.
  Handles<Context> contexts;
  Handles<Surface> surfaces;
  Handles<Sync> syncs;
  Handles<const gl::EglImage> images;

  /// Null if the handle is not one of this display's.
  const Config* find_config(EGLConfig handle) const;
};

/// Null, with the error set, unless the handle names an initialised display.
Display* find_display(EGLDisplay handle);

/// Looks in the display of the calling thread's context, and leaves the EGL error alone.
std::shared_ptr<const gl::EglImage> find_current_image(void* handle);

struct Attribute {
  EGLAttrib name;
  EGLAttrib value;
};

/// An attribute list of either width, or null. It is its own iterator, and reads no further than the loop goes: a list
/// that has a wrong attribute may well lack its end too.
class Attributes {
 public:
  explicit Attributes(const EGLint* list) : narrow_(list) {}
  explicit Attributes(const EGLAttrib* list) : wide_(list) {}

  bool empty() const { return (narrow_ == nullptr && wide_ == nullptr) || word(position_) == EGL_NONE; }
  Attributes begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }
  bool operator==(std::nullptr_t) const { return empty(); }
  Attribute operator*() const { return {word(position_), word(position_ + 1)}; }
  void operator++() { position_ += 2; }

 private:
  EGLAttrib word(size_t index) const { return wide_ != nullptr ? wide_[index] : narrow_[index]; }

  const EGLint* narrow_ = nullptr;
  const EGLAttrib* wide_ = nullptr;
  size_t position_ = 0;
};

/// The API that eglBindAPI chose on this thread.
EGLenum bound_api();
/// The display of the calling thread's context.
EGLDisplay current_display();

void add_display_configs(Display& display);

EGLDisplay get_platform_display(EGLenum platform, void* native, const EGLAttrib* list);
extern const char* const platform_extensions;

// The entry points, under the names that functions.def gives them.
#define LP_EGL_FUNCTION(name, function) decltype(::name) function;
#define LP_EGL_EXTENSION(name, function, owner) LP_EGL_FUNCTION(name, function)
#include "platform/egl/functions.def"
#undef LP_EGL_EXTENSION
#undef LP_EGL_FUNCTION

}  // namespace lp::platform::egl
