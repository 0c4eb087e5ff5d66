#include "gallium/jit/locality.h"

#include "gallium/jit/recording.h"

namespace lp::jit {
namespace {

/// Enough for an element of a member of an element of an array.
constexpr uint64_t address_steps = 8;

Value analyse(Op op, U32 a) {
  return a.value().builder->recording().add({.op = op, .imm = address_steps}, {a.value()});
}

}  // namespace

Bool is_uniform(U32 a) { return a.constant() ? Bool(true) : Bool(analyse(Op::is_uniform, a)); }
U32 first_lane(U32 a) { return a.constant() ? a : U32(analyse(Op::first_lane, a)); }
U32 spread(U32 a) { return a.constant() ? U32(0) : U32(analyse(Op::spread, a)); }

void store_or_scatter(Builder& b, Ptr base, I32 offset, U32 value, Bool mask, Element element) {
  const Bool chosen = mask & b.active();
  const Ptr first = base + I32(first_lane(U32(offset)));
  const auto store_one = [&] {
    b.when(any(chosen), [&] { b.store(first, extract(value, 31 - count_leading_zeros(b.to_bits(chosen))), element); });
  };
  b.when(is_uniform(U32(offset)), store_one, [&] {
    const Bool misplaced = spread(U32(offset)) != U32(b.lane_index()) * size_of(element);
    b.when(
        any(misplaced & chosen), [&] { b.scatter(base, offset, value, mask, element); },
        [&] { b.store_lanes(first, value, mask, element); });
  });
}

}  // namespace lp::jit
