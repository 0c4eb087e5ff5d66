#pragma once

#include <cstdint>

#include "mesa/context/context.h"
#include "mesa/state_tracker/pipeline.h"

/// What the context and the state tracker need from the other areas. Each area defines its own.
namespace lp::gl {

struct Call;

// ---- program/

/// Chooses all six stages, and gives the driver their shaders and constants. Called before a draw or dispatch after
/// Dirty::program, legacy_program, constants, uniform_buffers, textures or framebuffer, which are still in `ctx.dirty`.
/// Dirty::program also means that the driver may have lost all shaders and constants. Returns whether `pipeline`
/// changed.
bool update_programs(Context& ctx, Pipeline& pipeline);
/// What the program in use records; null if there is no program, or it records nothing.
std::shared_ptr<const FeedbackLayout> feedback_layout(Context& ctx);
/// The program in use; null for none.
const Object* program_in_use(Context& ctx);
/// For glObjectLabel: the object, if the name is of that kind (GL_SHADER, GL_PROGRAM or GL_PROGRAM_PIPELINE).
std::shared_ptr<Object> find_shader_or_program(Context& ctx, GLenum kind, GLuint name);

// ---- texture/

/// Gives the driver one sampler of a stage, with pipe::Context::set_sampler. Called for each after Dirty::textures.
void bind_sampler(Context& ctx, pipe::Stage stage, const SamplerUse& use);
/// What shaders reach through an image unit. Asked for each that they use after Dirty::images or textures.
pipe::ImageView image_unit_view(Context& ctx, unsigned unit);

// ---- framebuffer/

/// What other state depends on.
struct FramebufferInfo {
  GLenum status = GL_FRAMEBUFFER_UNDEFINED;
  uint32_t width = 0;
  uint32_t height = 0;
  uint8_t samples = 0;  ///< As GL_SAMPLES: zero without multisampling.
  uint8_t depth_bits = 0;
  uint8_t stencil_bits = 0;
  uint8_t draw_buffers = 0;     ///< A bit for each draw buffer that is not GL_NONE.
  uint8_t integer_buffers = 0;  ///< A bit for each draw buffer with an integer format.
  bool fixed_point = true;      ///< No colour buffer is a float one: GL_FIXED_ONLY clamps.

  bool operator==(const FramebufferInfo&) const = default;
  /// Resolves a choice of glClampColor.
  bool clamps(GLenum choice) const { return choice == GL_FIXED_ONLY ? fixed_point : choice == GL_TRUE; }
};

FramebufferInfo describe_draw_framebuffer(Context& ctx);
/// Calls pipe::Context::set_framebuffer. Called before a draw after Dirty::framebuffer, if it is complete.
void bind_draw_framebuffer(Context& ctx);
/// Context::draw_drawable or read_drawable has changed, or the draw drawable has a new generation.
void update_window_framebuffers(Context& ctx);
/// Calls Drawable::flush_front if the front buffer may have been drawn to since the last time.
void flush_front_buffer(Context& ctx);
/// For glObjectLabel.
std::shared_ptr<Object> find_framebuffer_object(Context& ctx, GLuint name);

// ---- legacy/; all but the first are called only in contexts that have fixed function

/// Some state that shaders can read has changed: marks Dirty::constants.
void mark_shader_state(Context& ctx, StateGroups groups);
/// From the light model or from GL_VERTEX_PROGRAM_TWO_SIDE, whichever applies. After a change, mark Dirty::rasterizer.
bool uses_two_sided_color(Context& ctx, const Pipeline& pipeline);
/// Calls pipe::Context::set_clip_planes. Called after Dirty::clip_planes, and after the vertex stage has changed.
void bind_clip_planes(Context& ctx, const Pipeline& pipeline);
/// Called while gate_batched is set: draws the vertices, brings VertexState::current up to date, and clears the bit.
void flush_vertices(Context& ctx);
/// What glVertexAttrib does. Slot 0 makes a vertex between glBegin and glEnd.
void immediate_attribute(Context& ctx, unsigned slot, const pipe::Bits4& value);
/// Called while gate_compiling is set, for each command that has a `record` row. Returns whether it runs as well.
bool record_call(Context& ctx, const Call& call);

}  // namespace lp::gl
