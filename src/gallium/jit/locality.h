#pragma once

// Gathers and scatters are slow, and lanes often touch neighbouring words. These find out when they do.

#include "gallium/jit/builder.h"

namespace lp::jit {

/// Whether the JIT knows that all lanes agree. A branch on it costs nothing.
Bool is_uniform(U32 a);

/// `a` is the sum of these two: lane 0, and each lane's distance from it. Values that differ by something uniform have
/// one and the same spread, so a test of it is made once for all of them.
U32 first_lane(U32 a);
U32 spread(U32 a);

/// Builder::scatter, by one plain store if the offset is uniform, or the elements lie side by side in the lanes' order.
void store_or_scatter(Builder& b, Ptr base, I32 offset, U32 value, Bool mask, Element element = Element::word);

}  // namespace lp::jit
