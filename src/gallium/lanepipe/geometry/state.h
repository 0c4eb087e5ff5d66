#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "gallium/jit/routine.h"
#include "gallium/lanepipe/geometry/tessellator.h"
#include "gallium/lanepipe/state/bins.h"
#include "gallium/lanepipe/state/linkage.h"
#include "gallium/lanepipe/state/stage.h"
#include "gallium/pipe/draw.h"

/// What a draw's geometry reads. All of it lives as long as the scene, and draws share what has not changed.
namespace lp::driver {

/// The planes that a vertex can be outside of. Each is a bit of its *outcode*.
enum Plane : uint8_t {
  plane_near,
  plane_far,
  plane_w,                       ///< Keeps w above zero when the near plane does not.
  plane_view,                    ///< Four: left, right, bottom, top.
  plane_guard = plane_view + 4,  ///< The same four, at the guard band.
  plane_user = plane_guard + 4,  ///< The clip distances, and after them the cull distances, which never cut.
  plane_count = plane_user + pipe::max_clip_planes,
};
constexpr uint32_t view_planes = 0xfU << plane_view;
constexpr uint32_t guard_planes = 0xfU << plane_guard;
constexpr float smallest_w = 0x1p-100F;

/// From clip coordinates to the window.
struct Projection {
  std::array<float, 3> scale{};  ///< x and y are in subpixels, as in the next.
  std::array<float, 3> translate{};
  std::array<float, 4> guard{};  ///< The guard planes, in normalised device coordinates.
  float near = -1;
  uint32_t planes = 0;  ///< Those that are in force.
};

/// A viewport with its scissor box.
struct View {
  Projection projection;
  Rect polygon_bounds;
  Rect bounds;  ///< For points and lines, which may stick out of the viewport.
};

/// The fixed-function state before the bins.
struct PrimitiveState {
  pipe::Rasterizer rasterizer;
  std::span<const View> views;  ///< The first alone, unless a shader chooses among them.
  pipe::TessellationLevels levels;
  std::array<pipe::Vec4, pipe::max_clip_planes> clip_planes{};
  Rect bounds;  ///< Around those of all views.
  uint32_t tiles_across = 0;
  uint32_t tiles_down = 0;
  uint32_t layers = 1;
  float depth_unit = 0;  ///< Of polygon offset; zero if depth is a float.
  bool multisample = false;
};

/// One input of the vertex shader: an array, or else `value`.
struct VertexInput {
  const std::byte* base = nullptr;
  uint32_t stride = 0;
  uint32_t last = 0;  ///< The greatest index that is in bounds.
  uint32_t divisor = 0;
  pipe::Bits4 value{};
};

/// The routines, and the layouts that they were made for.
struct GeometryCode {
  const Linkage* linkage = nullptr;
  const tgsi::Shader* last_stage = nullptr;
  const jit::Routine* vertex = nullptr;
  const jit::Routine* control = nullptr;  ///< There is one with every evaluation routine.
  const jit::Routine* evaluation = nullptr;
  const jit::Routine* geometry = nullptr;
  const jit::Routine* project = nullptr;
  const jit::Routine* cull = nullptr;
  TessellationMode tessellation;
  bool interpolates = false;        ///< Triangles need all of their fields.
  bool vertex_has_effects = false;  ///< Only the vertices that the draw names may be shaded.
};

/// What a draw must do in order, on the calling thread.
struct OrderedEffects {
  pipe::StreamOutput* stream = nullptr;
  pipe::PrimitiveSink* sink = nullptr;
  bool counts_clipping = false;
  double stipple_position = 0;
  std::array<std::array<uint64_t, pipe::max_streams>, pipe::query_kind_count> counts{};

  uint64_t& count(pipe::QueryKind kind, unsigned stream = 0) { return counts[static_cast<size_t>(kind)][stream]; }
};

struct DrawState {
  StageData vertex_stage;
  const StageData* control_stage = nullptr;
  const StageData* evaluation_stage = nullptr;
  const StageData* geometry_stage = nullptr;
  const VertexInput* inputs = nullptr;  ///< By tgsi::Shader::inputs.
  const GeometryCode* code = nullptr;
  const PrimitiveState* primitive = nullptr;
  const FragmentState* fragment = nullptr;  ///< Null if nothing is rasterised.
  OrderedEffects* ordered = nullptr;
  const std::byte* indices = nullptr;
  uint32_t base_instance = 0;
  uint8_t index_bytes = 0;
  pipe::Topology topology = pipe::Topology::triangles;
};

/// Consecutive primitives of one instance of one strip, fan, loop or list.
struct Piece {
  uint32_t first_element;  ///< Of the whole strip, as is the count.
  uint32_t element_count;
  uint32_t first_primitive;  ///< Quads and polygons count as their triangles.
  uint32_t primitive_count;
  uint32_t base_vertex;
  uint32_t instance;
  uint32_t first_id;  ///< The primitive ID of the strip's first.
};

/// One corner of a vector of primitives: for each lane, the offset of its vertex.
using CornerOffsets = std::array<uint32_t, jit::max_lanes>;

struct PatchWork;

/// The unit of geometry work.
struct Batch {
  static constexpr unsigned max_primitives = 512;

  const DrawState* draw = nullptr;
  std::span<const Piece> pieces;
  uint32_t draw_id = 0;  ///< If the vertex shader reads it, all of the pieces are of one range.
  PatchWork* patches = nullptr;
  PartList parts;
};

}  // namespace lp::driver
