#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <new>
#include <utility>
#include <vector>

#include "gallium/lanepipe/state/linkage.h"
#include "util/bits.h"

/// A thread's working copies of a batch. They only ever grow, and have room for a whole vector past their ends.
namespace lp::driver {

template <typename T>
void make_room(std::vector<T>& elements, size_t count) {
  if (elements.size() >= count + chunk_vertices) return;
  constexpr size_t most_bytes = size_t{1} << 30;  // Routines hold offsets in 32 bits.
  if (count > most_bytes / sizeof(T)) throw std::bad_alloc();
  elements.resize(count + count / 2 + chunk_vertices);
}

/// A vertex in the window.
struct Place {
  int32_t x = 0;  ///< In subpixels.
  int32_t y = 0;
  float z = 0;
  float inverse_w = 0;
};

/// One component of a chunk.
struct alignas(row_bytes) RowData {
  std::array<float, chunk_vertices> lanes;
};

class Vertices {
 public:
  void reset(size_t rows) {
    rows_ = static_cast<uint32_t>(rows);
    count_ = 0;
  }

  /// Adds vertices of no particular value, and returns the number of the first.
  uint32_t add(uint32_t count) {
    reserve(count_ + count);
    return std::exchange(count_, count_ + count);
  }
  /// Four whose values lie side by side in each row.
  uint32_t add_four() {
    count_ = align_up(count_, 4);
    return add(4);
  }
  /// Adds a vertex with the rows of another.
  uint32_t add_copy(uint32_t vertex) {
    const uint32_t copy = add(1);
    for (unsigned row = 0; row < rows_; ++row) at(copy, row) = at(vertex, row);
    return copy;
  }
  void reserve(uint32_t count) {
    make_room(data_, size_t{divide_up(count, chunk_vertices)} * rows_);
    make_room(places_, count);
    make_room(outcodes_, count);
  }

  uint32_t count() const { return count_; }
  uint32_t rows() const { return rows_; }
  uint32_t chunk_bytes() const { return rows_ * row_bytes; }
  /// From data() to a vertex's first row.
  uint32_t offset(uint32_t vertex) const {
    return vertex / chunk_vertices * chunk_bytes() + vertex % chunk_vertices * 4;
  }

  float* data() { return data_.front().lanes.data(); }
  float& at(uint32_t vertex, unsigned row) {
    return data_[vertex / chunk_vertices * rows_ + row].lanes[vertex % chunk_vertices];
  }
  uint32_t integer(uint32_t vertex, unsigned row) { return std::bit_cast<uint32_t>(at(vertex, row)); }
  Place& place(uint32_t vertex) { return places_[vertex]; }
  uint32_t& outcode(uint32_t vertex) { return outcodes_[vertex]; }

 private:
  uint32_t rows_ = 0;
  uint32_t count_ = 0;
  std::vector<RowData> data_;
  std::vector<Place> places_;
  std::vector<uint32_t> outcodes_;
};

/// Primitives as the numbers of their vertices, with the provoking vertex first or last, as the rasteriser has it.
struct Primitives {
  static constexpr unsigned max_corners = pipe::max_patch_vertices;
  /// Bits 0 to 2 of the flags say whether the edge that leaves each corner belongs to the outline.
  static constexpr uint8_t outline = 7;
  static constexpr uint8_t restarts_stipple = 8;

  void reset(unsigned corners_each) {
    corner_count = corners_each;
    count = 0;
    room = 0;
  }
  void reserve(size_t total) {
    for (unsigned corner = 0; corner < corner_count; ++corner) make_room(corners[corner], total);
    make_room(ids, total);
    make_room(flags, total);
    room = total;
  }
  template <size_t size>
  void add(const std::array<uint32_t, size>& vertices, uint32_t id, uint8_t primitive_flags = 0) {
    if (count >= room) reserve(2 * count + chunk_vertices);
    for (size_t corner = 0; corner < size; ++corner) corners[corner][count] = vertices[corner];
    ids[count] = id;
    flags[count++] = primitive_flags;
  }

  unsigned corner_count = 0;
  uint32_t count = 0;
  size_t room = 0;
  std::array<std::vector<uint32_t>, max_corners> corners;
  std::vector<uint32_t> ids;
  std::vector<uint8_t> flags;
};

}  // namespace lp::driver
