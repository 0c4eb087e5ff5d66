// Resolves calls across the shaders of a stage, refuses recursion, and copies the functions that are reached.

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>

#include "glsl/clone.h"
#include "glsl/link/linker.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

/// As in "mix(vec3, float)".
std::string signature(const Function& function) {
  std::string text = std::string(function.name) + "(";
  for (const Variable* parameter : function.parameters) {
    if (text.back() != '(') text += ", ";
    text += parameter->type->name;
  }
  return text + ")";
}

bool declarations_agree(const Function& a, const Function& b) {
  return a.return_type == b.return_type &&
         std::ranges::equal(a.parameters, b.parameters, [](const Variable* first, const Variable* second) {
           return first->type == second->type && first->mode == second->mode;
         });
}

/// Sets `read`, `written` and `max_index` on the variables that an expression names.
void mark_uses(const Expr* expr, bool is_target) {
  if (!expr) return;
  const auto* index = expr->as<Index>();
  const Constant* fixed = index && index->base()->as<VariableRef>() ? index->index()->as<Constant>() : nullptr;
  if (const auto* reference = (fixed ? index->base() : expr)->as<VariableRef>()) {
    Variable& variable = *reference->variable;
    (is_target ? variable.written : variable.read) = true;
    const uint32_t last = std::min(fixed ? fixed->values[0].u : UINT32_MAX, variable.type->length - 1);
    variable.max_index = std::max(variable.max_index, static_cast<int32_t>(last));
    return;
  }
  for (size_t i = 0; i < expr->operands.size(); ++i) mark_uses(expr->operands[i], is_target && i == 0);
}

void mark_uses(Statement& statement) {
  if (const auto* assign = statement.as<Assign>()) {
    mark_uses(assign->target, true);
    mark_uses(assign->value, false);
    return;
  }
  for_each_root(statement, [](Expr*& root) { mark_uses(root, false); });
  if (const auto* call = statement.as<Call>(); call && call->result) call->result->written = true;
  if (const auto* intrinsic = statement.as<Intrinsic>()) {
    if (intrinsic->result) intrinsic->result->written = true;
    if (!intrinsic->is_atomic()) return;
    Variable* target = root_variable(intrinsic->operands[Intrinsic::target]);
    if (target->mode == Mode::buffer || target->mode == Mode::shared) target->written = true;
  }
}

/// What only `if (false)` uses is not active: programs leave such samplers on units that others occupy.
void drop_dead_branch(Statement& statement) {
  auto* branch = statement.as<If>();
  if (const auto* condition = branch ? branch->condition->as<Constant>() : nullptr) {
    (condition->values[0].u != 0 ? branch->else_block : branch->then_block) = {};
  }
}

class FunctionLinker {
 public:
  FunctionLinker(Linker& linker, Cloner& cloner, Shader& merged) : linker_(linker), cloner_(cloner), merged_(merged) {}

  void run(std::span<const Shader* const> shaders) {
    // Most shaders stand alone, and most of their functions are from libraries and never called.
    if (shaders.size() > 1 || shaders[0]->calls_ahead) {
      collect_definitions(shaders);
      if (!linker_.failed) check_recursion();
      if (linker_.failed) return;
    }
    const auto with_main = std::ranges::find_if(shaders, &Shader::main);
    if (with_main == shaders.end()) return linker_.error("the {} shader has no 'main'", stage_name(merged_.stage));

    for (Variable* variable : merged_.globals) {
      variable->read = variable->written = false;
      variable->max_index = -1;
    }
    for (const Shader* shader : shaders) merged_.global_initializers.append(cloner_.clone(shader->global_initializers));
    follow(merged_.global_initializers);
    reach(*resolve(*(*with_main)->main()));
    while (!to_copy_.empty()) {
      const Definition& next = *to_copy_.back();
      to_copy_.pop_back();
      copy_body(next);
      follow(next.copy->body);
    }
  }

 private:
  struct Definition {
    const Function* function = nullptr;
    Function* copy = nullptr;
    std::vector<Definition*> callers;  ///< One for each call.
    std::vector<Definition*> callees;  ///< Likewise.
    size_t open_calls = 0;             ///< Those that are not yet known to end.
  };

  void collect_definitions(std::span<const Shader* const> shaders) {
    for (const Shader* shader : shaders) {
      for (const Function* function : shader->functions) {
        if (!function->defined && !function->is_subroutine_type) continue;
        if (function->is_subroutine_type && by_signature_.contains(signature(*function))) continue;
        Definition* definition = &definitions_.emplace_back(Definition{function});
        const auto [entry, is_new] = by_signature_.try_emplace(signature(*function), definition);
        if (!is_new) linker_.error("'{}' is defined in two shaders", entry->first);
        by_function_[function] = definition;
      }
    }
  }

