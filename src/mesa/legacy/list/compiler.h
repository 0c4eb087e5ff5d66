#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "mesa/legacy/list/vertex_recorder.h"
#include "util/function_ref.h"

namespace lp::gl {

/// Builds one display list.
class ListCompiler {
 public:
  ListCompiler(Context& ctx, GLuint name);

  /// Keeps a call as it is, with a copy of the memory that it reads.
  void store(const Call& call);
  /// Keeps the error of the call that is being compiled, for when the list runs.
  void store_error(GLenum code);
  /// Runs `work`, and keeps the attributes that it sets and the error that it raises. The context sees neither.
  void capture(FunctionRef<void()> work);
  VertexRecorder& vertices() { return vertices_; }

  std::shared_ptr<DisplayList> finish();

 private:
  void store_with(const Call& call, const Payload& payload, std::span<const std::byte> memory);

  Context& ctx_;
  std::shared_ptr<DisplayList> list_;
  VertexRecorder vertices_;
  std::vector<size_t> pointers_;  ///< The words that hold the number of another word, until `finish` makes addresses.
};

}  // namespace lp::gl
