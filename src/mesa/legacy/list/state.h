#pragma once

#include <memory>

#include "mesa/gl.h"

namespace lp::gl {

class ListCompiler;

struct ListState {
  GLuint base = 0;
  unsigned depth = 0;  ///< How many lists are running.

  // Between glNewList and glEndList
  GLuint name = 0;
  GLenum mode = GL_NONE;
  std::shared_ptr<ListCompiler> compiler;
};

}  // namespace lp::gl
