#include "gallium/jit/x86/domains.h"

#include <utility>

#include "gallium/jit/builder.h"

namespace lp::jit::x86 {
namespace {

Domain follow(std::span<const Id> arguments, const std::vector<Domain>& domains, Domain otherwise = Domain::scalar) {
  for (const Id argument : arguments) {
    if (domains[argument] == Domain::scalar) return Domain::scalar;
    if (domains[argument] == Domain::vector) otherwise = Domain::vector;
  }
  return otherwise;
}

Domain of_uniform(const Function& function, const Instr& instr, const std::vector<Domain>& domains) {
  switch (instr.op) {
    case Op::constant: return Domain::either;
    case Op::load: return static_cast<Element>(instr.mode) == Element::word ? Domain::either : Domain::scalar;
    case Op::extract: {
      const Instr& lane = function[instr.args[1]];
      return lane.op == Op::constant && lane.imm == 0 ? Domain::either : Domain::vector;
    }
    case Op::select: return follow(instr.arguments().subspan(1), domains, follow(instr.arguments().first(1), domains));
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::bit_not:
    case Op::and_not:
    case Op::add:
    case Op::sub:
    case Op::smin:
    case Op::smax:
    case Op::umin:
    case Op::umax:
    case Op::abs:
    case Op::shl:
    case Op::shr:
    case Op::sar: return follow(instr.arguments(), domains);
    case Op::mul:
    case Op::popcount:
    case Op::trailing_zeros:
    case Op::eq:
    case Op::slt:
    case Op::ult:
    case Op::add64:
    case Op::sub64:
    case Op::mul64:
    case Op::shl64:
    case Op::shr64:
    case Op::sar64:
    case Op::eq64:
    case Op::slt64:
    case Op::ult64:
    case Op::sign_extend:
    case Op::zero_extend:
    case Op::low_word:
    case Op::high_word:
    case Op::argument:
    case Op::local:
    case Op::to_bits:
    case Op::call: return Domain::scalar;
    default: return Domain::vector;
  }
}

/// Returns whether a loop's phi changed after its uses were seen.
bool sweep(const Function& function, std::vector<Domain>& domains) {
  bool changed = false;
  for (Id id = 1; id < function.size(); ++id) {
    const Instr& instr = function[id];
    if (instr.op == Op::pass) {
      const Id phi = instr.args[0];
      if (domains[instr.args[1]] != Domain::vector) continue;
      changed |= std::exchange(domains[phi], Domain::vector) != Domain::vector && phi < id;
    } else if (instr.per_lane) {
      domains[id] = Domain::vector;
    } else if (instr.op != Op::phi) {
      domains[id] = of_uniform(function, instr, domains);
    }
  }
  return changed;
}

}  // namespace

std::vector<Domain> choose_domains(const Function& function) {
  std::vector<Domain> domains(function.size(), Domain::scalar);
  if (sweep(function, domains)) sweep(function, domains);
  return domains;
}

}  // namespace lp::jit::x86
