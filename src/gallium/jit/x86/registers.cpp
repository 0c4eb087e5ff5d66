#include "gallium/jit/x86/registers.h"

#include <algorithm>
#include <bit>

#include "gallium/jit/x86/moves.h"
#include "util/bits.h"

namespace lp::jit::x86 {
namespace {

/// A spilled value that is needed again within so many instructions is worth a free register.
constexpr uint64_t reload_horizon = 24;
/// QEMU's emulator takes this index of a gather for none at all, as the same number means in a plain address.
constexpr Reg unfit_index = first_vector + 4;

}  // namespace

Reg Assignment::place_of(Reg value) const {
  for (const Reg physical : SetBits(taken)) {
    if (holder[physical] == value) return physical;
  }
  return value;
}

Registers::Registers(const Selected& selected, Liveness& liveness)
    : selected_(selected), liveness_(liveness), values_(selected.banks.size()) {
  for (const MachineInstr& instr : selected.code) {
    if (instr.op == Mnemonic::pass && !is_physical(instr.dst)) values_[instr.a].feeds = instr.dst;
  }
}

void Registers::put(Reg physical, Reg value) {
  assignment_.put(physical, value);
  values_[value].reg = physical;
}

void Registers::release(Reg physical) {
  values_[assignment_.holder[physical]].reg = 0;
  assignment_.clear(physical);
}

void Registers::release_if_dead(Reg value) {
  const Reg physical = values_[value].reg;
  if (!physical) return;
  next_use_[physical] = liveness_.next_use(value);
  if (next_use_[physical] == Liveness::never) release(physical);
}

void Registers::adopt(const Assignment& assignment) {
  for (const Reg physical : SetBits(assignment_.taken)) values_[assignment_.holder[physical]].reg = 0;
  assignment_ = assignment;
  for (const Reg physical : SetBits(assignment_.taken)) {
    values_[assignment_.holder[physical]].reg = physical;
    release_if_dead(assignment_.holder[physical]);
  }
}

void Registers::save(Reg value, Reg physical, Position position, std::vector<MachineInstr>& code) {
  if (values_[value].stored) return;
  if (liveness_.rarity(position) > liveness_.rarity(liveness_.definition(value))) {
    code.push_back(move_instruction({value, physical}));
  } else {
    values_[value].stored = true;
  }
}

/// The `copy` that follows the value's instruction becomes its store, or is dropped, when slots are given out.
void Registers::define(Reg value, Reg physical, std::vector<MachineInstr>& code) {
  put(physical, value);
  code.push_back({.op = Mnemonic::copy, .a = physical, .address = Address::slot_of(value)});
  values_[value].preferred = physical;
  if (Value& phi = values_[values_[value].feeds]; values_[value].feeds && !phi.preferred) phi.preferred = physical;
  release_if_dead(value);
}

Reg Registers::hint(Reg value) const {
  constexpr unsigned reach = 4;
  Reg found = values_[value].preferred;
  // The phi that is furthest along decides, since the others can still follow it.
  for (unsigned step = 0; step < reach && values_[value].feeds; ++step) {
    value = values_[value].feeds;
    if (!values_[value].preferred) continue;
    found = values_[value].preferred;
    if (liveness_.definition(value) < position_) break;
  }
  return found;
}

Reg Registers::choose(Reg value, RegSet taken) const {
  RegSet free = allocatable(selected_.banks[value], selected_.isa) & ~taken;
  if (const Reg wanted = hint(value); free & bit(wanted)) return wanted;
  for (const RegSet unwelcome : {avoided_, abi::preserved}) {
    if (free & ~unwelcome) free &= ~unwelcome;
  }
  return free ? std::countr_zero(free) : 0;
}

Reg Registers::take(Reg value, RegSet pinned) {
  if (const Reg free = choose(value, assignment_.taken | pinned)) return free;
  Reg victim = 0;
  uint64_t best = 0;
  for (const Reg physical : SetBits(allocatable(selected_.banks[value], selected_.isa) & ~pinned)) {
    const uint64_t distance = next_use_[physical] - position_;
    const uint64_t score = values_[assignment_.holder[physical]].stored ? 2 * distance : distance;
    if (score < best) continue;
    best = score;
    victim = physical;
  }
  save(assignment_.holder[victim], victim, position_, *code_);
  release(victim);
  return victim;
}

/// Brings a spilled operand to where memory may stand, and one that is not needed again to where it is overwritten.
void Registers::arrange(MachineInstr& instr) {
  const auto is_spilled = [&](Reg value) { return value && !values_[value].reg; };
  const auto fitness = [&](Reg value) {
    if (is_spilled(value)) return 1;
    return liveness_.next_use(value) != Liveness::never ? 0 : values_[value].reg == hint(instr.dst) ? 3 : 2;
  };
  if (instr.b && !is_spilled(instr.b)) {
    const bool moved = is_spilled(instr.a) && instr.exchange(Operand::a, Operand::b);
    if (!moved && is_spilled(instr.old)) instr.exchange(Operand::old, Operand::b);
  }
  if (!instr.old) return;
  for (const Operand other : {Operand::a, Operand::b}) {
    if (!instr[other] || (other == Operand::b && is_spilled(instr.b))) continue;
    if (fitness(instr[other]) > fitness(instr.old)) instr.exchange(Operand::old, other);
  }
}

void Registers::fold(MachineInstr& instr) {
  if (!instr.b || values_[instr.b].reg || !has(instr.op, folds) || instr.b == instr.a) return;
  const RegSet free = allocatable(selected_.banks[instr.b], selected_.isa) & ~assignment_.taken;
  if (std::popcount(free) > 2 && liveness_.next_use(instr.b) < position_ + reload_horizon) return;
  instr.address = Address::slot_of(instr.b);
  instr.b = 0;
}

/// Returns the registers of the sources other than `old`, which may stay in its slot.
RegSet Registers::load_sources(const MachineInstr& instr) {
  const std::array sources = instr.sources();
  RegSet pinned = 0;
  for (const Reg source : std::span(sources).subspan(1)) pinned |= bit(values_[source].reg);
  for (const Reg source : std::span(sources).subspan(1)) {
    if (!source || values_[source].reg) continue;
    const Reg physical = take(source, pinned | bit(values_[instr.old].reg));
    put(physical, source);
    code_->push_back(move_instruction({physical, source}));
    pinned |= bit(physical);
  }
  if (const Reg index = instr.address.index; selected_.isa == Isa::avx2 && values_[index].reg == unfit_index) {
    const Reg physical = take(index, pinned | bit(values_[instr.old].reg));
    release(unfit_index);
    put(physical, index);
    code_->push_back(move_instruction({physical, unfit_index}));
    pinned ^= bit(unfit_index) | bit(physical);
  }
  return pinned;
}

void Registers::allocate(MachineInstr instr, Position position, std::vector<MachineInstr>& code) {
  position_ = position;
  code_ = &code;
  arrange(instr);
  fold(instr);
  const RegSet pinned = load_sources(instr);

  MachineInstr result = instr;
  for (Reg* operand : {&result.a, &result.b, &result.c, &result.mask, &result.address.base, &result.address.index}) {
    *operand = values_[*operand].reg;
  }
  const Reg old_place = instr.old ? place_of(instr.old) : 0;
  for (const Reg source : instr.sources()) release_if_dead(source);
  if (!instr.dst) return code.push_back(result);

  if (!instr.old) {
    result.dst = take(instr.dst, 0);
  } else {
    const bool overwrites = is_physical(old_place) && !assignment_.holder[old_place];
    result.dst = result.old = overwrites ? old_place : take(instr.dst, pinned);
    if (result.dst != old_place) code.push_back(move_instruction({result.dst, old_place}));
  }
  if (result.op != Mnemonic::copy) code.push_back(result);
  define(instr.dst, result.dst, code);
}

}  // namespace lp::jit::x86
