#pragma once

#include <memory>
#include <optional>

#include "mesa/frontend.h"
#include "platform/config.h"
#include "platform/drawable.h"
#include "platform/handles.h"

namespace lp::platform {

struct Version {
  int major = 1;
  int minor = 0;

  auto operator<=>(const Version&) const = default;  // NOLINT(modernize-use-nullptr): the 0 of its own <=>.
};

/// What a program asks of a context.
struct ContextRequest {
  bool es = false;
  bool core_profile = true;  ///< Only from 3.2 on.
  Version version;
  bool debug = false;
  bool forward_compatible = false;
  bool no_error = false;
  bool robust_access = false;
  bool lose_on_reset = false;
  bool flush_on_release = true;
  gl::ImageFinder find_image = nullptr;

  /// Whether Khronos has defined such a context.
  bool is_defined() const;
  /// The version that the context would report.
  Version granted_version() const;
  bool is_supported() const { return version <= granted_version(); }
  /// A context without errors cannot also promise to report or survive them.
  bool is_consistent() const { return !no_error || (!debug && !robust_access); }
  bool can_share_with(const ContextRequest& other) const {
    return lose_on_reset == other.lose_on_reset && no_error == other.no_error;
  }
};

/// The highest version of an API that the driver has.
Version supported_version(gl::Api api);
/// As GL_RENDERER.
const char* renderer_name();
/// A GL entry point by name, or null.
void* gl_function(const char* name);

/// Whether a drawable may be current in several threads at once. GLX allows it, and EGL does not.
enum class Sharing : uint8_t { allowed, refused };

enum class BindError : uint8_t { none, in_other_thread, window_gone };

/// A context of EGL, GLX or OSMesa. It lives on for as long as it is current, and a thread that ends releases it.
class Context : public std::enable_shared_from_this<Context> {
 public:
  /// The request must be supported. Without a config, the context can draw to drawables of any.
  Context(const ContextRequest& request, const Config* config, const Context* share);
  virtual ~Context();

  /// The calling thread's.
  static Context* current();
  /// Leaves the calling thread with no context.
  static void release_current();
  /// Takes the place of the calling thread's context. The drawables are both null or neither. An error changes nothing.
  BindError make_current(const std::shared_ptr<Drawable>& draw, const std::shared_ptr<Drawable>& read,
                         Sharing sharing = Sharing::allowed);

  /// Takes the context from whichever other thread has it, which must not be in a GL call.
  void take_from_other_thread();
  /// In any thread.
  bool is_current() const;

  const ContextRequest& request() const { return request_; }
  const std::optional<Config>& config() const { return config_; }
  const std::shared_ptr<Drawable>& draw() const { return binding_.draw; }
  const std::shared_ptr<Drawable>& read() const { return binding_.read; }

  gl::Context& gl() const { return *gl_; }

  // These four are for the current context.
  /// Submits the GL commands so far, and returns the queue that holds them.
  pipe::Context& submit();
  /// As glFlush.
  void flush();
  /// Returns when the window system has everything that was drawn. False if the window is gone.
  bool wait_gl();
  /// Takes in what the window system has done to the drawables. False if a window is gone.
  bool wait_native();

 private:
  struct Thread;
  struct Binding {
    const Thread* thread = nullptr;
    std::shared_ptr<Drawable> draw;
    std::shared_ptr<Drawable> read;
  };

  /// Under object_mutex(). Returns the binding that it replaces, so that its drawables die outside the lock.
  Binding rebind(Binding binding);
  void unbind();
  void fetch_pixmaps();
  /// Under object_mutex().
  static bool is_bound_elsewhere(const std::shared_ptr<Drawable>& drawable);
  static void forget_if_taken();

  ContextRequest request_;
  std::optional<Config> config_;
  gl::ContextPtr gl_;
  Binding binding_;  ///< Empty unless it is current.
};

/// Swaps through the current context, or through a queue of its own if the thread has none. False if the window is
/// gone. Outside `damage`, the picture is the same as at the last swap.
bool swap_buffers(Drawable& drawable, const Damage& damage = Damage(pipe::everywhere));

}  // namespace lp::platform
