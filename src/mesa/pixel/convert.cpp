#include "mesa/pixel/convert.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "gallium/format/conversion.h"
#include "gallium/format/numeric.h"
#include "gallium/format/pack.h"

namespace lp::gl {
namespace {

using format::ChannelType;
using format::Description;
using format::FloatColor;
using format::IntegerColor;
using format::Swizzle;

/// The most rows that pass through a temporary image at once.
constexpr int32_t band_rows = 64;

float saturate(float value) { return format::within(value, 0, 1); }

bool has_luminance(const Description& layout) {
  return layout.swizzle[0] <= Swizzle::w && layout.swizzle[0] == layout.swizzle[1];
}

void swap_elements(std::byte* data, size_t bytes, size_t element) {
  for (std::byte* end = data + bytes; data < end; data += element) std::reverse(data, data + element);
}

void set_bit(const PixelImage& image, std::byte* row, int32_t x, bool on) {
  std::byte& byte = row[(x + image.first_bit) / 8];
  byte = on ? byte | image.bit_mask(x) : byte & ~image.bit_mask(x);
}

void transfer_color(const PixelState& state, FloatColor& color) {
  for (unsigned i = 0; i < 4; ++i) {
    color[i] = color[i] * state.transfer.scale[i] + state.transfer.bias[i];
    if (!state.transfer.map_color) continue;
    const PixelState::Map& map = state.map(GL_PIXEL_MAP_R_TO_R + i);
    color[i] = map[std::lrint(saturate(color[i]) * static_cast<float>(map.size() - 1))];
  }
}

uint32_t shift_index(const PixelTransfer& transfer, uint32_t index) {
  const int shift = std::clamp(transfer.index_shift, -32, 32);
  const int64_t wide = static_cast<int32_t>(index);
  return static_cast<uint32_t>(shift >= 0 ? wide << shift : wide >> -shift) + transfer.index_offset;
}

/// The maps that indices go through have a power of two of entries.
float look_up(const PixelState::Map& map, uint32_t index) { return map[index & (map.size() - 1)]; }

uint32_t to_index(float value) { return std::abs(value) < 0x1p62F ? static_cast<int64_t>(value) : 0; }

/// Converts one row after another, through buffers that it keeps.
class RowConverter {
 public:
  RowConverter(const PixelImage& to, const PixelImage& from, const Conversion& conversion)
      : to_(to), from_(from), conversion_(conversion), source_layout_(from.format.layout), width_(from.size.width) {
    if (conversion.luminance_is_red && has_luminance(source_layout_)) {
      format::Swizzles& swizzle = source_layout_.swizzle;
      swizzle = {swizzle[0], Swizzle::zero, Swizzle::zero, swizzle[3] == swizzle[0] ? Swizzle::one : swizzle[3]};
    }
  }

  void convert(std::byte* to, const std::byte* from) {
    if (from_.swap_bytes) {
      swapped_.assign(from, from + width_ * source_layout_.bytes);
      swap_elements(swapped_.data(), swapped_.size(), from_.format.element_bytes);
      from = swapped_.data();
    }
    // A depth and stencil destination may be filled in two passes, and so is swapped back first.
    if (to_.format.kind == PixelKind::depth_stencil) swap_destination(to);
    if (to_.format.kind == PixelKind::color) convert_colors(to, from);
    if (to_.format.kind == PixelKind::integer) convert_integers(to, from);
    if (to_.format.has_depth() && from_.format.has_depth()) convert_depths(to, from);
    if (to_.format.has_stencil() && from_.format.has_stencil()) convert_stencils(to, from);
    swap_destination(to);
  }

 private:
  template <typename T>
  std::span<T> row_of(std::vector<T>& buffer) const {
    buffer.resize(width_);
    return buffer;
  }

  void swap_destination(std::byte* row) const {
    if (to_.swap_bytes) swap_elements(row, width_ * to_.format.layout.bytes, to_.format.element_bytes);
  }

  bool sums_luminance() const { return conversion_.sum_luminance && has_luminance(to_.format.layout); }

  void convert_colors(std::byte* to, const std::byte* from) {
    const std::span colors = row_of(colors_);
    if (from_.format.kind == PixelKind::color_index) {
      look_up_colors(from, colors);
    } else {
      format::unpack_float(source_layout_, from, colors);
      if (conversion_.transfer && conversion_.transfer->transfer.changes_color()) {
        for (FloatColor& color : colors) transfer_color(*conversion_.transfer, color);
      }
    }
    if (sums_luminance()) {
      for (FloatColor& color : colors) color[0] += color[1] + color[2];
    }
    if (conversion_.clamp) {
      for (FloatColor& color : colors) std::ranges::transform(color, color.begin(), saturate);
    }
    format::pack_float(to_.format.layout, to, colors);
  }

