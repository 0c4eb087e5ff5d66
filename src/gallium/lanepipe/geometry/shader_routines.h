#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/state/unit_keys.h"
#include "gallium/lanepipe/texel/binding.h"

namespace lp::driver {

/// How one input of a vertex shader is fetched.
struct FetchKey {
  enum class Source : uint8_t { value, per_vertex, per_instance, per_instances };

  Source source = Source::value;
  bool in_buffer = false;  ///< There is slack after the last element.
  pipe::VertexFormat format;
};

struct VertexCall {
  const uint32_t* vertex_ids = nullptr;
  const uint32_t* instance_ids = nullptr;
  float* out = nullptr;
  uint32_t count = 0;
  uint32_t base_vertex = 0;
  uint32_t draw_id = 0;
};

/// void (const DrawState*, const VertexCall*): fetches and shades vertices, and stores `rows` of each.
std::unique_ptr<jit::Routine> compile_vertex_routine(const Shader& shader, std::span<const RowSource> rows,
                                                     std::span<const FetchKey> inputs, const UnitKeys& units);

/// One EMIT. It takes a whole vector of vertices, whichever lanes run it. The first two words have a bit for each lane.
struct Emission {
  uint32_t lanes = 0;
  uint32_t starts_strip = 0;
  uint32_t stream = 0;
};

struct GeometryCall {
  std::array<CornerOffsets, 6> corners{};
  std::array<uint32_t, jit::max_lanes> ids{};
  std::array<uint32_t, jit::max_lanes> invocations{};
  const float* in = nullptr;
  float* out = nullptr;
  Emission* emissions = nullptr;
  uint32_t first_vertex = 0;  ///< In `out`: a multiple of the lane count.
  uint32_t count = 0;
};

/// uint32_t (const DrawState*, const GeometryCall*): runs one vector of invocations, and returns the number of
/// emissions. That is at most the lane count times the shader's max_vertices.
std::unique_ptr<jit::Routine> compile_geometry_routine(const Shader& shader, const Linkage& linkage,
                                                       const UnitKeys& units);

}  // namespace lp::driver
