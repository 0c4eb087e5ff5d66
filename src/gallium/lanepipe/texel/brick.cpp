#include "gallium/lanepipe/texel/brick.h"

#include <algorithm>

namespace lp::driver::sampling {
namespace {

using namespace jit;
using pipe::Wrap;

constexpr int middle_lane = 5;
constexpr int depth = 4;
constexpr uint32_t within_block = pack(block_size - 1, block_size - 1);

U32 one_before_middle(Builder& b, U32 halves) {
  return permute(sub_sat_u16(halves, pack(1, 1)), b.per_lane<I32>([](unsigned) { return middle_lane; }));
}

}  // namespace

bool Brick::suits(const Unit& unit, const Image& level) {
  const auto borderless = [](Wrap wrap) {
    return wrap == Wrap::repeat || wrap == Wrap::clamp_to_edge || wrap == Wrap::mirrored_repeat;
  };
  return unit.key.shortcuts && unit.key.addressing != Addressing::huge && level.shared &&
         unit.b.lanes() == block_texels && std::ranges::all_of(unit.key.wrap, borderless);
}

Brick::Brick(const Unit& unit, const Image& level, const Footprint& footprint, const Span& z)
    : unit_(unit),
      level_(level),
      footprint_(footprint),
      z_(z),
      origin_(one_before_middle(unit.b, footprint.corner(0, 0))),
      first_slice_(min_u16(one_before_middle(unit.b, z.index[0]), twin(level.size[2] - depth))),
      slices_(sub_16(blend_bytes(z.index[0], z.index[1], 0b1100), first_slice_)) {}

Bool Brick::holds_all_taps() const {
  const U32 reach = sub_16(footprint_.corner(0, 0), origin_) | sub_16(footprint_.corner(1, 1), origin_) | slices_;
  const U32 too_shallow = select(level_.size[2] < depth, U32(~0U), U32(0));
  return none(((reach | too_shallow) & ~within_block) != 0);
}

/// Each texel keeps the lane that it has in its block, so blends of 2x2 blocks make the slice.
U32 Brick::load_slice(unsigned slice, unsigned word) const {
  Builder& b = unit_.b;
  const U32 x = extract(origin_, 0) & 0xFFFF;
  const U32 y = extract(origin_, 0) >> 16;
  const Bool from_next_column = b.from_bits((U32(0x1111) << (x & 3)) - 0x1111);
  const Bool from_next_row = b.from_bits((U32(1) << ((y & 3) << 2)) - 1);
  const auto load_row = [&](Ptr left) {
    const U32 own = b.load_lanes<U32>(left, word_element(unit_.layout));
    const U32 next = b.load_lanes<U32>(left + int64_t{unit_.block_bytes()}, word_element(unit_.layout));
    return select(from_next_column, next, own);
  };
  const U32 start = (x >> 2) * unit_.block_bytes() + (y >> 2) * level_.row_pitch +
                    U32(single(extract(first_slice_, 0))) * level_.layer_pitch;
  const Ptr lower = unit_.memory() + level_.offset + start;
  // No tap lies above the top row of blocks, so that row can stand in for the next.
  const Ptr upper = lower + select((y | 3) < U32(level_.size[1] - 1), level_.row_pitch, 0);
  const U32 lower_row = load_row(lower + level_.layer_pitch * slice + word * word_pitch);
  return select(from_next_row, load_row(upper + level_.layer_pitch * slice + word * word_pitch), lower_row);
}

/// The two slices of one parity are the table of one permute.
Taps Brick::read(unsigned parity, U32 slice) const {
  const std::array<I32, 4> lanes = lanes_of_taps(footprint_.corner(0, 0), footprint_.corner(1, 1), block_size);
  Taps taps;
  for (unsigned word = 0; word < word_count(unit_.layout); ++word) {
    const U32 near = load_slice(parity, word);
    const U32 far = load_slice(parity + 2, word);
    for (unsigned tap = 0; tap < taps.size(); ++tap)
      taps[tap][word] = permute(near, far, lanes[tap] | I32((slice << 3) & block_texels));
  }
  return taps;
}

Mixture Brick::filtered(const Filter& filter) const {
  const Bool first_is_odd = (slices_ & 1) != 0;
  const U32 second = slices_ >> 16;
  const Mixture even = filter.footprint(footprint_, read(0, select(first_is_odd, second, slices_)));
  const Mixture odd = filter.footprint(footprint_, read(1, select(first_is_odd, slices_, second)));
  return filter.mix(select_words(first_is_odd, odd, even), select_words((second & 1) != 0, odd, even), z_.fraction);
}

}  // namespace lp::driver::sampling
