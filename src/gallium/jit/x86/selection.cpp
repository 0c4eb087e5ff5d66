#include "gallium/jit/x86/selection.h"

#include <algorithm>
#include <utility>

#include "gallium/jit/builder.h"

namespace lp::jit::x86 {
namespace {

using M = Mnemonic;
using Space = Address::Space;

Trait broadcast_of(Type type) { return type == Type::wide ? broadcasts_64 : broadcasts_32; }
M broadcast_mnemonic(Type type) { return type == Type::wide ? M::vbroadcastsd : M::vbroadcastss; }

void remove_unused(std::vector<MachineInstr>& code, size_t registers) {
  std::vector<uint8_t> used(registers);
  auto kept = code.end();
  bool next_is_kept = false;
  for (auto instr = code.rbegin(); instr != code.rend(); ++instr) {
    if (!has(instr->op, sets_flags)) next_is_kept = has(instr->op, effect) || used[instr->dst];
    if (!next_is_kept) continue;
    for (const Reg source : instr->sources()) used[source] = true;
    *--kept = *instr;
  }
  code.erase(code.begin(), kept);
}

}  // namespace

Selection::Selection(const Function& function)
    : function_(function),
      domains_(choose_domains(function)),
      values_(function.size()),
      banks_(first_virtual),
      positions_(first_virtual) {
  for (Reg reg = first_mask; reg < first_virtual; ++reg) banks_[reg] = bank_of(reg);
  for (const Instr& instr : function.code) {
    for (const Id argument : instr.arguments()) ++values_[argument].uses;
  }
  levels_[0].code.reserve(function.size() * 3 / 2);
}

void Selection::start(Id id) {
  const Instr& previous = function_[id - 1];
  if (previous.role() == Role::control) {
    ++block_;
    first_of_block_ = banks_.size();
  }
  epoch_ += previous.role() >= Role::effect;
  Value& value = values_[id];
  value.block = block_;
  value.epoch = epoch_;
  value.level = level_;
}

Reg Selection::new_register(Bank bank) {
  banks_.push_back(bank);
  positions_.push_back(levels_[level_].code.size());
  return banks_.size() - 1;
}

Reg Selection::emit(Bank bank, MachineInstr instr) {
  instr.dst = new_register(bank);
  emit_effect(instr);
  return instr.dst;
}

Reg Selection::phi(Id id, unsigned part) {
  const bool is_scalar = domain(id) == Domain::scalar;
  Reg& reg = is_scalar ? values_[id].scalar : values_[id].vector[part];
  if (!reg)
    reg = new_register(is_scalar ? Bank::general : function_[id].type == Type::boolean ? mask_bank() : Bank::vector);
  return reg;
}

void Selection::open_region(uint32_t lowest_level) {
  regions_.push_back({region_, lowest_level});
  region_ = regions_.size() - 1;
}

void Selection::open_arm(bool rare) { open_region(rare ? level_ : regions_[region_].lowest_level); }

void Selection::close_arm() {
  regions_[region_].is_open = false;
  region_ = regions_[region_].parent;
}

void Selection::open_loop() {
  levels_.push_back({.outer_region = region_});
  if (level_ == 0) levels_.back().code.reserve(std::min<size_t>(function_.size(), 1000));
  ++level_;
  open_region(regions_[region_].lowest_level);
}

void Selection::close_loop() {
  close_arm();
  std::vector<MachineInstr>& outer = levels_[--level_].code;
  outer.insert(outer.end(), levels_.back().code.begin(), levels_.back().code.end());
  levels_.pop_back();
}

/// Moves a value between the domains, before any loop that it is not computed in.
Reg Selection::converted(Id id, Reg& copy, Reg (Selection::*convert)(Id)) {
  Value& value = values_[id];
  if (copy && regions_[value.converted_in].is_open) return copy;
  const uint32_t own_level = std::exchange(level_, std::max(value.level, regions_[region_].lowest_level));
  value.converted_in = level_ == own_level ? region_ : levels_[level_ + 1].outer_region;
  copy = (this->*convert)(id);
  level_ = own_level;
  return copy;
}

Reg Selection::to_scalar(Id id) {
  const Type type = function_[id].type;
  const Reg source = values_[id].vector[0];
  if (type != Type::boolean) return emit_scalar({.op = M::vmovd_to_general, .wide = type == Type::wide, .a = source});
  const Reg bits = emit_scalar({.op = avx512() ? M::kmov_to_general : M::vmovmskps, .a = source});
  return emit_scalar({.op = M::and_, .old = bits, .imm = 1});
}

Reg Selection::to_vector(Id id) {
  const Type type = function_[id].type;
  const bool wide = type == Type::wide;
  Reg source = scalar(id);
  if (type == Type::boolean) source = emit_scalar({.op = M::neg, .old = source});
  if (avx512() && type == Type::boolean) return emit_mask({.op = M::kmov_from_general, .a = source});
  if (avx512()) return emit_vector({.op = M::vpbroadcast_general, .wide = wide, .a = source});
  const Reg first = emit_vector({.op = M::vmovd_from_general, .wide = wide, .a = source});
  return emit_vector({.op = broadcast_mnemonic(type), .b = first});
}

bool Selection::can_repeat_load(Id id) const {
  const Instr& load = function_[id];
  if (load.op != Op::load && (load.op != Op::load_lanes || values_[id].uses > 1)) return false;
  return static_cast<Element>(load.mode) == Element::word && (load.invariant || values_[id].epoch == epoch_);
}

bool Selection::is_in_memory(Id id) const {
  return is_constant(id) || function_[id].op == Op::lane_constant || can_repeat_load(id);
}

Reg Selection::scalar(Id id) {
  const Instr& instr = function_[id];
  const bool wide = instr.type == Type::wide;
  if (instr.op == Op::constant)
    return emit_scalar({.op = M::mov, .wide = wide, .imm = static_cast<int64_t>(instr.imm)});
  if (instr.op == Op::local) return emit_scalar({.op = M::lea, .wide = true, .address = based_on(id)});
  // A pointer keeps its register, or each use would follow the whole chain that leads to it.
  if (!wide && values_[id].block != block_ && can_repeat_load(id)) {
    return emit_scalar({.op = M::mov, .address = address(instr)});
  }
  Value& value = values_[id];
  return domain(id) == Domain::vector ? converted(id, value.scalar, &Selection::to_scalar) : value.scalar;
}

/// AVX2 pays an instruction for each broadcast, so uses that are close together share one.
Reg Selection::broadcast_load(Id id) {
  constexpr uint32_t reach = 12;
  Value& value = values_[id];
  const bool is_near = value.broadcast >= first_of_block_ && banks_.size() - value.broadcast <= reach;
  if (is_near && !avx512()) return value.broadcast;
  return value.broadcast =
             emit_vector({.op = broadcast_mnemonic(function_[id].type), .address = address(function_[id])});
}

Reg Selection::vector(Id id, unsigned part) {
  const Instr& instr = function_[id];
  if (instr.op == Op::constant) {
    return instr.type == Type::boolean ? constant_mask(instr.imm ? ~0u : 0) : splat(instr.imm, instr.type);
  }
  if (instr.op == Op::lane_constant) {
    const LaneConstant& elements = function_.lane_constants[instr.imm];
    if (instr.type != Type::boolean) return load_vector(row([&](unsigned lane) { return elements[lane]; }));
    uint32_t set = 0;
    for (unsigned lane = 0; lane < lanes(); ++lane) set |= elements[lane] << lane;
    return constant_mask(set);
  }
  if (instr.op == Op::load && can_repeat_load(id)) return broadcast_load(id);
  Value& value = values_[id];
  if (domain(id) == Domain::scalar) return converted(id, value.vector[0], &Selection::to_vector);
  return value.vector[instr.per_lane ? part : 0];
}

MachineInstr Selection::with_scalar(MachineInstr instr, Id b) {
  const Instr& source = function_[b];
  const int64_t number = instr.wide ? static_cast<int64_t>(source.imm) : static_cast<int32_t>(source.imm);
  if (source.op == Op::constant && has(instr.op, immediate) && number == static_cast<int32_t>(number)) {
    instr.imm = number;
  } else if (has(instr.op, folds) && can_repeat_load(b) && (source.type != Type::wide || absorbs(b))) {
    instr.address = address(source);
  } else {
    instr.b = scalar(b);
  }
  return instr;
}

MachineInstr Selection::with_vector(MachineInstr instr, Id b, unsigned part) {
  const Instr& source = function_[b];
  const bool in_memory = has(instr.op, folds) && source.type != Type::boolean && is_in_memory(b);
  if (in_memory && source.op == Op::constant) return with_splat(instr, source.imm, source.type);
  if (in_memory && source.op == Op::lane_constant) {
    instr.address = row([&](unsigned lane) { return function_.lane_constants[source.imm][lane]; });
  } else if (in_memory && source.op == Op::load_lanes) {
    instr.address = address(source) + static_cast<int32_t>(part * 4 * lanes());
  } else if (in_memory && avx512() && has(instr.op, broadcast_of(source.type))) {
    instr.address = address(source);
    instr.address.broadcast = true;
  } else {
    instr.b = vector(b, part);
  }
  return instr;
}

MachineInstr Selection::with_splat(MachineInstr instr, uint64_t bits, Type type) {
  const bool broadcast = avx512() && has(instr.op, broadcast_of(type));
  instr.address = pooled(bits, type, !broadcast);
  instr.address.broadcast = broadcast;
  return instr;
}

Address Selection::pooled(uint64_t bits, Type type, bool whole_vector) {
  std::array<uint64_t, max_lanes / 2> repeated;
  repeated.fill(type == Type::wide ? bits : bits << 32 | bits);
  return pool_.add(std::as_bytes(std::span(repeated)).first(whole_vector ? 4 * lanes() : type == Type::wide ? 8 : 4));
}

Address Selection::row(FunctionRef<uint32_t(unsigned lane)> element) {
  LaneConstant elements{};
  for (unsigned lane = 0; lane < lanes(); ++lane) elements[lane] = element(lane);
  return pool_.add(std::as_bytes(std::span(elements).first(lanes())));
}

Reg Selection::splat(uint64_t bits, Type type) {
  if (bits == 0) return emit_vector({.op = M::vzero});
  return emit_vector({.op = broadcast_mnemonic(type), .address = pooled(bits, type, false)});
}

Reg Selection::constant_mask(uint32_t lanes) {
  if (avx512()) return emit_mask({.op = M::move, .address = pooled(lanes, Type::word, false)});
  return lanes ? load_vector(row([&](unsigned lane) { return -(lanes >> lane & 1); })) : splat(0);
}

Address Selection::based_on(Id pointer) {
  const Instr& instr = function_[pointer];
  if (instr.op == Op::local) return {.space = Space::frame, .offset = static_cast<int32_t>(instr.imm)};
  return {.space = Space::memory, .base = scalar(pointer)};
}

Address Selection::sum(Id a, Id b) {
  const auto is_scaled = [&](Id id) {
    const Instr& shift = function_[id];
    return (shift.op == Op::shl64 || shift.op == Op::shl) && is_constant(shift.args[1]) &&
           function_[shift.args[1]].imm <= 3;
  };
  if (is_scaled(a) || function_[b].op == Op::local) std::swap(a, b);
  Address result = based_on(a);
  result.scale = is_scaled(b) ? 1 << function_[function_[b].args[1]].imm : 1;
  result.index = scalar(is_scaled(b) ? function_[b].args[0] : b);
  return result;
}

Address Selection::address(const Instr& access) {
  const Id pointer = access.args[0];
  const Instr& addition = function_[pointer];
  const bool has_own_index = access.op == Op::gather || access.op == Op::scatter;
  const bool indexed = !has_own_index && absorbs(pointer, Op::add64);
  return (indexed ? sum(addition.args[0], addition.args[1]) : based_on(pointer)) + static_cast<int32_t>(access.imm);
}

const MachineInstr* Selection::producer(Id id) const {
  const Value& value = values_[id];
  const bool computed = function_[id].role() == Role::lanewise || function_[id].role() == Role::pure;
  if (!computed || !function_[id].per_lane || value.uses != 1 || value.epoch != epoch_) return nullptr;
  const std::vector<MachineInstr>& code = levels_[level_].code;
  const uint32_t position = positions_[value.vector[0]];
  return position < code.size() && code[position].dst == value.vector[0] ? &code[position] : nullptr;
}

Selected Selection::finish() && {
  remove_unused(levels_[0].code, banks_.size());
  return {function_.target.isa, std::move(levels_[0].code), std::move(banks_), std::move(pool_).take()};
}

}  // namespace lp::jit::x86
