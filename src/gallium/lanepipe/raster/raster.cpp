#include "gallium/lanepipe/raster/raster.h"

#include <algorithm>
#include <array>
#include <vector>

#include "gallium/lanepipe/raster/depth_stencil.h"
#include "gallium/lanepipe/raster/setup.h"

namespace lp::driver {
namespace {

using namespace jit;

/// For each vector of triangles it runs two flat loops: the first lists the stamps that each triangle may touch, and
/// the second goes through that list. So no branch depends on the shape of a small triangle, and none is mispredicted.
class Rasteriser {
 public:
  Rasteriser(Builder& builder, const RasterKey& key)
      : b(builder),
        key_(key),
        row_bytes_(4 * b.lanes()),
        at_(b, key),
        places_(b.local(list_bytes)),
        owners_(b.local(list_bytes)),
        stamps_used_(b, b.load<U32>(at_.call + offsetof(TileCall, stamps_used))),
        setups_used_(b, b.load<U32>(at_.call + offsetof(TileCall, setups_used))),
        passed_(b, b.load<U32>(at_.call + offsetof(TileCall, samples_passed))) {}

  void emit() {
    for_each_vector(b, at_, [&](U32 triangles) { draw_vector(triangles); });
    b.store(at_.call + offsetof(TileCall, stamps_used), stamps_used_.get());
    b.store(at_.call + offsetof(TileCall, setups_used), setups_used_.get());
    b.store(at_.call + offsetof(TileCall, samples_passed), passed_.get());
  }

 private:
  /// Every triangle of a vector may cover the whole tile.
  static constexpr unsigned list_bytes = (tile_size * tile_size + max_lanes) * 4;

  void draw_vector(U32 triangles) {
    at_.setup = field<Ptr>(b, at_.call, offsetof(TileCall, setups)) + setups_used_.get();
    all_simple_ = (triangles & ~b.to_bits(emit_setup(b, key_, at_))) == 0;

    Var<U32> listed(b);
    b.for_each_bit(triangles, [&](U32 triangle) { list_stamps(triangle * 4, listed); });
    const U32 stamps_before = stamps_used_;
    b.for_range(0, listed, [&](U32 index) {
      const StampPlace place([&](int64_t at, Element size) { return b.load<U32>(places_.at(index, 4) + at, size); });
      draw_stamp(b.load<U32>(owners_.at(index, 4)), place);
    });
    if (key_.shades) setups_used_ += select(stamps_used_.get() != stamps_before, U32(setup_rows * row_bytes_), U32(0));
  }

  /// `owner` is the offset of a triangle's word within a row.
  template <typename T>
  T word(Ptr rows, U32 owner, unsigned row) {
    return b.load<T>(rows + owner + int64_t{row} * row_bytes_);
  }

  using EdgeValues = std::array<I32, 3>;

  /// The left side of each edge's inequality. `pixels` are packed pairs.
  EdgeValues edge_values(U32 owner, U32 pixels, bool is_simple) {
    EdgeValues values;
    for (unsigned edge = 0; edge < 3; ++edge) {
      values[edge] = is_simple ? mul_add_s16(pixels, word<U32>(at_.edges, owner, edge_steps + edge))
                               : I32(pixels & 0xffff) * word<I32>(at_.edges, owner, edge_a + edge) +
                                     I32(pixels >> 16) * word<I32>(at_.edges, owner, edge_b + edge);
    }
    return values;
  }

  /// Emits `body` once for simple triangles, and once for any.
  void by_simplicity(FunctionRef<void(bool is_simple)> body) {
    b.when(
        all_simple_, [&] { body(true); }, [&] { body(false); });
  }

  Bool inside(U32 owner, const EdgeValues& values, unsigned first_threshold, Bool lanes) {
    for (unsigned edge = 0; edge < 3; ++edge)
      lanes &= values[edge] > word<I32>(at_.edges, owner, first_threshold + edge);
    return lanes;
  }

  Bool is_in_box(U32 owner, U32 pixels) {
    return min_u16(max_u16(pixels, word<U32>(at_.edges, owner, edge_first_pixel)),
                   word<U32>(at_.edges, owner, edge_last_pixel)) == pixels;
  }

  /// For each place of a sample.
  std::vector<Var<Bool>> coverage(U32 owner, const StampPlace& place) {
    std::vector<Var<Bool>> covered;
    for (unsigned index = 0; index < key_.samples.places(); ++index) covered.emplace_back(b, true);
    b.when((place.bits & place_is_inside) == 0, [&] {
      by_simplicity([&](bool is_simple) {
        const U32 pixels = place.packed_pixels(b);
        const EdgeValues values = edge_values(owner, pixels, is_simple);
        const Bool in_box = is_simple ? Bool(true) : is_in_box(owner, pixels);
        for (unsigned index = 0; index < covered.size(); ++index)
          covered[index] = inside(owner, values, edge_threshold + 3 * index, in_box);
      });
    });
    return covered;
  }

