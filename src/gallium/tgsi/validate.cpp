#include "gallium/tgsi/validate.h"

#include <fmt/core.h>

#include <algorithm>

#include "gallium/tgsi/scan.h"

namespace lp::tgsi {
namespace {

/// The rule that is broken, or null.
using Fault = const char*;

#define LP_TGSI_COUNT(name) +1
constexpr unsigned system_value_count = 0 LP_TGSI_SYSTEM_VALUES(LP_TGSI_COUNT);
#undef LP_TGSI_COUNT

size_t file_size(const Shader& shader, File file) {
  switch (file) {
    case File::temp: return shader.temp_count;
    case File::input: return shader.inputs.size();
    case File::output: return shader.outputs.size();
    case File::system_value: return system_value_count;
    case File::constant: return shader.constant_count;
    case File::immediate: return shader.immediates.size();
    case File::sampler: return shader.samplers.size();
    case File::storage: return shader.storage_buffers.size();
    case File::image: return shader.images.size();
    case File::shared: return shader.stage == Stage::compute ? 1 : 0;
    default: return 0;
  }
}

/// The letter in opcodes.def of a file that holds no values, or 0.
char resource_type(File file) {
  if (file == File::sampler) return 'r';
  return file == File::storage || file == File::image || file == File::shared ? 'm' : 0;
}

Fault check_declarations(const Shader& shader) {
  if (shader.samplers.size() > max_samplers) return "too many samplers";
  if (shader.storage_buffers.size() > max_storage_buffers) return "too many storage buffers";
  if (shader.images.size() > max_images) return "too many images";
  if (shader.properties.patch_vertices > max_patch_vertices) return "the patch has too many vertices";
  if (shader.buffer_sizes[0] != 0) return "buffer 0 is declared by its registers";
  std::vector<Array> of_temps;
  for (const Array& array : shader.arrays) {
    if (array.file == File::system_value || resource_type(array.file)) return "this file cannot hold arrays";
    if (array.count == 0 || uint64_t{array.first} + array.count > file_size(shader, array.file)) {
      return "an array is empty or leaves its file";
    }
    if (array.file == File::temp) of_temps.push_back(array);
  }
  std::ranges::sort(of_temps, {}, &Array::first);
  const auto overlap = [](const Array& low, const Array& high) { return low.first + low.count > high.first; };
  return std::ranges::adjacent_find(of_temps, overlap) != of_temps.end() ? "arrays of temporaries overlap" : nullptr;
}

Fault check_vertex(const Shader& shader, const Register& reg) {
  const std::vector<Varying>& varyings = reg.file == File::input ? shader.inputs : shader.outputs;
  if ((reg.file != File::input && reg.file != File::output) ||
      !has_vertices(shader.stage, reg.file, varyings[reg.index].semantic)) {
    return "the register has no vertices";
  }
  const unsigned count =
      shader.stage == Stage::geometry ? vertex_count(shader.properties.input_primitive) : max_patch_vertices;
  return reg.vertex >= count ? "the primitive has no such vertex" : nullptr;
}

Fault check_register(const Shader& shader, const Register& reg) {
  if (reg.index >= file_size(shader, reg.file)) return "the register is not declared";
  for (const Address address : {reg.address, reg.vertex_address}) {
    if (address && address.temp >= shader.temp_count) return "the address register is not declared";
  }
  if (reg.address && (reg.array >= shader.arrays.size() || shader.arrays[reg.array].file != reg.file)) {
    return "an indirect operand needs an array in its own file";
  }
  return reg.vertex != 0 || reg.vertex_address ? check_vertex(shader, reg) : nullptr;
}

Fault check_source(const Shader& shader, const OpInfo& info, unsigned position, const Src& source) {
  if (!source) return info.source_is_optional(position) ? nullptr : "an operand is missing";
  const char type = info.source_types[position];
  if ((type == 'r') != (source.reg.file == File::sampler)) return "a sampler is out of place";
  if ((type == 'm') != (resource_type(source.reg.file) == 'm')) return "a buffer or image is out of place";
  if ((source.absolute || source.negate) && !info.source_is_float(position)) return "only floats take modifiers";
  if (std::ranges::max(source.swizzle) > 3) return "the swizzle names no component";
  return check_register(shader, source.reg);
}

Fault check_result(const Shader& shader, const OpInfo& info, const Dst& dst) {
  if (!info.has_result()) return dst == Dst{} ? nullptr : "the instruction has no result";
  if (dst.mask == 0 || dst.mask > mask_xyzw) return "the write mask is empty or too wide";
  if (dst.saturate && info.result_type != 'f') return "only floats saturate";
  if (info.result_type == '_') return dst.reg == Register{} ? nullptr : "the instruction has no result";
  if (dst.reg.file != File::temp && dst.reg.file != File::output) return "the result needs a temporary or an output";
  return check_register(shader, dst.reg);
}

/// Of the operands that cannot be just any value.
Fault check_special_source(const Shader& shader, const Instruction& instruction) {
  const Src& source = instruction.src[0];
  if (op_info(instruction.op).shape == Shape::interpolate) {
    return source.reg.file == File::input ? nullptr : "only inputs are interpolated";
  }
  const bool names_stream = instruction.op == Op::emit || instruction.op == Op::end_primitive;
  if (!source || (!names_stream && instruction.op != Op::fbfetch)) return nullptr;
  if (source.reg.file != File::immediate || source.reg.address) return "the operand must be an immediate";
  return immediate_value(shader, source) < (names_stream ? max_streams : max_draw_buffers) ? nullptr
                                                                                           : "the operand is too large";
}

Fault check_stage(Stage stage, Op op) {
  if (op == Op::barrier) {
    return stage == Stage::compute || stage == Stage::tess_control ? nullptr : "the stage has no barriers";
  }
  if (op == Op::kill || op == Op::kill_if || op == Op::ddx || op == Op::ddy || op == Op::fbfetch ||
      op_info(op).shape == Shape::interpolate) {
    return stage == Stage::fragment ? nullptr : "the instruction is for fragment shaders";
  }
  if (op == Op::emit || op == Op::end_primitive) {
    return stage == Stage::geometry ? nullptr : "the instruction is for geometry shaders";
  }
  return nullptr;
}

/// `open` holds the instructions that began the regions around this one.
Fault check_nesting(std::vector<Op>& open, Op op) {
  const Op innermost = open.empty() ? Op::count : open.back();
  switch (op) {
    case Op::begin_if:
    case Op::begin_loop: open.push_back(op); return nullptr;
    case Op::begin_else:
      if (innermost != Op::begin_if) return "ELSE without IF";
      open.back() = op;
      return nullptr;
    case Op::end_if:
      if (innermost != Op::begin_if && innermost != Op::begin_else) return "ENDIF without IF";
      open.pop_back();
      return nullptr;
    case Op::end_loop:
      if (innermost != Op::begin_loop) return "ENDLOOP without LOOP";
      open.pop_back();
      return nullptr;
    case Op::brk:
    case Op::cont: return std::ranges::find(open, Op::begin_loop) == open.end() ? "a jump outside any loop" : nullptr;
    default: return nullptr;
  }
}

Fault check_instruction(const Shader& shader, const Instruction& instruction, std::vector<Op>& open) {
  if (instruction.op >= Op::count) return "unknown opcode";
  const OpInfo& info = op_info(instruction.op);
  if (const Fault fault = check_result(shader, info, instruction.dst)) return fault;
  const unsigned count = info.source_count();
  for (unsigned i = 0; i < count; ++i) {
    if (const Fault fault = check_source(shader, info, i, instruction.src[i])) return fault;
  }
  for (unsigned i = count; i < max_sources; ++i) {
    if (instruction.src[i]) return "too many operands";
  }
  if (const Fault fault = check_special_source(shader, instruction)) return fault;
  if (const Fault fault = check_stage(shader.stage, instruction.op)) return fault;
  return check_nesting(open, instruction.op);
}

}  // namespace

std::string validate(const Shader& shader) {
  if (const Fault fault = check_declarations(shader)) return fault;
  std::vector<Op> open;
  for (size_t i = 0; i < shader.instructions.size(); ++i) {
    if (const Fault fault = check_instruction(shader, shader.instructions[i], open)) {
      return fmt::format("instruction {}: {}", i, fault);
    }
  }
  return open.empty() ? "" : "an IF or LOOP is never closed";
}

}  // namespace lp::tgsi
