// Lowering walks the source once and knows the shape of every value as it goes, except at the top of a loop. There it
// hopes that variables stay uniform and that lanes leave together. If that proves wrong, it notes so and starts again.

#include "gallium/jit/ir/lower.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/ir/graph.h"
#include "gallium/jit/ir/variables.h"

namespace lp::jit {
namespace {

/// Code under a mask runs without a test up to this cost, roughly in instructions: a mispredicted skip costs more.
constexpr unsigned unguarded_cost_limit = 16;

/// An attempt may learn about only one link of a chain of variables, so some limit is needed for linear time.
constexpr unsigned hopeful_attempts = 8;

using Change = Variables::Change;

/// What earlier attempts have learnt about a loop.
struct LoopFacts {
  struct Carried {
    uint32_t variable;
    bool per_lane = false;
  };
  std::vector<Carried> carried;  ///< The variables from outside that the loop assigns.
  bool masked = false;           ///< Some lanes may jump while others go on.
};

struct Loop {
  struct Exit {
    Id place;
    std::vector<Id> values;
  };

  LoopFacts& facts;
  std::vector<Id> phis;
  std::vector<Exit> exits;
  unsigned divergence = 0;    ///< The per-lane branches that are open within the loop.
  unsigned masked_jumps = 0;  ///< Grows whenever lanes may have dropped out of the active mask.

  // Only if masked. Variables: the lanes still in this iteration, the lanes that wait for the next, and for each
  // carried variable the values with which lanes left the loop and the iteration.
  uint32_t running = 0;
  uint32_t waiting = 0;
  uint32_t first_result = 0;
  uint32_t first_resumed = 0;
  Id running_phi = 0;
  std::vector<Id> result_phis;
};

/// How control leaves a stretch of code.
enum class Flow : uint8_t {
  falls_through,
  no_lanes,  ///< It reaches the end, but every lane has been masked off.
  jumps,
};

class Lowering {
 public:
  Lowering(const Function& source, uint32_t variable_count, bool optimise, std::unordered_map<Id, LoopFacts>& facts)
      : source_(source),
        g_(source, optimise),
        facts_(facts),
        variables_(variable_count),
        source_variables_(variable_count),
        values_(source.size()),
        active_(g_.boolean(true)) {}

  /// Returns false if it learnt something that needs another attempt.
  bool run() {
    for (Id id = 1; id < source_.size(); ++id) {
      if (source_[id].op == Op::constant) values_[id] = g_.add(source_[id]);
    }
    lower_range(1, source_.size());
    return !mistaken_;
  }

  Function finish() { return std::move(g_).schedule(); }

 private:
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

  Flow lower_range(Id begin, Id end) {
    std::vector<Branch> guards;
    Flow flow = Flow::falls_through;
    for (Id id = begin; id < end && flow == Flow::falls_through; ++id) {
      const Instr& instr = source_[id];
      if (instr.op == Op::begin_if) {
        const unsigned jumps = loop_ ? loop_->masked_jumps : 0;
        const Id active = active_;
        flow = lower_if(id);
        id = source_[instr.imm].imm;
        active_ = active;
        if (flow == Flow::falls_through && loop_ && loop_->masked_jumps != jumps)
          drop_jumped_lanes(id + 1, end, guards);
      } else if (instr.op == Op::begin_loop) {
        flow = lower_loop(id);
        id = instr.imm;
      } else if (instr.is_jump()) {
        flow = lower_jump(instr.op);
      } else if (instr.op != Op::constant) {
        values_[id] = lower_instruction(instr);
      }
    }
    for (; !guards.empty(); guards.pop_back()) {
      begin_else(guards.back(), flow);
      end_if(guards.back(), Flow::falls_through);
      flow = std::min(flow, Flow::no_lanes);
    }
    return flow;
  }