  /// Goes over a triangle's box a *region* at a time: a stamp of stamps, with a lane for each.
  void list_stamps(U32 owner, Var<U32>& listed) {
    const unsigned height = b.lanes() / block_size;
    const auto step = [](unsigned x, unsigned y) { return x * 0x0101 + y * 0x01010000; };
    const U32 in_region =
        b.per_lane<U32>([&](unsigned lane) { return step(lane_x(lane) * block_size, lane_y(lane) * height); });
    const U32 last = word<U32>(at_.edges, owner, edge_last_pixel);
    const Bool is_large = min(last & 0xffff, last >> 16) >= block_size * block_size;
    Var<U32> row(b, word<U32>(at_.edges, owner, edge_first_stamp));
    b.loop([&] {
      Var<U32> region(b, row);
      b.loop([&] {
        const U32 places = region.get() + in_region;
        const U32 pixels = places & place_from_origin;
        std::array chosen{Var<I32>(b), Var<I32>(b), Var<I32>(b)};
        by_simplicity(
            [&](bool is_simple) { std::ranges::copy(edge_values(owner, pixels, is_simple), chosen.begin()); });
        const EdgeValues values{chosen[0], chosen[1], chosen[2]};
        const auto list = [&](U32 words, Bool lanes) {
          b.store_lanes(owners_.at(listed, 4), owner);
          listed += b.compress_store(places_.at(listed, 4), words, lanes);
        };
        Var<Bool> touched(b, inside(owner, values, edge_any_threshold, min_u16(pixels, last) == pixels));
        b.when(is_large, [&] {
          const Bool in_box =
              is_in_box(owner, pixels) & is_in_box(owner, pixels + ((block_size - 1) | (height - 1) << 16));
          const Bool whole = inside(owner, values, edge_all_threshold, in_box);
          list(places | place_is_inside, whole);
          touched &= !whole;
        });
        list(places, touched);
        region += step(block_size * block_size, 0);
        b.break_if((region.get() & 0xff) > (last & 0xff));
      });
      row += step(0, height * height);
      b.break_if((row.get() & 0x00ff0000) > last);
    });
  }

  Bool stipple(const StampPlace& place) {
    const I32 x = I32(place.tile_x) + b.per_lane<I32>([](unsigned lane) { return static_cast<int32_t>(lane_x(lane)); });
    const I32 y = I32(place.tile_y) + b.per_lane<I32>([](unsigned lane) { return static_cast<int32_t>(lane_y(lane)); });
    const U32 row = b.lookup<U32>(field<Ptr>(b, at_.values, offsetof(FragmentValues, stipple)), 32, y);
    return (((row >> (x & 31)) & 1) != 0) |
           (b.load_invariant<U32>(at_.part + offsetof(Part, is_polygon), Element::u8) == 0);
  }

  void draw_stamp(U32 owner, const StampPlace& place) {
    const std::vector<Var<Bool>> inside = coverage(owner, place);
    const LinearPlane depth =
        LinearPlane{word<F32>(at_.setup, owner, setup_depth), word<F32>(at_.setup, owner, setup_depth + 1),
                    word<F32>(at_.setup, owner, setup_depth + 2)}
            .from(place.pixels(b));
    const U32 back_facing = word<U32>(at_.setup, owner, setup_vertex) & back_facing_bit;

    const Ptr stamp = field<Ptr>(b, at_.call, offsetof(TileCall, stamps)) + stamps_used_.get();
    const SampleKey& samples = key_.samples;
    U32 any_passed = 0;
    for (unsigned sample = 0; sample < samples.count; ++sample) {
      Bool covered = inside[samples.apart ? sample : 0];
      if (key_.stipple) covered &= stipple(place);
      if (key_.sample_mask)
        covered &= (field<U32>(b, at_.values, offsetof(FragmentValues, sample_mask)) & (1U << sample)) != 0;
      const F32 z = samples.apart ? depth.at(point_of(sample_pattern(samples.count)[sample])) : depth.value;
      const U32 passed = b.to_bits(emit_tests(b, key_.tests, at_.call, at_.values,
                                              {place, sample, covered, clamp_depth(b, at_.call, z), back_facing}));
      if (key_.counts) passed_ += popcount(passed);
      if (key_.shades)
        b.store((stamp + sizeof(StampHeader)).at(sample, 2), passed, samples.count == 1 ? Element::word : Element::u16);
      any_passed |= passed;
    }
    if (!key_.shades) return;
    b.store(stamp + offsetof(StampHeader, setup), setups_used_.get() + owner);
    b.store(stamp + offsetof(StampHeader, place), place.bits);
    stamps_used_ = select(any_passed != 0, stamps_used_.get() + stamp_bytes(samples.count), stamps_used_.get());
  }

  Builder& b;
  const RasterKey& key_;
  const unsigned row_bytes_;
  SetupPointers at_;
  const Ptr places_;  ///< The list: each stamp's place,
  const Ptr owners_;  ///< and its triangle.
  Var<U32> stamps_used_;
  Var<U32> setups_used_;
  Var<U32> passed_;

  Bool all_simple_;  ///< Of the vector at hand.
};

}  // namespace

std::unique_ptr<Routine> compile_raster_routine(const RasterKey& key) {
  Builder b("raster");
  Rasteriser(b, key).emit();
  return b.finish();
}

}  // namespace lp::driver
