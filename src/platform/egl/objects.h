#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "platform/context.h"
#include "platform/window_system.h"

/// EGL 1.5, as a GLVND vendor.
namespace lp::platform::egl {

/// The outcome of a call: EGL_SUCCESS, or what eglGetError will say.
using Error = EGLint;

/// Leaves `error` for eglGetError.
Zero fail(Error error);
inline EGLBoolean finish(Error error) { return error == EGL_SUCCESS ? EGL_TRUE : EGLBoolean(fail(error)); }

/// Handles are never used again, so a stale one is always an error.
void* new_handle();

struct Surface {
  std::shared_ptr<Drawable> drawable;
  uintptr_t native = 0;  ///< The window or pixmap.
  EGLint render_buffer = EGL_BACK_BUFFER;
  EGLint texture_format = EGL_NO_TEXTURE;
  EGLint mipmap_level = 0;
  bool mipmap_texture = false;
  // Since the last swap, for EGL_KHR_partial_update.
  bool age_was_read = false;
  bool damage_was_set = false;

  /// By the calling thread's context.
  bool is_drawn_to() const { return Context::current() != nullptr && Context::current()->draw() == drawable; }
};

class Sync;

/// It lives as long as the process, as EGL requires.
struct Display {
  EGLenum platform = EGL_PLATFORM_SURFACELESS_MESA;
  void* native = nullptr;
  int screen = -1;  ///< Negative for the default.

  std::atomic<bool> initialized = false;
  std::shared_ptr<WindowSystem> connection;  ///< While it is initialised. Read it through window_system().
  std::vector<Config> configs;               ///< The address of each is its EGLConfig.
  std::string extensions;
  Handles<Context> contexts;
  Handles<Surface> surfaces;
  Handles<Sync> syncs;
  Handles<const gl::EglImage> images;

  /// Never null, even if another thread terminates the display.
  std::shared_ptr<WindowSystem> window_system() const;
  /// Null if the handle is not one of this display's.
  const Config* find_config(EGLConfig handle) const;
};

/// Null, with the error set, unless the handle names an initialised display.
Display* find_display(EGLDisplay handle);
/// Null, with the error set, unless both handles are good.
std::shared_ptr<Surface> find_surface(EGLDisplay display_handle, EGLSurface handle);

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

inline bool is_one_of(EGLAttrib value, std::initializer_list<EGLAttrib> choices) {
  return std::ranges::count(choices, value) != 0;
}

/// Copies as much of a list as there is room for, and counts it. Without room, it counts the whole.
template <typename Out, typename In>
EGLBoolean hand_over(std::span<const In> list, Out* room, EGLint capacity, EGLint* count) {
  if (count == nullptr) return fail(EGL_BAD_PARAMETER);
  *count = static_cast<EGLint>(list.size());
  if (room == nullptr) return EGL_TRUE;
  *count = std::clamp(capacity, 0, *count);
  std::copy_n(list.begin(), *count, room);
  return EGL_TRUE;
}

std::vector<Config> make_configs(const WindowSystem& system);
inline bool can_bind_to_texture(const Config& config) { return config.samples == 0 && config.has_8_bit_color(); }
/// Wakes the threads that wait for them.
void destroy_all_syncs(Display& display);
Error import_dma_buf(const Attributes& attributes, std::shared_ptr<const gl::EglImage>& image);

EGLDisplay get_platform_display(EGLenum platform, void* native, const EGLAttrib* list);
extern const char* const platform_extensions;

// The entry points, under the names that functions.def gives them.
#define LP_EGL_FUNCTION(name, function) decltype(::name) function;
#define LP_EGL_EXTENSION(name, function, owner) LP_EGL_FUNCTION(name, function)
#include "platform/egl/functions.def"
#undef LP_EGL_EXTENSION
#undef LP_EGL_FUNCTION

}  // namespace lp::platform::egl
