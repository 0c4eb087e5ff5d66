#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "gallium/pipe/screen.h"

/// All that a window system sees of the GL layer. Anything here may throw std::bad_alloc.
namespace lp::gl {

class Context;
class Drawable;
struct EglImage;

/// `es` is ES 2.0 and later.
enum class Api : uint8_t { compat, core, es, es1 };

/// The image behind one of the application's EGLImage handles, or null.
using ImageFinder = std::shared_ptr<const EglImage> (*)(void* handle);

struct ContextRequest {
  Api api = Api::compat;
  unsigned version = 10;  ///< The least that will do: ten times the major version, plus the minor.
  bool debug = false;
  bool forward_compatible = false;
  bool no_error = false;  ///< KHR_no_error. Calls are checked all the same, so a wrong one does no harm.
  bool robust_access = false;
  bool lose_context_on_reset = false;
  bool flush_on_release = true;
  Context* share = nullptr;
  ImageFinder find_image = nullptr;  ///< Null in a window system that has no images.
};

/// The version that contexts of an API report, as in ContextRequest::version.
unsigned highest_version(Api api);

struct ContextDeleter {
  void operator()(Context* context) const;
};
/// A context must not be current in another thread when it is destroyed.
using ContextPtr = std::unique_ptr<Context, ContextDeleter>;

/// Null if the version does not exist or is not supported. A core request below 3.2 gets a compatibility context,
/// and a forward-compatible one of 3.0 or 3.1 a core context. An ES request for 1.0 or 1.1 gets Api::es1.
/// The screen must outlive the context.
ContextPtr create_context(pipe::Screen& screen, const ContextRequest& request);

/// Flushes the calling thread's context, and replaces it. Null releases it. The drawables may both be null.
/// The caller sees to it that no context is current in two threads.
void make_current(Context* context, std::shared_ptr<Drawable> draw, std::shared_ptr<Drawable> read);
/// Leaves the calling thread with no context, and does not touch the one that it had: another thread has taken it.
void forget_current();

/// Copies the groups of state that glPushAttrib would save. `to` is not current.
void copy_attributes(Context& from, Context& to, unsigned groups);

/// Hands all that the context still holds back to the driver: call it before reading or presenting a drawable.
pipe::Context& submit(Context& context);
/// As glFlush and glFinish.
void flush(Context& context);
void finish(Context& context);

/// One image of a texture or renderbuffer.
struct ImageSource {
  enum class Kind : uint8_t { texture_2d, texture_cube, texture_3d, renderbuffer };

  Kind kind = Kind::texture_2d;
  uintptr_t name = 0;
  unsigned face = 0;
  intptr_t level = 0;
  intptr_t slice = 0;
};

enum class ExportError : uint8_t { none, unfit_object, no_such_level, already_shared };

/// Makes an EGLImage from an object of the context (EGL 1.5 section 3.9). Any thread may call it.
ExportError export_image(Context& context, const ImageSource& source, std::shared_ptr<const EglImage>& image);

using Proc = void (*)();
/// The same for every context. Null for a name that no version or extension of GL has.
Proc proc_address(std::string_view name);

}  // namespace lp::gl
