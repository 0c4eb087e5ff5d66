#include "mesa/formats/pixel_format.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "gallium/format/layouts.h"
#include "mesa/context/context.h"

namespace lp::gl {
namespace {

using format::ChannelType;
using enum format::ChannelType;

/// The APIs that have a format or type. Only `all` and `compat_and_es` include ES 1.
enum class Reach : uint8_t { compat, desktop, modern, all, compat_and_es, es };

bool reaches(Reach reach, Api api) {
  switch (reach) {
    case Reach::compat: return api == Api::compat;
    case Reach::desktop: return api < Api::es;
    case Reach::modern: return api != Api::es1;
    case Reach::compat_and_es: return api != Api::core;
    case Reach::es: return api == Api::es;
    default: return true;
  }
}

struct FormatRow {
  GLenum name;
  PixelKind kind;
  char order[5];  ///< As in format/layouts.h.
  Reach reach;
};

constexpr FormatRow format_rows[] = {
    {GL_RGBA, PixelKind::color, "rgba", Reach::all},
    {GL_RGB, PixelKind::color, "rgb", Reach::all},
    {GL_BGRA, PixelKind::color, "bgra", Reach::all},
    {GL_BGR, PixelKind::color, "bgr", Reach::modern},
    {GL_ABGR_EXT, PixelKind::color, "abgr", Reach::desktop},
    {GL_RG, PixelKind::color, "rg", Reach::modern},
    {GL_RED, PixelKind::color, "r", Reach::modern},
    {GL_GREEN, PixelKind::color, "g", Reach::desktop},
    {GL_BLUE, PixelKind::color, "b", Reach::desktop},
    {GL_ALPHA, PixelKind::color, "a", Reach::all},
    {GL_LUMINANCE, PixelKind::color, "l", Reach::compat_and_es},
    {GL_LUMINANCE_ALPHA, PixelKind::color, "la", Reach::compat_and_es},
    {GL_RGBA_INTEGER, PixelKind::integer, "rgba", Reach::modern},
    {GL_RGB_INTEGER, PixelKind::integer, "rgb", Reach::modern},
    {GL_BGRA_INTEGER, PixelKind::integer, "bgra", Reach::desktop},
    {GL_BGR_INTEGER, PixelKind::integer, "bgr", Reach::desktop},
    {GL_RG_INTEGER, PixelKind::integer, "rg", Reach::modern},
    {GL_RED_INTEGER, PixelKind::integer, "r", Reach::modern},
    {GL_GREEN_INTEGER, PixelKind::integer, "g", Reach::desktop},
    {GL_BLUE_INTEGER, PixelKind::integer, "b", Reach::desktop},
    {GL_ALPHA_INTEGER, PixelKind::integer, "a", Reach::compat},
    {GL_LUMINANCE_INTEGER_EXT, PixelKind::integer, "l", Reach::compat},
    {GL_LUMINANCE_ALPHA_INTEGER_EXT, PixelKind::integer, "la", Reach::compat},
    {GL_COLOR_INDEX, PixelKind::color_index, "r", Reach::compat},
    {GL_DEPTH_COMPONENT, PixelKind::depth, "r", Reach::modern},
    {GL_STENCIL_INDEX, PixelKind::stencil, "r", Reach::modern},
    {GL_DEPTH_STENCIL, PixelKind::depth_stencil, "", Reach::modern},
};

struct TypeRow {
  GLenum name;
  uint8_t bytes;
  ChannelType channel;
  Reach reach;
  std::array<uint8_t, 4> packed_bits{};  ///< Lowest first.
  bool reversed = false;                 ///< The first component is in the lowest bits.
  Format fixed = Format::none;           ///< For a type that goes with only one format.
};

constexpr TypeRow type_rows[] = {
    {GL_UNSIGNED_BYTE, 1, unorm, Reach::all},
    {GL_FLOAT, 4, sfloat, Reach::modern},
    {GL_BYTE, 1, snorm, Reach::modern},
    {GL_UNSIGNED_SHORT, 2, unorm, Reach::modern},
    {GL_SHORT, 2, snorm, Reach::modern},
    {GL_UNSIGNED_INT, 4, unorm, Reach::modern},
    {GL_INT, 4, snorm, Reach::modern},
    {GL_HALF_FLOAT, 2, sfloat, Reach::modern},
    {GL_HALF_FLOAT_OES, 2, sfloat, Reach::es},
    {GL_BITMAP, 0, unorm, Reach::compat},
    {GL_UNSIGNED_BYTE_3_3_2, 1, unorm, Reach::desktop, {2, 3, 3}},
    {GL_UNSIGNED_BYTE_2_3_3_REV, 1, unorm, Reach::desktop, {3, 3, 2}, true},
    {GL_UNSIGNED_SHORT_5_6_5, 2, unorm, Reach::all, {5, 6, 5}},
    {GL_UNSIGNED_SHORT_5_6_5_REV, 2, unorm, Reach::desktop, {5, 6, 5}, true},
    {GL_UNSIGNED_SHORT_4_4_4_4, 2, unorm, Reach::all, {4, 4, 4, 4}},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, unorm, Reach::all, {4, 4, 4, 4}, true},
    {GL_UNSIGNED_SHORT_5_5_5_1, 2, unorm, Reach::all, {1, 5, 5, 5}},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, unorm, Reach::all, {5, 5, 5, 1}, true},
    {GL_UNSIGNED_INT_8_8_8_8, 4, unorm, Reach::desktop, {8, 8, 8, 8}},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4, unorm, Reach::desktop, {8, 8, 8, 8}, true},
    {GL_UNSIGNED_INT_10_10_10_2, 4, unorm, Reach::desktop, {2, 10, 10, 10}},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, unorm, Reach::modern, {10, 10, 10, 2}, true},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 4, ufloat, Reach::modern, {}, false, Format::r11g11b10_float},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4, ufloat, Reach::modern, {}, false, Format::r9g9b9e5_float},
    {GL_UNSIGNED_INT_24_8, 4, unorm, Reach::modern, {}, false, Format::s8_uint_z24_unorm},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 4, sfloat, Reach::modern, {}, false, Format::z32_float_s8x24_uint},
};

