#pragma once

#include <cstdint>
#include <vector>

#include "gallium/tgsi/shader.h"
#include "util/bits.h"

namespace lp::tgsi {

/// What a shader's instructions really use.
struct ShaderInfo {
  std::vector<ComponentMask> inputs_read;      ///< One for each of Shader::inputs; it may be empty.
  std::vector<ComponentMask> outputs_written;  ///< One for each of Shader::outputs; it may be empty.
  EnumSet<SystemValue> system_values;
  ComponentMask frag_coord_read = 0;
  uint32_t samplers = 0;          ///< A bit for each unit.
  uint32_t constant_buffers = 0;  ///< A bit for each buffer.
  // A bit for each slot. Atomics both read and write; a size query counts as a read.
  uint32_t storage_read = 0;
  uint32_t storage_written = 0;
  uint32_t images_read = 0;
  uint32_t images_written = 0;
  uint8_t framebuffer_read = 0;  ///< A bit for each draw buffer.
  uint32_t regions = 0;          ///< Branches and loops.
  bool uses_kill = false;
  bool uses_derivatives = false;  ///< Those of texture lookups too: the shader needs helper lanes.
  bool has_loops = false;
  bool has_barriers = false;
  bool uses_shared_memory = false;
  bool uses_subgroups = false;
  bool reads_outputs = false;
  bool interpolates_at_centroid = false;  ///< By an instruction, not by a declaration.

  uint32_t storage_buffers() const { return storage_read | storage_written; }
  uint32_t images() const { return images_read | images_written; }
  /// Whether the shader must run even if nothing needs its outputs.
  bool has_side_effects() const { return (storage_written | images_written) != 0; }
};

ShaderInfo scan(const Shader& shader);

/// The components of a source, after its swizzle, that go into the components `result` of the instruction's result.
ComponentMask operand_components(const Shader& shader, const Instruction& instruction, unsigned source,
                                 ComponentMask result);
/// The same, as components of the source's register.
ComponentMask components_read(const Shader& shader, const Instruction& instruction, unsigned source,
                              ComponentMask result);

/// The number in x of an operand that is an immediate, or 0 if it is absent.
uint32_t immediate_value(const Shader& shader, const Src& source);

/// The registers that an operand may touch.
Array reach(const Shader& shader, const Register& reg);

}  // namespace lp::tgsi
