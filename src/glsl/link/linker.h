#pragma once

// What the steps of a link share. link.cpp runs them in order.

#include <fmt/core.h>

#include <span>
#include <string>
#include <vector>

#include "glsl/link/link.h"

namespace lp::glsl {

class Cloner;

struct Linker {
  template <typename... Args>
  void error(const char* message, const Args&... args) {
    log += "error: " + fmt::vformat(message, fmt::make_format_args(args...)) + "\n";
    failed = true;
  }

  const Bindings& bindings;
  const Support& support;
  Program& program;
  std::array<std::vector<const Shader*>, stage_count> shaders;  ///< By Stage.
  std::vector<LinkedStage*> stages;                             ///< Those that are present, in pipeline order.
  Language language;                                            ///< The latest that any shader uses.
  std::string log;
  bool failed = false;
};

/// In a linked stage, the `read` and `written` of a global count only what `main` reaches. So does `max_index`, for
/// which any use but a constant index is one of the last element.
inline bool is_used(const Variable& variable) { return variable.read || variable.written; }

/// Whether a variable is a whole block, or an array of blocks.
inline bool is_instance(const Variable& variable) { return variable.block && variable.block_member < 0; }

/// `inner` under the same levels of array as `outer` has.
const Type* with_arrays_of(const Type* outer, const Type* inner);

/// The language's rules on what a stage may, must and must not write. They look at the shaders as they were compiled.
void check_static_uses(Linker& linker);

/// Makes one shader of those of each stage. It has all of their globals, and the functions that `main` reaches.
void merge_stages(Linker& linker);

/// Copies what `main` and the initialisers reach into `merged`, whose globals `cloner` already maps.
void merge_functions(Linker& linker, std::span<const Shader* const> shaders, Cloner& cloner, Shader& merged);

/// Checks that what `consumer` reads is what `producer` writes.
void match_interfaces(Linker& linker, const Shader& producer, const Shader& consumer);

/// Replaces each instance of an input or output block by a variable for each member, named "Block.member", or
/// "Block[].member" in an array of blocks.
void split_blocks(Shader& shader);

/// Gives the varyings between two stages their places. A null stage is fixed function.
void assign_varyings(Linker& linker, Shader* producer, Shader* consumer);

void assign_attributes(Linker& linker, Shader& vertex);
void assign_fragment_outputs(Linker& linker, Shader& fragment);
void assign_uniforms(Linker& linker);
void assign_uniform_blocks(Linker& linker);

}  // namespace lp::glsl
