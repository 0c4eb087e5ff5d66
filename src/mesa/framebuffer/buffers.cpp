// The commands that choose colour buffers to draw to and read from (GL 4.6 sections 17.4.1 and 18.2.1), or that
// invalidate buffers.

#include <algorithm>
#include <array>
#include <span>

#include "mesa/framebuffer/commands.h"

namespace lp::gl {
namespace {

using DrawBuffers = std::array<GLenum, limits::draw_buffers>;

bool is_buffer_name(const Context& ctx, GLenum name) {
  if (name == GL_BACK || (name >= GL_COLOR_ATTACHMENT0 && name <= GL_COLOR_ATTACHMENT31)) return true;
  return !ctx.is_es() && name >= GL_FRONT_LEFT && name <= (ctx.is_compat() ? GL_AUX3 : GL_FRONT_AND_BACK);
}

bool check_buffer(Context& ctx, const Framebuffer& framebuffer, GLenum name) {
  if (name == GL_NONE) return true;
  if (!is_buffer_name(ctx, name)) return ctx.fail_enum("colour buffer", name);
  return color_slots(framebuffer, name) != 0 || ctx.fail(GL_INVALID_OPERATION, "the framebuffer has no {}", Enum{name});
}

/// For one of a list of `count`.
bool check_listed_buffer(Context& ctx, const Framebuffer& framebuffer, GLenum name, size_t index, size_t count) {
  const bool may_name_several = name >= GL_FRONT && name <= GL_FRONT_AND_BACK;
  if (may_name_several && name != GL_BACK) return ctx.fail_enum("single colour buffer", name);
  if (name == GL_BACK && count != 1) return ctx.fail(GL_INVALID_OPERATION, "GL_BACK must be the only draw buffer");
  if (!check_buffer(ctx, framebuffer, name)) return false;
  if (!ctx.is_es() || framebuffer.is_window() || name == GL_NONE || name == GL_COLOR_ATTACHMENT0 + index) return true;
  return ctx.fail(GL_INVALID_OPERATION, "in ES, draw buffer {} cannot be {}", index, Enum{name});
}

void store_draw_buffers(Context& ctx, Framebuffer& framebuffer, const DrawBuffers& buffers) {
  if (framebuffer.draw_buffers == buffers) return;
  framebuffer.draw_buffers = buffers;
  framebuffer_changed(ctx, framebuffer);
}

bool check_window_attachment(Context& ctx, GLenum name) {
  if (name == GL_COLOR || name == GL_DEPTH || name == GL_STENCIL) return true;
  if (!ctx.is_es() && name >= GL_FRONT_LEFT && name <= GL_BACK_RIGHT) return true;
  if (ctx.is_compat() && (name == GL_ACCUM || (name >= GL_AUX0 && name <= GL_AUX3))) return true;
  return ctx.fail_enum("buffer of the default framebuffer", name);
}

}  // namespace

void set_draw_buffer(Context& ctx, Framebuffer& framebuffer, GLenum buffer) {
  if (check_buffer(ctx, framebuffer, buffer)) store_draw_buffers(ctx, framebuffer, {buffer});
}

void set_draw_buffers(Context& ctx, Framebuffer& framebuffer, GLsizei n, const GLenum* names) {
  if (n < 0 || n > limits::draw_buffers) return ctx.invalid_value("there cannot be {} draw buffers", n);
  if (ctx.is_es() && framebuffer.is_window() && n != 1) return ctx.invalid_operation("a surface has one draw buffer");
  DrawBuffers buffers{};
  unsigned taken = 0;
  for (GLsizei i = 0; i < n; ++i) {
    if (!check_listed_buffer(ctx, framebuffer, names[i], i, n)) return;
    const unsigned slots = color_slots(framebuffer, names[i]);
    if ((taken & slots) != 0) return ctx.invalid_operation("{} is named twice", Enum{names[i]});
    taken |= slots;
    buffers[i] = names[i];
  }
  store_draw_buffers(ctx, framebuffer, buffers);
}

void set_read_buffer(Context& ctx, Framebuffer& framebuffer, GLenum buffer) {
  if (!check_buffer(ctx, framebuffer, buffer) || framebuffer.read_buffer == buffer) return;
  framebuffer.read_buffer = buffer;
  framebuffer_changed(ctx, framebuffer);
}

// Invalidation allows the pixels to be lost. They are kept, so that a wrong program draws the same on every machine.
void invalidate_framebuffer(Context& ctx, const Framebuffer& framebuffer, GLsizei count, const GLenum* attachments,
                            GLsizei width, GLsizei height) {
  if (std::min({count, width, height}) < 0) return ctx.invalid_value("a count or size is negative");
  for (const GLenum name : std::span(attachments, count)) {
    if (framebuffer.is_window() ? !check_window_attachment(ctx, name) : attachment_slots_of(ctx, name) == 0) return;
  }
}

}  // namespace lp::gl