  Id lower_instruction(Instr instr) {
    for (Id& argument : instr.arguments()) argument = values_[argument];
    const auto limit_to_active = [&](Id& mask) {
      mask = g_.add(Op::bit_and, mask, active_);
      return g_.is_constant(mask, 0) ? 0 : g_.add(instr);
    };
    switch (instr.op) {
      case Op::declare: variables_.declare(instr.imm, instr.args[0]); return 0;
      case Op::write: variables_.set(instr.imm, instr.args[0]); return 0;
      case Op::read: return variables_[instr.imm];
      case Op::active: return active_;
      case Op::begin_mask: outer_masks_.push_back(std::exchange(active_, instr.args[0])); return 0;
      case Op::end_mask:
        active_ = outer_masks_.back();
        outer_masks_.pop_back();
        return 0;
      case Op::store_lanes: return limit_to_active(instr.args[2]);
      case Op::scatter: return limit_to_active(instr.args[3]);
      case Op::finish: return g_.append(instr);
      default: return g_.add(instr);
    }
  }

  // Uniform branches

  static Graph::RegionKind arm_kind(Likelihood likelihood) {
    return likelihood == Likelihood::rare ? Graph::RegionKind::rare_arm : Graph::RegionKind::arm;
  }

  Branch begin_if(Id condition, Likelihood likelihood = Likelihood::unknown) {
    const Id opener = g_.append({.op = Op::begin_if, .mode = static_cast<uint8_t>(likelihood), .args = {condition}});
    g_.open(arm_kind(likelihood), opener);
    return {opener, variables_.mark()};
  }

  Arm end_arm(const Branch& branch, Flow flow) {
    Arm arm{flow == Flow::jumps ? 0 : g_.tail(), variables_.rewind(branch.mark)};
    if (flow == Flow::jumps) arm.changes.clear();
    g_.close();
    return arm;
  }

  void begin_else(Branch& branch, Flow then_flow, Likelihood likelihood = Likelihood::unknown) {
    branch.then = end_arm(branch, then_flow);
    g_.append({.op = Op::begin_else, .mode = static_cast<uint8_t>(likelihood), .imm = branch.opener});
    g_.open(arm_kind(likelihood), branch.opener);
  }

  void end_if(Branch& branch, Flow else_flow) {
    const Arm otherwise = end_arm(branch, else_flow);
    g_.append({.op = Op::end_if, .imm = branch.opener});
    for (const auto& [variable, then_value, else_value] : pair_up(branch.then.changes, otherwise.changes)) {
      const std::array<Edge, 2> edges{{{branch.then.end, then_value}, {otherwise.end, else_value}}};
      const size_t first = branch.then.end ? 0 : 1;
      variables_.set(variable, join(std::span(edges).subspan(first, (otherwise.end ? 2 : 1) - first)));
    }
  }

  struct Pair {
    uint32_t variable;
    Id first, second;
  };

  /// For each variable in either list, its value after the one and after the other.
  std::vector<Pair> pair_up(std::span<const Change> first, std::span<const Change> second) {
    std::vector<Pair> pairs;
    for (const Change& change : first) pairs.push_back({change.variable, change.value, variables_[change.variable]});
    const Variables::Mark mark = variables_.mark();
    variables_.apply(second);
    for (Pair& pair : pairs) {
      const Id before = std::exchange(pair.second, variables_[pair.variable]);
      variables_.set(pair.variable, before);
    }
    for (const Change& change : variables_.rewind(mark)) {
      const Id before = variables_[change.variable];
      if (change.value != before) pairs.push_back({change.variable, before, change.value});
    }
    return pairs;
  }

  struct Edge {
    Id place;
    Id value;
  };

  /// The value that arrives by whichever edge was taken.
  Id join(std::span<const Edge> edges) {
    const Id first = edges[0].value;
    if (g_.in_scope(first) && std::ranges::all_of(edges, [&](const Edge& edge) { return edge.value == first; })) {
      return first;
    }
    return add_phi(edges, std::ranges::any_of(edges, [&](const Edge& edge) { return g_[edge.value].per_lane; }));
  }

  Id add_phi(std::span<const Edge> edges, bool per_lane) {
    const Id phi = g_.append({.op = Op::phi, .type = g_[edges[0].value].type, .per_lane = per_lane});
    for (const Edge& edge : edges) g_.pass(edge.place, phi, edge.value);
    return phi;
  }

