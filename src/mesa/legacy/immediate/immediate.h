#pragma once

#include <bit>
#include <limits>
#include <type_traits>

#include "mesa/hooks.h"
#include "mesa/legacy/immediate/state.h"
#include "mesa/legacy/list/recorder.h"

/// glBegin, glEnd and what may come between them.
namespace lp::gl {

/// Returns false, with an error, if nothing can be drawn.
bool immediate_begin(Context& ctx, GLenum mode);
void immediate_end(Context& ctx);

/// For a slot that the batch does not hold, or a position outside glBegin and glEnd.
void set_steady_attribute(Context& ctx, unsigned slot, pipe::Bits4 value, unsigned size);

/// For any slot of a batch. Components from `size` on are those of (0, 0, 0, 1).
inline void set_batch_attribute(Context& ctx, unsigned slot, pipe::Bits4 value, unsigned size = 4) {
  Batch& batch = ctx.immediate.batch;
  if (slot == slot_generic0) {
    if (ctx.mode & gate_begin_end) return batch.add_vertex(value, size);
  } else if (batch.holds(slot)) {
    return batch.set(slot, value, size);
  }
  set_steady_attribute(ctx, slot, value, size);
}

/// Where every command that sets an attribute ends.
inline void set_attribute(Context& ctx, unsigned slot, pipe::Bits4 value, unsigned size) {
  if (ctx.immediate.recorder) [[unlikely]] {
    return record_attribute(ctx, slot, pipe::Bits4(value));
  }
  set_batch_attribute(ctx, slot, value, size);
}

/// The current value, which VertexState::current is only while no vertices wait.
pipe::Bits4 immediate_current(Context& ctx, unsigned slot);

/// Sets an attribute from each enabled array, the position last. It knows nothing of primitive restart.
void array_element(Context& ctx, GLint index);

/// Inlined and passed by value, so that the components go straight to the batch and are not stored and loaded first.
template <unsigned size, typename T, typename Convert>
[[gnu::always_inline]] inline pipe::Bits4 make_value(const T* components, const Convert& convert) {
  const auto at = [&](unsigned i, float absent) {
    return i < size ? static_cast<float>(convert(components[i])) : absent;
  };
  return std::bit_cast<pipe::Bits4>(pipe::Vec4{at(0, 0), at(1, 0), at(2, 0), at(3, 1)});
}

/// The components of glVertex, glTexCoord and the like, as floats.
template <unsigned size, typename T>
[[gnu::always_inline]] inline pipe::Bits4 scaled_value(const T* components) {
  return make_value<size>(components, [](T component) { return component; });
}

/// Those of glColor and glNormal: GL 2.1 table 2.9.
template <unsigned size, typename T>
[[gnu::always_inline]] inline pipe::Bits4 normalized_value(const T* components) {
  if constexpr (std::is_floating_point_v<T>) {
    return scaled_value<size>(components);
  } else {
    constexpr double range = std::numeric_limits<std::make_unsigned_t<T>>::max();
    return make_value<size>(components, [](double c) { return (std::is_signed_v<T> ? 2 * c + 1 : c) / range; });
  }
}

}  // namespace lp::gl
