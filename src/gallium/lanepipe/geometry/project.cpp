#include "gallium/lanepipe/geometry/project.h"

#include <cmath>

#include "gallium/jit/builder.h"

namespace lp::driver {
namespace {

using namespace jit;

struct ProjectCall {
  const float* rows = nullptr;
  Place* places = nullptr;
  uint32_t* outcodes = nullptr;
  uint32_t count = 0;
  uint32_t chunk_bytes = 0;
  uint32_t first_distance = 0;
  uint32_t distance_count = 0;
};

constexpr auto lowest = static_cast<float>(lowest_coordinate);
constexpr auto highest = static_cast<float>(highest_coordinate);

/// NaN is outside of every plane.
U32 outside(Bool inside, U32 bit) { return select(inside, U32(0), bit); }

U32 emit_outcode(Builder& b, Ptr projection, const std::array<F32, 4>& position) {
  const F32 w = position[3];
  U32 code =
      outside(position[2] >= w * b.load_invariant<F32>(projection + offsetof(Projection, near)), 1U << plane_near) |
      outside(position[2] <= w, 1U << plane_far) | outside(w >= smallest_w, 1U << plane_w);
  for (unsigned side = 0; side < 4; ++side) {
    const F32 coordinate = position[side / 2];
    const F32 guard = w * b.load_invariant<F32>((projection + offsetof(Projection, guard)).at(side, 4));
    const bool is_low = side % 2 == 0;
    code |= outside(is_low ? coordinate >= -w : coordinate <= w, 1U << (plane_view + side)) |
            outside(is_low ? coordinate >= guard : coordinate <= guard, 1U << (plane_guard + side));
  }
  return code;
}

}  // namespace

std::unique_ptr<Routine> compile_project_routine() {
  Builder b("project");
  const Ptr projection = b.argument<Ptr>(0);
  const Ptr call = b.argument<Ptr>(1);
  const Ptr result = b.argument<Ptr>(2);
  const U32 count = b.load_invariant<U32>(call + offsetof(ProjectCall, count));
  Var<U32> of_any(b);
  Var<U32> not_of_all(b);
  b.for_range(0, count, b.lanes(), [&](U32 vertex) {
    const Ptr rows =
        b.load_invariant<Ptr>(call + offsetof(ProjectCall, rows)) +
        ((vertex >> 4) * b.load_invariant<U32>(call + offsetof(ProjectCall, chunk_bytes)) + (vertex & 15) * 4);
    std::array<F32, 4> position;
    for (unsigned axis = 0; axis < 4; ++axis) position[axis] = b.load_lanes_invariant<F32>(rows.at(axis, row_bytes));

    const F32 inverse_w = 1.0F / position[3];
    const auto window = [&](unsigned axis) {
      return position[axis] * inverse_w *
                 b.load_invariant<F32>((projection + offsetof(Projection, scale)).at(axis, 4)) +
             b.load_invariant<F32>((projection + offsetof(Projection, translate)).at(axis, 4));
    };
    const auto snapped = [&](unsigned axis) { return U32(round_to_i32(clamp(window(axis), lowest, highest))); };
    b.store_quads(b.load_invariant<Ptr>(call + offsetof(ProjectCall, places)).at(vertex, sizeof(Place)),
                  {snapped(0), snapped(1), as<U32>(window(2)), as<U32>(inverse_w)});

    Var<U32> code(
        b, emit_outcode(b, projection, position) & b.load_invariant<U32>(projection + offsetof(Projection, planes)));
    const Ptr distances = rows.at(b.load_invariant<U32>(call + offsetof(ProjectCall, first_distance)), row_bytes);
    b.for_range(0, b.load_invariant<U32>(call + offsetof(ProjectCall, distance_count)), [&](U32 plane) {
      code |= outside(b.load_lanes<F32>(distances.at(plane, row_bytes)) >= 0.0F, U32(1U << plane_user) << plane);
    });
    b.store_lanes(b.load_invariant<Ptr>(call + offsetof(ProjectCall, outcodes)).at(vertex, 4), code.get());
    const Bool valid = U32(b.lane_index()) < count - vertex;
    of_any |= select(valid, code.get(), U32(0));
    not_of_all |= select(valid, ~code.get(), U32(0));
  });
  b.store(result + offsetof(Outcodes, of_any), reduce_or(of_any.get()));
  b.store(result + offsetof(Outcodes, of_all), ~reduce_or(not_of_all.get()));
  return b.finish();
}

Outcodes project(const DrawState& draw, Vertices& vertices) {
  const Linkage& linkage = *draw.code->linkage;
  const ProjectCall call{vertices.data(),        &vertices.place(0),     &vertices.outcode(0),  vertices.count(),
                         vertices.chunk_bytes(), linkage.first_distance, linkage.distance_count};
  Outcodes outcodes;
  (*draw.code->project)(&draw.primitive->projection, &call, &outcodes);
  return outcodes;
}

Place project(const Projection& projection, const pipe::Vec4& position) {
  const float inverse_w = 1.0F / position[3];
  const auto window = [&](size_t axis) {
    return position[axis] * inverse_w * projection.scale[axis] + projection.translate[axis];
  };
  const auto snapped = [&](size_t axis) {
    return static_cast<int32_t>(std::lrint(std::min(std::max(lowest, window(axis)), highest)));
  };
  return {snapped(0), snapped(1), window(2), inverse_w};
}

}  // namespace lp::driver
