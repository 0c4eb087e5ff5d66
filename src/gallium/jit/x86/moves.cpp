#include "gallium/jit/x86/moves.h"

#include <bit>
#include <utility>

#include "util/bits.h"

namespace lp::jit::x86 {

MachineInstr move_instruction(Move move) {
  if (!is_physical(move.to)) return {.op = Mnemonic::save, .a = move.from, .address = Address::slot_of(move.to)};
  if (!is_physical(move.from)) return {.op = Mnemonic::move, .dst = move.to, .address = Address::slot_of(move.from)};
  return {.op = Mnemonic::move, .dst = move.to, .b = move.from};
}

MoveResolver::MoveResolver(const Selected& selected, Spares spares)
    : selected_(selected), spares_(spares), places_(selected.banks.size()) {}

Reg MoveResolver::free_register(Bank bank) const {
  for (const Reg reg : SetBits(allocatable(bank, selected_.isa) & ~settled_)) {
    if (places_[reg].readers == 0) return reg;
  }
  return 0;
}

void MoveResolver::perform(Move move, std::vector<MachineInstr>& code) {
  if (is_physical(move.to) || is_physical(move.from)) return code.push_back(move_instruction(move));
  const Bank bank = selected_.banks[move.to == spares_.for_cycles ? move.from : move.to];
  const Reg free = free_register(bank);
  const Reg via = free ? free : std::countr_zero(allocatable(bank, selected_.isa));
  if (!free) code.push_back(move_instruction({spares_.for_borrowing, via}));
  code.push_back(move_instruction({via, move.from}));
  code.push_back(move_instruction({move.to, via}));
  if (!free) code.push_back(move_instruction({via, spares_.for_borrowing}));
}

/// Makes a move if its target is no longer read, and then those that waited for it.
void MoveResolver::finish(Move* move, std::vector<MachineInstr>& code) {
  while (move && places_[move->to].writer && places_[move->to].readers == 0) {
    perform(*move, code);
    places_[move->to].writer = nullptr;
    if (is_physical(move->to)) settled_ |= bit(move->to);
    --places_[move->from].readers;
    move = places_[move->from].writer;
  }
}

void MoveResolver::resolve(std::vector<Move>& moves, std::vector<MachineInstr>& code) {
  settled_ = 0;
  for (Move& move : moves) {
    if (move.to != move.from) {
      ++places_[move.from].readers;
      places_[move.to].writer = &move;
    } else if (is_physical(move.to)) {
      settled_ |= bit(move.to);
    }
  }
  // Slots go first, while there are still registers to copy them through.
  for (Move& move : moves) {
    if (!is_physical(move.to)) finish(&move, code);
  }
  for (Move& move : moves) finish(&move, code);
  for (Move& move : moves) {  // Only cycles are left.
    if (!places_[move.to].writer) continue;
    const Reg free = free_register(selected_.banks[move.to]);
    const Reg temporary = free ? free : spares_.for_cycles;
    perform({temporary, move.from}, code);
    const Reg released = std::exchange(move.from, temporary);
    --places_[released].readers;
    ++places_[temporary].readers;
    finish(places_[released].writer, code);
  }
}

}  // namespace lp::jit::x86
