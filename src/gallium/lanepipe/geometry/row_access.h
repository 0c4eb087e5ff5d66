#pragma once

#include <span>

#include "gallium/lanepipe/shader/translate.h"
#include "gallium/lanepipe/state/linkage.h"

/// Emitters with which the shaders before the rasteriser read and write rows.
namespace lp::driver {

/// Stores a vector of vertices, the first of which has the number `vertex`. `draw` points to a DrawState.
void store_rows(jit::Builder& b, jit::Ptr draw, jit::Ptr store, jit::U32 vertex, std::span<const RowSource> rows,
                std::span<const RegisterValue> outputs);

/// The live lanes of the vector from `vertex` on. Padding repeats the last vertex, which few shaders can tell.
inline jit::Bool real_vertices(jit::Builder& b, const Shader& shader, jit::U32 vertex, jit::U32 count) {
  const bool can_tell = shader.info().has_side_effects() || shader.info().uses_subgroups;
  return can_tell ? jit::U32(b.lane_index()) + vertex < count : true;
}

/// The routine may point into `table`.
jit::I32 row_offset(jit::Builder& b, const RowTable& table, jit::U32 index, unsigned component);

/// Runs `same` if all lanes have one offset. For a uniform offset, the test and `different` fold away.
void by_uniformity(jit::Builder& b, jit::I32 offset, FunctionRef<void(jit::I32)> same, FunctionRef<void()> different);

/// Each lane's element of the row at its `offset`.
jit::F32 load_own_lane(jit::Builder& b, jit::Ptr rows, jit::I32 offset);

/// The inputs of a stage that has one primitive or patch in each lane.
struct CornerInputs {
  jit::F32 load(jit::Builder& b, jit::U32 index, unsigned component, jit::U32 vertex) const;

  const RowTable& table;
  jit::Ptr vertices;
  jit::Ptr corners;  ///< `count` CornerOffsets.
  unsigned count;
};

}  // namespace lp::driver
