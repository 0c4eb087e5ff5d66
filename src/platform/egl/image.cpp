// Images (EGL 1.5 section 3.9).

#include "platform/egl/objects.h"

namespace lp::platform::egl {
namespace {

using Kind = gl::ImageSource::Kind;

Error read_target(gl::ImageSource& source, EGLenum target) {
  if (const unsigned face = target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X; face < 6) {
    source.kind = Kind::texture_cube;
    source.face = face;
    return EGL_SUCCESS;
  }
  switch (target) {
    case EGL_GL_TEXTURE_2D: source.kind = Kind::texture_2d; break;
    case EGL_GL_TEXTURE_3D: source.kind = Kind::texture_3d; break;
    case EGL_GL_RENDERBUFFER: source.kind = Kind::renderbuffer; break;
    default: return EGL_BAD_PARAMETER;
  }
  return EGL_SUCCESS;
}

Error read_attributes(gl::ImageSource& source, const Attributes& attributes) {
  for (const auto& [name, value] : attributes) {
    switch (name) {
      case EGL_GL_TEXTURE_LEVEL: source.level = value; break;
      case EGL_GL_TEXTURE_ZOFFSET: source.slice = value; break;
      case EGL_IMAGE_PRESERVED: break;  // The pixels always are.
      default: return EGL_BAD_PARAMETER;
    }
  }
  // Table 3.11. Programs pass one list for all targets, so a default value suits any.
  const bool suits_target = (source.level == 0 || source.kind != Kind::renderbuffer) &&
                            (source.slice == 0 || source.kind == Kind::texture_3d);
  return suits_target ? EGL_SUCCESS : EGL_BAD_MATCH;
}

using Image = std::shared_ptr<const gl::EglImage>;

Error export_object(const Context* context, EGLenum target, uintptr_t name, const Attributes& attributes,
                    Image& image) {
  gl::ImageSource source{.name = name};
  if (const Error error = read_target(source, target); error != EGL_SUCCESS) return error;
  if (context == nullptr) return EGL_BAD_CONTEXT;
  if (const Error error = read_attributes(source, attributes); error != EGL_SUCCESS) return error;
  switch (gl::export_image(context->gl(), source, image)) {
    case gl::ExportError::unfit_object: return EGL_BAD_PARAMETER;
    case gl::ExportError::no_such_level: return EGL_BAD_MATCH;
    case gl::ExportError::already_shared: return EGL_BAD_ACCESS;
    case gl::ExportError::none: break;
  }
  return EGL_SUCCESS;
}

Error import_pixmap(const Display& display, uintptr_t pixmap, const Attributes& attributes, Image& image) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name != EGL_IMAGE_PRESERVED) return EGL_BAD_PARAMETER;
  }
  image = display.window_system()->pixmap_image(pixmap);
  return image ? EGL_SUCCESS : EGL_BAD_PARAMETER;
}

Error find_source(const Display& display, const Context* context, EGLenum target, uintptr_t buffer,
                  const Attributes& attributes, Image& image) {
  switch (target) {
    case EGL_LINUX_DMA_BUF_EXT:
      return context != nullptr || buffer != 0 ? EGL_BAD_PARAMETER : import_dma_buf(attributes, image);
    case EGL_NATIVE_PIXMAP_KHR:
      return context != nullptr ? EGL_BAD_PARAMETER : import_pixmap(display, buffer, attributes, image);
    default: return export_object(context, target, buffer, attributes, image);
  }
}

EGLImage make_image(EGLDisplay handle, EGLContext context_handle, EGLenum target, EGLClientBuffer buffer,
                    const Attributes& attributes) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_NO_IMAGE;
  const auto context = display->contexts.find(context_handle);
  if (!context && context_handle != EGL_NO_CONTEXT) return fail(EGL_BAD_CONTEXT);
  Image image;
  const Error error =
      find_source(*display, context.get(), target, reinterpret_cast<uintptr_t>(buffer), attributes, image);
  if (error != EGL_SUCCESS) return fail(error);
  return display->images.add(new_handle(), image);
}

}  // namespace

std::shared_ptr<const gl::EglImage> find_current_image(void* handle) {
  // A display's handle is its address, and displays never die.
  return static_cast<const Display*>(current_display())->images.find(handle);
}

EGLImage create_image(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                      const EGLAttrib* list) {
  return make_image(display, context, target, buffer, Attributes(list));
}

EGLImage create_image_khr(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                          const EGLint* list) {
  return make_image(display, context, target, buffer, Attributes(list));
}

EGLBoolean destroy_image(EGLDisplay handle, EGLImage image) {
  Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  return finish(display->images.remove(image) ? EGL_SUCCESS : EGL_BAD_PARAMETER);
}

}  // namespace lp::platform::egl
