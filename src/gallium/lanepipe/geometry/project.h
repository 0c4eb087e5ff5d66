#pragma once

#include <cstdint>
#include <memory>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/geometry/vertices.h"

namespace lp::driver {

struct Outcodes {
  uint32_t of_any = 0;  ///< The planes that some vertex is outside of,
  uint32_t of_all = 0;  ///< and those that every vertex is.
};

/// If it `chooses_viewports`, each vertex goes to its own.
std::unique_ptr<jit::Routine> compile_project_routine(bool chooses_viewports);

/// Gives all corners of a primitive the viewport of its provoking vertex, by copying those that have another.
void share_viewports(const DrawState& draw, Vertices& vertices, Primitives& primitives);

/// Gives every vertex its place and its outcode.
Outcodes project(const DrawState& draw, Vertices& vertices);

/// The place of one vertex, to the same bits.
Place project(const Projection& projection, const pipe::Vec4& position);

}  // namespace lp::driver
