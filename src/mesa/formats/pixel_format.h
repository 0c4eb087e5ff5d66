#pragma once

#include <cstdint>
#include <optional>

#include "mesa/formats/internal_format.h"

namespace lp::gl {

class Context;

enum class PixelKind : uint8_t { color, integer, color_index, depth, stencil, depth_stencil };

/// How pixels lie in ordinary memory: what a pair of `format` and `type` means, or one of the driver's formats.
struct PixelFormat {
  /// The sRGB curve is ignored, as it is in every transfer of pixels.
  static PixelFormat of(Format format);

  bool is_bitmap() const { return layout.bytes == 0; }
  bool is_color() const { return kind <= PixelKind::color_index; }
  bool has_depth() const { return kind == PixelKind::depth || kind == PixelKind::depth_stencil; }
  bool has_stencil() const { return kind == PixelKind::stencil || kind == PixelKind::depth_stencil; }

  PixelKind kind = PixelKind::color;
  /// Empty for GL_BITMAP. Indices, and a depth or stencil that has no `plain` format, are described as red.
  format::Description layout;
  Format plain = Format::none;  ///< The same as a format that the driver converts itself, if there is one.
  uint8_t element_bytes = 1;    ///< The unit of alignment, and of swapping bytes.
};

struct PixelFormatResult {
  PixelFormat format;
  GLenum error = GL_NO_ERROR;
  const char* reason = nullptr;  ///< A message, with a place for the format and one for the type.
};

/// GL 4.6 section 8.4.4. ES restricts the pairs further, in ways that depend on the command.
PixelFormatResult describe_pixels(Api api, GLenum format, GLenum type);
/// The same, but it raises the error.
std::optional<PixelFormat> pixel_format(Context& ctx, GLenum format, GLenum type);

/// What ES makes of a request for `internal` with these pixels; null if they do not go together.
const InternalFormat* es_effective_format(const InternalFormat& internal, GLenum format, GLenum type);

struct FormatAndType {
  GLenum format;
  GLenum type;
};
/// The pixels that lose nothing of a colour format: GL_IMPLEMENTATION_COLOR_READ_FORMAT and _TYPE.
FormatAndType natural_pixels(const InternalFormat& internal);

/// The pixels that have the components of any format and come nearest to its storage.
FormatAndType matching_pixels(const InternalFormat& internal);

}  // namespace lp::gl
