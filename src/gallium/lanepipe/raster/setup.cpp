#include "gallium/lanepipe/raster/setup.h"

#include <array>
#include <optional>

#include "gallium/lanepipe/state/exact.h"

namespace lp::driver {
namespace {

using namespace jit;

/// The function a * (x - from.x) + b * (y - from.y) of subpixels, which is positive inside.
struct Edge {
  I32 a;
  I32 b;
  F32 estimate;  ///< Its value at the centre of the origin's pixel,
  I32 low_bits;  ///< and the exact low bits of that.
};

/// A triangle's box along one axis.
struct Extent {
  I32 origin;  ///< In the window.
  I32 first;   ///< These count from the origin.
  I32 last;
  Bool is_uncut;  ///< By the scissor.
};

U32 pair(I32 x, I32 y) { return blend_bytes(U32(x), U32(y) << 16, 0b1100); }

class Setup {
 public:
  Setup(Builder& builder, const RasterKey& key, const SetupPointers& pointers) : b(builder), key_(key), at_(pointers) {
    for (unsigned corner = 0; corner < 3; ++corner) {
      x_[corner] = load<I32>(triangle_x + corner);
      y_[corner] = load<I32>(triangle_y + corner);
    }
    across_ = extent(x_, offsetof(TileCall, x), offsetof(Rect, x0), offsetof(Rect, x1));
    up_ = extent(y_, offsetof(TileCall, y), offsetof(Rect, y0), offsetof(Rect, y1));
  }

  Bool emit() {
    store_box();
    Bool simple = across_.is_uncut & up_.is_uncut;
    for (unsigned index = 0; index < 3; ++index) simple &= store_edge(index);
    store_planes();
    store_vertices();
    return simple;
  }

 private:
  template <typename T>
  T load(unsigned field_index) {
    return b.load_lanes_invariant<T>(at_.triangles +
                                     field<U32>(b, at_.part, offsetof(Part, field_pitch)) * field_index);
  }
  template <typename T>
  void store(Ptr rows, unsigned row, T value) {
    b.store_lanes(rows.at(row, 4 * b.lanes()), value);
  }

  /// The origin ignores the scissor, which must not change the bits of a pixel.
  Extent extent(const std::array<I32, 3>& corners, size_t tile_member, size_t low_member, size_t high_member) {
    const I32 tile = field<I32>(b, at_.call, tile_member);
    const int32_t reach = key_.samples.apart ? subpixels / 2 : 0;
    const I32 lowest = min(min(corners[0], corners[1]), corners[2]);
    const I32 highest = max(max(corners[0], corners[1]), corners[2]);
    const I32 first = max((lowest + (subpixels / 2 - 1 - reach)) >> pipe::subpixel_bits, tile);
    const I32 last = min((highest + (reach - subpixels / 2)) >> pipe::subpixel_bits, tile + (tile_size - 1));
    const I32 origin = first & -int32_t{block_size};
    const I32 low = field<I32>(b, at_.part, offsetof(Part, bounds) + low_member);
    const I32 high = field<I32>(b, at_.part, offsetof(Part, bounds) + high_member) - 1;
    return {origin, max(first, low) - origin, min(last, high) - origin, (first >= low) & (last <= high)};
  }

  unsigned stamp_height() const { return b.lanes() / block_size; }

  void store_box() {
    const U32 first = pair(across_.first, up_.first);
    store(at_.edges, edge_first_pixel, first);
    store(at_.edges, edge_last_pixel, pair(across_.last, up_.last));
    const U32 stamp = first & ~((block_size - 1) | (stamp_height() - 1) << 16);
    const U32 origin = pair(across_.origin, up_.origin) & ((tile_size - 1) * 0x10001);
    store(at_.edges, edge_first_stamp, stamp | (stamp + origin) << 8);
  }

  Edge edge(unsigned from) {
    const unsigned to = (from + 1) % 3;
    const I32 a = y_[from] - y_[to];
    const I32 b = x_[to] - x_[from];
    const I32 x = (across_.origin << pipe::subpixel_bits) + subpixels / 2 - x_[from];
    const I32 minus_y = y_[from] - ((up_.origin << pipe::subpixel_bits) + subpixels / 2);
    return {a, b, difference_of_products(a, x, b, minus_y), a * x - b * minus_y};
  }

