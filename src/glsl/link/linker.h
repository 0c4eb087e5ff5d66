#pragma once

// What the steps of a link share. link.cpp runs them in order.

#include <fmt/core.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "glsl/link/link.h"

namespace lp::glsl {

class Cloner;

/// A function that a subroutine uniform may choose.
struct SubroutineChoice {
  const Function* function = nullptr;  ///< Of a compiled shader.
  uint32_t index = 0;
};

struct Linker {
  template <typename... Args>
  void error(const char* message, const Args&... args) {
    log += "error: " + fmt::vformat(message, fmt::make_format_args(args...)) + "\n";
    failed = true;
  }

  const Bindings& bindings;
  const Support& support;
  Program& program;
  bool from_spirv = false;
  std::array<std::vector<const Shader*>, stage_count> shaders;  ///< By Stage.
  std::vector<LinkedStage*> stages;                             ///< Those that are present, in pipeline order.
  Language language;                                            ///< The latest that any shader uses.
  /// By Stage and subroutine type, in order of index.
  std::array<std::map<std::string_view, std::vector<SubroutineChoice>>, stage_count> subroutines;
  std::string log;
  bool failed = false;
};

/// What one stage may use.
struct StageLimits {
  int32_t uniform_components;
  int32_t samplers;
  int32_t images;
  int32_t counters;
  int32_t counter_buffers;
  int32_t input_components;
  int32_t output_components;
};
StageLimits limits_of(const Limits& limits, Stage stage);

/// Counts what the stages use of something that has a limit for each, and another for all together.
class Tally {
 public:
  Tally(Linker& linker, const char* what, int64_t combined_limit)
      : linker_(linker), what_(what), left_(combined_limit) {}
  void add(Stage stage, uint64_t count, int64_t limit);

 private:
  Linker& linker_;
  const char* what_;
  int64_t left_;
};

/// In a linked stage, the `read` and `written` of a global count only what `main` reaches. So does `max_index`, for
/// which any use but a constant index is one of the last element.
inline bool is_used(const Variable& variable) { return variable.read || variable.written; }

/// Whether a variable is a whole block, or an array of blocks.
inline bool is_instance(const Variable& variable) { return variable.block && variable.block_member < 0; }

/// Whether a variable is a storage block's last member, and as long as the buffer allows.
inline bool is_open_ended(const Variable& variable) {
  return variable.mode == Mode::buffer && variable.type->is_unsized() && variable.block &&
         variable.block_member + 1 == std::ssize(variable.block->fields);
}

/// Whether a variable is an input or output that the shader itself declares.
inline bool is_user_variable(const Variable& variable, Mode mode) {
  return variable.mode == mode && variable.builtin == Builtin::none;
}

/// What makes uniforms, or their blocks, the same one in two stages: the name, or in SPIR-V the type and the place.
std::string identity_of(Stage stage, const Variable& uniform);

/// The language's rules on what a stage may, must and must not write. They look at the shaders as they were compiled.
void check_static_uses(Linker& linker);

/// Makes one shader of those of each stage. It has all of their globals, and the functions that `main` reaches.
void merge_stages(Linker& linker);

/// Copies what `main` and the initialisers reach into `merged`, whose globals `cloner` already maps.
void merge_functions(Linker& linker, std::span<const Shader* const> shaders, Cloner& cloner, Shader& merged);

/// Gives the subroutines of a stage their indices, and fills Linker::subroutines.
void index_subroutines(Linker& linker, std::span<const Shader* const> shaders, LinkedStage& stage);
/// Gives a copy of a subroutine type the body that calls one of `choices`.
void define_dispatch(Function& type, std::span<const SubroutineChoice> choices, Arena& arena);
/// To be called once the uniforms have their slots.
void assign_subroutine_uniforms(Linker& linker);

/// Checks that what `consumer` reads is what `producer` writes.
void match_interfaces(Linker& linker, const Shader& producer, const Shader& consumer);

/// Replaces each instance of an input or output block by a variable for each member, named "Block.member", or
/// "Block[].member" in an array of blocks. Each keeps its `block` and `block_member`.
void split_blocks(Shader& shader);
/// What a varying goes by, once blocks are split: members match whether or not their block has an instance name.
std::string matching_name(const Variable& varying);

/// Reports the inputs or outputs whose locations are not below `end`, or share what they may not.
void check_locations(Linker& linker, Stage stage, std::span<const Variable* const> variables, int32_t end);

/// Gives the varyings between two stages their places. A null stage is fixed function, or in another program.
void assign_varyings(Linker& linker, Shader* producer, Shader* consumer);

/// Lists the inputs of the first stage, or the outputs of the last. Attributes and colours must have their places, and
/// varyings must not have them yet.
void describe_end(Linker& linker, const Shader& shader, Mode mode);

void assign_attributes(Linker& linker, LinkedStage& vertex);
void assign_fragment_outputs(Linker& linker, Shader& fragment);
void assign_uniforms(Linker& linker);
void assign_blocks(Linker& linker);
/// To be called once the storage blocks have their slots.
void assign_counters(Linker& linker);
void assign_shared_memory(Linker& linker);

}  // namespace lp::glsl