  Flow lower_if(Id id) {
    const Id condition = values_[source_[id].args[0]];
    const Id middle = source_[id].imm;
    const Id end = source_[middle].imm;
    if (g_.is_constant(condition))
      return g_[condition].imm ? lower_range(id + 1, middle) : lower_range(middle + 1, end);
    if (g_[condition].per_lane) return lower_divergent_if(id, condition);

    const Id active = active_;
    Branch branch = begin_if(condition, static_cast<Likelihood>(source_[id].mode));
    const Flow then_flow = lower_range(id + 1, middle);
    begin_else(branch, then_flow, static_cast<Likelihood>(source_[middle].mode));
    active_ = active;
    const Flow else_flow = lower_range(middle + 1, end);
    end_if(branch, else_flow);
    return std::min(then_flow, else_flow);
  }

  // Per-lane branches

  Id none(Id mask) { return g_.add(Op::eq, g_.add(Op::to_bits, mask), g_.word(0)); }
  Id any(Id mask) { return g_.add(Op::bit_not, none(mask)); }

  /// Whether the code is cheap, and harmless with no lane active.
  bool runs_unguarded(Id begin, Id end) const {
    unsigned cost = 0;
    for (Id id = begin; id < end && cost <= unguarded_cost_limit; ++id) {
      const Instr& instr = source_[id];
      if (instr.op == Op::begin_loop || instr.op == Op::gather) return false;
      if (instr.role() == Role::read && !instr.invariant) return false;
      if (instr.role() == Role::effect && instr.op != Op::store_lanes) return false;
      const bool slow = instr.op == Op::fdiv || instr.op == Op::fsqrt || instr.op == Op::ddiv || instr.op == Op::dsqrt;
      if (instr.role() != Role::leaf && instr.role() != Role::control) cost += slow ? 6 : 1;
    }
    return cost <= unguarded_cost_limit;
  }

  Flow lower_divergent_if(Id id, Id condition) {
    const Id middle = source_[id].imm;
    const Id active = active_;
    const Id then_mask = g_.add(Op::bit_and, active, condition);
    if (loop_) ++loop_->divergence;

    // The else side starts from the old values, which may still be uniform.
    std::vector<Change> old_values;
    const Variables::Mark mark = variables_.mark();
    const Flow then_flow = lower_masked_arm(id, then_mask, condition, {});
    const std::vector<Change> changes = variables_.rewind(mark);
    for (const Change& change : changes) {
      if (change.variable < source_variables_) old_values.push_back({change.variable, variables_[change.variable]});
    }
    variables_.apply(changes);

    Flow else_flow = Flow::falls_through;
    if (source_[middle].imm != middle + 1) {
      const Id else_mask = g_.add(Op::and_not, active, then_mask);
      else_flow = lower_masked_arm(middle, else_mask, g_.add(Op::bit_not, condition), old_values);
    }
    if (loop_) --loop_->divergence;
    return std::min({then_flow, else_flow, Flow::no_lanes});
  }

  /// `condition` agrees with `mask` on the lanes that were active.
  Flow lower_masked_arm(Id opener, Id mask, Id condition, std::span<const Change> start_values) {
    const Id end = source_[opener].imm;
    const auto likelihood = static_cast<Likelihood>(source_[opener].mode);
    const bool guarded = likelihood == Likelihood::rare || !runs_unguarded(opener + 1, end);
    Branch guard = guarded ? begin_if(any(mask), likelihood) : Branch{};

    const Variables::Mark outside = variables_.mark();
    variables_.apply(start_values);
    const Variables::Mark start = variables_.mark();
    active_ = mask;
    const Flow flow = lower_range(opener + 1, end);
    const std::vector<Change> changes = variables_.rewind(start);
    variables_.rewind(outside);
    for (const auto& [variable, value] : changes) {
      if (variable >= source_variables_) {  // The loop's own variables are always assigned under a mask.
        variables_.set(variable, value);
      } else if (flow == Flow::falls_through) {
        variables_.set(variable, g_.add(Op::select, guarded ? mask : condition, value, variables_[variable]));
      }
    }
    if (guarded) {
      begin_else(guard, flow);
      end_if(guard, Flow::falls_through);
    }
    return flow;
  }

  // Loops