  /// The edge function needs 49 bits, but a step of one pixel leaves its low 8 alone, and within a tile only 32 of the
  /// rest can matter. The float gives those nearly, and the wrapped integer makes them exact.
  Bool store_edge(unsigned index) {
    const Edge e = edge(index);
    // Samples on a left or lower edge are inside.
    const I32 upwards = e.b * field<I32>(b, at_.values, offsetof(FragmentValues, up));
    const I32 bias = select(select(e.a == 0, upwards, e.a) > 0, I32(0), I32(-1));
    const I32 nearly = to_i32(clamp(e.estimate * (1.0F / subpixels), -2.1e9F, 2.1e9F));
    const I32 rest = e.low_bits + bias - (nearly << pipe::subpixel_bits);

    const I32 rise = max(e.a, I32(0)) + max(e.b, I32(0));
    const I32 fall = e.a + e.b - rise;
    const I32 margin = rise - fall + 2;
    const I32 lowest = fall * tile_size - margin;
    const I32 centre = clamp(~(nearly + (rest >> pipe::subpixel_bits)), lowest, rise * tile_size + margin);

    // An edge that passes the whole tile by needs no steps. That keeps most tiles of a large triangle narrow.
    const Bool passes_by = centre == lowest;
    const I32 a = select(passes_by, I32(0), e.a);
    const I32 b = select(passes_by, I32(0), e.b);
    store(at_.edges, edge_steps + index, pair(a, b));
    store(at_.edges, edge_a + index, a);
    store(at_.edges, edge_b + index, b);
    store_thresholds(index, a, b, centre, (rest & (subpixels - 1)) >> (pipe::subpixel_bits - sample_offset_bits));
    return (abs(a) | abs(b)) < 0x8000;
  }

  void store_thresholds(unsigned index, I32 a, I32 b, I32 centre, I32 fraction) {
    std::optional<I32> loosest;
    std::optional<I32> tightest;
    unsigned row = edge_threshold + index;
    for (const SampleOffset offset : sample_pattern(key_.samples.places())) {
      const I32 threshold =
          key_.samples.apart ? centre - ((a * offset.x + b * offset.y + fraction) >> sample_offset_bits) : centre;
      store(at_.edges, row, threshold);
      loosest = loosest ? min(*loosest, threshold) : threshold;
      tightest = tightest ? max(*tightest, threshold) : threshold;
      row += 3;
    }
    const auto across_stamp = [&](I32 x, I32 y) { return (x << 2) - x + (stamp_height() == 2 ? y : (y << 2) - y); };
    store(at_.edges, edge_any_threshold + index, *loosest - across_stamp(max(a, I32(0)), max(b, I32(0))));
    store(at_.edges, edge_all_threshold + index, *tightest - across_stamp(min(a, I32(0)), min(b, I32(0))));
  }

  void store_plane(unsigned row, const LinearPlane& plane) {
    store(at_.setup, row, plane.along_x);
    store(at_.setup, row + 1, plane.along_y);
    store(at_.setup, row + 2, plane.value);
  }

  void store_planes() {
    const F32 scale = 1.0F / difference_of_products(x_[1] - x_[0], y_[2] - y_[0], x_[2] - x_[0], y_[1] - y_[0]);
    const auto weight = [&](const Edge& opposite) {
      const F32 per_pixel = scale * float{subpixels};
      return LinearPlane{to_f32(opposite.a) * per_pixel, to_f32(opposite.b) * per_pixel, opposite.estimate * scale};
    };
    const std::array weights{weight(edge(2)), weight(edge(0))};
    // By differences, so that a value that does not vary stays exact.
    const auto through = [&](unsigned field_index) {
      const F32 first = load<F32>(field_index);
      const F32 second = load<F32>(field_index + 1) - first;
      const F32 third = load<F32>(field_index + 2) - first;
      return LinearPlane{fma(second, weights[0].along_x, third * weights[1].along_x),
                         fma(second, weights[0].along_y, third * weights[1].along_y),
                         fma(second, weights[0].value, fma(third, weights[1].value, first))};
    };
    if (key_.planes.depth) store_plane(setup_depth, with_offset(through(triangle_z)));
    if (key_.planes.perspective) store_plane(setup_inverse_w, through(triangle_inverse_w));
    for (unsigned index = 0; index < 2; ++index) {
      const LinearPlane& plane = weights[index];
      if (key_.planes.linear) store_plane(setup_linear + 3 * index, plane);
      if (!key_.planes.perspective) continue;
      const F32 inverse_w = load<F32>(triangle_inverse_w + 1 + index);
      store_plane(setup_perspective + 3 * index,
                  {plane.along_x * inverse_w, plane.along_y * inverse_w, plane.value * inverse_w});
    }
  }

