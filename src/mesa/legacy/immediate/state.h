#pragma once

#include <array>

#include "mesa/legacy/immediate/batch.h"

namespace lp::gl {

class VertexRecorder;

struct ImmediateState {
  Batch batch;
  std::array<pipe::VertexArray, slot_count> arrays;  ///< Kept between batches, of which each sets only a few.
  VertexRecorder* recorder = nullptr;  ///< While a display list takes the attributes in the batch's place.
  unsigned client_active_texture = 0;  ///< Part of GL_CLIENT_VERTEX_ARRAY_BIT.
  GLint locked_first = 0;
  GLsizei locked_count = 0;
};

}  // namespace lp::gl
