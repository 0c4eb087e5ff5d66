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

ComponentMask memory_operand_read(const Shader& shader, const Instruction& instruction, unsigned source,
                                  ComponentMask result) {
  const Register& resource = instruction.src[mem_resource].reg;
  switch (source) {
    case mem_resource: return 0;
    case mem_address:
      return resource.file == File::image ? first_components(coordinate_count(shader.images[resource.index])) : mask_x;
    case mem_value: return instruction.op == Op::store ? result : mask_x;
    default: return mask_x;
  }
}

void mark(std::vector<ComponentMask>& masks, const Array& registers, ComponentMask components) {
  for (uint32_t i = 0; i < registers.count; ++i) masks[registers.first + i] |= components;
}

void scan_source(const Shader& shader, const Register& reg, ComponentMask components, ShaderInfo& info) {
  switch (reg.file) {
    case File::input: mark(info.inputs_read, reach(shader, reg), components); break;
    case File::output: info.reads_outputs = true; break;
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

void scan_access(const Instruction& instruction, ShaderInfo& info) {
  const Register& resource = instruction.src[mem_resource].reg;
  const uint32_t read = instruction.op != Op::store ? 1U << resource.index : 0;
  const uint32_t written = instruction.op != Op::load && instruction.op != Op::resq ? 1U << resource.index : 0;
  if (resource.file == File::storage) {
    info.storage_read |= read;
    info.storage_written |= written;
  } else if (resource.file == File::image) {
    info.images_read |= read;
    info.images_written |= written;
  } else {
    info.uses_shared_memory = true;
  }
}

void scan_operation(const Shader& shader, const Instruction& instruction, ShaderInfo& info) {
  if (op_info(instruction.op).source_types[0] == 'm') return scan_access(instruction, info);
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
    case Op::barrier: info.has_barriers = true; break;
    case Op::ballot:
    case Op::read_lane: info.uses_subgroups = true; break;
    case Op::at_centroid: info.interpolates_at_centroid = true; break;
    case Op::fbfetch: info.framebuffer_read |= 1U << immediate_value(shader, instruction.src[0]); break;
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
    case Shape::wide: return op_info(instruction.op).source_is_wide(source) ? mask_xy : mask_x;
    case Shape::interpolate: return source == 0 ? result : instruction.op == Op::at_offset ? mask_xy : mask_x;
    case Shape::memory:
    case Shape::atomic: return memory_operand_read(shader, instruction, source, result);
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

uint32_t immediate_value(const Shader& shader, const Src& source) {
  return source ? shader.immediates[source.reg.index][source.swizzle[0]] : 0;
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
  return info;
}

}  // namespace lp::tgsi
