#include "gallium/lanepipe/geometry/cull.h"

#include "gallium/lanepipe/state/exact.h"

namespace lp::driver {
namespace {

using namespace jit;

struct Corner {
  I32 x;
  I32 y;
  U32 z;
  U32 inverse_w;
  U32 vertex;
};

/// The first and last pixel along one axis that a triangle may touch.
struct Span {
  I32 first;
  I32 last;
};

Span pixel_span(I32 a, I32 b, I32 c, I32 reach, I32 low, I32 high) {
  const I32 first = (min(min(a, b), c) + (subpixels / 2 - 1 - reach)) >> pipe::subpixel_bits;
  const I32 last = (max(max(a, b), c) + (reach - subpixels / 2)) >> pipe::subpixel_bits;
  return {max(first, low), min(last, high - 1)};
}

U32 tile_of(I32 x, I32 y) {
  constexpr int shift = std::countr_zero(tile_size);
  return U32(x >> shift | y >> shift << 16);
}

}  // namespace

std::unique_ptr<Routine> compile_cull_routine(bool interpolates) {
  Builder b("cull");
  const Ptr call = b.argument<Ptr>(0);
  const Ptr out = b.argument<Ptr>(1);
  const auto word = [&](size_t offset) { return b.load_invariant<I32>(call + static_cast<int64_t>(offset)); };
  const auto pointer = [&](size_t offset) { return b.load_invariant<Ptr>(call + static_cast<int64_t>(offset)); };
  const U32 count(word(offsetof(CullCall, count)));
  Var<U32> kept(b);

  b.for_range(0, count, b.lanes(), [&](U32 first) {
    const Bool valid = U32(b.lane_index()) < count - first;
    std::array<Corner, 3> v;
    for (size_t index = 0; index < 3; ++index) {
      const Ptr numbers = pointer(offsetof(CullCall, corners) + index * sizeof(void*)).at(first, 4);
      const U32 vertex = select(valid, b.load_lanes_invariant<U32>(numbers), U32(0));
      const auto place = b.gather_quad(pointer(offsetof(CullCall, places)), I32(vertex << 4));
      v[index] = {I32(place[0]), I32(place[1]), place[2], place[3], vertex};
    }
    const F32 area = difference_of_products(v[1].x - v[0].x, v[2].y - v[0].y, v[2].x - v[0].x, v[1].y - v[0].y);
    const Bool clockwise = area < 0.0F;
    const auto facing = [&](size_t member) {
      return select(clockwise, word(offsetof(CullCall, facing) + sizeof(Facing) + member),
                    word(offsetof(CullCall, facing) + member));
    };
    const auto bound = [&](size_t member) { return word(offsetof(CullCall, bounds) + member); };
    const I32 reach = word(offsetof(CullCall, sample_reach));
    const Span x = pixel_span(v[0].x, v[1].x, v[2].x, reach, bound(offsetof(Rect, x0)), bound(offsetof(Rect, x1)));
    const Span y = pixel_span(v[0].y, v[1].y, v[2].y, reach, bound(offsetof(Rect, y0)), bound(offsetof(Rect, y1)));
    const Bool keep =
        valid & (area != 0.0F) & (facing(offsetof(Facing, keep)) != 0) & (x.first <= x.last) & (y.first <= y.last);
    b.continue_if(none(keep));

    const Ptr next = out.at(kept, 4);
    const auto store = [&](unsigned field, U32 value) {
      b.compress_store(next.at(field, sizeof(Survivors::Field)), value, keep);
    };
    for (unsigned index = 0; index < 3; ++index) {
      const Corner& same = v[index];
      const Corner& mirrored = v[(3 - index) % 3];
      const auto wound = [&](auto Corner::*member) {
        return as<U32>(index == 0 ? same.*member : select(clockwise, mirrored.*member, same.*member));
      };
      store(triangle_x + index, wound(&Corner::x));
      store(triangle_y + index, wound(&Corner::y));
      store(triangle_z + index, wound(&Corner::z));
      const U32 vertex = wound(&Corner::vertex);
      const U32 offset = (vertex >> 4) * U32(word(offsetof(CullCall, chunk_bytes))) + ((vertex & 15) << 2);
      const U32 bits = index == 0 ? U32(facing(offsetof(Facing, bits))) : 0;
      if (interpolates || index == 0) store(triangle_vertex + index, interpolates ? offset | bits : bits);
      if (interpolates) store(triangle_inverse_w + index, wound(&Corner::inverse_w));
    }
    if (interpolates) store(triangle_id, b.load_lanes_invariant<U32>(pointer(offsetof(CullCall, ids)).at(first, 4)));
    b.compress_store(next + offsetof(Survivors, first_tile), tile_of(x.first, y.first), keep);
    kept += b.compress_store(next + offsetof(Survivors, last_tile), tile_of(x.last, y.last), keep);
  });
  return b.finish(kept);
}

}  // namespace lp::driver
