#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "mesa/context/context.h"
#include "mesa/legacy/list/bounds.h"
#include "mesa/vertex/attributes.h"

namespace lp::gl {

/// Consecutive primitives of a display list, in one buffer that holds each distinct vertex once.
struct Mesh {
  struct Draws {
    std::vector<pipe::DrawRange> ranges;
    std::vector<pipe::Draw> draws;  ///< They point into `ranges`.
  };

  uint32_t slots = 0;                     ///< The attributes that vary.
  std::vector<pipe::VertexArray> arrays;  ///< One for each of those.
  Draws exact;                            ///< The primitives as they were given.
  Draws merged;                           ///< With each run of polygons as one range of triangles.
  /// If it is all polygons, and large enough to be worth the test: around each section of `merged`.
  std::vector<Bounds> sections;
  Bounds bounds;  ///< Around all of those.
};

void draw_mesh(Context& ctx, const Mesh& mesh);

using AttributeValues = std::array<pipe::Bits4, slot_count>;

/// Gathers primitives whose vertices all have the same attributes.
class MeshBuilder {
 public:
  /// Slot 0 is among `slots`.
  explicit MeshBuilder(uint32_t slots);

  uint32_t slots() const { return slots_; }
  void begin(pipe::Topology topology);
  void add_vertex(const AttributeValues& values);

  /// The slots in which every vertex has the value of first_vertex(), and which the mesh therefore leaves out.
  uint32_t constant_slots() const { return slots_ & ~varying_ & ~1U; }
  const AttributeValues& first_vertex() const { return first_; }
  /// It needs a vertex.
  std::unique_ptr<Mesh> finish(Context& ctx);

 private:
  struct Primitive {
    pipe::Topology topology;
    pipe::DrawRange range;
  };

  uint32_t vertex_count() const { return static_cast<uint32_t>(values_.size() / width_); }
  std::span<const pipe::Bits4> vertex(uint32_t index) const { return {&values_[size_t{index} * width_], width_}; }
  /// The place in `table_` that has an equal vertex, or else the free one for it.
  uint32_t& find(std::span<const pipe::Bits4> values);
  void grow_table();

  std::vector<Primitive> merge_polygons();
  std::vector<std::byte> pack_vertices(Mesh& mesh) const;
  void bound(pipe::DrawRange triangles, Mesh& mesh) const;
  static void describe(std::span<const Primitive> primitives, pipe::Draw draw, Mesh::Draws& out);

  uint32_t slots_;
  unsigned width_;
  uint32_t varying_ = 0;
  AttributeValues first_{};
  std::vector<pipe::Bits4> values_;
  std::vector<uint32_t> table_;  ///< An open hash table of vertex numbers, plus one.
  std::vector<uint32_t> indices_;
  std::vector<Primitive> primitives_;
};

}  // namespace lp::gl
