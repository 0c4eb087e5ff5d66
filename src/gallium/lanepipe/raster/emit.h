#pragma once

#include <array>
#include <cstddef>

#include "gallium/jit/builder.h"
#include "gallium/lanepipe/raster/samples.h"
#include "gallium/lanepipe/raster/stamp.h"

/// The lane IR that the raster and shade routines share. Where both compute a value, they must get the same bits.
namespace lp::driver {

template <typename T>
T field(jit::Builder& b, jit::Ptr object, size_t offset) {
  return b.load_invariant<T>(object + static_cast<int64_t>(offset));
}

/// Each lane's pixel within a stamp.
constexpr unsigned lane_x(unsigned lane) { return lane % block_size; }
constexpr unsigned lane_y(unsigned lane) { return lane / block_size; }

/// One coordinate of each lane's pixel, for the stamps along an axis. A load leaves the arithmetic units free.
struct alignas(64) PixelTable {
  constexpr explicit PixelTable(unsigned (*within_block)(unsigned lane)) {
    for (unsigned index = 0; index < numbers.size(); ++index) {
      const unsigned block = index / block_texels;
      numbers[index] = static_cast<float>(block * block_size + within_block(index % block_texels));
    }
  }

  std::array<float, size_t{2} * tile_size * block_size> numbers{};
};
inline constexpr PixelTable pixel_columns(lane_x);
inline constexpr PixelTable pixel_rows(lane_y);

/// A place in pixels.
struct Point {
  jit::F32 x;
  jit::F32 y;
};

inline Point point_of(SampleOffset offset) {
  return {static_cast<float>(offset.x) * sample_offset_unit, static_cast<float>(offset.y) * sample_offset_unit};
}

struct LinearPlane {
  jit::F32 along_x;
  jit::F32 along_y;
  jit::F32 value;

  jit::F32 at(const Point& point) const { return fma(along_x, point.x, fma(along_y, point.y, value)); }
  /// The same plane, with its origin moved to `point`.
  LinearPlane from(const Point& point) const { return {along_x, along_y, at(point)}; }
};

/// StampHeader::place. Loading each byte takes fewer instructions than taking the word apart.
struct StampPlace {
  using Load = FunctionRef<jit::U32(int64_t offset, jit::Element)>;

  explicit StampPlace(Load load)
      : bits(load(0, jit::Element::word)),
        x(load(0, jit::Element::u8) & ~place_is_inside),
        tile_x(load(1, jit::Element::u8)),
        y(load(2, jit::Element::u8)),
        tile_y(load(3, jit::Element::u8)) {}

  /// Each lane's pixel from the triangle's origin, as x | y << 16.
  jit::U32 packed_pixels(jit::Builder& b) const {
    return (bits & place_from_origin) |
           b.per_lane<jit::U32>([](unsigned lane) { return lane_x(lane) | lane_y(lane) << 16; });
  }
  Point pixels(jit::Builder& b) const {
    const auto load = [&](const PixelTable& table, jit::U32 first) {
      return b.load_lanes_invariant<jit::F32>(jit::Ptr(table.numbers.data()).at(first, block_size * sizeof(float)));
    };
    return {load(pixel_columns, x), load(pixel_rows, y)};
  }

  /// The first word of the stamp's texels in one sample of a target.
  jit::Ptr texels(jit::Builder& b, jit::Ptr call, unsigned target, unsigned texel_bytes, jit::U32 sample) const {
    const jit::Ptr tile = call + static_cast<int64_t>(offsetof(TileCall, targets) + target * sizeof(TileTarget));
    const jit::U32 line_pitch = field<jit::U32>(b, tile, offsetof(TileTarget, row_pitch)) >> 2;
    const jit::U32 within = b.lanes() < block_texels ? tile_y & 3 : jit::U32(0);
    const jit::U32 offset = (tile_y - within) * line_pitch + tile_x * (block_size * texel_bytes) +
                            within * (block_size * std::min(texel_bytes, 4U));
    const jit::Ptr first = field<jit::Ptr>(b, tile, offsetof(TileTarget, data));
    if (sample.constant() == 0U) return first + offset;
    return first + field<jit::U64>(b, tile, offsetof(TileTarget, sample_pitch)) * to_u64(sample) + offset;
  }

  jit::U32 bits;
  jit::U32 x;
  jit::U32 tile_x;
  jit::U32 y;
  jit::U32 tile_y;
};

/// `call` points to a TileCall.
inline jit::F32 clamp_depth(jit::Builder& b, jit::Ptr call, jit::F32 depth) {
  const jit::Ptr range = call + offsetof(TileCall, depth_range);
  return clamp(depth, field<jit::F32>(b, range, offsetof(DepthRange, lowest)),
               field<jit::F32>(b, range, offsetof(DepthRange, highest)));
}

template <typename T>
jit::Bool compare(pipe::Compare function, T incoming, T stored) {
  switch (function) {
    case pipe::Compare::never: return false;
    case pipe::Compare::less: return incoming < stored;
    case pipe::Compare::equal: return incoming == stored;
    case pipe::Compare::less_equal: return incoming <= stored;
    case pipe::Compare::greater: return incoming > stored;
    case pipe::Compare::not_equal: return incoming != stored;
    case pipe::Compare::greater_equal: return incoming >= stored;
    case pipe::Compare::always: break;
  }
  return true;
}

}  // namespace lp::driver
