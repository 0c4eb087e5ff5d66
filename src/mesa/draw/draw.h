#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "mesa/hooks.h"
#include "mesa/vertex/attributes.h"

/// Ways to draw, for the other areas.
namespace lp::gl {

/// Raises the error that a draw of `mode` from arrays of the caller's own would meet in the present state.
bool validate_draw(Context& ctx, GLenum mode);

/// Draws with all of the GL state but the vertex array object. `arrays` is by slot, and `slots` has a bit for each one
/// that counts; the other attributes take their current values. It validates, and obeys conditional rendering.
void draw_from(Context& ctx, std::span<const pipe::VertexArray, slot_count> arrays, uint32_t slots,
               const pipe::Draw& draw);

/// The same for several draws, with an array for each bit of `slots` alone. prepare_draw must have succeeded.
void draw_prepared(Context& ctx, std::span<const pipe::VertexArray> arrays, uint32_t slots,
                   std::span<const pipe::Draw> draws);

/// Sends the application's primitives to `sink` in place of the rasteriser; null ends that.
void set_primitive_sink(Context& ctx, pipe::PrimitiveSink* sink);

/// False while conditional rendering discards draws, clears and blits.
bool render_condition_passes(Context& ctx);

/// Brings the driver's state up to date, and returns the stages that a draw would run. Null if a draw would be an
/// error, which is then raised.
const Pipeline* prepare_draw(Context& ctx);

/// While it lives, the driver's draws are not the application's primitives: no kind of feedback or selection sees them.
class InternalDraws {
 public:
  struct Options {
    pipe::PrimitiveSink* sink = nullptr;  ///< Null for the rasteriser.
    bool counted = false;                 ///< By the active queries.
  };

  InternalDraws(Context& ctx, Options options);
  InternalDraws(const InternalDraws&) = delete;
  InternalDraws& operator=(const InternalDraws&) = delete;
  ~InternalDraws();

 private:
  Context& ctx_;
};

/// A draw that the application did not ask for as such. It is one window-aligned rectangle, which is not culled,
/// clipped, offset, stippled or recorded.
struct RectangleDraw {
  struct Texture {
    unsigned slot;
    pipe::SamplerView view;
    pipe::SamplerState sampler;
  };
  /// An input of the fragment shader. x changes only from left to right, and y only from bottom to top.
  struct Input {
    tgsi::Semantic semantic;
    uint8_t index;
    pipe::Vec4 lower_left;
    pipe::Vec4 upper_right;  ///< Only x and y are used.
  };

  std::array<float, 4> corners{};  ///< x0, y0, x1, y1, in pixels. They may be in either order.
  float depth = 0;                 ///< In window coordinates.
  std::span<const Input> inputs;

  /// Null for the fragment stage that a draw would run, with its constants and textures.
  std::shared_ptr<pipe::Shader> fragment;
  /// With `fragment`. Empty to keep those of the stage that a draw would run.
  std::span<const std::byte> constants;
  std::span<const Texture> textures;  ///< Set on top of those of that stage.

  /// Null for the draw framebuffer and the application's per-fragment operations and queries: then prepare_draw must
  /// have succeeded. Otherwise only the members below apply, and no query counts the draw.
  const pipe::Framebuffer* framebuffer = nullptr;
  pipe::Rect scissor = pipe::everywhere;
  const pipe::Tests* tests = nullptr;  ///< In either case, these two replace the default if they are given.
  const pipe::Blend* blend = nullptr;
};

void draw_rectangle(Context& ctx, const RectangleDraw& rectangle);

}  // namespace lp::gl
