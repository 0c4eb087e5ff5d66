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
  uint32_t viewport_row = 0;
};

constexpr auto lowest = static_cast<float>(lowest_coordinate);
constexpr auto highest = static_cast<float>(highest_coordinate);

/// NaN is outside of every plane.
U32 outside(Bool inside, U32 bit) { return select(inside, U32(0), bit); }

/// Reads the Projection of each lane.
struct Projections {
  F32 operator()(size_t member, unsigned index = 0) const {
    const auto field = static_cast<int64_t>(offsetof(View, projection) + member + size_t{4} * index);
    return b.gather_invariant<F32>(views + field, offset);
  }

  Builder& b;
  Ptr views;
  I32 offset;
};

U32 emit_outcode(const Projections& projection, const std::array<F32, 4>& position) {
  const F32 w = position[3];
  U32 code = outside(position[2] >= w * projection(offsetof(Projection, near)), 1U << plane_near) |
             outside(position[2] <= w, 1U << plane_far) | outside(w >= smallest_w, 1U << plane_w);
  for (unsigned side = 0; side < 4; ++side) {
    const F32 coordinate = position[side / 2];
    const F32 guard = w * projection(offsetof(Projection, guard), side);
    const bool is_low = side % 2 == 0;
    code |= outside(is_low ? coordinate >= -w : coordinate <= w, 1U << (plane_view + side)) |
            outside(is_low ? coordinate >= guard : coordinate <= guard, 1U << (plane_guard + side));
  }
  return code & as<U32>(projection(offsetof(Projection, planes)));
}

}  // namespace

std::unique_ptr<Routine> compile_project_routine(bool chooses_viewports) {
  Builder b("project");
  const Ptr views = b.argument<Ptr>(0);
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
    Projections projection{b, views, 0};
    if (chooses_viewports) {
      const U32 row = b.load_invariant<U32>(call + offsetof(ProjectCall, viewport_row));
      const U32 asked = b.load_lanes_invariant<U32>(rows.at(row, row_bytes));
      projection.offset = I32(select(asked < pipe::max_viewports, asked * uint32_t{sizeof(View)}, U32(0)));
    }

    const F32 inverse_w = 1.0F / position[3];
    const auto window = [&](unsigned axis) {
      return position[axis] * inverse_w * projection(offsetof(Projection, scale), axis) +
             projection(offsetof(Projection, translate), axis);
    };
    const auto snapped = [&](unsigned axis) { return U32(round_to_i32(clamp(window(axis), lowest, highest))); };
    b.store_quads(b.load_invariant<Ptr>(call + offsetof(ProjectCall, places)).at(vertex, sizeof(Place)),
                  {snapped(0), snapped(1), as<U32>(window(2)), as<U32>(inverse_w)});

    Var<U32> code(b, emit_outcode(projection, position));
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

void share_viewports(const DrawState& draw, Vertices& vertices, Primitives& primitives) {
  const Row row = draw.code->linkage->viewport;
  const unsigned provoking = draw.primitive->rasterizer.provoke_first ? 0 : primitives.corner_count - 1;
  for (uint32_t index = 0; index < primitives.count; ++index) {
    const uint32_t leader = primitives.corners[provoking][index];
    for (unsigned corner = 0; corner < primitives.corner_count; ++corner) {
      uint32_t& vertex = primitives.corners[corner][index];
      if (vertices.integer(vertex, row) == vertices.integer(leader, row)) continue;
      vertex = vertices.add_copy(vertex);
      vertices.at(vertex, row) = vertices.at(leader, row);
    }
  }
}

Outcodes project(const DrawState& draw, Vertices& vertices) {
  const Linkage& linkage = *draw.code->linkage;
  const ProjectCall call{vertices.data(),
                         &vertices.place(0),
                         &vertices.outcode(0),
                         vertices.count(),
                         vertices.chunk_bytes(),
                         linkage.first_distance,
                         linkage.clip_distances + linkage.cull_distances,
                         linkage.viewport};
  Outcodes outcodes;
  (*draw.code->project)(draw.primitive->views.data(), &call, &outcodes);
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
