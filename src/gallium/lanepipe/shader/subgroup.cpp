#include "gallium/lanepipe/shader/subgroup.h"

namespace lp::driver {

using jit::Bool;
using jit::F32;
using jit::I32;
using jit::U32;

U32 Subgroups::position() const {
  return b_.per_lane<U32>([&](unsigned lane) { return (lane & right) | (lane & upper_ ? 2U : 0U); });
}

U32 Subgroups::ballot(Bool mask) const {
  U32 bits = select(mask, U32(1) << position(), U32(0));
  for (const unsigned neighbour : {right, upper_}) {
    bits |= permute(bits, b_.per_lane<I32>([&](unsigned lane) { return int32_t(lane ^ neighbour); }));
  }
  return bits;
}

U32 Subgroups::read(U32 value, U32 position) const {
  const U32 first = b_.per_lane<U32>([&](unsigned lane) { return lane & ~(right | upper_); });
  return permute(value, I32(first | (position & right) | (position & 2U) * (upper_ / 2)));
}

F32 Subgroups::difference(F32 value, unsigned neighbour) const {
  const I32 high = b_.per_lane<I32>([&](unsigned lane) { return int32_t(lane | neighbour); });
  const I32 low = b_.per_lane<I32>([&](unsigned lane) { return int32_t(lane & ~neighbour); });
  return permute(value, high) - permute(value, low);
}

Bool Subgroups::spread(Bool mask) const {
  const auto to_neighbours = [](U32 bits, unsigned neighbour, uint32_t low_lanes) {
    return bits | (bits & low_lanes) << neighbour | (bits >> neighbour & low_lanes);
  };
  return b_.from_bits(to_neighbours(to_neighbours(b_.to_bits(mask), right, 0x5555), upper_, 0x0f0f));
}

}  // namespace lp::driver
