#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/geometry/vertices.h"

namespace lp::driver {

/// How many primitives so many elements make. Quads and polygons count as their triangles.
uint32_t count_primitives(pipe::Topology topology, unsigned patch_vertices, uint32_t elements);
/// How far so many of those move the primitive ID on.
uint32_t count_ids(pipe::Topology topology, uint32_t primitives);
/// 1, 2 or 3: the corners of a primitive, without adjacent vertices.
unsigned count_corners(pipe::Topology topology);
bool has_edge_flags(pipe::Topology topology);

/// Finds the vertices that a batch needs, each once, and joins them into primitives.
class Assembler {
 public:
  /// Adjacent vertices are kept only for a geometry shader.
  void assemble(const Batch& batch, Primitives& primitives);

  uint32_t vertex_count() const { return vertex_count_; }
  /// Both are padded to whole chunks with their last values.
  const uint32_t* vertex_ids() const { return vertex_ids_.data(); }
  const uint32_t* instance_ids() const { return instance_ids_.data(); }

 private:
  void name_vertices(const DrawState& draw, const Piece& piece, uint32_t first, uint32_t count, uint32_t* out);
  template <typename Index>
  void name_indexed(const std::byte* indices, uint32_t count, uint32_t base_vertex, uint32_t* out);

  bool may_shade_gaps_ = true;  ///< Vertices that lie between those which the indices name.
  uint32_t vertex_count_ = 0;
  std::vector<uint32_t> vertex_ids_;
  std::vector<uint32_t> instance_ids_;
  std::vector<uint32_t> elements_;
  /// By the low bits of an ID: the last such ID in the high word, and the serial number of its vertex in the low one.
  std::array<uint64_t, 2048> recent_{};
  uint32_t serial_ = 1;  ///< That of the next vertex.
};

}  // namespace lp::driver