  LoopFacts& facts_of(Id id) {
    const auto [entry, is_new] = facts_.try_emplace(id);
    if (!is_new) return entry->second;
    std::vector<uint32_t> assigned;
    uint64_t first_inner = source_variables_;
    for (Id inner = id + 1; inner < source_[id].imm; ++inner) {
      const Instr& instr = source_[inner];
      if (instr.op == Op::declare) first_inner = std::min(first_inner, instr.imm);
      if (instr.op == Op::write && instr.imm < first_inner) assigned.push_back(instr.imm);
    }
    std::ranges::sort(assigned);
    assigned.erase(std::unique(assigned.begin(), assigned.end()), assigned.end());
    for (const uint32_t variable : assigned) entry->second.carried.push_back({variable});
    return entry->second;
  }

  void learn(bool& fact) { mistaken_ |= !std::exchange(fact, true); }

  /// What this attempt has just learnt about a loop is used for the code after it, to save an attempt for each loop.
  bool leaves_per_lane(const Loop& loop, size_t carried, std::span<const Edge> edges) const {
    const auto is_phi = [&](const Edge& edge) { return edge.value == loop.phis[carried]; };
    return mistaken_ &&
           (loop.facts.masked || (loop.facts.carried[carried].per_lane && std::ranges::any_of(edges, is_phi)));
  }

  Flow lower_loop(Id id) {
    Loop loop{facts_of(id)};
    Loop* const outer = std::exchange(loop_, &loop);
    const Id active = active_;
    const Variables::Mark mark = variables_.mark();
    begin_loop(loop);
    const Flow flow = lower_range(id + 1, source_[id].imm);
    if (flow != Flow::jumps) end_iteration(loop, flow);
    variables_.rewind(mark);
    g_.close();
    g_.append({.op = Op::end_loop});
    loop_ = outer;
    active_ = active;
    if (loop.exits.empty()) return Flow::jumps;

    std::vector<Edge> edges(loop.exits.size());
    for (size_t i = 0; i < loop.facts.carried.size(); ++i) {
      for (size_t e = 0; e < edges.size(); ++e) edges[e] = {loop.exits[e].place, loop.exits[e].values[i]};
      const Id value = leaves_per_lane(loop, i, edges) ? add_phi(edges, true) : join(edges);
      variables_.set(loop.facts.carried[i].variable, value);
    }
    return Flow::falls_through;
  }

  void begin_loop(Loop& loop) {
    const Id before = g_.tail();
    g_.open(Graph::RegionKind::loop, g_.append({.op = Op::begin_loop}), before);
    const auto phi = [&](Id initial, bool per_lane) {
      const Id id = g_.append({.op = Op::phi, .type = g_[initial].type, .per_lane = per_lane || g_[initial].per_lane});
      g_.pass(before, id, initial);
      return id;
    };
    const bool masked = loop.facts.masked;
    if (masked) active_ = loop.running_phi = phi(active_, true);
    loop.running = variables_.add(active_);
    loop.waiting = variables_.add(g_.boolean(false));
    loop.first_result = loop.waiting + 1;
    loop.first_resumed = loop.first_result + loop.facts.carried.size();
    for (const LoopFacts::Carried& carried : loop.facts.carried) {
      const Id initial = variables_[carried.variable];
      loop.phis.push_back(phi(initial, carried.per_lane));
      variables_.add(masked ? loop.result_phis.emplace_back(phi(initial, true)) : initial);
      variables_.set(carried.variable, loop.phis.back());
    }
    for (const Id carried : loop.phis) variables_.add(g_.constant(g_[carried].type, 0));
  }

  bool lanes_wait(const Loop& loop) const { return !g_.is_constant(variables_[loop.waiting], 0); }

  /// Copies the carried variables of the active lanes to the variables from `first` on.
  void save_lanes(const Loop& loop, uint32_t first) {
    for (const LoopFacts::Carried& carried : loop.facts.carried) {
      variables_.set(first, g_.add(Op::select, active_, variables_[carried.variable], variables_[first]));
      ++first;
    }
  }

  Flow lower_jump(Op jump) {
    Loop& loop = *loop_;
    const bool whole = loop.divergence == 0 && !lanes_wait(loop);
    if (!whole) learn(loop.facts.masked);
    if (jump == Op::break_loop) {
      if (loop.facts.masked) save_lanes(loop, loop.first_result);
      if (whole) return leave(loop);
    } else {
      if (whole) return repeat(loop);
      save_lanes(loop, loop.first_resumed);
      variables_.set(loop.waiting, g_.add(Op::bit_or, variables_[loop.waiting], active_));
    }
    variables_.set(loop.running, g_.add(Op::and_not, variables_[loop.running], active_));
    ++loop.masked_jumps;
    return Flow::no_lanes;
  }

