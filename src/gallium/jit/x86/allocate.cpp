// One walk through the structured code. It cuts the code into blocks, decides which values are in which registers
// where paths meet, and puts the moves that bring this about at the end of each path.

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/x86/liveness.h"
#include "gallium/jit/x86/moves.h"
#include "gallium/jit/x86/passes.h"
#include "gallium/jit/x86/registers.h"
#include "gallium/jit/x86/slots.h"
#include "util/bits.h"

namespace lp::jit::x86 {
namespace {

using M = Mnemonic;

class Allocator {
 public:
  Allocator(const Selected& selected, MoveResolver::Spares spares)
      : selected_(selected),
        liveness_(selected),
        registers_(selected, liveness_),
        resolver_(selected, spares),
        blocks_(1) {}

  Allocated run() && {
    for (position_ = 0; position_ < selected_.code.size(); ++position_) {
      liveness_.advance(position_);
      step(selected_.code[position_]);
    }
    const uint32_t slot_bytes = assign_slots(blocks_, selected_, liveness_, registers_);
    return {std::move(blocks_), slot_bytes};
  }

 private:
  /// A way out of a block.
  struct Edge {
    BlockId block;
    Position position;
    Assignment assignment;
    std::span<const MachineInstr> passes;
  };
  /// An open branch or loop.
  struct Construct {
    BlockId block;  ///< The one that branches, or the top of the loop.
    Assignment assignment;
    RegSet avoided_outside = 0;
    std::vector<Edge> exits;
  };

  std::vector<MachineInstr>& code() { return blocks_[block_].code; }

  void step(const MachineInstr& instr) {
    switch (instr.op) {
      case M::pass: ++pass_count_; return;
      case M::argument: return registers_.define(instr.dst, instr.imm, code());
      case M::phi:
        if (is_physical(registers_.place_of(instr.dst)))
          registers_.define(instr.dst, registers_.place_of(instr.dst), code());
        return;
      case M::begin_if: return begin_if(instr);
      case M::begin_else: return begin_else();
      case M::end_if: exit_to(branches_.back()); return close(branches_);
      case M::begin_loop: return begin_loop();
      case M::end_loop: registers_.avoid(loops_.back().avoided_outside); return close(loops_);
      case M::break_loop: return break_loop();
      case M::continue_loop: return connect(leave(), loops_.back().block, loops_.back().assignment, false);
      case M::call:
      case M::suspend:
      case M::ret: return transfer(instr);
      default: return registers_.allocate(instr, position_, code());
    }
  }

  BlockId start_block() {
    blocks_.push_back({.aside = liveness_.rarity(std::min<size_t>(position_ + 1, selected_.code.size() - 1)) > 0});
    reachable_ = true;
    return block_ = blocks_.size() - 1;
  }

  Edge leave() {
    reachable_ = false;
    const size_t count = std::exchange(pass_count_, 0);
    return {block_, position_, registers_.assignment(), std::span(selected_.code).subspan(position_ - count, count)};
  }

  void exit_to(Construct& construct) {
    if (reachable_) construct.exits.push_back(leave());
  }

  /// With `saves`, live values that lose their registers on the way go to their slots.
  void connect(const Edge& edge, BlockId block, const Assignment& target, bool saves) {
    blocks_[edge.block].next = block;
    std::vector<MachineInstr>& code = blocks_[edge.block].code;
    const Assignment& source = edge.assignment;
    moves_.clear();
    RegSet rest = target.taken;
    for (const MachineInstr& pass : edge.passes) {
      const Reg to = is_physical(pass.dst) ? pass.dst : target.place_of(pass.dst);
      moves_.push_back({to, source.place_of(pass.a)});
      if (is_physical(to)) rest &= ~bit(to);
    }
    RegSet kept = 0;
    for (const Reg to : SetBits(rest)) {
      const Reg from = source.holder[to] == target.holder[to] ? to : source.place_of(target.holder[to]);
      moves_.push_back({to, from});
      if (is_physical(from)) kept |= bit(from);
    }
    for (const Reg dropped : SetBits(saves ? source.taken & ~kept : 0)) {
      const Reg value = source.holder[dropped];
      if (liveness_.next_use(value) != Liveness::never) registers_.save(value, dropped, edge.position, code);
    }
    resolver_.resolve(moves_, code);
  }

  /// Gives each phi the register of its value on this edge if that is free, or else any, or else none.
  RegSet place_phis(const Edge& edge, Assignment& target) {
    const RegSet before = target.taken;
    std::vector<Reg> displaced;
    for (const MachineInstr& pass : edge.passes) {
      const Reg place = edge.assignment.place_of(pass.a);
      if (is_physical(place) && !target.holder[place]) {
        target.put(place, pass.dst);
      } else {
        displaced.push_back(pass.dst);
      }
    }
    for (const Reg phi : displaced) {
      if (const Reg free = registers_.choose(phi, target.taken)) target.put(free, phi);
    }
    return target.taken & ~before;
  }

