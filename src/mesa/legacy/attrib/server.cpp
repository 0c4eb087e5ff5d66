// The server attribute stack: GL 4.6 (compatibility) section 21.6, and the last column of the state tables.
#include <bitset>
#include <optional>

#include "mesa/attrib_api.h"
#include "mesa/context/get.h"
#include "mesa/framebuffer/state.h"
#include "mesa/legacy/attrib/state.h"
#include "mesa/legacy/attrib/textures.h"
#include "mesa/legacy/eval/state.h"
#include "mesa/legacy/fixed/state.h"
#include "mesa/legacy/immediate/immediate.h"
#include "mesa/legacy/list/state.h"
#include "mesa/legacy/raster/state.h"
#include "mesa/state/state.h"
#include "mesa/vertex/vertex_array.h"
#include "util/float_mode.h"

namespace lp::gl {
namespace {

/// The capabilities of GL_ENABLE_BIT that have neither an index nor a unit, other than lights and clip planes.
// clang-format off
constexpr auto capabilities = std::to_array<GLenum>({
    GL_ALPHA_TEST, GL_AUTO_NORMAL, GL_COLOR_LOGIC_OP, GL_COLOR_MATERIAL, GL_COLOR_SUM, GL_CULL_FACE,
    GL_DEPTH_BOUNDS_TEST_EXT, GL_DEPTH_CLAMP, GL_DEPTH_TEST, GL_DITHER, GL_FOG, GL_FRAGMENT_PROGRAM_ARB,
    GL_FRAMEBUFFER_SRGB, GL_INDEX_LOGIC_OP, GL_LIGHTING, GL_LINE_SMOOTH, GL_LINE_STIPPLE, GL_MULTISAMPLE, GL_NORMALIZE,
    GL_POINT_SMOOTH, GL_POINT_SPRITE, GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT,
    GL_POLYGON_SMOOTH, GL_POLYGON_STIPPLE, GL_PROGRAM_POINT_SIZE, GL_RASTERIZER_DISCARD, GL_RESCALE_NORMAL,
    GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_SAMPLE_SHADING,
    GL_STENCIL_TEST, GL_STENCIL_TEST_TWO_SIDE_EXT, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_VERTEX_PROGRAM_ARB,
    GL_VERTEX_PROGRAM_TWO_SIDE});
// clang-format on

}  // namespace

/// Plain state is copied whatever the mask, which is as quick as choosing.
class SavedServerState {
 public:
  /// It saves the state of `ctx`, to restore it in `target`.
  SavedServerState(Context& ctx, GLbitfield groups, Context& target) : source_(ctx), ctx_(target), mask_(groups) {
    for (unsigned unit = 0; unit < targets_.size(); ++unit) targets_[unit] = ctx.textures.units[unit].enabled_targets;
    if (has(GL_TEXTURE_BIT)) textures_.emplace(ctx.textures);
    for (size_t i = 0; has(GL_ENABLE_BIT) && i < capabilities.size(); ++i) {
      enabled_[i] = is_enabled(ctx, capabilities[i]);
    }
  }

  void restore() const {
    restore_vertex_groups();
    restore_raster_groups();
    restore_fragment_groups();
    if (has(GL_COLOR_BUFFER_BIT)) restore_color_buffer();
    if (has(GL_PIXEL_MODE_BIT)) restore_pixel_mode();
    if (textures_) textures_->restore(ctx_);
    if (has(GL_TEXTURE_BIT)) ctx_.fixed.units = units_;
    if (has(GL_TEXTURE_BIT | GL_ENABLE_BIT)) restore_texture_targets();
    if (has(GL_HINT_BIT)) ctx_.state.hints = state_.hints;
    if (has(GL_LIST_BIT)) ctx_.lists.base = list_base_;
    if (has(GL_CURRENT_BIT)) restore_current();
    // The colour comes before the materials, which it would otherwise overwrite.
    if (has(GL_LIGHTING_BIT)) ctx_.fixed.lighting = lighting_;
    if (has(GL_ENABLE_BIT)) restore_enables();
    if (has(GL_LIGHTING_BIT | GL_FOG_BIT | GL_TRANSFORM_BIT | GL_TEXTURE_BIT | GL_ENABLE_BIT)) {
      fixed_state_replaced(ctx_);
    }
  }

