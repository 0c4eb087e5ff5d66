#pragma once

// A linked program: the IR of each stage, and where everything that the application or another stage sees lives.
//
// A linked stage holds only what `main` reaches. Every function is defined (a subroutine type by a body that calls the
// chosen function), none recurses, and every array has a size, but for the last member of a storage block. Input and
// output blocks (gl_in and gl_out too) have become one variable for each member: `b[i].m` is now `m[i]`. Where
// `is_per_vertex` holds, the outermost array runs over the vertices. Shader::layout has all that the stage needs, with
// the defaults applied.
//
// A word has 32 bits, and a 64-bit scalar is two, the low one first. A register or slot has four words. The globals say
// where they live:
//
//   uniform           `register_count` slots from `slot`, in the stage's own constants: one for each scalar, vector,
//                     column, sampler and image, in order; two for a vector or column of more than four words. State
//                     and subroutine uniforms are no different. True is ~0. Its samplers have the units from
//                     `first_sampler`, in order, and its images those from `first_image`. A sampler or image, or an
//                     array of them, has no slots.
//   uniform in block  `slot` selects from LinkedStage::blocks, and further elements of an array of blocks follow.
//                     `layout` is that of the block for an instance, and that of the member otherwise. True is not 0.
//   buffer            Likewise, from LinkedStage::storage_blocks. `slot` is also the stage's storage buffer.
//   atomic counter    In storage buffer `slot`, at `qualifiers.offset`. The elements of an array are 4 bytes apart.
//   shared            At byte `slot` of the work group's memory. `layout` is that of its whole type.
//   vertex input      The generic attributes from `slot`, one for each vector or column, which starts at `component`.
//                     Words beyond the fourth are in another attribute: see LinkedStage::upper_attributes.
//   varying           Without a `qualifiers.location`, its words (of one vertex) lie end to end from `component` of
//                     register `slot`, and may run on into the next registers. With one, each vector or column starts
//                     at `component` of a register of its own, from `slot`, and takes two if it has more than four
//                     words. The inputs that share a register are interpolated alike. Those that are `patch` have
//                     registers of their own, also counted from 0.
//   fragment output   The draw buffers from `slot`, from `component`. `qualifiers.index` is 1 for the second source of
//                     blending.
//
// Built-in inputs and outputs have no slot. A varying that has no use on the other side has become a plain global,
// unless it is an output that a tessellation control shader reads.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "glsl/ir.h"
#include "glsl/link/buffer_layout.h"

namespace lp::glsl {

using StageSet = EnumSet<Stage>;

/// The bits of one vec4 of uniform storage.
using UniformSlot = std::array<uint32_t, 4>;

/// Something that the application can ask for by name. It is not a structure, and at most a simple array.
struct Resource {
  std::string name;            ///< Without the "[0]" of an array. Empty if it came from SPIR-V.
  const Type* type = nullptr;  ///< Of one element.
  uint32_t array_size = 0;     ///< 0: not an array.
  int32_t location = -1;       ///< Of the first element. Built-ins and members of blocks have none.
  StageSet stages;             ///< Those that use it.

  uint32_t element_count() const { return array_size == 0 ? 1 : array_size; }
};

struct Subroutine {
  std::string name;
  uint32_t index = 0;
};

/// Its locations are those of its stage.
struct SubroutineUniform : Resource {
  int32_t slot = -1;                 ///< In the stage's own constants; none if nothing calls through it.
  std::vector<uint32_t> compatible;  ///< The indices of the subroutines of its type.
};

struct LinkedStage {
  Shader shader;
  /// The stage's constants are this part of the program's uniform storage.
  uint32_t first_slot = 0;
  uint32_t slot_count = 0;
  /// For each sampler unit, the slot of the program's storage whose x names its texture unit.
  std::vector<uint32_t> samplers;
  /// The same for each image, and its image unit.
  std::vector<uint32_t> images;
  /// For each uniform buffer that the stage reads, an index into Program::blocks.
  std::vector<uint32_t> blocks;
  /// Its storage buffers: first these of Program::storage_blocks, and then these of Program::counter_buffers.
  std::vector<uint32_t> storage_blocks;
  std::vector<uint32_t> counter_buffers;
  uint32_t shared_size = 0;  ///< In bytes.
  /// By generic attribute, for a 64-bit vector of three or four: the attribute, otherwise unused, that has its z and w.
  /// -1 for the others, and empty if there is no such vector.
  std::vector<int32_t> upper_attributes;

  std::vector<Subroutine> subroutines;
  std::vector<SubroutineUniform> subroutine_uniforms;
};

/// A uniform, or a member of a storage block.
struct Uniform : Resource {
  bool is_state = false;     ///< It mirrors GL state, and is part of a gl_* variable.
  bool is_explicit = false;  ///< The shader chose its location.
  uint32_t slot = 0;         ///< In the program's storage, for the default block. Each element has `register_count`.
  /// Left unused after an array, for its inactive elements: programs count on from the first location.
  uint32_t spare_locations = 0;

