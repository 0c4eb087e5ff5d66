#pragma once

// Redeclarations of gl_PerVertex and gl_PerFragment: some of their members, with other qualifiers and sizes.
// GLSL 4.60, 7.1.

#include "glsl/semantic/placement.h"

namespace lp::glsl {

/// A block that has been read like any other.
struct BlockRedeclaration {
  Location location;
  Mode mode;
  const Type* block;
  std::span<const MemberSource> sources;
  const ast::Declarator* instance;
};

void redeclare_builtin_block(Analyzer& an, const BlockRedeclaration& redeclaration);

}  // namespace lp::glsl