 private:
  bool has(GLbitfield groups) const { return (mask_ & groups) != 0; }

  template <typename T>
  void restore(GLbitfield group, T RenderState::*member, DirtySet changes) const {
    if (!has(group)) return;
    ctx_.state.*member = state_.*member;
    ctx_.dirty |= changes;
  }

  void restore_vertex_groups() const {
    restore(GL_VIEWPORT_BIT, &RenderState::viewport, {Dirty::viewport});
    if (has(GL_VIEWPORT_BIT)) mark_shader_state(ctx_, {StateGroup::viewport});
    restore(GL_TRANSFORM_BIT, &RenderState::clip,
            {Dirty::viewport, Dirty::rasterizer, Dirty::clip_planes, Dirty::legacy_program});
    if (has(GL_TRANSFORM_BIT)) ctx_.fixed.transform = transform_;
    restore(GL_LIGHTING_BIT, &RenderState::shading, {Dirty::rasterizer});
    if (has(GL_EVAL_BIT)) ctx_.evaluators.settings = evaluators_;
  }

  void restore_raster_groups() const {
    restore(GL_POINT_BIT, &RenderState::point, {Dirty::rasterizer, Dirty::legacy_program});
    if (has(GL_POINT_BIT)) mark_shader_state(ctx_, {StateGroup::points});
    restore(GL_LINE_BIT, &RenderState::line, {Dirty::rasterizer});
    restore(GL_POLYGON_BIT, &RenderState::polygon, {Dirty::rasterizer});
    restore(GL_POLYGON_STIPPLE_BIT, &RenderState::polygon_stipple, {Dirty::stipple});
    restore(GL_MULTISAMPLE_BIT, &RenderState::multisample, {Dirty::rasterizer, Dirty::tests});
  }

  void restore_fragment_groups() const {
    ClearValues& clear = ctx_.framebuffers.clear;
    if (has(GL_FOG_BIT)) ctx_.fixed.fog = fog_;
    restore(GL_SCISSOR_BIT, &RenderState::scissor, {Dirty::viewport});
    restore(GL_STENCIL_BUFFER_BIT, &RenderState::stencil, {Dirty::tests});
    if (has(GL_STENCIL_BUFFER_BIT)) clear.stencil = clear_.stencil;
    restore(GL_DEPTH_BUFFER_BIT, &RenderState::depth, {Dirty::tests});
    if (has(GL_DEPTH_BUFFER_BIT)) clear.depth = clear_.depth;
    if (has(GL_ACCUM_BUFFER_BIT)) clear.accum = clear_.accum;
  }

  void restore_color_buffer() const {
    FramebufferState& framebuffers = ctx_.framebuffers;
    if (ctx_.state.color.clamp_fragment != state_.color.clamp_fragment) {
      mark_shader_state(ctx_, {StateGroup::texturing, StateGroup::fog});
      ctx_.dirty |= {Dirty::rasterizer, Dirty::legacy_program};
    }
    restore(GL_COLOR_BUFFER_BIT, &RenderState::color, {Dirty::tests, Dirty::blend});
    framebuffers.clear.color = clear_.color;
    framebuffers.clear.index = clear_.index;
    set_enabled(ctx_, GL_FRAMEBUFFER_SRGB, srgb_);
    // Windows and framebuffer objects have different names for their buffers.
    Framebuffer& draw = *framebuffers.draw;
    if (draw.is_window() != draws_to_window_ || draw.draw_buffers == draw_buffers_) return;
    draw.draw_buffers = draw_buffers_;
    framebuffer_changed(ctx_, draw);
  }

