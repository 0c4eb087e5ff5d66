#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mesa/context/context.h"

namespace lp::gl {

/// A call of an entry point, in a form that can be kept and made later.
struct Call {
  using Body = void (*)();
  using Invoker = void (*)(Context&, Body, const uint64_t* arguments);

  Entry entry;
  Body body;
  Invoker invoker;
  std::span<const uint64_t> arguments;  ///< The bytes of each, from the low end.
};

/// The memory that a call reads through one of its arguments, as the call's `record` row describes it.
struct Payload {
  enum class Kind : uint8_t {
    none,
    bytes,     ///< `size` bytes at the pointer.
    unpacked,  ///< `size` bytes at the pointer, or at that offset into the pixel unpack buffer.
    image,     ///< Pixels, found through all of the unpack state.
  };

  Kind kind = Kind::none;
  uint8_t argument = 0;
  int64_t size = 0;  ///< Negative if the call is in error.
  uint8_t dimensions = 0;
  GLsizei width = 0;
  GLsizei height = 0;
  GLsizei depth = 0;
  GLenum format = GL_NONE;
  GLenum type = GL_NONE;
};

/// Runs a call as its entry point would outside a display list: with the check for glBegin and the flush of vertices.
void execute(Context& ctx, const Call& call);

/// What becomes of a call while a display list is compiled.
enum class Recording : uint8_t { store, done, runs_at_once, refused };

// These two are generated from the `record` rows.
Payload payload_of(const Call& call);
/// Runs the row's expression, if it has one.
Recording start_recording(Context& ctx, const Call& call);

}  // namespace lp::gl
