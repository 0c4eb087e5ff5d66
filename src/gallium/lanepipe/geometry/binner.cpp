#include "gallium/lanepipe/geometry/binner.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include "gallium/lanepipe/statistics.h"

namespace lp::driver {
namespace {

using Origin = TriangleKind::Origin;

std::array<Facing, 2> facing_of(const pipe::Rasterizer& rasterizer, Origin origin) {
  if (origin != Origin::polygon) {
    const Facing either{1, origin == Origin::back ? back_facing_bit : 0};
    return {either, either};
  }
  const Facing front{rasterizer.cull_front ? 0U : 1U, 0};
  const Facing back{rasterizer.cull_back ? 0U : 1U, back_facing_bit};
  return rasterizer.front_ccw ? std::array{front, back} : std::array{back, front};
}

}  // namespace

void Binner::begin(Batch& batch, Vertices& vertices, BinMemory& memory) {
  batch_ = &batch;
  vertices_ = &vertices;
  memory_ = &memory;
  varyings_ = nullptr;
  if (std::exchange(marked_count_, 0) != 0) std::ranges::fill(marks_, 0);  // The last batch ran out of memory.
  const PrimitiveState& state = *batch.draw->primitive;
  tiles_across_ = state.tiles_across;
  make_room(marks_, size_t{state.tiles_across} * state.tiles_down);
  make_room(marked_, marks_.size());
}

void Binner::bin(const Primitives& triangles, uint32_t first, uint32_t count, unsigned provoking, TriangleKind kind) {
  const DrawState& draw = *batch_->draw;
  const PrimitiveState& state = *draw.primitive;
  const View& view = state.views[kind.viewport];
  CullCall call{.places = &vertices_->place(0),
                .chunk_bytes = draw.code->linkage->varyings.count * row_bytes,
                .sample_reach = state.multisample ? subpixels / 2 : 0,
                .bounds = kind.origin == Origin::polygon ? view.polygon_bounds : view.bounds,
                .facing = facing_of(state.rasterizer, kind.origin)};
  driver::count(Counter::triangles, count);
  for (const uint32_t end = first + count; first < end; first += call.count) {
    call.count = std::min(end - first, Survivors::capacity);
    for (unsigned corner = 0; corner < 3; ++corner)
      call.corners[corner] = &triangles.corners[(provoking + corner) % 3][first];
    call.ids = &triangles.ids[first];
    const uint32_t survivors = (*draw.code->cull)(&call, &survivors_);
    driver::count(Counter::triangles_binned, survivors);
    find_runs(survivors);
    if (!runs_.empty()) store_part(survivors, call.bounds, kind);
  }
}

/// Which tile comes next is too random to predict, so this has no branches.
inline void Binner::mark(uint32_t tile, uint64_t triangles) {
  uint64_t& marks = marks_[(tile >> 16) * tiles_across_ + (tile & 0xffff)];
  marked_[marked_count_] = tile;
  marked_count_ += marks == 0 ? 1 : 0;
  marks |= triangles;
}

void Binner::find_runs(uint32_t count) {
  runs_.clear();
  for (uint32_t first = 0; first < count; first += Run::capacity) {
    const uint32_t end = std::min(first + Run::capacity, count);
    for (uint32_t triangle = first; triangle < end; ++triangle) {
      const uint64_t bit = uint64_t{1} << (triangle - first);
      const uint32_t low = survivors_.first_tile[triangle];
      const uint32_t high = survivors_.last_tile[triangle];
      if (high - low <= 1 || high - low == 1U << 16) {
        mark(low, bit);
        mark(high, bit);
      } else {
        mark_large(triangle, bit);
      }
    }
    for (const uint32_t tile : std::span(marked_).first(marked_count_)) {
      const auto x = static_cast<uint16_t>(tile);
      const auto y = static_cast<uint16_t>(tile >> 16);
      runs_.push_back({std::exchange(marks_[y * tiles_across_ + x], 0), nullptr, first, x, y});
    }
    marked_count_ = 0;
  }
}

/// Leaves out the tiles of the box that lie wholly outside one of the edges.
void Binner::mark_large(uint32_t triangle, uint64_t bit) {
  constexpr int64_t side = int64_t{tile_size} * subpixels;
  const auto coordinate = [&](unsigned field) {
    return int64_t{static_cast<int32_t>(survivors_.fields[field][triangle])};
  };
  const uint32_t low = survivors_.first_tile[triangle];
  const uint32_t high = survivors_.last_tile[triangle];
  std::array<int64_t, 3> step_x{};
  std::array<int64_t, 3> step_y{};
  std::array<int64_t, 3> row{};  // The greatest value of each edge function in the first tile of a row.
  for (unsigned from = 0; from < 3; ++from) {
    const unsigned to = (from + 1) % 3;
    const int64_t a = coordinate(triangle_y + from) - coordinate(triangle_y + to);
    const int64_t b = coordinate(triangle_x + to) - coordinate(triangle_x + from);
    step_x[from] = a * side;
    step_y[from] = b * side;
    row[from] = a * (((low & 0xffff) + (a > 0 ? 1 : 0)) * side - coordinate(triangle_x + from)) +
                b * (((low >> 16) + (b > 0 ? 1 : 0)) * side - coordinate(triangle_y + from));
  }
  for (uint32_t y = low >> 16; y <= high >> 16; ++y) {
    std::array<int64_t, 3> value = row;
    for (uint32_t x = low & 0xffff; x <= (high & 0xffff); ++x) {
      if ((value[0] | value[1] | value[2]) >= 0) mark(x | y << 16, bit);
      value = {value[0] + step_x[0], value[1] + step_x[1], value[2] + step_x[2]};
    }
    row = {row[0] + step_y[0], row[1] + step_y[1], row[2] + step_y[2]};
  }
}

/// Only a batch that shows something pays for keeping its varyings.
const std::byte* Binner::stored_varyings() {
  const size_t bytes = size_t{batch_->draw->code->linkage->varyings.count} * row_bytes;
  if (varyings_ || bytes == 0) return varyings_;
  const uint32_t chunks = divide_up(vertices_->count(), chunk_vertices);
  std::byte* const copy = memory_->allocate(chunks * bytes);
  for (uint32_t chunk = 0; chunk < chunks; ++chunk) {
    std::memcpy(copy + chunk * bytes, &vertices_->at(chunk * chunk_vertices, Linkage::first_varying), bytes);
  }
  return varyings_ = copy;
}

void Binner::store_part(uint32_t count, const Rect& bounds, TriangleKind kind) {
  const unsigned fields = batch_->draw->code->interpolates ? triangle_fields : depth_only_fields;
  const uint32_t pitch = align_up(count, count < jit::max_lanes ? 4 : jit::max_lanes) * 4;
  // The part comes last, since a vector load of the last field may run over its end.
  const size_t field_bytes = size_t{fields} * pitch;
  std::byte* const memory = memory_->allocate(field_bytes + sizeof(Part) + runs_.size() * sizeof(Run));
  for (size_t field = 0; field < fields; ++field) std::memcpy(memory + field * pitch, &survivors_.fields[field], pitch);

  const std::span runs(reinterpret_cast<Run*>(memory + field_bytes + sizeof(Part)), runs_.size());
  Part* const part = new (memory + field_bytes) Part{.state = batch_->draw->fragment,
                                                     .triangles = memory,
                                                     .varyings = stored_varyings(),
                                                     .field_pitch = pitch,
                                                     .layer = kind.layer,
                                                     .bounds = bounds,
                                                     .viewport = kind.viewport,
                                                     .is_polygon = kind.origin == Origin::polygon,
                                                     .runs = runs};
  for (Run& run : runs_) run.part = part;
  std::ranges::uninitialized_copy(runs_, runs);
  batch_->parts.append(part);
}

}  // namespace lp::driver
