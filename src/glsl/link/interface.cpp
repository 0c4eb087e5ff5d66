// The rules by which the outputs of one stage meet the inputs of the next.

#include <unordered_map>
#include <unordered_set>

#include "glsl/builder.h"
#include "glsl/link/declarations.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

class InterfaceMatcher {
 public:
  InterfaceMatcher(Linker& linker, const Shader& producer, const Shader& consumer)
      : linker_(linker), producer_(producer), consumer_(consumer) {}

  void run() {
    for (const Variable* output : producer_.globals) {
      if (output->mode != Mode::shader_out || output->builtin != Builtin::none) continue;
      (output->block ? blocks_ : variables_).try_emplace(name_of(*output), output);
    }
    for (const Variable* input : consumer_.globals) {
      if (input->mode != Mode::shader_in) continue;
      if (input->builtin == Builtin::none) match(*input);
      if (input->builtin == Builtin::front_color) match_colors(*input, Builtin::back_color);
      if (input->builtin == Builtin::front_secondary_color) match_colors(*input, Builtin::back_secondary_color);
    }
  }

 private:
  static std::string_view name_of(const Variable& variable) {
    return variable.block ? variable.block->name : variable.name;
  }

  void match(const Variable& input) {
    const auto& outputs = input.block ? blocks_ : variables_;
    const auto found = outputs.find(name_of(input));
    if (found == outputs.end()) {
      if (input.read) fail(input, "is not an output of");
    } else if (!input.block) {
      match_variables(*found->second, input);
    } else if (matched_blocks_.insert(input.block).second) {
      match_blocks(*found->second, input);
    }
  }

  /// GLSL 1.30, 4.3.7. A colour without a qualifier follows glShadeModel, so it is not the same as a smooth one.
  void match_colors(const Variable& input, Builtin back) {
    if (consumer_.stage != Stage::fragment || !input.read) return;
    for (const Variable* output : producer_.globals) {
      if (output->mode == Mode::shader_out && (output->builtin == input.builtin || output->builtin == back) &&
          output->written && output->qualifiers.interpolation != input.qualifiers.interpolation) {
        return fail(input, fmt::format("is not interpolated like '{}' in", output->name));
      }
    }
  }

  void match_variables(const Variable& output, const Variable& input) {
    const Language& language = linker_.language;
    const Qualifiers& from = output.qualifiers;
    const Qualifiers& to = input.qualifiers;
    const auto is_flat = [](const Qualifiers& of) { return of.interpolation == Interpolation::flat; };
    const auto is_linear = [](const Qualifiers& of) { return of.interpolation == Interpolation::noperspective; };
    const Type* type = vertex_type(consumer_.stage, input);
    if (!same_shape(output.type, type)) {
      fail(input, fmt::format("has type '{}', but '{}' in", type->name, output.type->name));
    } else if (!language.at_least(440, 0) && (is_flat(from) != is_flat(to) || is_linear(from) != is_linear(to))) {
      fail(input, "is interpolated in another way in");
    } else if (!language.at_least(420, 300) && from.invariant != to.invariant &&
               !(to.invariant && producer_.layout.all_invariant)) {
      fail(input, "differs in invariance from");
    } else if (!language.at_least(130, 100) && input.read && !output.written) {
      // GLSL 1.10, 4.3.6. Later versions only leave the value undefined.
      fail(input, "is never written by");
    }
  }

  void match_blocks(const Variable& output, const Variable& input) {
    const auto arrays = [](const Variable& variable, const Type* type) {
      return variable.block_member < 0 ? with_arrays_of(type, float_type()) : float_type();
    };
    if (const std::string difference = block_difference(output.block, input.block); !difference.empty()) {
      fail(input, fmt::format("differs in {} from", difference));
    } else if (!same_shape(output.block, input.block) ||
               arrays(output, output.type) != arrays(input, vertex_type(consumer_.stage, input))) {
      fail(input, "has arrays of other sizes in");
    }
  }

  void fail(const Variable& input, std::string_view problem) {
    linker_.error("the {} shader's input '{}' {} the {} shader", stage_name(consumer_.stage), name_of(input), problem,
                  stage_name(producer_.stage));
  }

  Linker& linker_;
  const Shader& producer_;
  const Shader& consumer_;
  std::unordered_map<std::string_view, const Variable*> variables_;
  std::unordered_map<std::string_view, const Variable*> blocks_;
  std::unordered_set<const Type*> matched_blocks_;
};

Variable* member_variable(Shader& shader, const Variable& instance, size_t index) {
  Arena& arena = shader.arena;
  const Field& field = instance.block->fields[index];
  const bool is_array = vertex_type(shader.stage, instance)->is_array();
  const std::string name = fmt::format("{}{}.{}", instance.block->name, is_array ? "[]" : "", field.name);
  return arena.make<Variable>(Variable{
      .name = field.builtin == Builtin::none ? arena.copy(std::string_view(name)) : field.name,
      .type = with_arrays_of(instance.type, field.type),
      .mode = instance.mode,
      .builtin = field.builtin,
      .qualifiers = field.qualifiers,
      .location = instance.location,
  });
}

/// Applies the subscripts that `instance` has to `member`.
Expr* with_subscripts_of(Builder& build, const Expr* instance, Variable* member) {
  const auto* index = instance->as<Index>();
  return index ? build.index(with_subscripts_of(build, index->base(), member), index->index()) : build.ref(member);
}

}  // namespace

void match_interfaces(Linker& linker, const Shader& producer, const Shader& consumer) {
  InterfaceMatcher(linker, producer, consumer).run();
}

void split_blocks(Shader& shader) {
  std::unordered_map<const Variable*, size_t> first_member;  // In `globals`.
  std::vector<Variable*> globals;
  for (Variable* variable : shader.globals) {
    const bool is_varying = variable->mode == Mode::shader_in || variable->mode == Mode::shader_out;
    if (!is_varying || !variable->type->without_arrays()->is_block()) {
      globals.push_back(variable);
      continue;
    }
    first_member[variable] = globals.size();
    for (size_t i = 0; i < variable->block->fields.size(); ++i) {
      globals.push_back(member_variable(shader, *variable, i));
    }
  }
  if (first_member.empty()) return;

  Builder build(shader.arena);
  const auto rewrite = [&](Expr*& expr) {
    const auto* access = expr->as<Member>();
    if (!access || !access->base()->type->is_block()) return;
    const Variable* instance = root_variable(access);
    const auto found = first_member.find(instance);
    if (found == first_member.end()) return;
    Variable* member = globals[found->second + access->field];
    member->read = instance->read;
    member->written = instance->written;
    expr = with_subscripts_of(build, access->base(), member);
  };
  for_each_expr(shader.global_initializers, rewrite);
  for (const Function* function : shader.functions) for_each_expr(function->body, rewrite);
  shader.globals = std::move(globals);
}

}  // namespace lp::glsl
