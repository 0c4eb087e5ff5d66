#include "gallium/jit/ir/ir.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <stdexcept>

#include "util/log.h"

namespace lp::jit {
namespace {

bool opens_region(Op op) { return op == Op::begin_if || op == Op::begin_else || op == Op::begin_loop; }
bool closes_region(Op op) { return op == Op::begin_else || op == Op::end_if || op == Op::end_loop; }

std::string print_constant(const Instr& constant) {
  if (constant.type == Type::boolean) return constant.imm ? "true" : "false";
  if (constant.imm < 0x10000) return std::to_string(constant.imm);
  if (constant.type == Type::wide) return fmt::format("{:#x}", constant.imm);
  return fmt::format("{:#x}({})", constant.imm, std::bit_cast<float>(static_cast<uint32_t>(constant.imm)));
}

/// Per-lane values are v1, v2... and uniform ones u1, u2...
std::string print_value(const Function& function, Id id) {
  if (function[id].op == Op::constant) return print_constant(function[id]);
  return fmt::format("{}{}", function[id].per_lane ? 'v' : 'u', id);
}

std::string print_instruction(const Function& function, Id id) {
  const Instr& instr = function[id];
  std::string text = instr.type == Type::none ? "" : print_value(function, id) + " = ";
  text += info(instr.op).name;
  if (instr.invariant) text += ".invariant";
  if (instr.mode) text += fmt::format(".{}", instr.mode);
  for (const Id argument : instr.arguments()) text += " " + print_value(function, argument);
  if (instr.op == Op::lane_constant) {
    const LaneConstant& elements = function.lane_constants[instr.imm];
    for (unsigned lane = 0; lane < function.target.lanes; ++lane) text += fmt::format(" {:x}", elements[lane]);
  } else if (instr.imm || instr.role() == Role::leaf) {
    text += fmt::format(" #{}", static_cast<int64_t>(instr.imm));
  }
  return text;
}

bool must_be_uniform(const Function& function, const Instr& instr, unsigned position) {
  switch (instr.op) {
    case Op::pass: return !function[instr.args[0]].per_lane;
    case Op::extract: return position == 1;
    case Op::store:
    case Op::from_bits:
    case Op::begin_if:
    case Op::finish: return true;
    default: return position == 0 && (instr.role() == Role::read || instr.role() == Role::effect);
  }
}

std::string_view check_argument(const Function& function, const Instr& instr, unsigned position) {
  const Instr& argument = function[instr.args[position]];
  const char letter = info(instr.op).signature[2 + position];
  const Type wanted = instr.op == Op::pass ? function[instr.args[0]].type : type_of_letter(letter, instr.type);
  if (argument.type == Type::none || (wanted != Type::none && argument.type != wanted)) return "has the wrong type";
  if (argument.per_lane && must_be_uniform(function, instr, position)) return "must be uniform";
  if (argument.per_lane && info(instr.op).shape == Shape::inferred && !instr.per_lane) return "is per-lane";
  return {};
}

}  // namespace

bool Function::has(Op op) const { return std::ranges::find(code, op, &Instr::op) != code.end(); }

uint32_t Function::intern(const LaneConstant& elements) {
  const size_t row = std::ranges::find(lane_constants, elements) - lane_constants.begin();
  if (row == lane_constants.size()) lane_constants.push_back(elements);
  return row;
}

std::string print(const Function& function) {
  std::string text = fmt::format("routine {}\n", function.name);
  unsigned depth = 1;
  for (Id id = 1; id < function.size(); ++id) {
    const Op op = function[id].op;
    if (op == Op::constant) continue;
    depth -= closes_region(op);
    text += std::string(2 * depth, ' ') + print_instruction(function, id) + "\n";
    depth += opens_region(op);
  }
  return text;
}

std::string validate(const Function& function) {
  std::vector<Id> region_of(function.size());
  std::vector<bool> is_open(function.size());
  std::vector<Id> regions{0};
  is_open[0] = true;
  for (Id id = 1; id < function.size(); ++id) {
    const Instr& instr = function[id];
    for (unsigned position = 0; position < info(instr.op).arity; ++position) {
      const Id argument = instr.args[position];
      const bool in_scope = instr.op == Op::pass && position == 0 ? function[argument].op == Op::phi
                                                                  : argument < id && is_open[region_of[argument]];
      const std::string_view fault = in_scope ? check_argument(function, instr, position) : "is out of scope";
      if (!fault.empty())
        return fmt::format("argument {} of `{}` {}", position, print_instruction(function, id), fault);
    }
    if (closes_region(instr.op)) {
      is_open[regions.back()] = false;
      regions.pop_back();
    }
    if (opens_region(instr.op)) is_open[regions.emplace_back(id)] = true;
    region_of[id] = regions.back();
  }
  return {};
}

void refuse_size() { throw std::length_error("the shader needs more than 2097152 operations"); }

void fail(const Function& function, std::string_view cause) {
  log(fmt::format("cannot compile routine {}: {}", function.name, cause));
  std::abort();
}

}  // namespace lp::jit
