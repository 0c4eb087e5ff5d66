#include "gallium/jit/recording.h"

#include "gallium/jit/builder.h"
#include "gallium/jit/ir/evaluate.h"

namespace lp::jit {

Recording::Recording(Builder& builder, std::string_view name, Target target)
    : builder_(builder), function_{.name = std::string(name), .target = target} {
  constexpr size_t usual_size = 2000;
  function_.code.reserve(usual_size);
  scopes_.reserve(usual_size);
}

Id Recording::constant(Type type, uint64_t bits) {
  Id& known = recent_constants_[(bits + static_cast<uint64_t>(type)) * 0x9e3779b97f4a7c15 >> 56];
  if (function_[known].imm == bits && function_[known].type == type) return known;
  function_.code.push_back({.op = Op::constant, .type = type, .imm = bits});
  scopes_.push_back(0);
  return known = function_.size() - 1;
}

Id Recording::operand(Value value, Type type) {
  if (!value.builder) return constant(type, value.payload);
  if (value.builder != &builder_) fail(function_, "a value belongs to another builder");
  if (!is_open(scopes_[value.payload])) fail(function_, "a value is used after the branch or loop that made it");
  return value.payload;
}

Value Recording::add(const Instr& instr, std::initializer_list<Value> arguments) {
  if (function_.size() > max_operations) refuse_size();
  const std::string_view signature = info(instr.op).signature;
  std::array<Id, 4> ids{};
  unsigned position = 0;
  for (const Value& argument : arguments) {
    const char letter = signature[2 + position];
    ids[position++] = operand(argument, letter == '?' ? instr.type : type_of_letter(letter, instr.type));
  }
  const Type type = type_of_letter(signature[0], instr.type);
  function_.code.push_back({instr.op, type, instr.mode, instr.invariant, false, ids, instr.imm});
  scopes_.push_back(regions_.back().opener);
  return {&builder_, function_.size() - 1};
}

void Recording::open(const Instr& opener, std::initializer_list<Value> arguments) {
  const Id id = add(opener, arguments).payload;
  regions_.push_back({id, opener.op == Op::begin_loop ? id : regions_.back().loop});
}

void Recording::close(Op opener) {
  if (!is_in(opener)) fail(function_, "branches and loops are not nested properly");
  function_.code[regions_.back().opener].imm = function_.size();
  regions_.pop_back();
}

uint32_t Recording::declare(Type type, Value initial) {
  add({.op = Op::declare, .type = type, .imm = variables_.size()}, {initial});
  variables_.push_back({type, regions_.back().opener, initial, regions_.back().opener});
  return variables_.size() - 1;
}

Recording::Variable& Recording::variable_in_scope(uint32_t variable) {
  if (!is_open(variables_[variable].scope)) fail(function_, "a Var is used after the branch or loop that declared it");
  return variables_[variable];
}

Value Recording::read(uint32_t index) {
  const Variable& variable = variable_in_scope(index);
  // Where the last assignment is sure to be the one that counts, emitters get to see a constant as one.
  if (is_open(variable.assigned_in) && variable.assigned_in >= regions_.back().loop) return variable.latest;
  return add({.op = Op::read, .type = variable.type, .imm = index});
}

void Recording::write(uint32_t index, Value value) {
  Variable& variable = variable_in_scope(index);
  add({.op = Op::write, .type = variable.type, .imm = index}, {value});
  variable.latest = value;
  variable.assigned_in = regions_.back().opener;
}

Value compute(const Instr& instr, std::initializer_list<Value> arguments) {
  std::array<uint64_t, 3> constants{};
  unsigned position = 0;
  for (const Value& argument : arguments) {
    if (argument.builder) return argument.builder->recording().add(instr, arguments);
    constants[position++] = argument.payload;
  }
  Instr typed = instr;
  typed.type = type_of_letter(info(instr.op).signature[0], instr.type);
  return {nullptr, fold(typed, constants[0], constants[1], constants[2])};
}

}  // namespace lp::jit
