#include "gallium/lanepipe/shader/operands.h"

#include <bit>

#include "gallium/lanepipe/shader/arithmetic.h"

namespace lp::driver {

using jit::F32;
using jit::I32;
using jit::U32;
using tgsi::File;
using tgsi::Instruction;
using tgsi::Register;

namespace {

constexpr unsigned slot_bytes = 16;

bool is_table(const Register& reg) { return reg.file == File::constant || reg.file == File::immediate; }

}  // namespace

Word Operands::read(const Register& reg, unsigned component) {
  if (reg.file == File::input) return read_input(reg, component);
  if (is_table(reg)) return read_table(reg, component);
  if (!registers_.is_control_output(reg)) return registers_.read(reg, component);
  const U32 index = index_of(reg);
  return io_.load_output(index, component, vertex_of(reg));
}

void Operands::write(const tgsi::Dst& dst, const Words& words) {
  if (!registers_.is_control_output(dst.reg)) return registers_.write(dst, words);
  const U32 index = index_of(dst.reg);
  const U32 vertex = vertex_of(dst.reg);
  for (const unsigned component : SetBits(dst.mask)) {
    io_.store_output(index, component, vertex, finish_result(dst, words[component]).f());
  }
}

// Inputs

U32 Operands::index_of(const Register& reg) { return U32(element(reg)) + tgsi::reach(shader_, reg).first; }

U32 Operands::vertex_of(const Register& reg) { return U32(registers_.offset(reg.vertex_address)) + reg.vertex; }

Word Operands::read_input(const Register& reg, unsigned component) {
  const U32 wanted = vertex_of(reg);
  if (const std::optional<F32> loaded = io_.load_input(index_of(reg), component, wanted)) return *loaded;
  const tgsi::Array array = tgsi::reach(shader_, reg);
  const unsigned vertices = tgsi::vertex_count(shader_.properties.input_primitive);
  const I32 vertex = clamp(I32(wanted), I32(0), I32(vertices - 1));
  return choose_element(element(reg), array.count, [&](uint32_t i) {
    return choose_element(vertex, vertices, [&](uint32_t v) { return Word(io_.input(array.first + i, component, v)); });
  });
}

Words Operands::interpolate(const Instruction& instruction, ReadRegister read_operand) {
  InterpolationPoint point{instruction.op};
  if (instruction.op == tgsi::Op::at_sample) point.sample = read_source(instruction.src[1], 0, read_operand).i();
  if (instruction.op == tgsi::Op::at_offset) {
    point.x = read_source(instruction.src[1], 0, read_operand).f();
    point.y = read_source(instruction.src[1], 1, read_operand).f();
  }
  const auto read_at_point = [&](const Register& reg, unsigned component) {
    const tgsi::Array array = tgsi::reach(shader_, reg);
    return choose_element(element(reg), array.count,
                          [&](uint32_t i) { return Word(io_.interpolate(array.first + i, component, point)); });
  };
  Words words;
  for (const unsigned i : SetBits(instruction.dst.mask)) words[i] = read_source(instruction.src[0], i, read_at_point);
  return words;
}

// Constants and immediates

/// The first slot that an operand can reach.
jit::Ptr Operands::table_of(const Register& reg) {
  const jit::Ptr file = reg.file == File::constant ? io_.constant_buffer(0) : jit::Ptr(shader_.immediates.data());
  return file + int64_t{tgsi::reach(shader_, reg).first} * slot_bytes;
}

Word Operands::load_word(jit::Ptr base, I32 offset, unsigned component) {
  const int64_t within = int64_t{4} * component;
  if (const std::optional<int32_t> known = offset.constant()) return b_.load_invariant<U32>(base + (*known + within));
  return b_.gather_invariant<U32>(base + within, offset);
}

Words Operands::load_words(jit::Ptr base, I32 offset, tgsi::ComponentMask components, bool scattered) {
  if (scattered && !offset.constant() && std::popcount(components) > 1) {
    const auto [x, y, z, w] = b_.gather_quad(base, offset);
    return {x, y, z, w};
  }
  Words words;
  for (const unsigned component : SetBits(components)) words[component] = load_word(base, offset, component);
  return words;
}

Word Operands::read_table(const Register& reg, unsigned component) {
  const I32 index = element(reg);
  if (reg.file == File::constant || !index.constant()) return load_word(table_of(reg), index * slot_bytes, component);
  return U32(shader_.immediates[tgsi::reach(shader_, reg).first + uint32_t(*index.constant())][component]);
}

Words Operands::load_constants(const Instruction& instruction, uint32_t buffers, ReadRegister read_operand) {
  const U32 wanted = read_source(instruction.src[0], 0, read_operand).u();
  const U32 start = read_source(instruction.src[1], 0, read_operand).u() & ~3U;
  Words words;
  for (const unsigned buffer : SetBits(buffers)) {
    const jit::Bool chosen = wanted == buffer;
    if (chosen.constant() == false) continue;
    const I32 offset(min(start, U32(shader_.buffer_sizes[buffer])));
    const Words loaded =
        load_words(io_.constant_buffer(buffer), offset, instruction.dst.mask, outline_.varies(instruction.src[1].reg));
    for (const unsigned i : SetBits(instruction.dst.mask)) words[i] = choose(chosen, loaded[i], words[i]);
  }
  return words;
}

/// Where each lane indexes a table on its own, as in skinning, the vectors are loaded whole.
Words Operands::arithmetic(const Instruction& instruction, ReadRegister read_other) {
  std::array<std::optional<Words>, tgsi::max_sources> loaded;
  for (unsigned i = 0; i < tgsi::max_sources; ++i) {
    const Register& reg = instruction.src[i].reg;
    if (!is_table(reg) || !outline_.varies(reg) || element(reg).constant()) continue;
    loaded[i] = load_words(table_of(reg), element(reg) * slot_bytes,
                           tgsi::components_read(shader_, instruction, i, instruction.dst.mask), true);
  }
  return compute(instruction, [&](const Register& reg, unsigned component) {
    for (unsigned i = 0; i < tgsi::max_sources; ++i) {
      if (loaded[i] && &reg == &instruction.src[i].reg) return (*loaded[i])[component];
    }
    return read_other(reg, component);
  });
}

}  // namespace lp::driver
