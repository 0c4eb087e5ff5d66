#pragma once

#include "gallium/jit/builder.h"
#include "gallium/tgsi/shader.h"

namespace lp::driver {

/// What lanes learn from the three others of their subgroup. Those of a fragment shader are the rest of its 2x2 quad.
class Subgroups {
 public:
  Subgroups(jit::Builder& b, tgsi::Stage stage) : b_(b), upper_(stage == tgsi::Stage::fragment ? 4 : 2) {}

  /// Each lane's number within its subgroup.
  jit::U32 position() const;
  /// A bit for each lane of the subgroup that is in `mask`.
  jit::U32 ballot(jit::Bool mask) const;
  jit::U32 read(jit::U32 value, jit::U32 position) const;

  // For quads
  jit::F32 difference_along_x(jit::F32 value) const { return difference(value, right); }
  jit::F32 difference_along_y(jit::F32 value) const { return difference(value, upper_); }
  /// True in every lane of a quad if it is true in any.
  jit::Bool spread(jit::Bool mask) const;

 private:
  jit::F32 difference(jit::F32 value, unsigned neighbour) const;

  // The bits of a lane's index that tell the lanes of a subgroup apart
  static constexpr unsigned right = 1;
  jit::Builder& b_;
  unsigned upper_;
};

}  // namespace lp::driver
