#include "gallium/jit/x86/liveness.h"

#include <algorithm>
#include <utility>

#include "gallium/jit/builder.h"

namespace lp::jit::x86 {
namespace {

using M = Mnemonic;

constexpr uint64_t rare_use_delay = 1 << 16;
constexpr uint64_t loop_exit_delay = 1 << 20;

}  // namespace

Liveness::Liveness(const Selected& selected)
    : code_(selected.code),
      banks_(selected.banks),
      values_(selected.banks.size()),
      closers_(code_.size()),
      rarities_(code_.size()) {
  match_regions();
  list_uses();
}

/// A closer counts as part of the arm that it ends, since the moves on the way out are made there.
void Liveness::match_regions() {
  std::vector<Position> openers;
  uint16_t rarity = 0;
  for (Position position = 0; position < code_.size(); ++position) {
    const MachineInstr& instr = code_[position];
    rarities_[position] = rarity;
    if (instr.op == M::begin_else || instr.op == M::end_if || instr.op == M::end_loop) {
      closers_[openers.back()] = position;
      rarity -= static_cast<Likelihood>(code_[openers.back()].imm) == Likelihood::rare;
      openers.pop_back();
    }
    if (instr.op == M::begin_if || instr.op == M::begin_else || instr.op == M::begin_loop) {
      openers.push_back(position);
      rarity += static_cast<Likelihood>(instr.imm) == Likelihood::rare;
    }
  }
}

void Liveness::list_uses() {
  for (const MachineInstr& instr : code_) {
    for (const Reg source : instr.sources()) {
      if (source) ++values_[source].end_of_uses;
    }
  }
  uint32_t count = 0;
  for (Value& value : values_) count += std::exchange(value.end_of_uses, value.first_use = value.cursor = count);
  uses_.resize(count);

  std::vector<Position> loops;
  Position when = 0;  // Passes all act at the position of the last.
  for (Position position = 0; position < code_.size(); ++position) {
    const MachineInstr& instr = code_[position];
    for (when = std::max(when, position); code_[when].op == M::pass && code_[when + 1].op == M::pass;) ++when;
    if (instr.op == M::begin_loop) loops.push_back(position);
    if (instr.op == M::end_loop) loops.pop_back();
    for (const Reg source : instr.sources()) {
      if (!source) continue;
      Value& value = values_[source];
      uses_[value.end_of_uses++] = when;
      const bool carried = !loops.empty() && loops.back() > value.definition;
      const Position last = carried ? closers_[*std::ranges::upper_bound(loops, value.definition)] : when;
      value.interval.last = std::max(value.interval.last, last);
    }
    Value& result = values_[instr.dst];
    if (instr.op != M::pass) result.definition = position;
    result.interval = {std::min(result.interval.first, when), std::max(result.interval.last, when)};
  }
}

void Liveness::advance(Position position) {
  now_ = position;
  const Position closer = closers_[position];
  switch (code_[position].op) {
    case M::begin_if: scopes_.push_back({position, closer, closers_[closer], false}); break;
    case M::begin_else: scopes_.back() = {position, closer, closer, false}; break;
    case M::begin_loop: scopes_.push_back({position, closer, closer, true}); break;
    case M::end_if:
    case M::end_loop: scopes_.pop_back(); break;
    default: break;
  }
}

/// Looks a little way past uses that are rarer than the present code.
uint64_t Liveness::weigh(const Position* use, const Position* end) const {
  constexpr ptrdiff_t lookahead = 4;
  const unsigned rarity = rarities_[std::min<size_t>(now_ + 1, code_.size() - 1)];
  for (const Position* later = use; later != end && later - use < lookahead; ++later) {
    if (rarities_[*later] <= rarity) return *later;
  }
  return *use + rare_use_delay;
}

uint64_t Liveness::next_use(Reg reg) {
  Value& value = values_[reg];
  if (now_ >= value.interval.last) return never;
  while (value.cursor < value.end_of_uses && uses_[value.cursor] <= now_) ++value.cursor;
  const Position* const begin = uses_.data() + value.first_use;
  const Position* const end = uses_.data() + value.end_of_uses;
  const Position* use = uses_.data() + value.cursor;
  uint64_t delay = 0;
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend() && (use == end || *use > scope->end); ++scope) {
    if (!scope->is_loop) {
      use = std::lower_bound(use, end, scope->resume);
      continue;
    }
    if (value.definition < scope->begin) {
      const Position* const again = std::lower_bound(begin, end, scope->begin);
      if (again != end && *again < scope->end) return delay + scope->end + (weigh(again, end) - scope->begin);
    }
    delay += loop_exit_delay;
  }
  return use == end ? never : delay + weigh(use, end);
}

Liveness::Demand Liveness::demand() {
  const Position begin = now_;
  const Position end = closers_[begin];
  Demand demand;
  using Counts = std::array<int, all_banks.size()>;
  std::vector<Counts> ending(end - begin + 1);
  Counts live{};
  unsigned depth = 0;
  for (Position position = begin + 1; position < end; ++position) {
    const MachineInstr& instr = code_[position];
    depth += (instr.op == M::begin_loop) - (instr.op == M::end_loop);
    if (!is_physical(instr.dst) && instr.op != M::pass) {
      const auto bank = static_cast<size_t>(banks_[instr.dst]);
      ++live[bank];
      ++ending[std::min(values_[instr.dst].interval.last, end) - begin][bank];
    }
    const bool common = rarities_[position] == rarities_[begin];
    for (size_t bank = 0; bank < live.size(); ++bank) {
      live[bank] -= ending[position - begin][bank];
      if (common)
        demand.pressure[bank] = std::max<int>(
            demand.pressure[bank], instr.op == M::call || instr.op == M::suspend ? first_virtual : live[bank]);
    }
    for (const Reg source : instr.sources()) {
      if (!source || !common || values_[source].definition > begin) continue;
      if (values_[source].weight == 0) demand.outer_values.push_back(source);
      values_[source].weight += 1u << 2 * std::min(depth, 4u);
    }
  }
  std::ranges::sort(demand.outer_values, std::greater{},
                    [&](Reg value) { return std::pair(values_[value].weight, value); });
  for (const Reg value : demand.outer_values) values_[value].weight = 0;
  return demand;
}

}  // namespace lp::jit::x86
