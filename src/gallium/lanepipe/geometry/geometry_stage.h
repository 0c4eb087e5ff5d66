#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/lanepipe/geometry/shader_routines.h"
#include "gallium/lanepipe/geometry/vertices.h"
#include "util/function_ref.h"

namespace lp::driver {

/// Runs a geometry shader, and joins the vertices that it emits into primitives.
class GeometryStage {
 public:
  using Streams = std::array<Primitives, pipe::max_streams>;

  /// Calls `next` with the results so far, whenever they are enough for a batch and at the end.
  void run(const DrawState& draw, Vertices& vertices, const Primitives& primitives,
           FunctionRef<void(Vertices&, Streams&)> next);

 private:
  GeometryCall prepare_call(Vertices& vertices, const Primitives& primitives, uint32_t first, uint32_t count);
  void join_emitted(const GeometryCall& call, unsigned lane, unsigned lanes, uint32_t emissions);

  const DrawState* draw_ = nullptr;
  std::vector<Emission> emissions_;
  Vertices emitted_;
  Streams streams_;
};

}  // namespace lp::driver
