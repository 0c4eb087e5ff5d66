#include "gallium/lanepipe/geometry/row_access.h"

#include "gallium/lanepipe/geometry/state.h"

namespace lp::driver {

using namespace jit;

namespace {

F32 emit_row(Builder& b, Ptr draw, const RowSource& source, std::span<const RegisterValue> outputs) {
  switch (source.kind) {
    case RowSource::Kind::zero: return 0.0F;
    case RowSource::Kind::one: return 1.0F;
    case RowSource::Kind::output: return outputs[source.output][source.component];
    case RowSource::Kind::clamped_output: return clamp(outputs[source.output][source.component], 0.0F, 1.0F);
    case RowSource::Kind::plane_distance: break;
  }
  const Ptr planes =
      b.load_invariant<Ptr>(draw + offsetof(DrawState, primitive)) + offsetof(PrimitiveState, clip_planes);
  const Ptr plane = planes.at(source.component, sizeof(pipe::Vec4));
  F32 distance = 0.0F;
  for (unsigned axis = 0; axis < 4; ++axis) {
    distance = fma(outputs[source.output][axis], b.load_invariant<F32>(plane.at(axis, 4)), distance);
  }
  return distance;
}

}  // namespace

void store_rows(Builder& b, Ptr draw, Ptr store, U32 vertex, std::span<const RowSource> rows,
                std::span<const RegisterValue> outputs) {
  const Ptr first = store.at(vertex >> 4, rows.size() * row_bytes).at(vertex & (chunk_vertices - 1), 4);
  for (unsigned row = 0; row < rows.size(); ++row) {
    b.store_lanes(first.at(row, row_bytes), emit_row(b, draw, rows[row], outputs));
  }
}

I32 row_offset(Builder& b, const RowTable& table, U32 index, unsigned component) {
  if (const std::optional<uint32_t> known = index.constant()) return table[*known][component];
  return b.gather_invariant<I32>(Ptr(table.data()).at(component, 4), I32(index << 4));
}

void by_uniformity(Builder& b, I32 offset, FunctionRef<void(I32)> same, FunctionRef<void()> different) {
  const I32 first = extract(offset, 0);
  b.when(
      all(offset == first), [&] { same(first); }, different);
}

F32 load_own_lane(Builder& b, Ptr rows, I32 offset) {
  if (offset.constant()) return b.load_lanes<F32>(rows + offset);
  Var<F32> value(b);
  by_uniformity(
      b, offset, [&](I32 same) { value = b.load_lanes<F32>(rows + same); },
      [&] { value = b.gather<F32>(rows, offset + b.lane_index() * 4); });
  return value;
}

F32 CornerInputs::load(Builder& b, U32 index, unsigned component, U32 vertex) const {
  const I32 of_corner = I32(min(vertex, U32(count - 1))) * int32_t{sizeof(CornerOffsets)};
  const I32 corner = vertex.constant() ? b.load_lanes_invariant<I32>(corners + of_corner)
                                       : as<I32>(load_own_lane(b, corners, of_corner));
  const I32 row = row_offset(b, table, index, component);
  return index.constant() ? b.gather_invariant<F32>(vertices + row, corner)
                          : b.gather_invariant<F32>(vertices, corner + row);
}

}  // namespace lp::driver
