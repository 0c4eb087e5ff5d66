#include "gallium/tgsi/scan.h"

namespace lp::tgsi {
namespace {

ComponentMask first_components(unsigned count) { return ComponentMask((1U << count) - 1); }

ComponentMask texture_operand_read(TextureTarget target, Op op, unsigned source) {
  switch (source) {
    case tex_sampler: return 0;
    case tex_coordinates: return first_components(op == Op::lodq ? dimension_count(target) : coordinate_count(target));
    case tex_reference: return mask_x;
    case tex_level: return op == Op::txd ? first_components(dimension_count(target)) : mask_x;
    default: return first_components(dimension_count(target));
  }
}

void mark(std::vector<ComponentMask>& masks, const Array& registers, ComponentMask components) {
  for (uint32_t i = 0; i < registers.count; ++i) masks[registers.first + i] |= components;
}

void scan_source(const Shader& shader, const Register& reg, ComponentMask components, ShaderInfo& info) {
  switch (reg.file) {
    case File::input: mark(info.inputs_read, reach(shader, reg), components); break;
    case File::constant: info.constant_buffers |= 1; break;
    case File::sampler: info.samplers |= 1U << reg.index; break;
    case File::system_value:
      info.system_values.set(SystemValue(reg.index));
      if (SystemValue(reg.index) == SystemValue::frag_coord) info.frag_coord_read |= components;
      break;
    default: break;
  }
}

uint32_t buffers_loaded(const Shader& shader, const Src& buffer) {
  const bool is_known = buffer.reg.file == File::immediate && !buffer.reg.address;
  uint32_t buffers = 0;
  for (unsigned i = 0; i < max_constant_buffers; ++i) {
    const bool is_named = !is_known || shader.immediates[buffer.reg.index][buffer.swizzle[0]] == i;
    if (is_named && shader.buffer_sizes[i] != 0) buffers |= 1U << i;
  }
  return buffers;
}

void scan_operation(const Shader& shader, const Instruction& instruction, ShaderInfo& info) {
  switch (instruction.op) {
    case Op::kill:
    case Op::kill_if: info.uses_kill = true; break;
    case Op::ddx:
    case Op::ddy:
    case Op::tex:
    case Op::txp:
    case Op::txb:
    case Op::lodq: info.uses_derivatives = shader.stage == Stage::fragment; break;
    case Op::begin_loop: info.has_loops = true; [[fallthrough]];
    case Op::begin_if: ++info.regions; break;
    case Op::ldc: info.constant_buffers |= buffers_loaded(shader, instruction.src[0]); break;
    default: break;
  }
}

}  // namespace

ComponentMask operand_components(const Shader& shader, const Instruction& instruction, unsigned source,
                                 ComponentMask result) {
  switch (op_info(instruction.op).shape) {
    case Shape::componentwise: return result;
    case Shape::dot2: return mask_xy;
    case Shape::dot3: return mask_xyz;
    case Shape::cross: {
      const unsigned xyz = result & mask_xyz;
      return (xyz << 1 | xyz >> 2 | xyz << 2 | xyz >> 1) & mask_xyz;
    }
    case Shape::texture:
      return texture_operand_read(shader.samplers[instruction.src[tex_sampler].reg.index].target, instruction.op,
                                  source);
    case Shape::load:
    case Shape::control: return mask_x;
    default: return mask_xyzw;
  }
}

ComponentMask components_read(const Shader& shader, const Instruction& instruction, unsigned source,
                              ComponentMask result) {
  ComponentMask components = 0;
  for (const unsigned component : SetBits(operand_components(shader, instruction, source, result))) {
    components |= 1U << instruction.src[source].swizzle[component];
  }
  return components;
}

Array reach(const Shader& shader, const Register& reg) {
  return reg.address ? shader.arrays[reg.array] : Array{reg.file, reg.index, 1};
}

ShaderInfo scan(const Shader& shader) {
  ShaderInfo info;
  info.inputs_read.resize(shader.inputs.size());
  info.outputs_written.resize(shader.outputs.size());
  for (const Instruction& instruction : shader.instructions) {
    scan_operation(shader, instruction, info);
    for (unsigned i = 0; i < max_sources; ++i) {
      if (!instruction.src[i]) continue;
      scan_source(shader, instruction.src[i].reg, components_read(shader, instruction, i, instruction.dst.mask), info);
    }
    if (instruction.dst.reg.file == File::output) {
      mark(info.outputs_written, reach(shader, instruction.dst.reg), instruction.dst.mask);
    }
  }
  for (size_t i = 0; i < shader.outputs.size(); ++i) {
    info.writes_depth |= shader.outputs[i].semantic == Semantic::depth && info.outputs_written[i] != 0;
  }
  return info;
}

}  // namespace lp::tgsi
