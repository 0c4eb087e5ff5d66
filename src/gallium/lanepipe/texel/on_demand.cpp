#include "gallium/lanepipe/texel/on_demand.h"

#include <bit>
#include <vector>

#include "gallium/format/numeric.h"
#include "gallium/lanepipe/resource/ledger.h"

namespace lp::driver::sampling {
namespace {

using namespace jit;

class DemandReader {
 public:
  DemandReader(const Unit& unit, const Footprint& footprint)
      : b(unit.b),
        unit_(unit),
        footprint_(footprint),
        ledger_(unit.supply<Ptr>(offsetof(TileSupply, ledger))),
        first_(footprint.corner(0, 0)),
        last_(footprint.corner(footprint.columns - 1, footprint.rows - 1)) {}

  /// Lanes whose tiles are all blank or all drawn need no help. The taps are in no other tiles than the first and the
  /// last, unless those differ along both axes.
  Taps read() {
    const U32 first_tile = tile_of(first_);
    const U32 last_tile = tile_of(last_);
    const U32 state = state_of(first_tile);
    const U32 apart = first_tile ^ last_tile;
    const Bool agree = (state == state_of(last_tile)) & (((apart & 0xffff) == 0) | ((apart >> 16) == 0));
    const Bool drawn = unit_.wanted & agree & (state == static_cast<uint32_t>(TileState::drawn));
    const Bool asks = unit_.wanted & !(agree & (state <= static_cast<uint32_t>(TileState::blank)));

    for (unsigned tap = 0; tap < footprint_.tap_count(); ++tap)
      taps_.push_back({Var<U32>(b, entry(offsetof(Ledger, clear))), Var<Bool>(b, drawn)});
    b.rarely(any(asks), [&] { consult(asks); });

    Bool reads_memory = false;
    for (const Tap& tap : taps_) reads_memory |= tap.in_memory;
    b.when(any(reads_memory), [&] {
      for (unsigned index = 0; Tap & tap : taps_)
        tap.word = select(tap.in_memory, gather(index++, tap.in_memory), tap.word.get());
    });
    Taps taps;
    for (size_t index = 0; index < taps_.size(); ++index) taps[index][0] = taps_[index].word;
    return taps;
  }

 private:
  struct Tap {
    Var<U32> word;
    Var<Bool> in_memory;
  };

  U32 entry(size_t member) { return b.load_invariant<U32>(ledger_ + static_cast<int64_t>(member)); }
  static U32 tile_of(U32 corner) { return shr_u16(corner, std::countr_zero(tile_size)); }

  U32 state_of(U32 tile) {
    const I32 offset = mul_add_s16(tile, (entry(offsetof(Ledger, tiles_across)) << 16 | 1) * 4);
    return b.gather<U32>(b.load_invariant<Ptr>(ledger_ + offsetof(Ledger, states)), offset, unit_.wanted);
  }

  void consult(Bool lanes) {
    const Ptr inquiry = b.local(sizeof(Inquiry));
    const auto depths = [&](unsigned tap) {
      return (inquiry + offsetof(Inquiry, depths)).at(tap, sizeof(Inquiry::Row));
    };
    const U32 flip = entry(offsetof(Ledger, flip));
    b.store_lanes(inquiry + offsetof(Inquiry, first), first_);
    b.store_lanes(inquiry + offsetof(Inquiry, last), last_);
    const U32 never_wins = flip | std::bit_cast<uint32_t>(1.0F);  // 1, or the flipped bits of 0.
    for (unsigned tap = 0; tap < 4; ++tap) b.store_lanes(depths(tap), never_wins);
    b.call(
        unit_.supply<Ptr>(offsetof(TileSupply, consult)),
        std::array{unit_.supply<Ptr>(offsetof(TileSupply, owner)).value(), inquiry.value(), b.to_bits(lanes).value()});

    const format::Channel depth = unit_.layout.depth();
    const U32 clear = entry(offsetof(Ledger, clear));
    const U32 others = clear & ~(format::max_unsigned(depth.bits) << depth.shift);
    for (unsigned index = 0; Tap & tap : taps_) {
      const U32 word = encode_channel(depth, b.load_lanes<U32>(depths(index)) ^ flip) << depth.shift | others;
      tap.word = select(b.load_lanes<U32>(depths(index)) == never_wins, clear, min(word ^ flip, clear ^ flip) ^ flip);
      tap.in_memory |= b.from_bits(b.load<U32>((inquiry + offsetof(Inquiry, in_memory)).at(index++, 4)));
    }
  }

  /// Other threads may be drawing the tiles of the other lanes.
  U32 gather(unsigned tap, Bool lanes) {
    const Image image = unit_.image(0);
    const I32 x = single(footprint_.x.index(tap % 2));
    const I32 y = single(footprint_.y.index(tap / 2));
    const I32 column = (x >> 2) * unit_.block_bytes() + (x & 3) * unit_.lane_bytes();
    const I32 row = (y >> 2) * I32(image.row_pitch) + (y & 3) * (block_size * unit_.lane_bytes());
    return b.gather<U32>(unit_.memory() + image.offset, row + column, lanes);
  }

  Builder& b;
  const Unit& unit_;
  const Footprint& footprint_;
  const Ptr ledger_;
  const U32 first_;
  const U32 last_;
  std::vector<Tap> taps_;
};

}  // namespace

Taps read_on_demand(const Unit& unit, const Footprint& footprint) {
  Taps taps;
  unit.b.with_mask(true, [&] { taps = DemandReader(unit, footprint).read(); });
  return taps;
}

}  // namespace lp::driver::sampling