  /// GL 4.6, section 14.6.5.
  LinearPlane with_offset(const LinearPlane& depth) {
    const Ptr offset = at_.values + offsetof(FragmentValues, offset);
    const U32 is_polygon = b.load_invariant<U32>(at_.part + offsetof(Part, is_polygon), Element::u8);
    Var<F32> value(b, depth.value);
    b.when((field<U32>(b, offset, offsetof(PolygonOffset, enabled)) & is_polygon) != 0, [&] {
      F32 units = field<F32>(b, offset, offsetof(PolygonOffset, units));
      if (key_.float_depth) {
        const F32 deepest =
            max(max(abs(load<F32>(triangle_z)), abs(load<F32>(triangle_z + 1))), abs(load<F32>(triangle_z + 2)));
        units *= as<F32>(as<U32>(deepest) & 0x7f800000) * 0x1p-23F;
      }
      const F32 slope = max(abs(depth.along_x), abs(depth.along_y));
      value += clamp(fma(slope, field<F32>(b, offset, offsetof(PolygonOffset, factor)), units),
                     field<F32>(b, offset, offsetof(PolygonOffset, low)),
                     field<F32>(b, offset, offsetof(PolygonOffset, high)));
    });
    return {depth.along_x, depth.along_y, value};
  }

  void store_vertices() {
    store(at_.setup, setup_vertex, load<U32>(triangle_vertex));
    if (!key_.shades) return;
    b.store(at_.setup, field<Ptr>(b, at_.part, offsetof(Part, varyings)));
    for (unsigned corner = 1; corner < 3; ++corner)
      store(at_.setup, setup_vertex + corner, load<U32>(triangle_vertex + corner));
    store(at_.setup, setup_id, load<U32>(triangle_id));
  }

  Builder& b;
  const RasterKey& key_;
  const SetupPointers& at_;
  std::array<I32, 3> x_;
  std::array<I32, 3> y_;
  Extent across_;
  Extent up_;
};

}  // namespace

SetupPointers::SetupPointers(Builder& b, const RasterKey& key)
    : call(b.argument<Ptr>(0)),
      run(b.argument<Ptr>(1)),
      part(field<Ptr>(b, run, offsetof(Run, part))),
      values(field<Ptr>(b, field<Ptr>(b, part, offsetof(Part, state)), offsetof(FragmentState, values))),
      edges(b.local((edge_threshold + 3 * key.samples.places()) * 4 * b.lanes())) {}

void for_each_vector(Builder& b, SetupPointers& pointers, FunctionRef<void(U32)> body) {
  Var<U32> first(b);
  b.loop([&] {
    const Ptr bits = (pointers.run + offsetof(Run, triangles)) + (first.get() >> 3);
    const U32 triangles = b.load_invariant<U32>(bits, b.lanes() == 8 ? Element::u8 : Element::u16);
    b.when(triangles != 0, [&] {
      pointers.triangles = field<Ptr>(b, pointers.part, offsetof(Part, triangles))
                               .at(first.get() + field<U32>(b, pointers.run, offsetof(Run, first)), 4);
      body(triangles);
    });
    first += b.lanes();
    b.break_if(first.get() == Run::capacity);
  });
}

Bool emit_setup(Builder& b, const RasterKey& key, const SetupPointers& pointers) {
  return Setup(b, key, pointers).emit();
}

}  // namespace lp::driver
