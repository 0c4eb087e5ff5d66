#pragma once

#include <GL/osmesa.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "platform/drawable.h"

namespace lp::platform::osmesa {

struct PixelLayout {
  GLenum format;
  GLenum type;
  format::Format memory;  ///< How the application has them.
  format::Format color;   ///< How GL has them.
};

/// Null if OSMesa has no such pixels.
const PixelLayout* find_layout(GLenum format, GLenum type);
bool is_format(GLenum format);

/// The application's memory, which each flush brings up to date.
struct Buffer {
  void* pixels = nullptr;  ///< Null once they may have been freed.
  Size size;
  const PixelLayout* layout = nullptr;
  GLint row_length = 0;  ///< Zero for the width.
  bool y_up = true;
  std::optional<std::vector<std::byte>> depth;  ///< Kept only once the application has asked for it.
};

/// A single-buffered drawable for the layout and size that `buffer` has.
std::shared_ptr<Drawable> create_drawable(Config config, const std::shared_ptr<Buffer>& buffer);
/// Fills Buffer::depth, bottom row first. Returns the bytes of a value.
unsigned copy_depth(pipe::Context& pipe, Drawable& drawable, Buffer& buffer);

}  // namespace lp::platform::osmesa
