#include "glsl/semantic/precise.h"

#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "glsl/visit.h"

namespace lp::glsl {
namespace {

bool is_precise_place(const Expr* place) {
  for (; !place->operands.empty(); place = place->operands[0]) {
    const Member* member = place->as<Member>();
    if (member && member->base()->type->fields[member->field].qualifiers.precise) return true;
  }
  return place->to<VariableRef>().variable->qualifiers.precise;
}

/// Where values come from, whatever the order of the statements.
class Flow {
 public:
  void read(const Block& block, const Function* function) {
    for_each_statement(block, [&](Statement& statement) {
      if (const auto* assign = statement.as<Assign>()) {
        sources_[root_variable(assign->target)].values.push_back(assign->value);
        if (is_precise_place(assign->target)) values_.push_back(assign->value);
      } else if (const auto* call = statement.as<Call>()) {
        read(*call);
      } else if (const auto* jump = statement.as<Jump>(); jump && jump->value) {
        sources_[function].values.push_back(jump->value);
      }
    });
  }

  void require(const void* holder) {
    if (reached_.insert(holder).second) holders_.push_back(holder);
  }

  void spread() {
    while (!values_.empty() || !holders_.empty()) {
      for (Expr* value : std::exchange(values_, {})) {
        for_each_expr(value, [&](Expr*& expr) {
          if (auto* operation = expr->as<Operation>()) operation->precise = true;
          if (const auto* reference = expr->as<VariableRef>()) require(reference->variable);
        });
      }
      for (const void* holder : std::exchange(holders_, {})) {
        const Sources& sources = sources_[holder];
        values_.insert(values_.end(), sources.values.begin(), sources.values.end());
        for (const void* other : sources.holders) require(other);
      }
    }
  }

 private:
  /// A holder is a variable, or a function for its result.
  struct Sources {
    std::vector<Expr*> values;
    std::vector<const void*> holders;
  };

  void read(const Call& call) {
    if (call.result) sources_[call.result].holders.push_back(call.callee);
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      const Variable* parameter = call.callee->parameters[i];
      sources_[parameter].values.push_back(call.arguments[i]);
      if (parameter->mode != Mode::parameter_in)
        sources_[root_variable(call.arguments[i])].holders.push_back(parameter);
    }
  }

  std::unordered_map<const void*, Sources> sources_;
  std::unordered_set<const void*> reached_;
  // Those that are yet to be followed.
  std::vector<Expr*> values_;
  std::vector<const void*> holders_;
};

}  // namespace

void propagate_precise(Shader& shader, std::span<const Function* const> functions) {
  Flow flow;
  flow.read(shader.global_initializers, nullptr);
  for (const Function* function : shader.functions) flow.read(function->body, function);
  for (const Function* function : functions) flow.require(function);
  flow.spread();
}

}  // namespace lp::glsl
