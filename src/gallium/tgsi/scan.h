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
  uint32_t regions = 0;           ///< Branches and loops.
  bool uses_kill = false;
  bool uses_derivatives = false;  ///< Those of texture lookups too: the shader needs helper lanes.
  bool writes_depth = false;
  bool has_loops = false;
};

ShaderInfo scan(const Shader& shader);

/// The components of a source, after its swizzle, that go into the components `result` of the instruction's result.
ComponentMask operand_components(const Shader& shader, const Instruction& instruction, unsigned source,
                                 ComponentMask result);
/// The same, as components of the source's register.
ComponentMask components_read(const Shader& shader, const Instruction& instruction, unsigned source,
                              ComponentMask result);

/// The registers that an operand may touch.
Array reach(const Shader& shader, const Register& reg);

}  // namespace lp::tgsi
