// The parameters of framebuffers and of their attachments.

#include <algorithm>
#include <optional>

#include "mesa/framebuffer/commands.h"
#include "mesa/framebuffer_api.h"
#include "mesa/hooks.h"

namespace lp::gl {
namespace {

using format::ChannelType;

/// An attachment of either kind of framebuffer.
struct Queried {
  GLenum kind = GL_NONE;
  const InternalFormat* format = nullptr;
  const Attachment* attachment = nullptr;  ///< Null for a window's buffer.
  bool is_stencil = false;
};

std::optional<Queried> window_attachment(Context& ctx, const Framebuffer& window, GLenum name) {
  const bool is_desktop_color = name >= GL_FRONT_LEFT && name <= GL_BACK && !ctx.is_es();
  if (name != GL_DEPTH && name != GL_STENCIL && name != GL_BACK && !is_desktop_color) {
    ctx.error(ctx.is_es() ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "the default framebuffer has no {}", Enum{name});
    return std::nullopt;
  }
  const unsigned slots = name == GL_DEPTH     ? 1 << depth_slot
                         : name == GL_STENCIL ? 1 << stencil_slot
                                              : color_slots(window, name);
  const InternalFormat* format = slots != 0 ? window_format(window, *SetBits(slots)) : nullptr;
  return format ? Queried{GL_FRAMEBUFFER_DEFAULT, format, nullptr, name == GL_STENCIL} : Queried{};
}

std::optional<Queried> object_attachment(Context& ctx, const Framebuffer& framebuffer, GLenum name, GLenum pname) {
  const unsigned slots = attachment_slots_of(ctx, name);
  if (slots == 0) return std::nullopt;
  const Attachment& attachment = framebuffer.attachments[*SetBits(slots)];
  if (name == GL_DEPTH_STENCIL_ATTACHMENT &&
      (attachment != framebuffer.attachments[stencil_slot] || pname == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)) {
    ctx.invalid_operation("depth and stencil have different answers");
    return std::nullopt;
  }
  if (!attachment) return Queried{};
  return Queried{attachment.texture ? GLenum{GL_TEXTURE} : GL_RENDERBUFFER, attachment.shape().format, &attachment,
                 name == GL_STENCIL_ATTACHMENT};
}

GLenum component_type(const Queried& queried) {
  const InternalFormat& format = *queried.format;
  if (queried.is_stencil) return GL_UNSIGNED_INT;
  for (const Component component :
       {Component::depth, Component::red, Component::luminance, Component::intensity, Component::alpha}) {
    if (format.bits(component) != 0) return format.type(component);
  }
  return GL_NONE;
}

std::optional<GLuint> format_value(const Queried& queried, GLenum pname) {
  const InternalFormat* format = queried.format;
  const auto bits = [&](Component component) { return format ? format->bits(component) : 0; };
  switch (pname) {
    case GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE: return bits(Component::red);
    case GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE: return bits(Component::green);
    case GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE: return bits(Component::blue);
    case GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE: return bits(Component::alpha);
    case GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE: return bits(Component::depth);
    case GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE: return bits(Component::stencil);
    case GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE: return format ? component_type(queried) : GL_NONE;
    case GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING: return format && format->description().srgb ? GL_SRGB : GL_LINEAR;
    default: return std::nullopt;
  }
}

std::optional<GLuint> texture_value(const Context& ctx, const Attachment& attachment, GLenum pname) {
  const bool is_face = attachment.texture && attachment.texture->target == Target::cube && !attachment.layered;
  switch (pname) {
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL: return attachment.level;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER: return attachment.layer;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE:
      return is_face ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment.face : GL_NONE;
    case GL_FRAMEBUFFER_ATTACHMENT_LAYERED: return ctx.is_es1() ? std::nullopt : std::optional(attachment.layered);
    default: return std::nullopt;
  }
}

/// Nothing if this kind of attachment has no such parameter.
std::optional<GLuint> attachment_value(const Context& ctx, const Queried& queried, GLenum pname) {
  const Attachment* attachment = queried.attachment;
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return queried.kind;
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && queried.kind != GL_FRAMEBUFFER_DEFAULT) {
    return attachment ? name_of(attachment->texture) | name_of(attachment->renderbuffer) : 0;
  }
  if (queried.kind == GL_NONE) return std::nullopt;
  const std::optional<GLuint> value = format_value(queried, pname);
  return value || queried.kind != GL_TEXTURE ? value : texture_value(ctx, *attachment, pname);
}

struct DefaultParameter {
  GLenum name;
  GLint FramebufferDefaults::*value;
  GLint most;
};

constexpr DefaultParameter default_parameters[] = {
    {GL_FRAMEBUFFER_DEFAULT_WIDTH, &FramebufferDefaults::width, limits::renderbuffer_size},
    {GL_FRAMEBUFFER_DEFAULT_HEIGHT, &FramebufferDefaults::height, limits::renderbuffer_size},
    {GL_FRAMEBUFFER_DEFAULT_LAYERS, &FramebufferDefaults::layers, limits::texture_layers},
    {GL_FRAMEBUFFER_DEFAULT_SAMPLES, &FramebufferDefaults::samples, limits::samples},
    {GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, &FramebufferDefaults::fixed_sample_locations, GL_TRUE},
};

/// Null after an error.
const DefaultParameter* find_default(Context& ctx, const Framebuffer& framebuffer, GLenum pname) {
  const DefaultParameter* found = std::ranges::find(default_parameters, pname, &DefaultParameter::name);
  if (found == std::end(default_parameters)) return ctx.fail_enum("framebuffer parameter", pname);
  if (framebuffer.is_window()) return ctx.fail(GL_INVALID_OPERATION, "the default framebuffer has no {}", Enum{pname});
  return found;
}

}  // namespace

