// The functions of <GL/osmesa.h>.

#include "platform/context.h"

#include <new>
#include <utility>

#include "gallium/lanepipe/screen.h"
#include "gallium/pipe/limits.h"
#include "platform/entry_table.h"
#include "platform/osmesa/buffer.h"
#include "platform/osmesa/lookup.h"

namespace lp::platform::osmesa {
namespace {

struct MemoryContext final : Context {
  MemoryContext(const ContextRequest& request, const Config& config, const Context* share, GLenum format)
      : Context(request, &config, share), format(format) {}

  GLenum format;
  std::shared_ptr<Buffer> buffer = std::make_shared<Buffer>();
  std::shared_ptr<Drawable> drawable;  ///< It keeps its pixels for as long as the type stays the same.
};

Handles<MemoryContext>& contexts() {
  static auto& all = *new Handles<MemoryContext>;  // Programs call OSMesa from their exit handlers.
  return all;
}

MemoryContext* current_context() { return dynamic_cast<MemoryContext*>(Context::current()); }

struct Attributes {
  ContextRequest request{.core_profile = false};
  Config config;
  GLenum format = OSMESA_RGBA;

  /// False for a name or value that means nothing.
  bool read(int name, int value) {
    switch (name) {
      case OSMESA_FORMAT: format = value; return is_format(format);
      case OSMESA_DEPTH_BITS: config.depth_bits = value > 16 ? 24 : value > 0 ? 16 : 0; return value >= 0;
      case OSMESA_STENCIL_BITS: config.stencil_bits = value > 0 ? 8 : 0; return value >= 0;
      case OSMESA_ACCUM_BITS: config.accum = value > 0; return value >= 0;
      case OSMESA_CONTEXT_MAJOR_VERSION: request.version.major = value; return true;
      case OSMESA_CONTEXT_MINOR_VERSION: request.version.minor = value; return true;
      case OSMESA_PROFILE:
        request.core_profile = value == OSMESA_CORE_PROFILE;
        return request.core_profile || value == OSMESA_COMPAT_PROFILE;
      default: return false;
    }
  }
};

OSMesaContext create_context_attribs(const int* list, OSMesaContext share_handle) {
  Attributes attributes;
  for (; list != nullptr && *list != 0; list += 2) {
    if (!attributes.read(list[0], list[1])) return nullptr;
  }
  ContextRequest& request = attributes.request;
  if (!request.is_defined() || !request.is_supported()) return nullptr;
  // Unlike in GLX and EGL, the profile counts whatever the version.
  if (request.core_profile) request.version = std::max(request.version, Version{3, 2});
  const auto share = contexts().find(share_handle);
  if (share_handle != nullptr && !share) return nullptr;
  const auto context = std::make_shared<MemoryContext>(request, attributes.config, share.get(), attributes.format);
  return static_cast<OSMesaContext>(contexts().add(context.get(), context));
}

OSMesaContext create_context_ext(GLenum format, GLint depth, GLint stencil, GLint accum, OSMesaContext share) {
  const int list[] = {OSMESA_FORMAT,
                      static_cast<int>(format),
                      OSMESA_DEPTH_BITS,
                      depth,
                      OSMESA_STENCIL_BITS,
                      stencil,
                      OSMESA_ACCUM_BITS,
                      accum,
                      0};
  return create_context_attribs(list, share);
}

OSMesaContext create_context(GLenum format, OSMesaContext share) { return create_context_ext(format, 24, 8, 0, share); }

/// Programs move a context to another thread, or destroy it there, without releasing it first.
void destroy_context(OSMesaContext handle) {
  const auto context = contexts().remove(handle);
  if (!context) return;
  context->buffer->pixels = nullptr;
  if (context.get() == Context::current()) Context::release_current();
  context->take_from_other_thread();
}

void attach(MemoryContext& context, void* pixels, const PixelLayout& layout, Size size) {
  if (context.buffer->layout != &layout) {
    context.buffer->pixels = nullptr;  // The drawable before may still be flushed.
    auto buffer = std::make_shared<Buffer>(*context.buffer);
    buffer->layout = &layout;
    context.drawable = create_drawable(*context.config(), buffer);
    context.buffer = std::move(buffer);
  }
  context.buffer->pixels = pixels;
  context.buffer->size = size;
}

GLboolean make_current(OSMesaContext handle, void* pixels, GLenum type, GLsizei width, GLsizei height) {
  if (handle == nullptr && pixels == nullptr) {
    if (current_context() != nullptr) Context::release_current();
    return GL_TRUE;
  }
  const auto context = contexts().find(handle);
  const PixelLayout* layout = context ? find_layout(context->format, type) : nullptr;
  const bool fits = std::min(width, height) > 0 && std::cmp_less_equal(std::max(width, height), pipe::max_target_size);
  if (layout == nullptr || pixels == nullptr || !fits) return GL_FALSE;
  context->take_from_other_thread();
  attach(*context, pixels, *layout, {static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
  return context->make_current(context->drawable, context->drawable) == BindError::none;
}

OSMesaContext get_current_context() { return reinterpret_cast<OSMesaContext>(current_context()); }

void pixel_store(GLint name, GLint value) {
  const MemoryContext* context = current_context();
  if (context == nullptr) return;
  if (name == OSMESA_ROW_LENGTH && value >= 0) context->buffer->row_length = value;
  if (name == OSMESA_Y_UP) context->buffer->y_up = value != 0;
}

void get_integer(GLint name, GLint* value) {
  const MemoryContext* context = current_context();
  if (name == OSMESA_MAX_WIDTH || name == OSMESA_MAX_HEIGHT) *value = pipe::max_target_size;
  if (context == nullptr) return;
  const Buffer& buffer = *context->buffer;
  switch (name) {
    case OSMESA_WIDTH: *value = bounds(buffer.size).x1; break;
    case OSMESA_HEIGHT: *value = bounds(buffer.size).y1; break;
    case OSMESA_FORMAT: *value = static_cast<GLint>(context->format); break;
    case OSMESA_TYPE: *value = static_cast<GLint>(buffer.layout->type); break;
    case OSMESA_ROW_LENGTH: *value = buffer.row_length; break;
    case OSMESA_Y_UP: *value = buffer.y_up; break;
    default: break;
  }
}

GLboolean get_color_buffer(OSMesaContext handle, GLint* width, GLint* height, GLint* format, void** pixels) {
  *width = *height = *format = 0;
  *pixels = nullptr;
  const auto context = contexts().find(handle);
  if (!context || !context->drawable) return GL_FALSE;
  *width = bounds(context->buffer->size).x1;
  *height = bounds(context->buffer->size).y1;
  *format = static_cast<GLint>(context->format);
  *pixels = context->buffer->pixels;
  return GL_TRUE;
}

GLboolean get_depth_buffer(OSMesaContext handle, GLint* width, GLint* height, GLint* value_bytes, void** values) {
  *width = *height = *value_bytes = 0;
  *values = nullptr;
  const auto context = contexts().find(handle);
  if (!context || !context->drawable || context->config()->depth_stencil_format() == format::Format::none) {
    return GL_FALSE;
  }
  if (context.get() == Context::current()) context->submit().flush();
  *value_bytes =
      static_cast<GLint>(copy_depth(*driver::screen().create_context(), *context->drawable, *context->buffer));
  *width = bounds(context->buffer->size).x1;
  *height = bounds(context->buffer->size).y1;
  *values = context->buffer->depth->data();
  return GL_TRUE;
}

OSMESAproc get_proc_address(const char* name) {
  return name != nullptr ? reinterpret_cast<OSMESAproc>(lanepipe_osmesa_function(name)) : nullptr;
}

void color_clamp(GLboolean enable) {
  const auto clamp = reinterpret_cast<PFNGLCLAMPCOLORPROC>(gl_function("glClampColor"));
  clamp(GL_CLAMP_FRAGMENT_COLOR, enable != GL_FALSE ? GL_TRUE : GL_FIXED_ONLY);
}

/// The driver has no filters, and the name of a filter that does not exist is ignored.
void postprocess(OSMesaContext /*handle*/, const char* /*filter*/, unsigned /*quality*/) {}

/// No exception leaves a call. `Declared` is the type that the header gives it.
template <typename Declared, Declared* Function>
struct Guarded;
template <typename Result, typename... Args, Result (*Function)(Args...)>
struct Guarded<Result(Args...), Function> {
  static Result call(Args... args) try { return Function(args...); } catch (const std::bad_alloc&) {
    return Result();
  }
};

void* find_function(const char* wanted) {
  if (wanted[0] == 'g') return gl_function(wanted);
  static const Entry entries[] = {
#define LP_OSMESA_FUNCTION(name, function, ...) \
  {#name, reinterpret_cast<void*>(Guarded<decltype(::name), function>::call)},
#include "platform/osmesa/functions.def"
#undef LP_OSMESA_FUNCTION
  };
  return find_entry(entries, wanted).function;
}

}  // namespace
}  // namespace lp::platform::osmesa

void* lanepipe_osmesa_function(const char* name) { return lp::platform::osmesa::find_function(name); }
