// The part of Lowering that handles loops, and the lanes that leave them at different times.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "gallium/jit/ir/lowering.h"

namespace lp::jit {

Lowering::Flow Lowering::lower_loop(Id id) {
  const Id end = source_[id].imm;
  // Strands that leave a loop at different times would make its results per-lane.
  const bool stays_uniform = static_cast<Uniformity>(source_[id].mode) == Uniformity::required;
  if (!std::has_single_bit(strands_) && stays_uniform && !binds_strands(id, end)) return lower_apart(id, end);

  Loop loop{facts_of(id), strands_};
  Loop* const outer = std::exchange(loop_, &loop);
  const PerStrand active = active_;
  const Variables::Mark mark = variables_.mark();
  begin_loop(loop);
  const Flow flow = lower_range(id + 1, end);
  if (flow != Flow::jumps) end_iteration(loop, flow);
  variables_.rewind(mark);
  g_.close();
  g_.append({.op = Op::end_loop});
  loop_ = outer;
  active_ = active;
  if (loop.exits.empty()) return Flow::jumps;
  join_exits(loop);
  return Flow::falls_through;
}

LoopFacts& Lowering::facts_of(Id id) {
  const auto [entry, is_new] = facts_.try_emplace({id, strands_});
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
  for (const uint32_t variable : assigned) {
    for (const unsigned strand : SetBits(strands_)) entry->second.carried.push_back({variable_of(variable, strand)});
  }
  return entry->second;
}

void Lowering::begin_loop(Loop& loop) {
  const Id before = g_.tail();
  g_.open(Graph::RegionKind::loop, g_.append({.op = Op::begin_loop}), before);
  const auto phi = [&](Id initial, bool per_lane) {
    const Id id = g_.append({.op = Op::phi, .type = g_[initial].type, .per_lane = per_lane || g_[initial].per_lane});
    g_.pass(before, id, initial);
    return id;
  };
  const bool masked = loop.facts.masked;
  for (const unsigned strand : SetBits(strands_)) {
    if (masked) active_[strand] = loop.running_phis[strand] = phi(active_[strand], true);
    loop.running[strand] = variables_.add(active_[strand]);
    loop.waiting[strand] = variables_.add(g_.boolean(false));
  }
  loop.first_result = variables_.size();
  loop.first_resumed = loop.first_result + loop.facts.carried.size();
  const unsigned first_strand = std::countr_zero(strands_);
  Id last_initial = 0;
  for (const LoopFacts::Carried& carried : loop.facts.carried) {
    const Id initial = variables_[carried.variable];
    const bool agrees = strand_of(carried.variable) != first_strand && !carried.per_strand && initial == last_initial;
    loop.phis.push_back(agrees ? loop.phis.back() : phi(initial, carried.per_lane));
    variables_.add(masked ? loop.result_phis.emplace_back(phi(initial, true)) : initial);
    variables_.set(carried.variable, loop.phis.back());
    last_initial = initial;
  }
  for (const Id carried : loop.phis) variables_.add(g_.constant(g_[carried].type, 0));
}

void Lowering::join_exits(const Loop& loop) {
  std::vector<Edge> edges(loop.exits.size());
  Id value = 0;
  for (size_t i = 0; i < loop.facts.carried.size(); ++i) {
    bool agrees = loop.shares_phi(i);
    for (size_t e = 0; e < edges.size(); ++e) {
      agrees &= edges[e].value == loop.exits[e].values[i];
      edges[e] = {loop.exits[e].place, loop.exits[e].values[i]};
    }
    // What this attempt has just learnt about the loop is used for the code after it, to save an attempt for each loop.
    const auto is_phi = [&](const Edge& edge) { return edge.value == loop.phis[i]; };
    const bool per_lane =
        mistaken_ && (loop.facts.masked || (loop.facts.carried[i].per_lane && std::ranges::any_of(edges, is_phi)));
    if (!agrees) value = per_lane ? add_phi(edges, true) : join(edges);
    variables_.set(loop.facts.carried[i].variable, value);
  }
}

Lowering::PerStrand Lowering::lanes_in(const PerStrand& variables) {
  return each_strand([&](unsigned strand) { return variables_[variables[strand]]; });
}

bool Lowering::lanes_wait(const Loop& loop) const {
  for (const unsigned strand : SetBits(loop.strands)) {
    if (!g_.is_constant(variables_[loop.waiting[strand]], 0)) return true;
  }
  return false;
}

/// Copies the carried variables of the active lanes to the variables from `first` on.
void Lowering::save_lanes(const Loop& loop, uint32_t first) {
  for (const LoopFacts::Carried& carried : loop.facts.carried) {
    const Id active = active_[strand_of(carried.variable)];
    variables_.set(first, g_.add(Op::select, active, variables_[carried.variable], variables_[first]));
    ++first;
  }
}

Lowering::Flow Lowering::lower_jump(Op jump) {
  Loop& loop = *loop_;
  const bool whole = loop.divergence == 0 && !lanes_wait(loop);
  if (!whole && loop.strands != strands_) fail(source_, "only some strands jump out of a weave");
  if (!whole) learn(loop.facts.masked);
  if (jump == Op::break_loop) {
    if (loop.facts.masked) save_lanes(loop, loop.first_result);
    if (whole) return leave(loop);
  } else {
    if (whole) return repeat(loop);
    save_lanes(loop, loop.first_resumed);
  }
  for (const unsigned strand : SetBits(strands_)) {
    const auto update = [&](uint32_t lanes, Op op) {
      variables_.set(lanes, g_.add(op, variables_[lanes], active_[strand]));
    };
    if (jump == Op::continue_loop) update(loop.waiting[strand], Op::bit_or);
    update(loop.running[strand], Op::and_not);
  }
  ++loop.masked_jumps;
  return Flow::no_lanes;
}

/// After a branch in which lanes jumped, makes sure that the code up to `end` runs only while some are left.
void Lowering::drop_jumped_lanes(Id begin, Id end, std::vector<Branch>& guards) {
  Loop& loop = *loop_;
  for (const unsigned strand : SetBits(strands_)) {
    const Id running = variables_[loop.running[strand]];
    active_[strand] = loop.divergence ? g_.add(Op::bit_and, active_[strand], running) : running;
  }
  if (loop.divergence == 0 && !lanes_wait(loop)) {
    leave_if(loop, none(active_));
  } else if (!runs_unguarded(begin, end)) {
    guards.push_back(begin_if(any(active_)));
  }
}

void Lowering::end_iteration(Loop& loop, Flow flow) {
  if (lanes_wait(loop)) {
    const PerStrand waiting = lanes_in(loop.waiting);
    uint32_t resumed = loop.first_resumed;
    for (const LoopFacts::Carried& carried : loop.facts.carried) {
      const uint32_t variable = carried.variable;
      variables_.set(variable,
                     g_.add(Op::select, waiting[strand_of(variable)], variables_[resumed++], variables_[variable]));
    }
    for (const unsigned strand : SetBits(strands_))
      variables_.set(loop.running[strand], g_.add(Op::bit_or, variables_[loop.running[strand]], waiting[strand]));
    leave_if(loop, none(lanes_in(loop.running)));
  } else if (flow == Flow::no_lanes) {
    leave(loop);
    return;
  }
  repeat(loop);
}

Lowering::Flow Lowering::repeat(Loop& loop) {
  const bool has_results = !loop.result_phis.empty();
  Id last_value = 0;
  for (size_t i = 0; i < loop.phis.size(); ++i) {
    LoopFacts::Carried& carried = loop.facts.carried[i];
    const Id value = variables_[carried.variable];
    if (g_[value].per_lane && !g_[loop.phis[i]].per_lane) learn(carried.per_lane);
    if (!loop.shares_phi(i)) {
      g_.pass(g_.tail(), loop.phis[i], value);
    } else if (value != last_value) {
      learn(carried.per_strand);
    }
    if (has_results) g_.pass(g_.tail(), loop.result_phis[i], variables_[loop.first_result + i]);
    last_value = value;
  }
  for (const unsigned strand : SetBits(loop.strands)) {
    if (const Id phi = loop.running_phis[strand]) g_.pass(g_.tail(), phi, variables_[loop.running[strand]]);
  }
  g_.append({.op = Op::continue_loop});
  return Flow::jumps;
}

Lowering::Flow Lowering::leave(Loop& loop) {
  if (loop.exits.size() * loop.phis.size() > max_operations) refuse_size();
  Loop::Exit& exit = loop.exits.emplace_back(Loop::Exit{g_.tail()});
  for (size_t i = 0; i < loop.phis.size(); ++i) {
    exit.values.push_back(variables_[loop.facts.masked ? loop.first_result + i : loop.facts.carried[i].variable]);
  }
  g_.append({.op = Op::break_loop});
  return Flow::jumps;
}

void Lowering::leave_if(Loop& loop, Id condition) {
  Branch guard = begin_if(condition);
  end_guard(guard, leave(loop));
}

}  // namespace lp::jit
