#pragma once

#include <cstdint>
#include <vector>

#include "gallium/jit/ir/ir.h"

namespace lp::jit {

/// A function under construction, with uniform control flow. Each instruction is simplified as it is added, merged
/// with an equal one in scope, and moved out of the loops that it does not depend on.
class Graph {
 public:
  enum class RegionKind : uint8_t { root, arm, rare_arm, loop };

  struct Region {
    RegionKind kind = RegionKind::root;
    bool is_open = true;
    uint32_t parent = 0;
    uint32_t depth = 0;
    uint32_t rare_depth = 0;  ///< Of the innermost rare arm around or at this region.
    Id opener = 0;            ///< The begin_if (for both arms) or the begin_loop.
    Id before = 0;            ///< Of a loop: the instruction after which hoisted ones go.
  };

  /// `source` gives the name, target and tables.
  Graph(const Function& source, bool optimise);

  const Instr& operator[](Id id) const { return function_.code[id]; }
  Function& function() { return function_; }
  const Function& function() const { return function_; }

  /// Infers the shape, and the type if the signature fixes it. Returns a value that equals the instruction's.
  Id add(Instr instr);
  /// An instruction whose type is fixed or is that of its last argument.
  Id add(Op op, Id a, Id b = 0, Id c = 0);
  Id constant(Type type, uint64_t bits);
  Id word(uint32_t bits) { return constant(Type::word, bits); }
  Id boolean(bool value) { return constant(Type::boolean, value); }
  Id lane_constant(Type type, const LaneConstant& elements);

  bool is_constant(Id id) const { return (*this)[id].op == Op::constant; }
  bool is_constant(Id id, uint64_t bits) const { return is_constant(id) && (*this)[id].imm == bits; }
  bool in_scope(Id id) const { return regions_[links_[id].region].is_open; }

  /// Appends an instruction as it is.
  Id append(const Instr& instr);
  /// The last instruction so far: a place for `pass`.
  Id tail() const { return tail_; }
  /// Makes `value` what `phi` gets when control leaves from `place`.
  void pass(Id place, Id phi, Id value);

  /// Starts a region, whose opener is the last instruction. Hoisted instructions go after `before`.
  void open(RegionKind kind, Id opener, Id before = 0);
  void close();

  /// The instructions that matter, in their final order.
  Function schedule() &&;

 private:
  friend class Scheduler;

  struct Link {
    Id next = 0;
    uint32_t region = 0;
  };

  Id insert_after(Id place, uint32_t region, const Instr& instr);
  Id place(const Instr& instr);
  Id& numbered(const Instr& instr);
  void grow_numbering();

  Function function_;
  bool optimise_;
  std::vector<Link> links_{Link{}};
  std::vector<Region> regions_{Region{}};
  std::vector<uint32_t> open_loops_;
  uint32_t region_ = 0;
  Id tail_ = 0;
  std::vector<Id> numbering_;  ///< An open-addressed hash set of the movable instructions.
};

/// Returns a value that equals `instr`, or zero after making at most a simpler instruction of it.
Id simplify(Graph& graph, Instr& instr);

}  // namespace lp::jit
