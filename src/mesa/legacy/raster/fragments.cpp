#include "mesa/legacy/raster/fragments.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "gallium/tgsi/scan.h"
#include "mesa/draw/draw.h"
#include "mesa/framebuffer/state.h"
#include "mesa/query/query.h"
#include "mesa/state/state.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {
namespace {

using tgsi::File;
using tgsi::Op;
using tgsi::Semantic;

constexpr size_t kept_shaders = 16;

/// The position of a varying in a list; the list's size if it is not there.
uint32_t find(const std::vector<tgsi::Varying>& varyings, Semantic semantic, unsigned index) {
  const auto matches = [&](const tgsi::Varying& varying) {
    return varying.semantic == semantic && varying.index == index;
  };
  return std::ranges::find_if(varyings, matches) - varyings.begin();
}

void replace_primary_color(tgsi::Shader& shader, const tgsi::Register& replacement) {
  const tgsi::Register color{.file = File::input, .index = find(shader.inputs, Semantic::color, 0)};
  for (tgsi::Instruction& instruction : shader.instructions) {
    for (tgsi::Src& source : instruction.src) {
      if (source.reg == color) source.reg = replacement;
    }
  }
}

/// Puts a lookup in front of the shader, through a sampler and an input that it does not use.
ImageShader make_image_shader(Context& ctx, const std::shared_ptr<pipe::Shader>& original, ImageRole role) {
  tgsi::Shader shader = original->source();
  const auto unit =
      static_cast<uint8_t>(std::min<unsigned>(std::countr_one(tgsi::scan(shader).samplers), tgsi::max_samplers - 1));
  shader.samplers.resize(std::max<size_t>(shader.samplers.size(), unit + 1));
  shader.samplers[unit] = {tgsi::TextureTarget::rect};
  uint8_t generic = 0;
  while (find(shader.inputs, Semantic::generic, generic) < shader.inputs.size()) ++generic;
  const tgsi::Src coordinates{{.file = File::input, .index = static_cast<uint32_t>(shader.inputs.size())}};
  shader.inputs.push_back({Semantic::generic, generic, tgsi::Interpolation::linear});

  const tgsi::Dst texel{{.file = File::temp, .index = shader.temp_count++}};
  std::vector<tgsi::Instruction> prefix{
      {Op::tex, texel, {tgsi::Src{{.file = File::sampler, .index = unit}}, coordinates}}};
  if (role == ImageRole::color) {
    replace_primary_color(shader, texel.reg);
  } else if (role == ImageRole::mask) {
    prefix.push_back({Op::kill_if, {}, {-texel.src().x()}});
  } else {
    const uint32_t depth = find(shader.outputs, Semantic::depth, 0);
    if (depth == shader.outputs.size()) shader.outputs.push_back({Semantic::depth});
    prefix.push_back({Op::mov, {{.file = File::output, .index = depth}, tgsi::mask_x}, {texel.src().x()}});
  }
  shader.instructions.insert(shader.instructions.begin(), prefix.begin(), prefix.end());
  return {original, role, ctx.screen.create_shader(std::move(shader)), unit, generic};
}

const ImageShader& image_shader(Context& ctx, ImageRole role) {
  const std::shared_ptr<pipe::Shader>& original = ctx.tracker.pipeline.stage(pipe::Stage::fragment)->shader;
  std::vector<ImageShader>& cache = ctx.raster.image_shaders;
  for (const ImageShader& known : cache) {
    if (known.original == original && known.role == role) return known;
  }
  if (cache.size() == kept_shaders) cache.erase(cache.begin());
  return cache.emplace_back(make_image_shader(ctx, original, role));
}

std::vector<RectangleDraw::Input> raster_inputs(const RasterPosition& position, const tgsi::Shader& shader) {
  std::vector<RectangleDraw::Input> inputs;
  for (const tgsi::Varying& input : shader.inputs) {
    const auto add = [&](const pipe::Vec4& value) { inputs.push_back({input.semantic, input.index, value, value}); };
    if (input.semantic == Semantic::color) add(position.colors[input.index]);
    if (input.semantic == Semantic::texcoord) add(position.texcoords[input.index]);
    if (input.semantic == Semantic::fog) add({position.distance, 0, 0, 1});
  }
  return inputs;
}

/// The coordinate to interpolate from at an edge of the window's pixels.
float image_coordinate(const Span& span, int32_t edge) {
  // A centre on the line between two texels belongs to the one that lies further right or up in the window.
  const double nudge = std::copysign(0x1p-9, span.zoom);
  if (std::abs(span.zoom) != 1) return static_cast<float>(span.to_image(edge) + nudge);
  return static_cast<float>(std::floor(span.to_image(edge + 0.5) + nudge / 1024) + 0.5 - 0.5 * span.zoom);
}

bool copies_primary_color(const tgsi::Shader& shader) {
  if (shader.instructions.size() != 1 || !shader.properties.color0_writes_all) return false;
  const tgsi::Dst output{{.file = File::output, .index = find(shader.outputs, Semantic::color, 0)}};
  const tgsi::Src input{{.file = File::input, .index = find(shader.inputs, Semantic::color, 0)}};
  return shader.instructions[0] == tgsi::Instruction{Op::mov, output, {input}};
}

}  // namespace

