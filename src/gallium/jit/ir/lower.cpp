#include "gallium/jit/ir/lower.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "gallium/jit/ir/lowering.h"

namespace lp::jit {
namespace {

/// Code under a mask runs without a test up to this cost, roughly in instructions: a mispredicted skip costs more.
constexpr unsigned unguarded_cost_limit = 16;

/// An attempt may learn about only one link of a chain of variables, so some limit is needed for linear time.
constexpr unsigned hopeful_attempts = 8;

Graph::RegionKind arm_kind(Likelihood likelihood) {
  return likelihood == Likelihood::rare ? Graph::RegionKind::rare_arm : Graph::RegionKind::arm;
}

/// Assumes the worst of every loop that allows it.
void give_up_hope(const Function& source, Facts& facts) {
  for (auto& [key, loop] : facts) {
    if (static_cast<Uniformity>(source[key.first].mode) == Uniformity::required) continue;
    loop.masked = true;
    for (LoopFacts::Carried& carried : loop.carried) carried.per_lane = carried.per_strand = true;
  }
}

}  // namespace

Function lower(const Function& source, uint32_t variable_count, bool optimise) {
  Facts facts;
  for (unsigned attempt = 1;; ++attempt) {
    Lowering lowering(source, variable_count, optimise, facts);
    if (lowering.run()) return lowering.finish();
    if (attempt >= hopeful_attempts) give_up_hope(source, facts);
  }
}

Lowering::Lowering(const Function& source, uint32_t variable_count, bool optimise, Facts& facts)
    : source_(source),
      g_(source, optimise),
      facts_(facts),
      source_variables_(variable_count * source.strands),
      variables_(source_variables_),
      values_{std::vector<Id>(source.size())},
      active_{g_.boolean(true)} {}

bool Lowering::run() {
  for (Id id = 1; id < source_.size(); ++id) {
    if (source_[id].op == Op::constant) values_[0][id] = g_.add(source_[id]);
  }
  lower_range(1, source_.size());
  return !mistaken_;
}

Lowering::Flow Lowering::lower_range(Id begin, Id end) {
  std::vector<Branch> guards;
  Flow flow = Flow::falls_through;
  for (Id id = begin; id < end && flow == Flow::falls_through; ++id) {
    const Instr& instr = source_[id];
    switch (instr.op) {
      case Op::constant: break;
      case Op::begin_if: {
        const unsigned jumps = loop_ ? loop_->masked_jumps : 0;
        flow = lower_if(id);
        id = source_[instr.imm].imm;
        if (flow == Flow::falls_through && loop_ && loop_->masked_jumps != jumps)
          drop_jumped_lanes(id + 1, end, guards);
        break;
      }
      case Op::begin_loop: flow = lower_loop(std::exchange(id, instr.imm)); break;
      case Op::break_loop:
      case Op::continue_loop: flow = lower_jump(instr.op); break;
      case Op::begin_weave: flow = lower_weave(std::exchange(id, instr.imm)); break;
      case Op::begin_turns:
        flow = in_turn([&] { return lower_range(id + 1, instr.imm); });
        id = instr.imm;
        break;
      default:
        for (const unsigned strand : SetBits(strands_)) values_[strand][id] = lower_instruction(instr, strand);
    }
  }
  for (; !guards.empty(); guards.pop_back()) {
    end_guard(guards.back(), flow);
    flow = std::min(flow, Flow::no_lanes);
  }
  return flow;
}

Id Lowering::lower_instruction(Instr instr, unsigned strand) {
  const Id source_argument = instr.args[0];
  for (Id& argument : instr.arguments()) argument = values_[strand][argument];
  Id& active = active_[strand];
  const auto limit_to_active = [&](Id& mask) {
    mask = g_.add(Op::bit_and, mask, active);
    return g_.is_constant(mask, 0) ? 0 : g_.add(instr);
  };
  switch (instr.op) {
    case Op::declare: variables_.declare(variable_of(instr.imm, strand), instr.args[0]); return 0;
    case Op::write: variables_.set(variable_of(instr.imm, strand), instr.args[0]); return 0;
    case Op::read: return variables_[variable_of(instr.imm, strand)];
    case Op::active: return active;
    case Op::begin_mask: outer_masks_[strand].push_back(std::exchange(active, instr.args[0])); return 0;
    case Op::end_mask:
      active = outer_masks_[strand].back();
      outer_masks_[strand].pop_back();
      return 0;
    case Op::strand: return g_.word(strand);
    case Op::any_strand: return any(each_strand([&](unsigned other) { return values_[other][source_argument]; }));
    case Op::local: instr.imm += strand * source_.local_bytes; return g_.add(instr);
    case Op::barrier: return strand == unsigned(std::countr_zero(strands_)) ? g_.add(instr) : 0;
    case Op::store_lanes: return limit_to_active(instr.args[2]);
    case Op::scatter: return limit_to_active(instr.args[3]);
    case Op::finish: return g_.append(instr);
    default: return g_.add(instr);
  }
}

// Strands

Id Lowering::any(const PerStrand& masks) {
  Id all = g_.boolean(false);
  for (const unsigned strand : SetBits(strands_)) all = g_.add(Op::bit_or, all, masks[strand]);
  return g_.add(Op::bit_not, g_.add(Op::eq, g_.add(Op::to_bits, all), g_.word(0)));
}

Lowering::Flow Lowering::lower_weave(Id id) {
  const unsigned count = source_[id].mode;
  for (unsigned strand = 1; strand < count; ++strand) {
    values_[strand] = values_[0];
    active_[strand] = active_[0];
    for (uint32_t first = 0; first < source_variables_; first += source_.strands)
      variables_.declare(first + strand, variables_[first]);
  }
  strands_ = (1u << count) - 1;
  const Flow flow = lower_range(id + 1, source_[id].imm);
  strands_ = 1;
  return flow;
}

Lowering::Flow Lowering::in_turn(FunctionRef<Flow()> lower_one) {
  const StrandSet all = strands_;
  Flow flow = Flow::falls_through;
  for (const unsigned strand : SetBits(all)) {
    strands_ = 1u << strand;
    if (flow == Flow::falls_through) flow = lower_one();
  }
  strands_ = all;
  return flow;
}

/// A branch or loop that each strand takes on its own. A strand may have come along with no active lane: then it must
/// neither act, nor loop on values that mean nothing.
Lowering::Flow Lowering::lower_apart(Id begin, Id end) {
  const bool harmless = std::none_of(&source_[begin], &source_[end], [](const Instr& instr) {
    return instr.op == Op::begin_loop || instr.role() == Role::effect;
  });
  return in_turn([&] {
    const Id present = harmless ? g_.boolean(true) : any(active_);
    if (g_.is_constant(present, 1)) return lower_range(begin, end + 1);
    Branch guard = begin_if(present);
    end_guard(guard, lower_range(begin, end + 1));
    return Flow::falls_through;
  });
}

/// Whether the strands can only run some code together: it has a barrier, or jumps out.
bool Lowering::binds_strands(Id begin, Id end) const {
  unsigned loops = 0;
  for (Id id = begin; id < end; ++id) {
    const Instr& instr = source_[id];
    loops += (instr.op == Op::begin_loop) - (instr.op == Op::end_loop);
    if (instr.op == Op::barrier || (instr.is_jump() && loops == 0)) return true;
  }
  return false;
}

// Uniform branches

Lowering::Flow Lowering::lower_if(Id id) {
  const PerStrand conditions = argument_of(id);
  const Id first = conditions[std::countr_zero(strands_)];
  bool per_lane = false;
  bool per_strand = false;
  for (const unsigned strand : SetBits(strands_)) {
    per_lane |= g_[conditions[strand]].per_lane;
    per_strand |= conditions[strand] != first;
  }
  const Id end = source_[source_[id].imm].imm;
  if (per_strand && !per_lane && !binds_strands(id, end)) return lower_apart(id, end);

  const PerStrand active = active_;
  const Flow flow = per_lane || per_strand ? lower_divergent_if(id, conditions) : lower_uniform_if(id, first);
  active_ = active;
  return flow;
}

Lowering::Flow Lowering::lower_uniform_if(Id id, Id condition) {
  const Id middle = source_[id].imm;
  const Id end = source_[middle].imm;
  if (g_.is_constant(condition)) return g_[condition].imm ? lower_range(id + 1, middle) : lower_range(middle + 1, end);

  const PerStrand active = active_;
  Branch branch = begin_if(condition, static_cast<Likelihood>(source_[id].mode));
  const Flow then_flow = lower_range(id + 1, middle);
  begin_else(branch, then_flow, static_cast<Likelihood>(source_[middle].mode));
  active_ = active;
  const Flow else_flow = lower_range(middle + 1, end);
  end_if(branch, else_flow);
  return std::min(then_flow, else_flow);
}

Lowering::Branch Lowering::begin_if(Id condition, Likelihood likelihood) {
  const Id opener = g_.append({.op = Op::begin_if, .mode = static_cast<uint8_t>(likelihood), .args = {condition}});
  g_.open(arm_kind(likelihood), opener);
  return {opener, variables_.mark()};
}

Lowering::Arm Lowering::end_arm(const Branch& branch, Flow flow) {
  Arm arm{flow == Flow::jumps ? 0 : g_.tail(), variables_.rewind(branch.mark)};
  if (flow == Flow::jumps) arm.changes.clear();
  g_.close();
  return arm;
}

void Lowering::begin_else(Branch& branch, Flow then_flow, Likelihood likelihood) {
  branch.then = end_arm(branch, then_flow);
  g_.append({.op = Op::begin_else, .mode = static_cast<uint8_t>(likelihood), .imm = branch.opener});
  g_.open(arm_kind(likelihood), branch.opener);
}

void Lowering::end_if(Branch& branch, Flow else_flow) {
  const Arm otherwise = end_arm(branch, else_flow);
  g_.append({.op = Op::end_if, .imm = branch.opener});
  std::vector<Pair> pairs = pair_up(branch.then.changes, otherwise.changes);
  std::ranges::sort(pairs, {}, &Pair::variable);  // So that strands which agree are neighbours, and share a phi.
  Pair last{};
  Id joined = 0;
  for (const Pair& pair : pairs) {
    if (pair.first != last.first || pair.second != last.second) {
      const std::array<Edge, 2> edges{{{branch.then.end, pair.first}, {otherwise.end, pair.second}}};
      const size_t first = branch.then.end ? 0 : 1;
      joined = join(std::span(edges).subspan(first, (otherwise.end ? 2 : 1) - first));
    }
    variables_.set(pair.variable, joined);
    last = pair;
  }
}

/// Ends a branch that has no else.
void Lowering::end_guard(Branch& guard, Flow flow) {
  begin_else(guard, flow);
  end_if(guard, Flow::falls_through);
}

/// For each variable in either list, its value after the one and after the other.
std::vector<Lowering::Pair> Lowering::pair_up(std::span<const Change> first, std::span<const Change> second) {
  std::vector<Pair> pairs;
  pairs.reserve(first.size() + second.size());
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

/// The value that arrives by whichever edge was taken.
Id Lowering::join(std::span<const Edge> edges) {
  const Id first = edges[0].value;
  if (g_.in_scope(first) && std::ranges::all_of(edges, [&](const Edge& edge) { return edge.value == first; })) {
    return first;
  }
  return add_phi(edges, std::ranges::any_of(edges, [&](const Edge& edge) { return g_[edge.value].per_lane; }));
}

Id Lowering::add_phi(std::span<const Edge> edges, bool per_lane) {
  const Id phi = g_.append({.op = Op::phi, .type = g_[edges[0].value].type, .per_lane = per_lane});
  for (const Edge& edge : edges) g_.pass(edge.place, phi, edge.value);
  return phi;
}

// Per-lane branches

/// Whether the code is cheap, and harmless with no lane active.
bool Lowering::runs_unguarded(Id begin, Id end) const {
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

Lowering::Flow Lowering::lower_divergent_if(Id id, const PerStrand& conditions) {
  const Id middle = source_[id].imm;
  const PerStrand active = active_;
  const PerStrand then_masks = each_strand([&](unsigned s) { return g_.add(Op::bit_and, active[s], conditions[s]); });
  if (loop_) ++loop_->divergence;

  // The else side starts from the old values, which may still be uniform.
  std::vector<Change> old_values;
  const Variables::Mark mark = variables_.mark();
  const Flow then_flow = lower_masked_arm(id, then_masks, conditions, {});
  const std::vector<Change> changes = variables_.rewind(mark);
  for (const Change& change : changes) {
    if (change.variable < source_variables_) old_values.push_back({change.variable, variables_[change.variable]});
  }
  variables_.apply(changes);

  Flow else_flow = Flow::falls_through;
  if (source_[middle].imm != middle + 1) {
    const PerStrand else_masks = each_strand([&](unsigned s) { return g_.add(Op::and_not, active[s], then_masks[s]); });
    const PerStrand opposites = each_strand([&](unsigned s) { return g_.add(Op::bit_not, conditions[s]); });
    else_flow = lower_masked_arm(middle, else_masks, opposites, old_values);
  }
  if (loop_) --loop_->divergence;
  return std::min({then_flow, else_flow, Flow::no_lanes});
}

/// `conditions` agree with `masks` on the lanes that were active.
Lowering::Flow Lowering::lower_masked_arm(Id opener, const PerStrand& masks, const PerStrand& conditions,
                                          std::span<const Change> start_values) {
  const Id end = source_[opener].imm;
  const auto likelihood = static_cast<Likelihood>(source_[opener].mode);
  const bool guarded = likelihood == Likelihood::rare || !runs_unguarded(opener + 1, end);
  Branch guard = guarded ? begin_if(any(masks), likelihood) : Branch{};

  const Variables::Mark outside = variables_.mark();
  variables_.apply(start_values);
  const Variables::Mark start = variables_.mark();
  active_ = masks;
  const Flow flow = lower_range(opener + 1, end);
  const std::vector<Change> changes = variables_.rewind(start);
  variables_.rewind(outside);
  for (const auto& [variable, value] : changes) {
    if (variable >= source_variables_) {  // The loop's own variables are always assigned under a mask.
      variables_.set(variable, value);
    } else if (flow == Flow::falls_through) {
      const Id chosen = (guarded ? masks : conditions)[strand_of(variable)];
      variables_.set(variable, g_.add(Op::select, chosen, value, variables_[variable]));
    }
  }
  if (guarded) end_guard(guard, flow);
  return flow;
}

}  // namespace lp::jit