struct EsRow {
  GLenum format;
  GLenum type;
  GLenum asked;
  GLenum internal;
};

constexpr EsRow es_rows[] = {
#define LP_ES_FORMAT(format, type, internal) {format, type, internal, internal},
#define LP_ES_UNSIZED(format, type, internal) {format, type, format, internal},
#include "mesa/formats/es_formats.def"
#undef LP_ES_FORMAT
#undef LP_ES_UNSIZED
};

template <typename Row, size_t count>
const Row* find_row(const Row (&rows)[count], Api api, GLenum name) {
  const Row* row = std::ranges::find(rows, name, &Row::name);
  return row != std::end(rows) && reaches(row->reach, api) ? row : nullptr;
}

constexpr const char* mismatch = "format {} does not go with type {}";

PixelFormatResult refusal(GLenum error, const char* reason) { return {.error = error, .reason = reason}; }

ChannelType channel_type(PixelKind kind, const TypeRow& type) {
  if (kind == PixelKind::color || kind == PixelKind::depth || type.channel == sfloat) return type.channel;
  return type.channel == unorm ? uint : sint;
}

PixelFormatResult describe_fixed(const FormatRow& format, const TypeRow& type) {
  PixelFormat pixels = PixelFormat::of(type.fixed);
  pixels.element_bytes = type.bytes;
  if (format.name != (pixels.is_color() ? GL_RGB : GL_DEPTH_STENCIL)) return refusal(GL_INVALID_OPERATION, mismatch);
  return {pixels};
}

PixelFormatResult describe_packed(const FormatRow& format, const TypeRow& type) {
  std::string order = format.order;
  const bool fits = type.packed_bits[3] == 0 ? order == "rgb" : order.size() == 4;
  if (!fits) return refusal(GL_INVALID_OPERATION, mismatch);
  if (!type.reversed) std::ranges::reverse(order);
  const format::Description layout = format::packed(channel_type(format.kind, type), order, type.packed_bits);
  return {{format.kind, layout, format::find(layout), type.bytes}};
}

PixelFormatResult describe_array(const FormatRow& format, const TypeRow& type) {
  const ChannelType channel = channel_type(format.kind, type);
  const auto bits = static_cast<uint8_t>(type.bytes * 8);
  const format::Description layout = format::array(channel, bits, format.order);
  if (format.kind == PixelKind::color_index) return {{format.kind, layout, Format::none, type.bytes}};
  if (format.kind <= PixelKind::integer) return {{format.kind, layout, format::find(layout), type.bytes}};

  const format::Description own = format::array(channel, bits, format.kind == PixelKind::depth ? "z" : "s");
  const Format plain = format::find(own);
  const bool exact = plain != Format::none && own.channels[0].type == channel;
  return {{format.kind, exact ? own : layout, exact ? plain : Format::none, type.bytes}};
}

}  // namespace

PixelFormat PixelFormat::of(Format format) {
  PixelFormat pixels{.layout = format::describe(format), .plain = format};
  pixels.layout.srgb = false;
  if (pixels.layout.is_color()) {
    pixels.kind = pixels.layout.is_integer() ? PixelKind::integer : PixelKind::color;
  } else if (pixels.layout.has_depth()) {
    pixels.kind = pixels.layout.has_stencil() ? PixelKind::depth_stencil : PixelKind::depth;
  } else {
    pixels.kind = PixelKind::stencil;
  }
  return pixels;
}

