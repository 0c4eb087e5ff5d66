#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/jit/ir/ir.h"
#include "gallium/jit/x86/domains.h"
#include "gallium/jit/x86/machine.h"
#include "gallium/jit/x86/pool.h"
#include "util/function_ref.h"

namespace lp::jit::x86 {

/// The state of instruction selection: the code so far, and where each value of the lane IR is.
///
/// Every instruction is selected on its own, in order. One that can absorb an argument simply reaches past it; code
/// that nothing uses in the end is dropped. Constants and invariant loads hold no register: each use reads memory.
class Selection {
 public:
  explicit Selection(const Function& function);

  const Instr& operator[](Id id) const { return function_[id]; }
  const Function& function() const { return function_; }
  bool avx512() const { return function_.target.isa == Isa::avx512; }
  unsigned lanes() const { return function_.target.lanes; }
  Bank mask_bank() const { return avx512() ? Bank::mask : Bank::vector; }
  Domain domain(Id id) const { return domains_[id]; }
  /// A 64-bit value with one element per lane fills two vectors: the lower lanes, then the upper ones.
  unsigned parts(Id id) const { return function_[id].type == Type::wide && function_[id].per_lane ? 2 : 1; }

  bool is_constant(Id id) const { return function_[id].op == Op::constant; }
  bool is_constant(Id id, uint64_t bits) const { return is_constant(id) && function_[id].imm == bits; }
  /// Whether the instruction being selected is the only user of `id`, with no branch between them.
  bool absorbs(Id id) const { return values_[id].uses == 1 && values_[id].block == block_; }
  bool absorbs(Id id, Op op) const { return function_[id].op == op && absorbs(id); }
  /// Whether `id` is a vector load with one user, and memory has not changed since.
  bool is_fresh_load(Id id) const {
    return function_[id].op == Op::load_lanes && values_[id].uses == 1 && values_[id].epoch == epoch_;
  }
  bool is_outside_loop(Id id) const { return values_[id].level + 1 < levels_.size(); }

  // Emitting

  /// To be called before each instruction is selected.
  void start(Id id);
  Reg new_register(Bank bank);
  void emit_effect(const MachineInstr& instr) { levels_[level_].code.push_back(instr); }
  /// These return the new register that holds the result.
  Reg emit(Bank bank, MachineInstr instr);
  Reg emit_scalar(const MachineInstr& instr) { return emit(Bank::general, instr); }
  Reg emit_vector(const MachineInstr& instr) { return emit(Bank::vector, instr); }
  Reg emit_mask(const MachineInstr& instr) { return emit(mask_bank(), instr); }

  void set_scalar(Id id, Reg reg) { values_[id].scalar = reg; }
  void set_vector(Id id, Reg reg, unsigned part = 0) { values_[id].vector[part] = reg; }
  /// The register of a phi, in its own domain.
  Reg phi(Id id, unsigned part);

  void open_arm(bool rare);
  void close_arm();
  void open_loop();
  void close_loop();

  // Operands

  Reg scalar(Id id);
  /// For a Boolean, its mask.
  Reg vector(Id id, unsigned part = 0);
  /// These give `instr` its operand b, as memory or an immediate where they can.
  MachineInstr with_scalar(MachineInstr instr, Id b);
  MachineInstr with_vector(MachineInstr instr, Id b, unsigned part = 0);
  MachineInstr with_splat(MachineInstr instr, uint64_t bits, Type type = Type::word);
  /// Whether an instruction could read `id` from memory, and need no register for it.
  bool is_in_memory(Id id) const;
  /// Of a load or store.
  Address address(const Instr& access);
  /// The sum of two 64-bit values.
  Address sum(Id a, Id b);
  Address row(FunctionRef<uint32_t(unsigned lane)> element);
  Reg load_vector(const Address& address) { return emit_vector({.op = Mnemonic::vmovups, .address = address}); }
  Reg splat(uint64_t bits, Type type = Type::word);
  Reg constant_mask(uint32_t lanes);
  /// The instruction that made the vector `id`, if it is absorbed and may be repeated here.
  const MachineInstr* producer(Id id) const;

  Selected finish() &&;

 private:
  struct Value {
    Reg scalar = 0;
    std::array<Reg, 2> vector{};
    Reg broadcast = 0;  ///< Of a uniform load: the latest.
    uint32_t uses = 0;
    uint32_t block = 0;
    uint32_t epoch = 0;
    uint32_t level = 0;
    uint32_t converted_in = 0;  ///< The region in which its copy in the other domain exists.
  };
  /// The code of the routine itself, or of a loop that is still open.
  struct Level {
    std::vector<MachineInstr> code;
    uint32_t outer_region = 0;
  };
  struct Region {
    uint32_t parent = 0;
    uint32_t lowest_level = 0;  ///< Nothing is hoisted past a rare arm.
    bool is_open = true;
  };

  void open_region(uint32_t lowest_level);
  bool can_repeat_load(Id id) const;
  Reg converted(Id id, Reg& copy, Reg (Selection::*convert)(Id));
  Reg broadcast_load(Id id);
  Reg to_scalar(Id id);
  Reg to_vector(Id id);
  Address pooled(uint64_t bits, Type type, bool whole_vector);
  Address based_on(Id pointer);

  const Function& function_;
  std::vector<Domain> domains_;
  std::vector<Value> values_;
  std::vector<Bank> banks_;
  std::vector<uint32_t> positions_;  ///< For each register, where in its level it is set.
  Pool pool_;
  std::vector<Level> levels_{1};
  uint32_t level_ = 0;  ///< The one that is emitted to.
  std::vector<Region> regions_{1};
  uint32_t region_ = 0;
  uint32_t block_ = 1;
  Reg first_of_block_ = first_virtual;
  uint32_t epoch_ = 1;  ///< Changes with the block, and wherever memory may.
};

// The parts of `select`, a file each.

Reg select_scalar(Selection& s, const Instr& instr);
/// Emits what sets the flags, and returns the condition that then means that the uniform Boolean is true.
Condition select_condition(Selection& s, Id id);

Reg select_vector(Selection& s, const Instr& instr, unsigned part);
/// The low one or two bytes of each word, side by side at the start of a vector. Only for AVX2.
Reg narrow_words(Selection& s, Reg words, unsigned bytes);
/// The low or high words of the 64-bit elements in two vectors.
Reg pick_words(Selection& s, Reg lower, Reg upper, bool high);

Reg select_mask(Selection& s, const Instr& instr);
/// Whether `id` is a comparison that can be negated, and with AVX-512 masked, at no cost.
bool negates_freely(const Selection& s, Id id);
Reg negated_mask(Selection& s, Id a);
Reg select_blend(Selection& s, const Instr& instr, unsigned part);
/// The mask for one part of a value of the given type.
Reg mask_for(Selection& s, Id mask, Type type, unsigned part);

void select_read(Selection& s, Id id);
void select_write(Selection& s, const Instr& instr);

}  // namespace lp::jit::x86
