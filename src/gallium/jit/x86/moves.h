#pragma once

#include <cstdint>
#include <vector>

#include "gallium/jit/x86/machine.h"

namespace lp::jit::x86 {

/// A place is a physical register, or else the slot of the virtual register with that number.
struct Move {
  Reg to;
  Reg from;
};

/// The instruction for a move that has at most one slot.
MachineInstr move_instruction(Move move);

/// Orders moves that are meant to happen all at once.
class MoveResolver {
 public:
  /// Two slots that belong to no value, each big enough for any.
  struct Spares {
    Reg for_cycles;
    Reg for_borrowing;
  };

  MoveResolver(const Selected& selected, Spares spares);

  /// `moves` must name every register that matters afterwards, if only as a move to itself.
  void resolve(std::vector<Move>& moves, std::vector<MachineInstr>& code);

 private:
  struct Place {
    uint32_t readers = 0;
    Move* writer = nullptr;
  };

  void perform(Move move, std::vector<MachineInstr>& code);
  void finish(Move* move, std::vector<MachineInstr>& code);
  Reg free_register(Bank bank) const;

  const Selected& selected_;
  Spares spares_;
  std::vector<Place> places_;
  RegSet settled_ = 0;
};

}  // namespace lp::jit::x86