int32_t Span::window_edge(int32_t image_edge) const {
  const double edge = std::ceil(origin + zoom * image_edge - 0.5);
  return edge > 0 ? static_cast<int32_t>(std::min<double>(edge, pipe::max_target_size)) : 0;
}

pipe::Rect covered_area(const Span& x, const Span& y, int32_t width, int32_t height) {
  const auto [x0, x1] = std::minmax({x.window_edge(0), x.window_edge(width)});
  const auto [y0, y1] = std::minmax({y.window_edge(0), y.window_edge(height)});
  return {x0, y0, x1, y1};
}

void draw_image(Context& ctx, ImageRole role, const pipe::Surface& image, const Span& x, const Span& y,
                const pipe::Rect& area) {
  const RasterPosition& position = ctx.raster.position;
  const ImageShader& shader = image_shader(ctx, role);
  std::vector<RectangleDraw::Input> inputs = raster_inputs(position, shader.original->source());
  inputs.push_back({Semantic::generic,
                    shader.coordinates,
                    {image_coordinate(x, area.x0), image_coordinate(y, area.y0)},
                    {image_coordinate(x, area.x1), image_coordinate(y, area.y1)}});
  constexpr pipe::Wrap edge = pipe::Wrap::clamp_to_edge;
  const RectangleDraw::Texture texture{
      shader.sampler, {.texture = image.texture, .format = image.format}, {.wrap = {edge, edge, edge}}};
  draw_rectangle(ctx, {.corners = {static_cast<float>(area.x0), static_cast<float>(area.y0),
                                   static_cast<float>(area.x1), static_cast<float>(area.y1)},
                       .depth = position.window[2],
                       .inputs = inputs,
                       .fragment = shader.shader,
                       .textures = {&texture, 1}});
}

bool colors_pass_through(Context& ctx) {
  const RenderState& state = ctx.state;
  const FramebufferInfo& framebuffer = ctx.tracker.framebuffer;
  const auto replaces = [](const BlendTarget& target) { return !target.enabled && target.write_mask == 0xf; };
  const bool is_tested = state.depth.test || state.depth.bounds_test || state.stencil.test || state.color.alpha_test ||
                         ctx.queries.active[static_cast<size_t>(pipe::QueryKind::samples_passed)][0];
  const bool is_changed = state.color.color_logic_op || !std::ranges::all_of(state.color.targets, replaces) ||
                          ctx.framebuffers.srgb || framebuffer.samples != 0 || framebuffer.integer_buffers != 0;
  return !is_tested && !is_changed &&
         copies_primary_color(ctx.tracker.pipeline.stage(pipe::Stage::fragment)->shader->source());
}

}  // namespace lp::gl