  // For what lies in buffers, with the values that GL reports
  int32_t block = -1;
  int32_t counter_buffer = -1;
  int32_t offset = -1;
  int32_t array_stride = -1;
  int32_t matrix_stride = -1;
  bool row_major = false;
  bool is_open_array = false;  ///< As long as its buffer allows. `array_size` is 1.
  uint32_t top_level_size = 1;
  uint32_t top_level_stride = 0;

  uint32_t location_count() const { return element_count() + spare_locations; }
  bool has_location() const { return !is_state && block < 0 && counter_buffer < 0; }
};

/// A uniform block, a storage block, or the atomic counters of one binding. Each element of an array of blocks is one
/// of these, and all list the same members.
struct BufferBlock {
  std::string name;  ///< With its subscripts.
  StageSet stages;
  uint32_t size = 0;
  uint32_t binding = 0;       ///< At first.
  uint32_t first_member = 0;  ///< In Program::uniforms, or Program::buffer_variables for a storage block.
  uint32_t member_count = 0;
};

/// An input of the first stage, or an output of the last.
struct InterfaceVariable : Resource {
  int32_t index = -1;  ///< The source of blending, of a fragment output.
  uint32_t component = 0;
  bool patch = false;
  uint32_t location_stride = 1;  ///< From one element to the next.
};

/// What the two sides of an interface between separable programs must agree in, for one variable or member of a block.
struct OpenVarying {
  std::string name;            ///< "Block.member" in a block.
  const Type* type = nullptr;  ///< Of one vertex.
  Qualifiers qualifiers;
  bool in_block = false;
};

/// What transform feedback records, as the application sees it.
struct FeedbackVarying {
  std::string name;            ///< As the application gave it.
  const Type* type = nullptr;  ///< Of one element.
  bool is_gap = false;         ///< gl_SkipComponents or gl_NextBuffer, which stand for `count` floats.
  uint32_t count = 1;          ///< How many values of `type`.
  uint32_t buffer = 0;
  uint32_t offset = 0;  ///< Within a vertex, in bytes.
};

/// Consecutive words of an output, which transform feedback records.
struct FeedbackRun {
  Builtin builtin = Builtin::none;
  uint32_t first_word = 0;  ///< Counted from the start of the built-in, or of register 0.
  uint32_t words = 0;
  uint32_t buffer = 0;
  uint32_t offset = 0;
};

struct FeedbackBuffer {
  uint32_t stride = 0;  ///< In bytes; 0 if it is not written.
  uint32_t stream = 0;
};

struct Program {
  std::array<std::unique_ptr<LinkedStage>, stage_count> stages;  ///< By Stage; null for one that is absent.
  Arena arena;                                                   ///< Holds the layouts of blocks.

  std::vector<InterfaceVariable> inputs;
  std::vector<InterfaceVariable> outputs;
  std::vector<Uniform> uniforms;
  std::vector<Uniform> buffer_variables;
  std::vector<BufferBlock> blocks;
  std::vector<BufferBlock> storage_blocks;
  std::vector<BufferBlock> counter_buffers;
  std::vector<UniformSlot> initial_storage;  ///< Of the default block.
  /// The explicit locations of inactive uniforms. Setting them does nothing.
  std::vector<uint32_t> idle_locations;

  std::vector<FeedbackVarying> feedback;
  std::vector<FeedbackRun> feedback_runs;
  std::vector<FeedbackBuffer> feedback_buffers;

  /// All that a separable program declares at its two ends.
  std::vector<OpenVarying> open_inputs;
  std::vector<OpenVarying> open_outputs;

  LinkedStage* stage(Stage which) const { return stages[static_cast<unsigned>(which)].get(); }
};

/// How many values of an opaque type (BaseType::sampler, image or counter) are within. These three saturate.
uint32_t opaque_count(const Type* type, BaseType base);
/// How many words its scalars have.
uint32_t word_count(const Type* type);
/// Type::slots, but with two for each vector or column of more than four words.
uint32_t register_count(const Type* type);

inline uint32_t sampler_count(const Type* type) { return opaque_count(type, BaseType::sampler); }
inline uint32_t image_count(const Type* type) { return opaque_count(type, BaseType::image); }

/// Whether the outermost array of an input or output runs over the vertices of a primitive or patch.
bool is_per_vertex(Stage stage, const Variable& variable);

/// What one vertex has of an input or output.
inline const Type* vertex_type(Stage stage, const Variable& variable) {
  return is_per_vertex(stage, variable) ? variable.type->element : variable.type;
}

}  // namespace lp::glsl
