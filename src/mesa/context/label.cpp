#include <algorithm>
#include <cstring>

#include "mesa/context_api.h"
#include "mesa/feedback/feedback.h"
#include "mesa/hooks.h"
#include "mesa/query/query.h"
#include "mesa/query/sync.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

using ObjectPtr = std::shared_ptr<Object>;

ObjectPtr labelled_object(Context& ctx, GLenum kind, GLuint name, GLenum error_if_none = GL_INVALID_VALUE) {
  ObjectPtr object;
  switch (ctx.knows(kind) ? kind : GL_NONE) {
    case GL_BUFFER: object = ctx.shared->buffers.find_object(name); break;
    case GL_TEXTURE: object = ctx.shared->textures.find_object(name); break;
    case GL_SAMPLER: object = ctx.shared->samplers.find_object(name); break;
    case GL_RENDERBUFFER: object = ctx.shared->renderbuffers.find_object(name); break;
    case GL_DISPLAY_LIST: object = ctx.shared->lists.find_object(name); break;
    case GL_SHADER:
    case GL_PROGRAM:
    case GL_PROGRAM_PIPELINE: object = find_shader_or_program(ctx, kind, name); break;
    case GL_FRAMEBUFFER: object = find_framebuffer_object(ctx, name); break;
    case GL_VERTEX_ARRAY: object = ctx.vertex.names.find_object(name); break;
    case GL_QUERY: object = ctx.queries.names.find_object(name); break;
    case GL_TRANSFORM_FEEDBACK: object = ctx.feedback.names.find_object(name); break;
    default: ctx.invalid_enum("kind of object", kind); return nullptr;
  }
  if (!object) ctx.error(error_if_none, "{} is not the name of a {} object", name, Enum{kind});
  return object;
}

/// EXT_debug_label has names of its own for some kinds, and another error for a name that has no object.
ObjectPtr ext_labelled_object(Context& ctx, GLenum type, GLuint name) {
  const auto find = [&](GLenum kind) { return labelled_object(ctx, kind, name, GL_INVALID_OPERATION); };
  switch (type) {
    case GL_BUFFER_OBJECT_EXT: return find(GL_BUFFER);
    case GL_SHADER_OBJECT_EXT: return find(GL_SHADER);
    case GL_PROGRAM_OBJECT_EXT: return find(GL_PROGRAM);
    case GL_VERTEX_ARRAY_OBJECT_EXT: return find(GL_VERTEX_ARRAY);
    case GL_QUERY_OBJECT_EXT: return find(GL_QUERY);
    case GL_PROGRAM_PIPELINE_OBJECT_EXT: return find(GL_PROGRAM_PIPELINE);
    default: return find(type);
  }
}

void set_label(Context& ctx, const ObjectPtr& object, GLsizei length, const GLchar* label) {
  if (!object) return;
  if (!label) return object->label.clear();
  const size_t size = length < 0 ? std::strlen(label) : length;
  if (size >= limits::label_length) {
    return ctx.invalid_value("the label has {} characters, and the limit is {}", size, limits::label_length - 1);
  }
  object->label.assign(label, size);
}

void get_label(Context& ctx, const ObjectPtr& object, GLsizei capacity, GLsizei* length, GLchar* label) {
  if (!object) return;
  if (capacity < 0) return ctx.invalid_value("the size of the buffer is negative");
  size_t size = object->label.size();
  if (label && capacity > 0) {
    size = object->label.copy(label, capacity - 1);
    label[size] = '\0';
  }
  if (length) *length = static_cast<GLsizei>(size);
}

}  // namespace

void api::object_label(Context& ctx, GLenum kind, GLuint name, GLsizei length, const GLchar* label) {
  set_label(ctx, labelled_object(ctx, kind, name), length, label);
}

void api::get_object_label(Context& ctx, GLenum kind, GLuint name, GLsizei capacity, GLsizei* length, GLchar* label) {
  get_label(ctx, labelled_object(ctx, kind, name), capacity, length, label);
}

void api::label_object_ext(Context& ctx, GLenum type, GLuint name, GLsizei length, const GLchar* label) {
  if (length < 0) return ctx.invalid_value("the length is negative");
  set_label(ctx, ext_labelled_object(ctx, type, name), length == 0 ? -1 : length, label);
}

void api::get_object_label_ext(Context& ctx, GLenum type, GLuint name, GLsizei capacity, GLsizei* length,
                               GLchar* label) {
  get_label(ctx, ext_labelled_object(ctx, type, name), capacity, length, label);
}

void api::object_ptr_label(Context& ctx, const void* sync, GLsizei length, const GLchar* label) {
  set_label(ctx, existing_sync(ctx, sync), length, label);
}

void api::get_object_ptr_label(Context& ctx, const void* sync, GLsizei capacity, GLsizei* length, GLchar* label) {
  get_label(ctx, existing_sync(ctx, sync), capacity, length, label);
}

}  // namespace lp::gl
