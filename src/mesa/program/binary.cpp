// glGetProgramBinary and glProgramBinary.

#include "glsl/store/binary.h"

#include "mesa/hooks.h"
#include "mesa/program/linked_program.h"
#include "mesa/program/objects.h"
#include "mesa/program_api.h"
#include "util/disk_cache.h"

namespace lp::gl {

void api::get_program_binary(Context& ctx, GLuint program, GLsizei capacity, GLsizei* length, GLenum* format,
                             void* out) {
  if (length) *length = 0;
  const auto linked = lookup_linked(ctx, program);
  if (!linked) return;
  if (capacity < 0) return ctx.invalid_value("bufSize is negative");
  const std::string binary = linked->binary();
  if (!out || binary.size() > static_cast<size_t>(capacity)) {
    return ctx.invalid_operation("the binary needs {} bytes", binary.size());
  }
  binary.copy(static_cast<char*>(out), binary.size());
  if (length) *length = static_cast<GLsizei>(binary.size());
  if (format) *format = glsl::binary_format;
}

void api::program_binary(Context& ctx, GLuint program, GLenum format, const void* binary, GLsizei length) {
  const auto object = lookup_relinkable(ctx, program);
  if (!object) return;
  if (length < 0) return ctx.invalid_value("length is negative");
  if (format != glsl::binary_format) {
    // Programs that kept another driver's binary look only at the link status, and then compile their sources.
    install_build(ctx, *object, {.log = "error: the program binary is in another driver's format\n"});
    return ctx.invalid_enum("format of program binary", format);
  }
  const std::string_view bytes(static_cast<const char*>(binary), binary ? static_cast<size_t>(length) : 0);
  install_build(ctx, *object, glsl::read_binary(bytes, DiskCache::configured()));
}

}  // namespace lp::gl
