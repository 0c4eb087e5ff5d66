// The pixel transfer modes and maps (GL 4.6 compatibility, section 8.4.3), and the polygon stipple's pixels.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <type_traits>

#include "mesa/legacy/raster/commands.h"
#include "mesa/pixel/convert.h"
#include "mesa/raster_api.h"
#include "mesa/state/state.h"

namespace lp::gl {
namespace {

bool check_map(Context& ctx, GLenum map) {
  return (map >= GL_PIXEL_MAP_I_TO_I && map <= GL_PIXEL_MAP_A_TO_A) || ctx.fail_enum("pixel map", map);
}

bool gives_indices(GLenum map) { return map <= GL_PIXEL_MAP_S_TO_S; }

/// Calls `visit` with a value of the C type that `type` names.
template <typename Visit>
void with_type(GLenum type, const Visit& visit) {
  if (type == GL_FLOAT) return visit(GLfloat{});
  if (type == GL_UNSIGNED_INT) return visit(GLuint{});
  visit(GLushort{});
}

/// The value of T that stands for an entry of 1.
template <typename T>
double unit_of(GLenum map) {
  return std::is_integral_v<T> && !gives_indices(map) ? std::numeric_limits<T>::max() : 1;
}

const PixelFormat bitmap_format{.kind = PixelKind::color_index};
constexpr Extent stipple_size{32, 32, 1};

PixelImage stipple_image(Context& ctx) {
  static_assert(std::endian::native == std::endian::little);
  return {.format = bitmap_format,
          .size = stipple_size,
          .data = reinterpret_cast<std::byte*>(ctx.state.polygon_stipple.data()),
          .row_stride = sizeof(uint32_t),
          .lsb_first = true};
}

}  // namespace

float* find_scale_or_bias(PixelTransfer& transfer, GLenum name) {
  switch (name) {
    case GL_RED_SCALE: return &transfer.scale[0];
    case GL_GREEN_SCALE: return &transfer.scale[1];
    case GL_BLUE_SCALE: return &transfer.scale[2];
    case GL_ALPHA_SCALE: return &transfer.scale[3];
    case GL_DEPTH_SCALE: return &transfer.depth_scale;
    case GL_RED_BIAS: return &transfer.bias[0];
    case GL_GREEN_BIAS: return &transfer.bias[1];
    case GL_BLUE_BIAS: return &transfer.bias[2];
    case GL_ALPHA_BIAS: return &transfer.bias[3];
    case GL_DEPTH_BIAS: return &transfer.depth_bias;
    default: return nullptr;
  }
}

void set_pixel_transfer(Context& ctx, GLenum name, const Params& value) {
  PixelTransfer& transfer = ctx.pixel.transfer;
  switch (name) {
    case GL_MAP_COLOR: transfer.map_color = value.as_bool(); return;
    case GL_MAP_STENCIL: transfer.map_stencil = value.as_bool(); return;
    case GL_INDEX_SHIFT: transfer.index_shift = value.as_int(); return;
    case GL_INDEX_OFFSET: transfer.index_offset = value.as_int(); return;
    default: break;
  }
  float* number = find_scale_or_bias(transfer, name);
  if (!number) return ctx.invalid_enum("pixel transfer parameter", name);
  *number = value.as_float();
}

void api::pixel_zoom(Context& ctx, GLfloat x, GLfloat y) {
  ctx.pixel.transfer.zoom_x = x;
  ctx.pixel.transfer.zoom_y = y;
}

void set_pixel_map(Context& ctx, GLenum map, GLsizei size, GLenum type, const void* values) {
  if (!check_map(ctx, map)) return;
  const bool takes_indices = map <= GL_PIXEL_MAP_I_TO_A;
  if (size < 1 || size > limits::pixel_map_table || (takes_indices && !std::has_single_bit<unsigned>(size))) {
    return ctx.invalid_value("{} cannot have {} entries", Enum{map}, size);
  }
  with_type(type, [&]<typename T>(T value) {
    const std::byte* source = unpack_bytes(ctx, values, size * sizeof value).value_or(nullptr);
    if (!source) return;
    PixelState::Map& entries = ctx.pixel.maps[map - GL_PIXEL_MAP_I_TO_I];
    entries.resize(size);
    for (float& entry : entries) {
      std::memcpy(&value, source, sizeof value);
      source += sizeof value;
      entry = static_cast<float>(value / unit_of<T>(map));
      if (!gives_indices(map)) entry = entry > 0 ? std::min(entry, 1.0F) : 0;
      if (map == GL_PIXEL_MAP_S_TO_S) entry = std::round(entry);
    }
  });
}

void get_pixel_map(Context& ctx, GLenum map, GLenum type, void* values, Capacity capacity) {
  if (!check_map(ctx, map)) return;
  const PixelState::Map& entries = ctx.pixel.map(map);
  with_type(type, [&]<typename T>(T value) {
    std::byte* destination = pack_bytes(ctx, values, entries.size() * sizeof value, capacity).value_or(nullptr);
    for (size_t i = 0; destination && i < entries.size(); ++i) {
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(std::llround(entries[i] * unit_of<T>(map)));
      } else {
        value = entries[i];
      }
      std::memcpy(destination + i * sizeof value, &value, sizeof value);
    }
  });
}

void api::polygon_stipple(Context& ctx, const GLubyte* mask) {
  const std::optional<PixelImage> source = unpack_source(ctx, bitmap_format, 2, stipple_size, mask);
  if (!source || !source->data) return;
  copy_image(stipple_image(ctx), *source);
  ctx.dirty.set(Dirty::stipple);
}

void get_polygon_stipple(Context& ctx, GLubyte* mask, Capacity capacity) {
  const std::optional<PixelImage> destination = pack_destination(ctx, bitmap_format, 2, stipple_size, mask, capacity);
  if (destination && destination->data) copy_image(*destination, stipple_image(ctx));
}

}  // namespace lp::gl
