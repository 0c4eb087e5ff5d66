#include "gallium/lanepipe/texel/on_demand.h"

#include <bit>
#include <vector>

#include "gallium/format/numeric.h"
#include "gallium/lanepipe/resource/facet.h"

namespace lp::driver::sampling {
namespace {

using namespace jit;

constexpr uint32_t no_tile = ~0U;

/// One tap of every lane.
struct Probe {
  Probe(Builder& b, const Footprint& footprint, unsigned tap, Bool wanted)
      : x(single(footprint.x.index[tap % 2])),
        y(single(footprint.y.index[tap / 2])),
        tile(b, select(wanted, shr_u16(footprint.corner(tap % 2, tap / 2), std::countr_zero(tile_size)), no_tile)),
        word(b),
        in_memory(b) {}

  I32 x;
  I32 y;
  Var<U32> tile;  ///< `no_tile` once it has been seen to.
  Var<U32> word;
  Var<Bool> in_memory;
};

class Prober {
 public:
  Prober(const Unit& unit, const Footprint& footprint) : b(unit.b), unit_(unit), sketch_(b.local(sizeof(Sketch))) {
    for (unsigned tap = 0; tap < footprint.tap_count(); ++tap) probes_.emplace_back(b, footprint, tap, unit.wanted);
  }

  Taps read() {
    b.loop([&] {
      U32 least = no_tile;
      for (const Probe& probe : probes_) least = min(least, probe.tile.get());
      const U32 tile = reduce_min(least);
      b.break_if(tile == no_tile);
      visit(tile);
    });
    Bool reads_memory = false;
    for (const Probe& probe : probes_) reads_memory |= probe.in_memory;
    b.when(any(reads_memory), [&] {
      for (Probe& probe : probes_) probe.word = select(probe.in_memory, gather(probe), probe.word.get());
    });
    Taps taps;
    for (size_t tap = 0; tap < probes_.size(); ++tap) taps[tap][0] = probes_[tap].word;
    return taps;
  }

 private:
  template <typename T>
  T load(Ptr object, size_t member, size_t index = 0) {
    return b.load<T>(object + static_cast<int64_t>(member + 4 * index));
  }

  void visit(U32 tile) {
    const std::array arguments{unit_.supply<Ptr>(offsetof(TileSupply, owner)).value(), tile.value(), sketch_.value()};
    b.when(
        b.call(unit_.supply<Ptr>(offsetof(TileSupply, consult)), arguments) != 0, [&] { evaluate_sketch(tile); },
        [&] {
          for (Probe& probe : probes_) probe.in_memory |= probe.tile.get() == tile;
        });
    for (Probe& probe : probes_) probe.tile = select(probe.tile.get() == tile, U32(no_tile), probe.tile.get());
  }

  /// A facet's box lies within its tile, so the lanes of other tiles stay as they are.
  void evaluate_sketch(U32 tile) {
    const format::Channel depth = unit_.layout.depth();
    const U32 clear = load<U32>(sketch_, offsetof(Sketch, clear));
    const U32 flip = load<U32>(sketch_, offsetof(Sketch, flip));
    const U32 others = (clear & ~(format::max_unsigned(depth.bits) << depth.shift)) ^ flip;
    for (Probe& probe : probes_) probe.word = select(probe.tile.get() == tile, clear, probe.word.get());
    b.for_range(0, load<U32>(sketch_, offsetof(Sketch, facet_count)), [&](U32 index) {
      const Ptr facet = load<Ptr>(sketch_, offsetof(Sketch, facets)).at(index, sizeof(Facet));
      const Shape shape = load_shape(facet);
      for (Probe& probe : probes_) {
        const I32 x = probe.x - shape.origin[0];
        const I32 y = probe.y - shape.origin[1];
        const U32 word = (encode_channel(depth, as<U32>(shape.depth_at(x, y))) << depth.shift) ^ others;
        probe.word = select(shape.covers(x, y) & (word < (probe.word.get() ^ flip)), word ^ flip, probe.word.get());
      }
    });
  }

  /// A Facet in registers. The taps share what depends on one axis alone.
  struct Shape {
    Bool covers(I32 x, I32 y) const {
      Bool inside = (U32(x - first[0]) <= U32(last[0] - first[0])) & (U32(y - first[1]) <= U32(last[1] - first[1]));
      for (unsigned edge = 0; edge < 3; ++edge) inside &= a[edge] * x + b[edge] * y > threshold[edge];
      return inside;
    }
    F32 depth_at(I32 x, I32 y) const {
      return clamp(fma(depth[0], to_f32(x), fma(depth[1], to_f32(y), depth[2])), 0.0F, 1.0F);
    }

    std::array<I32, 2> origin, first, last;
    std::array<I32, 3> a, b, threshold;
    std::array<F32, 3> depth;
  };

  Shape load_shape(Ptr facet) {
    const auto place = [&](size_t member) {
      const Ptr address = facet + static_cast<int64_t>(member);
      return std::array{b.load<I32>(address, Element::u16), b.load<I32>(address + 2, Element::u16)};
    };
    Shape shape{place(offsetof(Facet, origin)), place(offsetof(Facet, first_pixel)),
                place(offsetof(Facet, last_pixel))};
    for (size_t index = 0; index < 3; ++index) {
      shape.a[index] = load<I32>(facet, offsetof(Facet, a), index);
      shape.b[index] = load<I32>(facet, offsetof(Facet, b), index);
      shape.threshold[index] = load<I32>(facet, offsetof(Facet, threshold), index);
      shape.depth[index] = load<F32>(facet, offsetof(Facet, depth), index);
    }
    return shape;
  }

  /// Other threads may be drawing the tiles of the other lanes.
  U32 gather(const Probe& probe) {
    const Image image = unit_.image(0);
    const I32 column = (probe.x >> 2) * unit_.block_bytes() + (probe.x & 3) * unit_.lane_bytes();
    const I32 row = (probe.y >> 2) * I32(image.row_pitch) + (probe.y & 3) * (block_size * unit_.lane_bytes());
    return b.gather<U32>(unit_.memory() + image.offset, row + column, probe.in_memory);
  }

  Builder& b;
  const Unit& unit_;
  const Ptr sketch_;
  std::vector<Probe> probes_;
};

}  // namespace

Taps read_on_demand(const Unit& unit, const Footprint& footprint) {
  Taps taps;
  unit.b.with_mask(true, [&] { taps = Prober(unit, footprint).read(); });
  return taps;
}

}  // namespace lp::driver::sampling
