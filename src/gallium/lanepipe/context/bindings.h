#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gallium/lanepipe/raster/state.h"
#include "gallium/lanepipe/resource/texture.h"
#include "gallium/lanepipe/state/shader.h"
#include "gallium/pipe/context.h"
#include "util/bits.h"

namespace lp::driver {

struct SamplerBinding {
  pipe::SamplerView view;
  pipe::SamplerState state;
};

struct BufferBinding {
  std::shared_ptr<pipe::Buffer> buffer;
  size_t offset = 0;
  size_t size = 0;

  bool operator==(const BufferBinding&) const = default;
};

struct StageBindings {
  std::shared_ptr<const Shader> shader;
  std::span<const std::byte> constants;
  std::array<BufferBinding, tgsi::max_constant_buffers> buffers;
  std::array<SamplerBinding, tgsi::max_samplers> samplers;
  std::array<BufferBinding, tgsi::max_storage_buffers> storage;
  std::array<pipe::ImageView, tgsi::max_images> images;
};

using pipe::Stage;
/// The stages that a draw runs.
inline constexpr std::array draw_stages{Stage::vertex, Stage::tess_control, Stage::tess_eval, Stage::geometry,
                                        Stage::fragment};

/// What may have changed since the last draw.
enum class Change : uint8_t {
  pipeline,  ///< Anything that PipelineKeys are made from.
  framebuffer,
  primitive_values,
  fragment_values,
  counters,
  resources,  ///< Something other than a draw has used a texture, which may be bound.
  vertex_formats,
  vertex_inputs,
  constants,  ///< One for each stage, as is the next.
  /// Samplers, images and storage buffers.
  units = constants + tgsi::stage_count,
};
using Changes = EnumSet<Change>;

constexpr Change of_stage(Change first, Stage stage) {
  return static_cast<Change>(static_cast<unsigned>(first) + static_cast<unsigned>(stage));
}

/// A context's state, as it was set.
struct Bindings {
  std::array<StageBindings, tgsi::stage_count> stages;
  std::array<pipe::VertexArray, pipe::max_vertex_arrays> arrays;
  std::array<pipe::Bits4, pipe::max_vertex_arrays> vertex_values{};
  uint32_t enabled_arrays = 0;

  pipe::Rasterizer rasterizer;
  std::array<pipe::Viewport, pipe::max_viewports> viewports;
  pipe::TessellationLevels levels;
  std::array<pipe::Vec4, pipe::max_clip_planes> clip_planes{};
  pipe::PolygonStipple stipple{};
  pipe::Tests tests;
  pipe::Blend blend;
  pipe::Framebuffer framebuffer;
  pipe::StreamOutput* stream = nullptr;
  pipe::PrimitiveSink* sink = nullptr;
  std::vector<std::shared_ptr<SampleCounter>> counters;
  std::vector<std::shared_ptr<SampleCounter>> invocation_counters;
  unsigned corners = 3;  ///< Of the primitives or patches that are being drawn.

  StageBindings& stage(Stage stage) { return stages[static_cast<size_t>(stage)]; }
  const StageBindings& stage(Stage stage) const { return stages[static_cast<size_t>(stage)]; }
  const Shader* shader(Stage which) const { return stage(which).shader.get(); }

  const pipe::Surface& target(unsigned index) const {
    return index == depth_target     ? framebuffer.depth
           : index == stencil_target ? framebuffer.stencil
                                     : framebuffer.colors[index];
  }
  /// Whether a fragment shader can hardly look at every tile of a texture, and had better ask for those that it needs.
  bool samples_sparsely(Stage stage, const pipe::SamplerView& view) const {
    constexpr float texels_per_pixel = 16;
    if (stage != Stage::fragment || !view.texture || view.first_level != 0 || view.level_count != 1) return false;
    const Texture& texture = driver_texture(*view.texture);
    if (!texture.backlog() || view.format != texture.shape().format) return false;
    const float pixels = std::abs(4 * viewports[0].scale[0] * viewports[0].scale[1]);
    return static_cast<float>(texture.shape().width * texture.shape().height) >= texels_per_pixel * pixels;
  }
  bool is_multisampled() const { return rasterizer.multisample && framebuffer.samples > 1; }
};

}  // namespace lp::driver