void set_framebuffer_parameter(Context& ctx, Framebuffer& framebuffer, GLenum pname, GLint value) {
  const DefaultParameter* parameter = find_default(ctx, framebuffer, pname);
  if (!parameter) return;
  if (parameter->most == GL_TRUE) value = value != 0;
  if (value < 0 || value > parameter->most) return ctx.invalid_value("{} cannot be {}", Enum{pname}, value);
  framebuffer.defaults.*parameter->value = value;
  framebuffer_changed(ctx, framebuffer);
}

void get_framebuffer_parameter(Context& ctx, Framebuffer& framebuffer, GLenum pname, GLint* value) {
  switch (ctx.is_es() ? GL_NONE : pname) {
    case GL_DOUBLEBUFFER:
    case GL_STEREO:
    case GL_SAMPLES:
    case GL_SAMPLE_BUFFERS: *value = framebuffer_value(ctx, framebuffer, pname); break;
    case GL_IMPLEMENTATION_COLOR_READ_FORMAT: *value = preferred_read_pixels(ctx, framebuffer).format; break;
    case GL_IMPLEMENTATION_COLOR_READ_TYPE: *value = preferred_read_pixels(ctx, framebuffer).type; break;
    default:
      if (const auto* parameter = find_default(ctx, framebuffer, pname))
        *value = framebuffer.defaults.*parameter->value;
  }
}

void get_parameter_or_buffer(Context& ctx, Framebuffer& framebuffer, GLenum pname, GLint* value) {
  if (const GLenum index = pname == GL_DRAW_BUFFER ? 0 : pname - GL_DRAW_BUFFER0; index < limits::draw_buffers) {
    *value = static_cast<GLint>(framebuffer.draw_buffers[index]);
  } else if (pname == GL_READ_BUFFER) {
    *value = static_cast<GLint>(for_reading(ctx, framebuffer).read_buffer);
  } else {
    get_framebuffer_parameter(ctx, framebuffer, pname, value);
  }
}

void get_attachment_parameter(Context& ctx, const Framebuffer& framebuffer, GLenum name, GLenum pname, GLint* params) {
  if (framebuffer.is_window() && ctx.is_es1())
    return ctx.invalid_operation("the default framebuffer has no attachments");
  const std::optional<Queried> queried = framebuffer.is_window() ? window_attachment(ctx, framebuffer, name)
                                                                 : object_attachment(ctx, framebuffer, name, pname);
  if (!queried) return;
  if (const std::optional<GLuint> value = attachment_value(ctx, *queried, pname)) {
    *params = static_cast<GLint>(*value);
  } else if (queried->kind == GL_NONE && (format_value({}, pname) || texture_value(ctx, {}, pname))) {
    ctx.invalid_operation("{} has no image", Enum{name});
  } else {
    ctx.invalid_enum("parameter of this attachment", pname);
  }
}

void api::get_multisamplefv(Context& ctx, GLenum pname, GLuint index, GLfloat* position) {
  if (pname != GL_SAMPLE_POSITION) return ctx.invalid_enum("sample parameter", pname);
  const uint8_t samples = framebuffer_images(ctx, *ctx.framebuffers.draw).samples;
  if (index >= samples) return ctx.invalid_value("the framebuffer has {} samples", samples);
  std::ranges::copy(ctx.screen.sample_position(samples, index), position);
}

GLint framebuffer_value(Context& ctx, Framebuffer& framebuffer, GLenum name) {
  const FramebufferImages& images = framebuffer_images(ctx, framebuffer);
  const format::Description& color = format::describe(images.color_format ? images.color_format->layout : Format::none);
  switch (name) {
    case GL_RED_BITS:
    case GL_GREEN_BITS:
    case GL_BLUE_BITS:
    case GL_ALPHA_BITS: return color.component(name - GL_RED_BITS).bits;
    case GL_DEPTH_BITS: return format::describe(images.depth.surface.format).depth().bits;
    case GL_STENCIL_BITS: return format::describe(images.stencil.surface.format).stencil().bits;
    case GL_SAMPLES: return images.samples;
    case GL_SAMPLE_BUFFERS: return images.samples != 0;
    case GL_DOUBLEBUFFER: return framebuffer.visual.double_buffered;
    case GL_STEREO: return GL_FALSE;
    case GL_FRAMEBUFFER_SRGB_CAPABLE_EXT: return color.srgb;
    case GL_RGBA_FLOAT_MODE_ARB: return color.is_float();
    case GL_RGBA_INTEGER_MODE_EXT: return describe_draw_framebuffer(ctx).integer_buffers != 0;
    default: return framebuffer.visual.accum_bits;
  }
}

std::array<bool, 4> signed_components(Context& ctx) {
  const FramebufferImage& first = framebuffer_images(ctx, *ctx.framebuffers.draw).draw[0];
  const format::Description& color = format::describe(first.surface.format);
  std::array<bool, 4> result{};
  for (unsigned i = 0; i < 4; ++i) {
    const ChannelType type = color.component(i).type;
    result[i] = type == ChannelType::snorm || type == ChannelType::sint || type == ChannelType::sfloat;
  }
  return result;
}

FormatAndType preferred_read_pixels(Context& ctx, Framebuffer& framebuffer) {
  const FramebufferImage& image = framebuffer_images(ctx, for_reading(ctx, framebuffer)).read;
  if (!image) return ctx.fail(GL_INVALID_OPERATION, "the read framebuffer has no colours to read");
  return natural_pixels(*image.format);
}

}  // namespace lp::gl