  void begin_if(const MachineInstr& instr) {
    const BlockId head = block_;
    branches_.push_back({head, registers_.assignment()});
    const BlockId then = start_block();
    blocks_[head].condition = static_cast<Condition>(instr.variant);
    blocks_[head].taken = then;
    registers_.adopt(branches_.back().assignment);
  }

  void begin_else() {
    Construct& branch = branches_.back();
    exit_to(branch);
    const BlockId otherwise = start_block();
    blocks_[branch.block].next = otherwise;
    registers_.adopt(branch.assignment);
  }

  /// The commonest way out sets the state after a branch or loop. What an equally common one has spilled stays so.
  void close(std::vector<Construct>& constructs) {
    const std::vector<Edge> exits = std::move(constructs.back().exits);
    constructs.pop_back();
    if (exits.empty()) return;
    const auto rarity = [&](const Edge& edge) { return liveness_.rarity(edge.position); };
    const Edge& main = *std::ranges::min_element(exits, {}, rarity);
    registers_.adopt(main.assignment);
    Assignment target = registers_.assignment();
    for (const Edge& edge : exits) {
      for (const Reg physical : SetBits(rarity(edge) == rarity(main) ? target.taken : 0)) {
        const Reg value = target.holder[physical];
        if (edge.assignment.holder[physical] != value && !is_physical(edge.assignment.place_of(value)))
          target.clear(physical);
      }
    }
    place_phis(main, target);
    const BlockId merge = start_block();
    for (const Edge& edge : exits) connect(edge, merge, target, true);
    registers_.adopt(target);
  }

  /// Values from outside get the registers that the loop's own can spare: first those that it uses.
  std::vector<Reg> residents(const Assignment& current) {
    Liveness::Demand demand = liveness_.demand();
    std::vector<Reg> candidates = std::move(demand.outer_values);
    const size_t used = candidates.size();
    for (const Reg physical : SetBits(current.taken)) {
      const Reg value = current.holder[physical];
      const std::span earlier = std::span(candidates).first(used);
      if (std::ranges::find(earlier, value) == earlier.end()) candidates.push_back(value);
    }
    std::vector<Reg> chosen;
    for (const Reg value : candidates) {
      const Bank bank = selected_.banks[value];
      // One register is left for reloads and copies.
      if (++demand.pressure[static_cast<size_t>(bank)] < std::popcount(allocatable(bank, selected_.isa)))
        chosen.push_back(value);
    }
    return chosen;
  }

  void begin_loop() {
    const Edge entry = leave();
    registers_.adopt(entry.assignment);
    const std::vector<Reg> values = residents(registers_.assignment());
    Assignment top;
    for (const Reg value : values) {
      if (is_physical(registers_.place_of(value))) top.put(registers_.place_of(value), value);
    }
    const RegSet phis = place_phis(entry, top);
    for (const Reg value : values) {
      const Reg free = is_physical(registers_.place_of(value)) ? 0 : registers_.choose(value, top.taken);
      if (free) top.put(free, value);
    }
    loops_.push_back({start_block(), top, registers_.avoided()});
    connect(entry, block_, top, true);
    registers_.avoid(phis);
    registers_.adopt(top);
  }

  void break_loop() {
    const bool is_whole_arm = !branches_.empty() && blocks_[branches_.back().block].taken == block_;
    blocks_[block_].aside |= is_whole_arm;
    exit_to(loops_.back());
  }

  /// No register is trusted to survive a call.
  void transfer(const MachineInstr& instr) {
    connect(leave(), no_block, {}, true);
    registers_.adopt({});
    code().push_back({.op = instr.op});
    reachable_ = instr.op != M::ret;
    if (instr.op == M::call) registers_.define(instr.dst, abi::result, code());
  }

  const Selected& selected_;
  Liveness liveness_;
  Registers registers_;
  MoveResolver resolver_;
  std::vector<Block> blocks_;
  std::vector<Construct> branches_;
  std::vector<Construct> loops_;
  std::vector<Move> moves_;
  Position position_ = 0;
  BlockId block_ = 0;
  size_t pass_count_ = 0;  ///< How many come right before this position.
  bool reachable_ = true;
};

}  // namespace

Allocated allocate(Selected& selected) {
  const Reg first_spare = selected.banks.size();
  selected.banks.resize(first_spare + 2, Bank::vector);
  return Allocator(selected, {first_spare, first_spare + 1}).run();
}

}  // namespace lp::jit::x86