  void look_up_colors(const std::byte* from, std::span<FloatColor> colors) {
    const PixelState& state = *conversion_.transfer;
    const std::span indices = unpack_indices(from);
    for (size_t x = 0; x < width_; ++x) {
      const uint32_t index = shift_index(state.transfer, indices[x][0]);
      for (unsigned i = 0; i < 4; ++i) colors[x][i] = look_up(state.map(GL_PIXEL_MAP_I_TO_R + i), index);
    }
  }

  void convert_integers(std::byte* to, const std::byte* from) {
    const std::span colors = row_of(integers_);
    format::unpack_integer(source_layout_, from, colors);
    const bool is_signed = source_layout_.channels[0].type == ChannelType::sint;
    if (sums_luminance()) {
      const auto value = [&](uint32_t bits) { return is_signed ? int64_t{static_cast<int32_t>(bits)} : int64_t{bits}; };
      for (IntegerColor& color : colors) {
        const int64_t sum = value(color[0]) + value(color[1]) + value(color[2]);
        color[0] = static_cast<uint32_t>(std::clamp<int64_t>(sum, INT32_MIN, is_signed ? INT32_MAX : UINT32_MAX));
      }
    }
    format::pack_integer(to_.format.layout, to, colors, is_signed);
  }

  void convert_depths(std::byte* to, const std::byte* from) {
    const std::span depths = row_of(depths_);
    if (source_layout_.has_depth()) {
      format::unpack_depth(source_layout_, from, depths);
    } else {
      format::unpack_float(source_layout_, from, row_of(colors_));
      std::ranges::transform(colors_, depths.begin(), [](const FloatColor& color) { return color[0]; });
    }
    const PixelTransfer transfer = conversion_.transfer ? conversion_.transfer->transfer : PixelTransfer{};
    for (float& depth : depths) depth = saturate(depth * transfer.depth_scale + transfer.depth_bias);
    if (to_.format.layout.has_depth()) return format::pack_depth(to_.format.layout, to, depths);
    std::ranges::transform(depths, row_of(colors_).begin(), [](float depth) { return FloatColor{depth}; });
    format::pack_float(to_.format.layout, to, colors_);
  }

  void convert_stencils(std::byte* to, const std::byte* from) {
    const std::span indices = unpack_indices(from);
    if (const PixelState* state = conversion_.transfer) {
      for (IntegerColor& index : indices) {
        index[0] = shift_index(state->transfer, index[0]);
        if (state->transfer.map_stencil) index[0] = to_index(look_up(state->map(GL_PIXEL_MAP_S_TO_S), index[0]));
      }
    }
    pack_indices(to, indices);
  }

  /// Each index is in the first component.
  std::span<IntegerColor> unpack_indices(const std::byte* from) {
    const std::span indices = row_of(integers_);
    if (from_.format.is_bitmap()) {
      for (size_t x = 0; x < width_; ++x) indices[x][0] = from_.bit(from, static_cast<int32_t>(x));
    } else if (source_layout_.has_stencil()) {
      format::unpack_stencil(source_layout_, from, row_of(stencils_));
      for (size_t x = 0; x < width_; ++x) indices[x][0] = stencils_[x];
    } else if (source_layout_.is_float()) {
      format::unpack_float(source_layout_, from, row_of(colors_));
      for (size_t x = 0; x < width_; ++x) indices[x][0] = to_index(colors_[x][0]);
    } else {
      format::unpack_integer(source_layout_, from, indices);
    }
    return indices;
  }

  void pack_indices(std::byte* to, std::span<IntegerColor> indices) {
    const Description& layout = to_.format.layout;
    if (to_.format.is_bitmap()) {
      for (size_t x = 0; x < width_; ++x) set_bit(to_, to, static_cast<int32_t>(x), (indices[x][0] & 1) != 0);
    } else if (layout.has_stencil()) {
      std::ranges::transform(indices, row_of(stencils_).begin(), [](const IntegerColor& index) { return index[0]; });
      format::pack_stencil(layout, to, stencils_);
    } else if (layout.is_float()) {
      const auto to_color = [](const IntegerColor& index) { return FloatColor{static_cast<float>(index[0])}; };
      std::ranges::transform(indices, row_of(colors_).begin(), to_color);
      format::pack_float(layout, to, colors_);
    } else {
      // Indices are masked, not clamped (GL 4.6 table 18.1).
      const unsigned bits = layout.channels[0].bits - (layout.type() == ChannelType::sint ? 1 : 0);
      for (IntegerColor& index : indices) index[0] &= UINT32_MAX >> (32 - bits);
      format::pack_integer(layout, to, indices, false);
    }
  }