  std::span<const SubroutineChoice> choices_of(const Function& function) const {
    const auto& types = linker_.subroutines[static_cast<unsigned>(merged_.stage)];
    const auto found = function.is_subroutine_type ? types.find(function.name) : types.end();
    return found == types.end() ? std::span<const SubroutineChoice>() : found->second;
  }

  void copy_body(const Definition& definition) {
    const Function& function = *definition.function;
    if (!function.is_subroutine_type) return cloner_.clone_body(function, *definition.copy);
    const std::span<const SubroutineChoice> choices = choices_of(function);
    if (choices.empty()) return linker_.error("no function is of the subroutine type '{}'", function.name);
    for (const SubroutineChoice& choice : choices) {
      Function without_selector = function;
      without_selector.parameters = function.parameters.subspan(1);
      if (!declarations_agree(without_selector, *choice.function)) {
        return linker_.error("'{}' does not fit the subroutine type '{}'", signature(*choice.function), function.name);
      }
    }
    define_dispatch(*definition.copy, choices, merged_.arena);
  }

  /// Null if no shader defines it.
  Definition* resolve(const Function& function) {
    const auto [entry, is_new] = by_function_.try_emplace(&function);
    if (!is_new) return entry->second;
    if (function.defined) return entry->second = &definitions_.emplace_back(Definition{&function});
    const auto found = by_signature_.find(signature(function));
    if (found == by_signature_.end()) return nullptr;
    if (!declarations_agree(function, *found->second->function)) {
      linker_.error("'{}' is declared and defined with different types or qualifiers", found->first);
    }
    return entry->second = found->second;
  }

  /// Peels off the functions all of whose calls are known to end. Any that are left lead into a cycle.
  void check_recursion() {
    std::vector<Definition*> ending;
    for (Definition& caller : definitions_) {
      const auto add_call = [&](const Function& function) {
        if (Definition* callee = resolve(function)) {
          caller.callees.push_back(callee);
          callee->callers.push_back(&caller);
        }
      };
      for_each_statement(caller.function->body, [&](Statement& statement) {
        if (const auto* call = statement.as<Call>()) add_call(*call->callee);
      });
      for (const SubroutineChoice& choice : choices_of(*caller.function)) add_call(*choice.function);
      caller.open_calls = caller.callees.size();
      if (caller.open_calls == 0) ending.push_back(&caller);
    }
    for (size_t i = 0; i < ending.size(); ++i) {
      for (Definition* caller : ending[i]->callers) {
        if (--caller->open_calls == 0) ending.push_back(caller);
      }
    }
    if (ending.size() < definitions_.size()) linker_.error("'{}' is recursive", signature(member_of_cycle()));
  }

  const Function& member_of_cycle() {
    const auto is_open = [](const Definition* definition) { return definition->open_calls > 0; };
    Definition* at = &*std::ranges::find_if(definitions_, [&](const Definition& each) { return is_open(&each); });
    // Each step empties the list behind it, so the walk stops at the first function that it meets twice.
    while (!at->callees.empty()) {
      const std::vector<Definition*> callees = std::exchange(at->callees, {});
      at = *std::ranges::find_if(callees, is_open);
    }
    return *at->function;
  }

  Function* reach(Definition& definition) {
    if (!definition.copy) {
      definition.copy = merged_.functions.emplace_back(cloner_.clone_signature(*definition.function));
      by_function_[definition.copy] = &definition;
      to_copy_.push_back(&definition);
    }
    return definition.copy;
  }

  /// Takes in a block that has just been copied, and whose calls may still name the functions of compiled shaders.
  void follow(const Block& block) {
    for_each_statement(block, [&](Statement& statement) {
      drop_dead_branch(statement);
      mark_uses(statement);
      auto* call = statement.as<Call>();
      if (!call) return;
      if (Definition* callee = resolve(*call->callee)) {
        call->callee = reach(*callee);
      } else if (!linker_.failed) {
        linker_.error("'{}' is called, but no {} shader defines it", signature(*call->callee),
                      stage_name(merged_.stage));
      }
    });
  }

  Linker& linker_;
  Cloner& cloner_;
  Shader& merged_;
  std::deque<Definition> definitions_;
  std::unordered_map<std::string, Definition*> by_signature_;
  std::unordered_map<const Function*, Definition*> by_function_;  ///< Prototypes and copies too.
  std::vector<Definition*> to_copy_;
};

}  // namespace

void merge_functions(Linker& linker, std::span<const Shader* const> shaders, Cloner& cloner, Shader& merged) {
  FunctionLinker(linker, cloner, merged).run(shaders);
}

}  // namespace lp::glsl