PixelFormatResult describe_pixels(Api api, GLenum format_name, GLenum type_name) {
  const FormatRow* format = find_row(format_rows, api, format_name);
  const TypeRow* type = find_row(type_rows, api, type_name);
  if (!format) return refusal(GL_INVALID_ENUM, "{} is not a valid pixel format");
  if (!type) return refusal(GL_INVALID_ENUM, "{1} is not a valid pixel type");

  if (type_name == GL_BITMAP) {
    const bool is_index = format->kind == PixelKind::color_index || format->kind == PixelKind::stencil;
    return is_index ? PixelFormatResult{{.kind = format->kind}} : refusal(GL_INVALID_ENUM, mismatch);
  }
  if (type->fixed != Format::none) return describe_fixed(*format, *type);
  if (api == Api::es && format_name == GL_RGB && type_name == GL_UNSIGNED_INT_2_10_10_10_REV) {
    return {{PixelKind::color, format::describe(Format::r10g10b10x2_unorm), Format::r10g10b10x2_unorm, type->bytes}};
  }
  if (type->packed_bits[0] != 0) return describe_packed(*format, *type);
  if (format->kind == PixelKind::depth_stencil) {
    return refusal(api == Api::es ? GL_INVALID_OPERATION : GL_INVALID_ENUM, mismatch);
  }
  if (format->kind == PixelKind::integer && type->channel == sfloat) {
    // The compatibility profile keeps the error of EXT_texture_integer and GL 3.0.
    return refusal(api == Api::compat ? GL_INVALID_ENUM : GL_INVALID_OPERATION, mismatch);
  }
  return describe_array(*format, *type);
}

std::optional<PixelFormat> pixel_format(Context& ctx, GLenum format, GLenum type) {
  const PixelFormatResult result = describe_pixels(ctx.api, format, type);
  if (result.error == GL_NO_ERROR) return result.format;
  ctx.error(result.error, result.reason, Enum{format}, Enum{type});
  return std::nullopt;
}

const InternalFormat* es_effective_format(const InternalFormat& internal, GLenum format, GLenum type) {
  if (internal.is_compressed()) return &internal;  // The extensions that allow encoding list no pixels for it.
  // MESA_bgra.
  if (!internal.sized && type == GL_UNSIGNED_BYTE && format == GL_BGR) format = GL_RGB;
  if (internal.name == GL_RGBA && type == GL_UNSIGNED_BYTE && format == GL_BGRA) format = GL_RGBA;
  if (internal.sized && type == GL_HALF_FLOAT_OES) type = GL_HALF_FLOAT;
  for (const EsRow& row : es_rows) {
    if (row.format == format && row.type == type && row.asked == internal.name)
      return find_internal_format(row.internal);
  }
  return nullptr;
}

FormatAndType natural_pixels(const InternalFormat& internal) {
  const format::Description& layout = internal.description();
  for (const EsRow& row : es_rows) {
    const bool exact = describe_pixels(Api::es, row.format, row.type).format.layout.channels[0] == layout.channels[0];
    if (exact && row.format != GL_RGB && row.format != GL_BGR &&
        find_internal_format(row.internal)->layout == internal.layout) {
      return {row.format, row.type};
    }
  }
  if (internal.layout == Format::b5g6r5_unorm) return {GL_RGB, GL_UNSIGNED_SHORT_5_6_5};
  if (internal.layout == Format::r11g11b10_float) return {GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV};
  if (layout.is_integer()) return {GL_RGBA_INTEGER, layout.type() == sint ? GLenum{GL_INT} : GL_UNSIGNED_INT};
  return {GL_RGBA, layout.is_float() ? GLenum{GL_FLOAT} : GL_UNSIGNED_BYTE};
}

FormatAndType matching_pixels(const InternalFormat& internal) {
  const format::Description& stored = format::describe(internal.storage());
  const GLenum base = internal.base == GL_INTENSITY ? GL_RED : internal.base;
  const std::string_view order = find_row(format_rows, Api::compat, base)->order;
  const FormatRow* format = std::ranges::find_if(format_rows, [&](const FormatRow& row) {
    return internal.is_integer() ? row.kind == PixelKind::integer && row.order == order : row.name == base;
  });
  const auto matches = [&](const TypeRow& type, bool in_place) {
    const unsigned first = base == GL_ALPHA ? 3 : 0;
    format::Channel have = describe_pixels(Api::compat, format->name, type.name).format.layout.component(first);
    if (!in_place) have.shift = stored.component(first).shift;
    return have == stored.component(first);
  };
  for (const bool in_place : {true, false}) {
    const auto* type = std::ranges::find_if(type_rows, [&](const TypeRow& row) { return matches(row, in_place); });
    if (type != std::end(type_rows)) return {format->name, type->name};
  }
  return {format->name, GL_FLOAT};
}

}  // namespace lp::gl
