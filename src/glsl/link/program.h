#pragma once

// A linked program: the IR of each stage, and where everything that the application or another stage sees lives.
//
// A linked stage holds only what `main` reaches. Every function is defined, none recurses, every array has a size, and
// input and output blocks (gl_in too) have become one variable for each member: `b[i].m` is now `m[i]`. An input of a
// geometry shader is an array over the vertices. The globals say where they live:
//
//   uniform           Type::slots vec4 slots from `slot`, in the stage's own constants: one for each scalar, vector,
//                     column and sampler, in order. State uniforms are no different. True is ~0. Its samplers have the
//                     units from `first_sampler`, in order. A sampler or an array of them has no slots.
//   uniform in block  `slot` selects from LinkedStage::blocks, and the elements of an array of blocks follow. `layout`
//                     is that of the block for an instance, and that of the member otherwise. True is not 0.
//   vertex input      The generic attributes from `slot`, one for each vector or column.
//   varying           Its scalars (of one vertex) lie end to end from `component` of register `slot`, and may run on
//                     into the next registers. The inputs that share a register are interpolated alike.
//   fragment output   The draw buffers from `slot`. `qualifiers.index` is 1 for the second source of blending.
//
// Built-in inputs and outputs have no slot. A varying that has no use on the other side has become a plain global.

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

struct LinkedStage {
  Shader shader;
  /// The stage's constants are this part of the program's uniform storage.
  uint32_t first_slot = 0;
  uint32_t slot_count = 0;
  /// For each sampler unit, the slot of the program's storage whose x names its texture unit.
  std::vector<uint32_t> samplers;
  /// For each uniform buffer that the stage reads, an index into Program::blocks.
  std::vector<uint32_t> blocks;
};

/// Something that the application can ask for by name. It is not a structure, and at most a simple array.
struct Resource {
  std::string name;            ///< Without the "[0]" of an array.
  const Type* type = nullptr;  ///< Of one element.
  uint32_t array_size = 0;     ///< 0: not an array.
  int32_t location = -1;       ///< Of the first element. Built-ins and members of blocks have none.

  uint32_t element_count() const { return array_size == 0 ? 1 : array_size; }
};

struct Uniform : Resource {
  StageSet stages;
  bool is_state = false;  ///< It mirrors GL state, and is part of a gl_* variable.
  uint32_t slot = 0;      ///< In the program's storage, for the default block. Each element has a slot for each column.
  /// Left unused after an array, for its inactive elements: programs count on from the first location.
  uint32_t spare_locations = 0;

  // For members of named blocks, with the values that GL reports
  int32_t block = -1;
  int32_t offset = -1;
  int32_t array_stride = -1;
  int32_t matrix_stride = -1;
  bool row_major = false;

  uint32_t location_count() const { return element_count() + spare_locations; }
};

/// Each element of an array of blocks is one of these, and all list the same members.
struct UniformBlock {
  std::string name;  ///< With its subscript.
  StageSet stages;
  uint32_t size = 0;
  uint32_t binding = 0;  ///< At first.
  uint32_t first_uniform = 0;
  uint32_t uniform_count = 0;
};

struct FragmentOutput : Resource {
  int32_t index = 0;  ///< The source of blending.
};

/// Consecutive scalars of an output, which transform feedback records.
struct FeedbackVarying {
  std::string name;  ///< As the application gave it.
  const Type* type = nullptr;
  uint32_t count = 1;  ///< How many values of `type`.
  Builtin builtin = Builtin::none;
  uint32_t first_scalar = 0;  ///< Counted from the start of the built-in, or of register 0.
  uint32_t buffer = 0;
  uint32_t offset = 0;  ///< Within a vertex, in bytes.
};

struct Program {
  std::array<std::unique_ptr<LinkedStage>, stage_count> stages;  ///< By Stage; null for one that is absent.
  Arena arena;                                                   ///< Holds the layouts of blocks.

  std::vector<Resource> attributes;
  std::vector<FragmentOutput> outputs;
  std::vector<Uniform> uniforms;
  std::vector<UniformBlock> blocks;
  std::vector<UniformSlot> initial_storage;  ///< Of the default block.

  std::vector<FeedbackVarying> feedback;
  std::vector<uint32_t> feedback_strides;  ///< In bytes, for each buffer that is written.

  LinkedStage* stage(Stage which) const { return stages[static_cast<unsigned>(which)].get(); }
};

/// How many sampler units a value takes.
uint32_t sampler_count(const Type* type);

}  // namespace lp::glsl
