#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "compiler/locations.h"
#include "glsl/store/build.h"

namespace lp::compiler {

/// What one link gave. The texts are made when they are first asked for.
struct Linked {
  std::vector<std::shared_ptr<const glsl::Unit>> units;
  glsl::Build build;
  std::array<std::vector<lanepipe_resource>, LANEPIPE_SUBROUTINE_UNIFORMS + 1> resources;  ///< By lanepipe_interface.
  std::string object_code;
  std::array<std::string, glsl::stage_count> ir;
  std::array<std::string, glsl::stage_count> tgsi;
  Arena texts;
};

struct Linker : Object {
  using Handle = lanepipe_linker;

  glsl::Bindings bindings;
  glsl::Bindings::Locations fixed_attributes;
  uint32_t excluded_attributes = 0;  ///< A bit for each.
  std::shared_ptr<UniformMap> uniform_map;
  std::unique_ptr<Linked> last = std::make_unique<Linked>();
};

}  // namespace lp::compiler
