#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "gallium/jit/routine.h"
#include "gallium/lanepipe/state/bins.h"
#include "gallium/lanepipe/state/stage.h"

/// What the tiles read of a draw. All of it lives as long as the scene, and draws share what has not changed.
namespace lp::driver {

/// The attachments of a framebuffer: the colours, then these two.
constexpr unsigned depth_target = pipe::max_color_buffers;
constexpr unsigned stencil_target = depth_target + 1;
constexpr unsigned target_count = stencil_target + 1;

struct Targets {
  std::array<Image, target_count> images;  ///< The first layer of each. One that is absent has no data.
  unsigned samples = 1;
};

struct StencilValues {
  uint32_t reference = 0;
  uint32_t value_mask = 0;
  uint32_t write_mask = 0;
  uint32_t unused = 0;
};

struct PolygonOffset {
  uint32_t enabled = 0;
  float factor = 0;
  float units = 0;  ///< Already times the smallest step of a fixed-point depth buffer.
  float low = 0;    ///< The offset is kept between these.
  float high = 0;
};

struct DepthRange {
  float lowest = 0;
  float highest = 1;

  bool operator==(const DepthRange&) const = default;
};

/// The fixed-function state that is data to the routines, and not part of their keys.
struct FragmentValues {
  std::array<StencilValues, 2> stencil{};  ///< Front, back.
  PolygonOffset offset;
  std::array<float, 2> depth_bounds{};
  float alpha_reference = 0;
  float framebuffer_height = 0;
  int32_t up = 1;  ///< -1 gives the pixels on a level edge to the triangle below it.
  uint32_t sample_mask = 0;
  pipe::Vec4 blend_constant{};
  const uint32_t* stipple = nullptr;
  const DepthRange* depth_ranges = nullptr;  ///< By viewport. Null unless depth is clamped to them.
};

/// Which depth is left where a draw does nothing but test and write depths.
enum class DepthWinner : uint8_t { other, least, greatest };

struct FragmentCode {
  const jit::Routine* raster = nullptr;
  const jit::Routine* shade = nullptr;  ///< Null if the tests are all that there is to do.
  uint32_t raster_targets = 0;          ///< A bit for each target that the routine touches.
  uint32_t shade_targets = 0;
  /// The shader decides what passes the tests, or has effects that nothing may hide. So nothing later may be rasterised
  /// until it has run.
  bool is_late = false;
  /// Every sample that passes the tests has all of its colours replaced.
  bool hides = false;
  DepthWinner winner = DepthWinner::other;

  bool operator==(const FragmentCode&) const = default;
};

using SampleCounter = std::atomic<uint64_t>;

struct FragmentState {
  StageData stage;
  const FragmentCode* code = nullptr;
  const FragmentValues* values = nullptr;
  const Targets* targets = nullptr;
  std::span<SampleCounter* const> counters;
  std::span<SampleCounter* const> invocation_counters;
};

/// Inlined by force, since GCC drops a call to a function that does nothing else.
[[gnu::always_inline]] inline void prefetch_triangles(const Run& run) {
  const Part& part = *run.part;
  const unsigned fields = part.state->code->shade ? triangle_fields : depth_only_fields;
  for (unsigned first = 0; first < Run::capacity; first += jit::max_lanes) {
    if (static_cast<uint16_t>(run.triangles >> first) == 0) continue;
    const std::byte* const triangles = part.triangles + size_t{run.first + first} * 4;
    for (size_t field = 0; field < fields; ++field) __builtin_prefetch(triangles + field * part.field_pitch);
  }
}

}  // namespace lp::driver
