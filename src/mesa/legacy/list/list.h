#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "mesa/api/call.h"
#include "mesa/legacy/list/mesh.h"

namespace lp::gl {

/// What a display list is made of.
namespace step {

/// Any command that has no better form.
struct Call {
  Entry entry;
  bool unpacks;             ///< It reads pixels or bytes that were captured, and must not see the unpack state.
  uint32_t first_argument;  ///< In DisplayList::words.
  gl::Call::Body body;
  gl::Call::Invoker invoker;
};

struct Draw {
  std::unique_ptr<const Mesh> mesh;
};

// A primitive that cannot go into a mesh is replayed through immediate mode.
struct Attribute {
  unsigned slot;
  pipe::Bits4 value;
};
struct Begin {
  GLenum mode;
};
struct End {};

/// A command whose arguments were found to be wrong as it was compiled.
struct Error {
  Entry entry;
  GLenum code;
};

}  // namespace step

using Step = std::variant<step::Call, step::Draw, step::Attribute, step::Begin, step::End, step::Error>;

/// It never changes once it has a name, so any number of contexts can run it at once.
struct DisplayList : Object {
  using Object::Object;

  std::vector<Step> steps;
  std::vector<uint64_t> words;  ///< The arguments of calls, and the memory that those point to.
};

}  // namespace lp::gl
