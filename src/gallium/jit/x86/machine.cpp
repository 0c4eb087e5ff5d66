#include "gallium/jit/x86/machine.h"

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace lp::jit::x86 {
namespace {

constexpr std::string_view mnemonic_names[] = {
#define LP_X86(name, ...) #name,
#include "gallium/jit/x86/instructions.def"
#undef LP_X86
};

/// The truth table of vpternlog with two inputs swapped. `old` is the highest bit of a row's number.
int64_t swap_inputs(int64_t table, Operand first, Operand second) {
  const unsigned both = 4 >> static_cast<int>(first) | 4 >> static_cast<int>(second);
  int64_t swapped = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const bool equal = (row & both) == 0 || (row & both) == both;
    swapped |= (table >> (equal ? row : row ^ both) & 1) << row;
  }
  return swapped;
}

std::string print(Reg physical) {
  constexpr std::string_view legacy[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"};
  const int number = number_of(physical);
  if (bank_of(physical) == Bank::general && number < 8) return std::string(legacy[number]);
  return fmt::format("{}{}", "rvk"[static_cast<int>(bank_of(physical))], number);
}

std::string print(const Address& address) {
  std::string text = address.base ? print(address.base) : address.space == Address::Space::pool ? "pool" : "frame";
  if (address.index) text += fmt::format("+{}*{}", print(address.index), address.scale);
  if (address.offset) text += fmt::format("{:+}", address.offset);
  return fmt::format("[{}]{}", text, address.broadcast ? "{all}" : "");
}

}  // namespace

RegSet allocatable(Bank bank, Isa isa) {
  switch (bank) {
    case Bank::general: return RegSet{0xffff} << first_general & ~(bit(abi::frame) | bit(abi::stack));
    case Bank::vector: return RegSet{isa == Isa::avx512 ? 0xffffffff : 0xffff} << first_vector;
    default: return RegSet{0xfe} << first_mask;  // k0 cannot mask an instruction.
  }
}

bool MachineInstr::exchange(Operand first, Operand second) {
  if (!(*this)[first] || !(*this)[second] || (first == Operand::old && mask)) return false;
  switch (op) {
    case Mnemonic::vfmaps:
    case Mnemonic::vfmapd: {
      const auto addend = static_cast<Operand>(variant);
      variant = static_cast<uint8_t>(addend == first ? second : addend == second ? first : addend);
      break;
    }
    case Mnemonic::vpternlogd: imm = swap_inputs(imm, first, second); break;
    case Mnemonic::vpermt2d:
    case Mnemonic::vpermi2d:
      if (second == Operand::b) return false;
      op = op == Mnemonic::vpermt2d ? Mnemonic::vpermi2d : Mnemonic::vpermt2d;
      break;
    case Mnemonic::cmov: variant = static_cast<uint8_t>(!static_cast<Condition>(variant)); break;
    default:
      if (!has(op, commutes) || second != Operand::b || (first == Operand::old && a)) return false;
  }
  std::swap((*this)[first], (*this)[second]);
  return true;
}

std::string print(const MachineInstr& instr) {
  std::string text(mnemonic_names[static_cast<size_t>(instr.op)]);
  if (instr.variant) text += fmt::format(".{}", instr.variant);
  if (instr.wide) text += ".q";
  for (const Reg reg : {instr.dst, instr.a, instr.b, instr.c}) {
    if (reg) text += " " + print(reg);
  }
  if (instr.address) text += " " + print(instr.address);
  if (instr.mask) text += fmt::format(" {{{}}}", print(instr.mask));
  if (instr.imm) text += fmt::format(" {:#x}", instr.imm);
  return text;
}

}  // namespace lp::jit::x86