  /// After a branch in which lanes jumped, makes sure that the code up to `end` runs only while some are left.
  void drop_jumped_lanes(Id begin, Id end, std::vector<Branch>& guards) {
    Loop& loop = *loop_;
    const Id running = variables_[loop.running];
    active_ = loop.divergence ? g_.add(Op::bit_and, active_, running) : running;
    if (loop.divergence == 0 && !lanes_wait(loop)) {
      leave_if(loop, none(active_));
    } else if (!runs_unguarded(begin, end)) {
      guards.push_back(begin_if(any(active_)));
    }
  }

  void end_iteration(Loop& loop, Flow flow) {
    if (lanes_wait(loop)) {
      const Id waiting = variables_[loop.waiting];
      uint32_t resumed = loop.first_resumed;
      for (const LoopFacts::Carried& carried : loop.facts.carried) {
        variables_.set(carried.variable,
                       g_.add(Op::select, waiting, variables_[resumed++], variables_[carried.variable]));
      }
      variables_.set(loop.running, g_.add(Op::bit_or, variables_[loop.running], waiting));
      leave_if(loop, none(variables_[loop.running]));
    } else if (flow == Flow::no_lanes) {
      leave(loop);
      return;
    }
    repeat(loop);
  }

  Flow repeat(Loop& loop) {
    for (size_t i = 0; i < loop.phis.size(); ++i) {
      LoopFacts::Carried& carried = loop.facts.carried[i];
      const Id value = variables_[carried.variable];
      if (g_[value].per_lane && !g_[loop.phis[i]].per_lane) learn(carried.per_lane);
      g_.pass(g_.tail(), loop.phis[i], value);
      if (loop.running_phi) g_.pass(g_.tail(), loop.result_phis[i], variables_[loop.first_result + i]);
    }
    if (loop.running_phi) g_.pass(g_.tail(), loop.running_phi, variables_[loop.running]);
    g_.append({.op = Op::continue_loop});
    return Flow::jumps;
  }

  Flow leave(Loop& loop) {
    if (loop.exits.size() * loop.phis.size() > max_operations) refuse_size();
    Loop::Exit& exit = loop.exits.emplace_back(Loop::Exit{g_.tail()});
    for (size_t i = 0; i < loop.phis.size(); ++i) {
      exit.values.push_back(variables_[loop.facts.masked ? loop.first_result + i : loop.facts.carried[i].variable]);
    }
    g_.append({.op = Op::break_loop});
    return Flow::jumps;
  }

  void leave_if(Loop& loop, Id condition) {
    Branch branch = begin_if(condition);
    begin_else(branch, leave(loop));
    end_if(branch, Flow::falls_through);
  }

  const Function& source_;
  Graph g_;
  std::unordered_map<Id, LoopFacts>& facts_;
  Variables variables_;
  uint32_t source_variables_;
  std::vector<Id> values_;  ///< What each instruction of the source has become.
  Id active_;
  std::vector<Id> outer_masks_;
  Loop* loop_ = nullptr;
  bool mistaken_ = false;
};

/// Assumes the worst of every loop that allows it.
void give_up_hope(const Function& source, std::unordered_map<Id, LoopFacts>& facts) {
  for (auto& [opener, loop] : facts) {
    if (static_cast<Uniformity>(source[opener].mode) == Uniformity::required) continue;
    loop.masked = true;
    for (LoopFacts::Carried& carried : loop.carried) carried.per_lane = true;
  }
}

}  // namespace

Function lower(const Function& source, uint32_t variable_count, bool optimise) {
  std::unordered_map<Id, LoopFacts> facts;
  for (unsigned attempt = 1;; ++attempt) {
    Lowering lowering(source, variable_count, optimise, facts);
    if (lowering.run()) return lowering.finish();
    if (attempt >= hopeful_attempts) give_up_hope(source, facts);
  }
}

}  // namespace lp::jit
