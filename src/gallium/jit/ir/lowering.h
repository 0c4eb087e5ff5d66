#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/ir/graph.h"
#include "gallium/jit/ir/variables.h"
#include "util/bits.h"
#include "util/function_ref.h"

namespace lp::jit {

/// Strands of a weave, a bit for each. Outside any weave, strand 0 runs alone.
using StrandSet = uint32_t;

/// What earlier attempts have learnt about a loop.
struct LoopFacts {
  struct Carried {
    uint32_t variable;
    bool per_lane = false;
    bool per_strand = false;  ///< It comes to differ from the same variable of the strand before.
  };
  std::vector<Carried> carried;  ///< The variables from outside that the loop assigns.
  bool masked = false;           ///< Some lanes may jump while others go on.
};
/// By the loop's opener, and the strands that run it together.
using Facts = std::map<std::pair<Id, StrandSet>, LoopFacts>;

/// One attempt at `lower`. It walks the source once, and knows the shape of every value as it goes, except at the top
/// of a loop. There it hopes that variables stay uniform and that lanes leave together. If that proves wrong, it notes
/// so in the facts for the next attempt.
///
/// In a weave, each instruction is lowered once for each strand, and each strand has its own variables and active mask.
class Lowering {
 public:
  Lowering(const Function& source, uint32_t variable_count, bool optimise, Facts& facts);

  /// Returns false if it learnt something that needs another attempt.
  bool run();
  Function finish() { return std::move(g_).schedule(); }

 private:
  using Change = Variables::Change;
  using PerStrand = std::array<Id, Builder::max_strands>;

  /// How control leaves a stretch of code.
  enum class Flow : uint8_t {
    falls_through,
    no_lanes,  ///< It reaches the end, but every lane has been masked off.
    jumps,
  };
  /// One side of a uniform branch.
  struct Arm {
    Id end = 0;  ///< Zero if control does not get there.
    std::vector<Change> changes;
  };
  struct Branch {
    Id opener;
    Variables::Mark mark;
    Arm then;
  };
  /// A variable's values after the two arms.
  struct Pair {
    uint32_t variable;
    Id first, second;
  };
  /// A way into the place where paths meet.
  struct Edge {
    Id place;
    Id value;
  };
  struct Loop {
    struct Exit {
      Id place;
      std::vector<Id> values;
    };

    LoopFacts& facts;
    StrandSet strands;
    std::vector<Id> phis;  ///< For each carried variable. Strands that agree share one.
    std::vector<Exit> exits;
    unsigned divergence = 0;    ///< The per-lane branches that are open within the loop.
    unsigned masked_jumps = 0;  ///< Grows whenever lanes may have dropped out of the active mask.

    // Only if masked. Variables: the lanes still in this iteration, the lanes that wait for the next, and for each
    // carried variable the values with which lanes left the loop and the iteration.
    PerStrand running{};
    PerStrand waiting{};
    uint32_t first_result = 0;
    uint32_t first_resumed = 0;
    PerStrand running_phis{};
    std::vector<Id> result_phis;

    bool shares_phi(size_t carried) const { return carried > 0 && phis[carried] == phis[carried - 1]; }
  };

  Flow lower_range(Id begin, Id end);
  Id lower_instruction(Instr instr, unsigned strand);

  // Strands
  uint32_t variable_of(uint64_t source_variable, unsigned strand) const {
    return source_variable * source_.strands + strand;
  }
  unsigned strand_of(uint32_t variable) const { return variable % source_.strands; }
  PerStrand each_strand(auto make) {
    PerStrand made{};
    for (const unsigned strand : SetBits(strands_)) made[strand] = make(strand);
    return made;
  }
  PerStrand argument_of(Id id) {
    return each_strand([&](unsigned strand) { return values_[strand][source_[id].args[0]]; });
  }
  /// Whether a lane of any running strand is set.
  Id any(const PerStrand& masks);
  Id none(const PerStrand& masks) { return g_.add(Op::bit_not, any(masks)); }
  Flow lower_weave(Id id);
  Flow in_turn(FunctionRef<Flow()> lower_one);
  Flow lower_apart(Id begin, Id end);
  bool binds_strands(Id begin, Id end) const;

  // Branches
  Flow lower_if(Id id);
  Flow lower_uniform_if(Id id, Id condition);
  Branch begin_if(Id condition, Likelihood likelihood = Likelihood::unknown);
  Arm end_arm(const Branch& branch, Flow flow);
  void begin_else(Branch& branch, Flow then_flow, Likelihood likelihood = Likelihood::unknown);
  void end_if(Branch& branch, Flow else_flow);
  void end_guard(Branch& guard, Flow flow);
  std::vector<Pair> pair_up(std::span<const Change> first, std::span<const Change> second);
  Id join(std::span<const Edge> edges);
  Id add_phi(std::span<const Edge> edges, bool per_lane);
  bool runs_unguarded(Id begin, Id end) const;
  Flow lower_divergent_if(Id id, const PerStrand& conditions);
  Flow lower_masked_arm(Id opener, const PerStrand& masks, const PerStrand& conditions,
                        std::span<const Change> start_values);

  // Loops, in lower_loop.cpp
  Flow lower_loop(Id id);
  LoopFacts& facts_of(Id id);
  void learn(bool& fact) { mistaken_ |= !std::exchange(fact, true); }
  void begin_loop(Loop& loop);
  void join_exits(const Loop& loop);
  PerStrand lanes_in(const PerStrand& variables);
  bool lanes_wait(const Loop& loop) const;
  void save_lanes(const Loop& loop, uint32_t first);
  Flow lower_jump(Op jump);
  void drop_jumped_lanes(Id begin, Id end, std::vector<Branch>& guards);
  void end_iteration(Loop& loop, Flow flow);
  Flow repeat(Loop& loop);
  Flow leave(Loop& loop);
  void leave_if(Loop& loop, Id condition);

  const Function& source_;
  Graph g_;
  Facts& facts_;
  uint32_t source_variables_;  ///< Those of all strands. The variables of masked loops come after them.
  Variables variables_;
  /// What each instruction of the source has become.
  std::array<std::vector<Id>, Builder::max_strands> values_;
  StrandSet strands_ = 1;  ///< Those that run the code at hand.
  PerStrand active_{};
  std::array<std::vector<Id>, Builder::max_strands> outer_masks_;
  Loop* loop_ = nullptr;
  bool mistaken_ = false;
};

}  // namespace lp::jit
