#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/jit/x86/liveness.h"
#include "gallium/jit/x86/machine.h"

namespace lp::jit::x86 {

/// Which value each physical register holds. Any other live value is in its slot.
struct Assignment {
  std::array<Reg, first_virtual> holder{};
  RegSet taken = 0;

  void put(Reg physical, Reg value) {
    holder[physical] = value;
    taken |= bit(physical);
  }
  void clear(Reg physical) {
    holder[physical] = 0;
    taken &= ~bit(physical);
  }
  /// The register that holds the value, or else the value itself, which stands for its slot.
  Reg place_of(Reg value) const;
};

/// Allocates the registers of straight code. When they run out, the value that is needed last makes way.
///
/// A value that is ever evicted is stored once, where it is made. Only an eviction in code that is rarer than that
/// place stores it on the spot, so that rare paths cost the common ones nothing.
class Registers {
 public:
  Registers(const Selected& selected, Liveness& liveness);

  const Assignment& assignment() const { return assignment_; }
  /// Takes up another state, less the values that are dead here.
  void adopt(const Assignment& assignment);
  /// Registers to choose last, because loop phis will want them back.
  void avoid(RegSet registers) { avoided_ = registers; }
  RegSet avoided() const { return avoided_; }

  /// Appends the instruction, on physical registers, after the moves that it needs.
  void allocate(MachineInstr instr, Position position, std::vector<MachineInstr>& code);
  /// Notes a value that has appeared in a register without an instruction of its own.
  void define(Reg value, Reg physical, std::vector<MachineInstr>& code);
  /// Makes sure that the slot has a value which is about to leave its register.
  void save(Reg value, Reg physical, Position position, std::vector<MachineInstr>& code);
  /// A register outside `taken` for the value, or zero.
  Reg choose(Reg value, RegSet taken) const;
  Reg place_of(Reg value) const { return values_[value].reg ? values_[value].reg : value; }
  bool is_stored_when_made(Reg value) const { return values_[value].stored; }

 private:
  struct Value {
    uint8_t reg = 0;
    uint8_t preferred = 0;  ///< Of a phi: where it is, or where the first value for it was.
    bool stored = false;
    Reg feeds = 0;  ///< A phi that it is passed to.
  };

  Reg hint(Reg value) const;
  void arrange(MachineInstr& instr);
  void fold(MachineInstr& instr);
  RegSet load_sources(const MachineInstr& instr);
  Reg take(Reg value, RegSet pinned);
  void put(Reg physical, Reg value);
  void release(Reg physical);
  void release_if_dead(Reg value);

  const Selected& selected_;
  Liveness& liveness_;
  std::vector<Value> values_;
  Assignment assignment_;
  std::array<uint64_t, first_virtual> next_use_{};
  RegSet avoided_ = 0;
  Position position_ = 0;
  std::vector<MachineInstr>* code_ = nullptr;
};

}  // namespace lp::jit::x86
