// Subroutines: their indices, the functions that choose among them, and the locations of their uniforms.

#include <algorithm>
#include <set>

#include "glsl/builder.h"
#include "glsl/link/leaves.h"
#include "glsl/link/linker.h"

namespace lp::glsl {
namespace {

/// GLSL 4.60, 6.1.2: the name of a subroutine is not overloaded.
std::vector<const Function*> list_subroutines(Linker& linker, std::span<const Shader* const> shaders) {
  std::vector<const Function*> subroutines;
  std::map<std::string_view, unsigned> overloads;
  for (const Shader* shader : shaders) {
    for (const Function* function : shader->functions) {
      if (function->defined && !function->subroutine_types.empty()) subroutines.push_back(function);
    }
  }
  if (subroutines.empty()) return {};
  for (const Shader* shader : shaders) {
    for (const Function* function : shader->functions) overloads[function->name] += function->defined;
  }
  for (const Function* function : subroutines) {
    if (overloads[function->name] == 1) continue;
    linker.error("several functions have the name of the subroutine '{}'", function->name);
    return {};
  }
  return subroutines;
}

/// Halves the choices at each step, so any value of the selector calls one of them.
Block call_one_of(Builder& build, Arena& arena, const Function& type, std::span<const SubroutineChoice> choices) {
  Block block;
  if (choices.size() == 1) {
    auto* call = build.statement<Call>(type.location);
    call->callee = const_cast<Function*>(choices[0].function);  // Until the linker has copied it.
    call->arguments = arena.array<Expr*>(type.parameters.size() - 1);
    for (size_t i = 0; i < call->arguments.size(); ++i) call->arguments[i] = build.ref(type.parameters[i + 1]);
    call->result = type.locals.empty() ? nullptr : type.locals[0];
    block.append(call);
    return block;
  }
  const size_t half = choices.size() / 2;
  auto* branch = build.statement<If>(type.location);
  branch->condition = build.operation(Op::less, bool_type(),
                                      {build.ref(type.parameters[0]), build.splat(uint_type(), choices[half].index)});
  branch->then_block = call_one_of(build, arena, type, choices.first(half));
  branch->else_block = call_one_of(build, arena, type, choices.subspan(half));
  block.append(branch);
  return block;
}

class SubroutineUniforms {
 public:
  SubroutineUniforms(Linker& linker, LinkedStage& stage)
      : linker_(linker),
        stage_(stage),
        taken_(static_cast<size_t>(linker.support.limits.max_subroutine_uniform_locations)) {}

  /// The first location of a uniform that has none yet is chosen.
  void add(const Variable& variable) {
    const auto& choices = linker_.subroutines[static_cast<unsigned>(stage_.shader.stage)][variable.subroutine_type];
    const uint32_t first = take(variable);
    if (linker_.failed || choices.empty()) return;
    for_each_leaf(std::string(variable.name), variable.type, nullptr, [&](Leaf&& leaf) {
      SubroutineUniform& uniform = stage_.subroutine_uniforms.emplace_back(SubroutineUniform{std::move(leaf.resource)});
      uniform.location = static_cast<int32_t>(first + leaf.slot);
      uniform.stages.set(stage_.shader.stage);
      for (const SubroutineChoice& choice : choices) uniform.compatible.push_back(choice.index);
      if (variable.slot < 0) return;
      uniform.slot = variable.slot + static_cast<int32_t>(leaf.slot);
      for (uint32_t i = 0; i < uniform.element_count(); ++i) {
        linker_.program.initial_storage[stage_.first_slot + static_cast<uint32_t>(uniform.slot) + i][0] =
            choices[0].index;
      }
    });
  }

 private:
  uint32_t take(const Variable& variable) {
    const uint32_t count = variable.type->flat_length();
    const int32_t wanted = variable.qualifiers.location;
    const auto from = taken_.begin() + std::clamp<ptrdiff_t>(wanted, 0, std::ssize(taken_));
    const auto found = std::search_n(from, taken_.end(), count, false);
    if (found == taken_.end() || (wanted >= 0 && found != from)) {
      linker_.error("the locations that subroutine uniform '{}' needs are not free", variable.name);
      return 0;
    }
    std::fill_n(found, count, true);
    return static_cast<uint32_t>(found - taken_.begin());
  }

  Linker& linker_;
  LinkedStage& stage_;
  std::vector<bool> taken_;
};

}  // namespace

void index_subroutines(Linker& linker, std::span<const Shader* const> shaders, LinkedStage& stage) {
  const std::vector<const Function*> subroutines = list_subroutines(linker, shaders);
  std::set<uint32_t> taken;
  for (const Function* function : subroutines) {
    if (function->subroutine_index >= 0 && !taken.insert(static_cast<uint32_t>(function->subroutine_index)).second) {
      return linker.error("two subroutines have the index {}", function->subroutine_index);
    }
  }
  auto& types = linker.subroutines[static_cast<unsigned>(stage.shader.stage)];
  uint32_t next = 0;
  for (const Function* function : subroutines) {
    while (taken.contains(next)) ++next;
    const uint32_t index = function->subroutine_index >= 0 ? static_cast<uint32_t>(function->subroutine_index) : next++;
    if (const int32_t limit = linker.support.limits.max_subroutines; index >= static_cast<uint32_t>(limit)) {
      return linker.error("subroutine '{}' does not fit in the {} indices", function->name, limit);
    }
    stage.subroutines.push_back({std::string(function->name), index});
    for (const std::string_view type : function->subroutine_types) {
      std::vector<SubroutineChoice>& choices = types[type];
      if (choices.empty() || choices.back().function != function) choices.push_back({function, index});
    }
  }
  for (auto& [name, choices] : types) std::ranges::sort(choices, {}, &SubroutineChoice::index);
}

void define_dispatch(Function& type, std::span<const SubroutineChoice> choices, Arena& arena) {
  Builder build(arena);
  type.defined = true;
  type.is_subroutine_type = false;
  if (!type.return_type->is_void()) {
    type.locals = arena.array<Variable*>(1);
    type.locals[0] = arena.make<Variable>(Variable{.type = type.return_type});
  }
  type.body = call_one_of(build, arena, type, choices);
  if (type.locals.empty()) return;
  Jump* leave = build.jump(JumpKind::return_from, type.location);
  leave->value = build.ref(type.locals[0]);
  type.body.append(leave);
}

void assign_subroutine_uniforms(Linker& linker) {
  for (LinkedStage* stage : linker.stages) {
    std::vector<const Variable*> variables;
    for (const Variable* variable : stage->shader.globals) {
      if (!variable->subroutine_type.empty()) variables.push_back(variable);
    }
    if (variables.empty()) continue;
    std::ranges::stable_sort(variables, {}, [](const Variable* each) { return each->qualifiers.location < 0; });
    SubroutineUniforms uniforms(linker, *stage);
    for (const Variable* variable : variables) {
      if (!linker.failed) uniforms.add(*variable);
    }
  }
}

}  // namespace lp::glsl
