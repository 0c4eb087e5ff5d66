#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gallium/pipe/state.h"

/// What goes into a draw, and the ways out of it other than pixels.
namespace lp::pipe {

enum class VertexType : uint8_t {
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  f16,
  f32,
  f64,
  fixed,  ///< 16.16.
  i10_10_10_2,
  u10_10_10_2,
  uf11_11_10,
};

/// What becomes of integer components.
enum class VertexConversion : uint8_t {
  scaled,
  normalized,         ///< Signed: max(c / (2^(b-1) - 1), -1).
  normalized_legacy,  ///< Signed: (2c + 1) / (2^b - 1).
  integer,
  raw,  ///< Of VertexType::f64 alone: the bits of one or two doubles fill the register.
};

struct VertexFormat {
  VertexType type = VertexType::f32;
  uint8_t count = 4;
  VertexConversion conversion = VertexConversion::scaled;
  bool bgra = false;

  bool operator==(const VertexFormat&) const = default;

  constexpr unsigned bytes() const {
    constexpr std::array<uint8_t, 10> component_bytes{1, 1, 2, 2, 4, 4, 2, 4, 8, 4};
    return type >= VertexType::i10_10_10_2 ? 4 : count * component_bytes[static_cast<unsigned>(type)];
  }
};

/// Elements past the end of a buffer read as zero or as other elements. Nothing needs alignment.
struct VertexArray {
  VertexFormat format;
  uint32_t stride = 0;
  uint32_t divisor = 0;
  std::shared_ptr<Buffer> buffer;
  uintptr_t offset = 0;  ///< With no buffer, an address: that memory is read before Context::draw returns.

  bool operator==(const VertexArray&) const = default;
};

enum class Topology : uint8_t {
  points,
  lines,
  line_loop,
  line_strip,
  triangles,
  triangle_strip,
  triangle_fan,
  quads,
  quad_strip,
  polygon,
  lines_adjacency,
  line_strip_adjacency,
  triangles_adjacency,
  triangle_strip_adjacency,
  patches,  ///< Needs an evaluation shader, as that needs them.
};

struct TessellationLevels {
  std::array<float, 4> outer{1, 1, 1, 1};
  std::array<float, 2> inner{1, 1};

  bool operator==(const TessellationLevels&) const = default;
};

/// Consecutive vertices, or consecutive indices.
struct DrawRange {
  uint32_t first = 0;
  uint32_t count = 0;
  int32_t base_vertex = 0;  ///< Added to each index.
};

struct Draw {
  Topology topology = Topology::triangles;
  uint8_t patch_vertices = 3;
  uint8_t index_bytes = 0;         ///< 1, 2 or 4; 0 for no indices.
  Buffer* index_buffer = nullptr;  ///< Indices past its end are not drawn.
  uintptr_t index_offset = 0;      ///< With no buffer, an address.
  bool restart = false;
  uint32_t restart_index = 0;
  uint32_t instance_count = 1;
  uint32_t base_instance = 0;
  uint32_t first_draw_id = 0;         ///< That of the first range; the others count up.
  std::span<const DrawRange> ranges;  ///< Each is a draw of its own, with all of its instances.
};

/// Consecutive components of an output of the last stage before the rasteriser.
struct StreamEntry {
  tgsi::Semantic semantic = tgsi::Semantic::generic;
  uint8_t index = 0;
  uint8_t first_component = 0;
  uint8_t count = 0;
  uint8_t target = 0;
  uint16_t offset = 0;  ///< Within a vertex, in bytes.
};

struct StreamTarget {
  std::shared_ptr<Buffer> buffer;
  uint32_t stride = 0;  ///< Zero for a target that is not in use.
  uint8_t stream = 0;   ///< Whose vertices it takes.
  size_t position = 0;  ///< Where the next vertex goes. Context::draw has moved it on by the time that it returns.
  size_t end = 0;       ///< No further than the end of the buffer.
};

/// Where vertices are recorded. A primitive that does not fit in every target of its stream goes to none.
struct StreamOutput {
  std::vector<StreamEntry> entries;
  std::array<StreamTarget, max_stream_buffers> targets{};
};

struct SinkVertex {
  Vec4 window;                    ///< Window x, y and z, and clip w.
  std::span<const Vec4> outputs;  ///< By the last stage's tgsi::Shader::outputs. Colours are those of the face.
};

/// Takes the rasteriser's place. It is called in order, before Context::draw returns, on the same thread.
class PrimitiveSink {
 public:
  /// A point, line or convex polygon, after clipping, culling and the polygon mode.
  virtual void primitive(std::span<const SinkVertex> vertices, bool restarts_stipple) = 0;

 protected:
  ~PrimitiveSink() = default;
};

}  // namespace lp::pipe