  const PixelImage& to_;
  const PixelImage& from_;
  const Conversion& conversion_;
  Description source_layout_;
  size_t width_;
  std::vector<std::byte> swapped_;
  std::vector<FloatColor> colors_;
  std::vector<IntegerColor> integers_;
  std::vector<float> depths_;
  std::vector<uint8_t> stencils_;
};

template <typename Visit>
void for_each_row(const PixelImage& to, const PixelImage& from, const Visit& visit) {
  for (int32_t z = 0; z < from.size.depth; ++z) {
    for (int32_t y = 0; y < from.size.height; ++y) visit(to.row(y, z), from.row(y, z));
  }
}

pipe::Rect rect_of(int32_t x, int32_t y, const Extent& size) { return {x, y, x + size.width, y + size.height}; }

/// A plain format that holds all that `pixels` can give to a surface, and no more.
Format staging_format(Format surface, const PixelFormat& pixels) {
  if (pixels.kind == PixelKind::stencil) return Format::s8_uint;
  if (pixels.kind == PixelKind::depth && format::describe(surface).has_stencil()) return Format::z32_float;
  return surface;
}

}  // namespace

bool is_direct(const PixelFormat& to, const PixelFormat& from, const Conversion& conversion) {
  if (to.plain == Format::none || from.plain == Format::none) return false;
  const PixelTransfer* transfer = conversion.transfer ? &conversion.transfer->transfer : nullptr;
  if (!from.is_color()) {
    const bool needs_clamp = from.layout.depth().type == ChannelType::sfloat &&
                             to.layout.depth().type == ChannelType::sfloat && conversion.clamp;
    return !needs_clamp && !(transfer && (transfer->changes_depth() || transfer->changes_stencil()));
  }
  if (conversion.luminance_is_red && has_luminance(from.layout)) return false;
  if (conversion.sum_luminance && has_luminance(to.layout)) return false;
  if (from.kind == PixelKind::integer) return true;
  const bool is_clamped = from.layout.type() == ChannelType::unorm || to.layout.type() == ChannelType::unorm;
  return (is_clamped || !conversion.clamp) && !(transfer && transfer->changes_color());
}

void copy_image(const PixelImage& to, const PixelImage& from) {
  const size_t bytes = size_t{from.format.layout.bytes} * from.size.width;
  for_each_row(to, from, [&](std::byte* to_row, const std::byte* from_row) {
    if (from.format.is_bitmap()) {
      for (int32_t x = 0; x < from.size.width; ++x) set_bit(to, to_row, x, from.bit(from_row, x));
      return;
    }
    std::memcpy(to_row, from_row, bytes);
    if (to.swap_bytes != from.swap_bytes) swap_elements(to_row, bytes, from.format.element_bytes);
  });
}

void convert_image(const PixelImage& to, const PixelImage& from, const Conversion& conversion) {
  if (to.is_plain() && from.is_plain() && is_direct(to.format, from.format, conversion)) {
    const format::RowConversion convert(to.format.plain, from.format.plain);
    return for_each_row(
        to, from, [&](std::byte* to_row, const std::byte* from_row) { convert(to_row, from_row, from.size.width); });
  }
  RowConverter converter(to, from, conversion);
  for_each_row(to, from, [&](std::byte* to_row, const std::byte* from_row) { converter.convert(to_row, from_row); });
}

void write_surface(pipe::Context& pipe, const pipe::Surface& to, int32_t x, int32_t y, const PixelImage& from,
                   const Conversion& conversion) {
  if (from.is_plain() && is_direct(PixelFormat::of(to.format), from.format, conversion)) {
    return pipe.write(to, rect_of(x, y, from.size), {from.format.plain, from.data, from.row_stride});
  }
  const PixelBuffer band(staging_format(to.format, from.format),
                         {from.size.width, std::min(from.size.height, band_rows), 1});
  for (int32_t done = 0; done < from.size.height; done += band_rows) {
    const Extent size{from.size.width, std::min(from.size.height - done, band_rows), 1};
    convert_image(band.part({}, size), from.part({0, done, 0}, size), conversion);
    pipe.write(to, rect_of(x, y + done, size), {band.format.plain, band.data, band.row_stride});
  }
}

void read_surface(pipe::Context& pipe, const PixelImage& to, const pipe::Surface& from, int32_t x, int32_t y,
                  const Conversion& conversion) {
  if (to.is_plain() && is_direct(to.format, PixelFormat::of(from.format), conversion)) {
    return pipe.read(from, rect_of(x, y, to.size), {to.format.plain, to.data, to.row_stride});
  }
  const PixelBuffer band(from.format, {to.size.width, std::min(to.size.height, band_rows), 1});
  for (int32_t done = 0; done < to.size.height; done += band_rows) {
    const Extent size{to.size.width, std::min(to.size.height - done, band_rows), 1};
    pipe.read(from, rect_of(x, y + done, size), {from.format, band.data, band.row_stride});
    convert_image(to.part({0, done, 0}, size), band.part({}, size), conversion);
  }
}

}  // namespace lp::gl
