#pragma once

#include "gallium/lanepipe/shader/registers.h"
#include "gallium/lanepipe/shader/translate.h"

namespace lp::driver {

/// Reaches the registers that operands name, wherever they lie: in Registers, in memory, or with the routine.
class Operands {
 public:
  Operands(jit::Builder& b, const Outline& outline, Registers& registers, ShaderIo& io)
      : b_(b), outline_(outline), shader_(outline.shader()), registers_(registers), io_(io) {}

  Word read(const tgsi::Register& reg, unsigned component);
  void write(const tgsi::Dst& dst, const Words& words);

  /// What an arithmetic instruction gives. `read_other` reads the operands that are not loaded here.
  Words arithmetic(const tgsi::Instruction& instruction, ReadRegister read_other);
  /// What Op::ldc gives, where `buffers` are those that it might name.
  Words load_constants(const tgsi::Instruction& instruction, uint32_t buffers, ReadRegister read_operand);
  /// What an instruction of tgsi::Shape::interpolate gives.
  Words interpolate(const tgsi::Instruction& instruction, ReadRegister read_operand);

 private:
  jit::I32 element(const tgsi::Register& reg) { return reg.address ? registers_.element(reg) : 0; }
  jit::U32 index_of(const tgsi::Register& reg);
  jit::U32 vertex_of(const tgsi::Register& reg);
  Word read_input(const tgsi::Register& reg, unsigned component);

  jit::Ptr table_of(const tgsi::Register& reg);
  Word read_table(const tgsi::Register& reg, unsigned component);
  Word load_word(jit::Ptr base, jit::I32 offset, unsigned component);
  Words load_words(jit::Ptr base, jit::I32 offset, tgsi::ComponentMask components, bool scattered);

  jit::Builder& b_;
  const Outline& outline_;
  const tgsi::Shader& shader_;
  Registers& registers_;
  ShaderIo& io_;
};

}  // namespace lp::driver
