#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gallium/pipe/draw.h"
#include "mesa/legacy/fixed/state.h"
#include "mesa/vertex/attributes.h"

namespace lp::gl {

/// After the attribute slots, a batch has one for each material_index.
constexpr unsigned batch_slot_count = slot_count + material_count;

/// The vertices of consecutive glBegin/glEnd pairs. It holds the position, and only those attributes that vary.
class Batch {
 public:
  /// Consecutive ranges of one topology.
  struct Run {
    pipe::Topology topology;
    uint32_t first_range;
    uint32_t range_count;
  };

  bool holds(unsigned slot) const { return (slots_ >> slot) & 1; }
  uint64_t slots() const { return slots_; }
  uint32_t vertex_count() const { return vertex_count_; }
  size_t bytes() const { return size_t{vertex_count_} * width_ * sizeof(pipe::Bits4); }

  /// Starts to hold a slot. The vertices so far get `value`.
  void add_slot(unsigned slot, const pipe::Bits4& value, unsigned size);
  /// What the next vertex will have in a slot that is held.
  const pipe::Bits4& get(unsigned slot) const { return next_[columns_[slot]]; }
  /// Components from `size` on are those of (0, 0, 0, 1).
  void set(unsigned slot, const pipe::Bits4& value, unsigned size) {
    next_[columns_[slot]] = value;
    sizes_[slot] = std::max(sizes_[slot], static_cast<uint8_t>(size));
  }

  void begin(pipe::Topology topology);
  void add_vertex(const pipe::Bits4& position, unsigned size) {
    const size_t start = size_t{vertex_count_} * width_;
    if (start + width_ > values_.size()) [[unlikely]] {
      reserve(start + width_);
    }
    pipe::Bits4* vertex = &values_[start];
    vertex[0] = position;
    for (unsigned column = 1; column < width_; ++column) vertex[column] = next_[column];
    sizes_[0] = std::max(sizes_[0], static_cast<uint8_t>(size));
    ++vertex_count_;
  }
  /// With `merge`, separate points, lines, triangles or quads join the range before them, and so go on counting
  /// primitives where it stopped.
  void end(bool merge);
  /// Of the last `begin`.
  pipe::Topology topology() const { return topology_; }

  /// In the batch's own memory.
  pipe::VertexArray array(unsigned slot) const;
  std::span<const Run> runs() const { return runs_; }
  std::span<const pipe::DrawRange> ranges(const Run& run) const {
    return std::span(ranges_).subspan(run.first_range, run.range_count);
  }

  void clear();

 private:
  void reserve(size_t values);

  uint64_t slots_ = 1;
  unsigned width_ = 1;  ///< Values in a vertex.
  uint32_t vertex_count_ = 0;
  uint32_t first_vertex_ = 0;  ///< Of the open primitive.
  pipe::Topology topology_{};
  std::array<uint8_t, batch_slot_count> columns_{};
  std::array<uint8_t, batch_slot_count> sizes_{};
  std::array<pipe::Bits4, batch_slot_count> next_{};  ///< By column.
  std::vector<pipe::Bits4> values_;
  std::vector<pipe::DrawRange> ranges_;
  std::vector<Run> runs_;
};

}  // namespace lp::gl
