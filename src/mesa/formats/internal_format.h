#pragma once

#include <cstdint>
#include <span>

#include "gallium/format/format.h"
#include "mesa/frontend.h"
#include "mesa/gl.h"

namespace lp::gl {

using format::Format;

/// The parts of a texel that glGet* can ask the size and type of.
enum class Component : uint8_t { red, green, blue, alpha, luminance, intensity, depth, stencil };

/// A row of internal_formats.def.
struct InternalFormat {
  GLenum name;
  GLenum base;
  Format layout;        ///< May be compressed.
  uint8_t apis;         ///< A bit for each Api that has it.
  uint8_t render_apis;  ///< A bit for each Api that renders to it.
  bool sized;
  uint8_t compression_traits = 0;     ///< Those that the table lists.
  GLenum compressed_class = GL_NONE;  ///< See view_class.

  const format::Description& description() const { return format::describe(layout); }
  /// The format in which the driver keeps the texels.
  Format storage() const { return is_compressed() ? description().decoded : layout; }

  /// The format of the texels of a buffer texture, which have no padding.
  Format buffer_layout() const;

  bool exists_in(Api api) const { return (apis >> static_cast<unsigned>(api) & 1) != 0; }
  bool is_renderable_in(Api api) const { return (render_apis >> static_cast<unsigned>(api) & 1) != 0; }
  /// EXT_texture_shared_exponent lets a renderbuffer have its format, though no framebuffer with it is complete.
  bool suits_renderbuffers_in(Api api) const { return is_renderable_in(api) || (name == GL_RGB9_E5 && api < Api::es); }
  bool is_compressed() const { return description().is_compressed(); }
  /// Whether GL_COMPRESSED_TEXTURE_FORMATS lists it.
  bool is_advised_in(Api api) const;
  bool suits_volumes() const;
  bool is_color() const { return description().is_color(); }
  bool is_integer() const { return is_color() && description().is_integer(); }
  bool has_depth() const { return description().has_depth(); }
  bool has_stencil() const { return description().has_stencil(); }

  /// Zero and GL_NONE for a component that the base format lacks.
  unsigned bits(Component component) const;
  GLenum type(Component component) const;

  /// The formats of a class can view and copy each other's bits (GL 4.6 table 8.22). GL_NONE if it is in none.
  GLenum view_class() const;
  bool shares_bits_with(const InternalFormat& other) const {
    return this == &other || (view_class() != GL_NONE && view_class() == other.view_class());
  }
  /// GL_NONE unless image units can have it (GL 4.6 table 8.27).
  GLenum image_class() const;
};

std::span<const InternalFormat> internal_formats();

/// Whatever the API; null if there is none. Generic names are not found.
const InternalFormat* find_internal_format(GLenum name);
/// Null if the API has none. A generic name gives the unsized format that stands in for it.
const InternalFormat* find_internal_format(Api api, GLenum name);
/// What queries say of an image that was asked for as `name`: a generic compressed format becomes its base format.
GLenum reported_name(GLenum name, const InternalFormat& found);
/// The sized format that describes a window system's buffer.
const InternalFormat& internal_format_of(Format storage);
/// The sized format that an unsized one is stored as, if there is one; otherwise the format itself.
const InternalFormat& effective_format(const InternalFormat& format);
/// Null unless buffer textures can have it.
const InternalFormat* find_buffer_texture_format(Api api, GLenum name);

}  // namespace lp::gl
