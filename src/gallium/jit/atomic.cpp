// What a routine shares with other threads: atomic operations, fences and the clock.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "gallium/jit/builder.h"

namespace lp::jit {
namespace {

/// Returns what the word held.
uint32_t compare_exchange(uint32_t* word, uint32_t expected, uint32_t desired) {
  std::atomic_ref(*word).compare_exchange_strong(expected, desired);
  return expected;
}

void full_fence() { std::atomic_thread_fence(std::memory_order_seq_cst); }

void read_clock(int64_t* nanoseconds) {
  *nanoseconds = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Bool is_signalling_nan(U32 bits) { return (bits & 0x7fffffff) - 0x7f800001 < 0x3fffff; }

/// INTEL_shader_atomic_float_minmax: a signalling NaN wins over a number, and a number over a quiet NaN.
U32 float_extreme(U32 old, U32 operand, Bool operand_is_better) {
  const Bool old_is_nan = (old & 0x7fffffff) > 0x7f800000;
  return select((operand_is_better | old_is_nan | is_signalling_nan(operand)) & !is_signalling_nan(old), operand, old);
}

U32 combine(const AtomicOperation& operation, U32 old) {
  const U32 operand = operation.operand;
  const F32 old_float = as<F32>(old);
  switch (operation.kind) {
    case Atomic::add: return old + operand;
    case Atomic::smin: return U32(min(I32(old), I32(operand)));
    case Atomic::smax: return U32(max(I32(old), I32(operand)));
    case Atomic::umin: return min(old, operand);
    case Atomic::umax: return max(old, operand);
    case Atomic::bit_and: return old & operand;
    case Atomic::bit_or: return old | operand;
    case Atomic::bit_xor: return old ^ operand;
    case Atomic::exchange: return operand;
    case Atomic::compare_exchange: return select(old == operation.expected, operand, old);
    case Atomic::fadd: return as<U32>(old_float + as<F32>(operand));
    case Atomic::fmin: return float_extreme(old, operand, as<F32>(operand) < old_float);
    case Atomic::fmax: return float_extreme(old, operand, as<F32>(operand) > old_float);
    case Atomic::fcompare_exchange: return select(old_float == as<F32>(operation.expected), operand, old);
  }
  return old;
}

/// The operand that changes nothing, if the operation is associative.
std::optional<uint32_t> identity(Atomic kind) {
  switch (kind) {
    case Atomic::add:
    case Atomic::umax:
    case Atomic::bit_or:
    case Atomic::bit_xor: return 0;
    case Atomic::umin:
    case Atomic::bit_and: return UINT32_MAX;
    case Atomic::smin: return INT32_MAX;
    case Atomic::smax: return INT32_MIN;
    default: return std::nullopt;
  }
}

/// One operation with uniform operands.
U32 update_word(Builder& b, Ptr word, const AtomicOperation& operation, Sharing sharing) {
  Var<U32> seen(b, b.load<U32>(word));
  if (sharing == Sharing::none) {
    b.store(word, combine(operation, seen));
    return seen;
  }
  b.loop([&] {
    const U32 old = seen;
    const U32 desired = combine(operation, old);
    b.break_if(desired == old);
    seen = b.call(compare_exchange, {word.value(), old.value(), desired.value()});
    b.break_if(seen.get() == old);
  });
  return seen;
}

/// For lanes that share one word: their operands are combined first, and memory changes once.
U32 update_together(Builder& b, Ptr word, Atomic kind, U32 operands, Sharing sharing) {
  const auto from_below = [&](U32 values, int distance) {
    return select(b.lane_index() >= distance, permute(values, b.lane_index() - distance), *identity(kind));
  };
  U32 running = operands;
  for (int distance = 1; distance < static_cast<int>(b.lanes()); distance *= 2)
    running = combine({kind, from_below(running, distance)}, running);
  const U32 old = update_word(b, word, {kind, extract(running, b.lanes() - 1)}, sharing);
  return combine({kind, from_below(running, 1)}, old);
}

U32 update_lane_by_lane(Builder& b, Ptr base, I32 offset, const AtomicOperation& operation, Bool chosen,
                        Sharing sharing) {
  Var<U32> result(b);
  b.for_each_bit(b.to_bits(chosen), [&](U32 lane) {
    const AtomicOperation own{operation.kind, extract(operation.operand, lane), extract(operation.expected, lane)};
    const U32 old = update_word(b, base + extract(offset, lane), own, sharing);
    result = select(U32(b.lane_index()) == lane, old, result.get());
  });
  return result;
}

}  // namespace

U32 Builder::atomic(Ptr base, I32 offset, const AtomicOperation& operation, Bool mask, Sharing sharing) {
  const Bool chosen = mask & active();
  const std::optional<uint32_t> neutral = identity(operation.kind);
  Var<U32> result(*this);
  const auto lane_by_lane = [&] { result = update_lane_by_lane(*this, base, offset, operation, chosen, sharing); };
  const auto together_if_possible = [&] {
    const I32 first = extract(offset, count_trailing_zeros(to_bits(chosen)));
    when(any(chosen & (offset != first)), lane_by_lane, [&] {
      const U32 operands = select(chosen, operation.operand, *neutral);
      result = select(chosen, update_together(*this, base + first, operation.kind, operands, sharing), 0);
    });
  };
  in_turn([&] { neutral ? when(any(chosen), together_if_possible) : lane_by_lane(); });
  return result;
}

void Builder::fence() { call(full_fence, {}); }

U64 Builder::clock() {
  const Ptr time = local(sizeof(int64_t));
  call(read_clock, {time.value()});
  return load<U64>(time);
}

}  // namespace lp::jit