  void restore_pixel_mode() const {
    ctx_.pixel.transfer = transfer_;
    Framebuffer& read = *ctx_.framebuffers.read;
    if (read.is_window() != reads_from_window_ || read.read_buffer == read_buffer_) return;
    read.read_buffer = read_buffer_;
    framebuffer_changed(ctx_, read);
  }

  void restore_texture_targets() const {
    for (unsigned unit = 0; unit < targets_.size(); ++unit) set_enabled_targets(ctx_, unit, targets_[unit]);
  }

  void restore_current() const {
    ctx_.raster.position = raster_position_;
    for (unsigned slot = slot_generic0 + 1; slot < slot_count; ++slot) {
      if (ctx_.vertex.current[slot] != current_[slot]) immediate_attribute(ctx_, slot, current_[slot]);
    }
  }

  void restore_enables() const {
    for (size_t i = 0; i < capabilities.size(); ++i) set_enabled(ctx_, capabilities[i], enabled_[i]);
    for (unsigned i = 0; i < limits::clip_planes; ++i) set_enabled(ctx_, GL_CLIP_PLANE0 + i, state_.clip.enabled[i]);
    for (unsigned i = 0; i < limits::lights; ++i) ctx_.fixed.lighting.lights[i].enabled = lighting_.lights[i].enabled;
    for (unsigned i = 0; i < limits::draw_buffers; ++i) {
      ctx_.set(ctx_.state.color.targets[i].enabled, state_.color.targets[i].enabled, {Dirty::blend});
    }
    for (unsigned unit = 0; unit < units_.size(); ++unit) {
      for (unsigned i = 0; i < 4; ++i) ctx_.fixed.units[unit].texgen[i].enabled = units_[unit].texgen[i].enabled;
    }
    ctx_.set(ctx_.state.scissor.enabled, state_.scissor.enabled, {Dirty::viewport});
    ctx_.evaluators.settings.enabled = evaluators_.enabled;
  }

  const Context& source_;  ///< Only for the initialisers below.
  Context& ctx_;
  GLbitfield mask_;
  RenderState state_ = source_.state;
  std::bitset<capabilities.size()> enabled_;

  std::array<pipe::Bits4, slot_count> current_ = source_.vertex.current;
  decltype(RasterState::position) raster_position_ = source_.raster.position;
  EvaluatorSettings evaluators_ = source_.evaluators.settings;
  GLuint list_base_ = source_.lists.base;

  LightingState lighting_ = source_.fixed.lighting;
  FogState fog_ = source_.fixed.fog;
  TransformState transform_ = source_.fixed.transform;
  std::array<FixedUnit, limits::texture_coords> units_ = source_.fixed.units;
  std::array<uint8_t, limits::fixed_texture_units> targets_{};
  std::optional<SavedTextures> textures_;

  PixelTransfer transfer_ = source_.pixel.transfer;
  ClearValues clear_ = source_.framebuffers.clear;
  bool srgb_ = source_.framebuffers.srgb;
  bool draws_to_window_ = source_.framebuffers.draw->is_window();
  bool reads_from_window_ = source_.framebuffers.read->is_window();
  std::array<GLenum, limits::draw_buffers> draw_buffers_ = source_.framebuffers.draw->draw_buffers;
  GLenum read_buffer_ = source_.framebuffers.read->read_buffer;
};

void copy_attributes(Context& from, Context& to, unsigned groups) {
  const StandardFloatMode float_mode;
  SavedServerState(from, groups, to).restore();
}

void api::push_attrib(Context& ctx, GLbitfield mask) {
  auto& stack = ctx.attrib_stacks.server;
  if (stack.size() == limits::attrib_stack_depth) return ctx.error(GL_STACK_OVERFLOW, "the stack is full");
  stack.push_back(std::make_shared<SavedServerState>(ctx, mask, ctx));
}

void api::pop_attrib(Context& ctx) {
  auto& stack = ctx.attrib_stacks.server;
  if (stack.empty()) return ctx.error(GL_STACK_UNDERFLOW, "the stack is empty");
  stack.back()->restore();
  stack.pop_back();
}

}  // namespace lp::gl
