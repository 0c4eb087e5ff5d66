// The rules by which the outputs of one stage meet the inputs of the next.

#include <algorithm>
#include <map>
#include <tuple>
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
      if (!is_user_variable(*output, Mode::shader_out)) continue;
      (output->block ? blocks_ : variables_).try_emplace(name_of(*output), output);
      if (output->qualifiers.location >= 0) located_.try_emplace(place_of(*output), output);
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

  using Place = std::tuple<bool, bool, int32_t, uint32_t>;

  static Place place_of(const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    return {variable.block != nullptr, qualifiers.patch, qualifiers.location, component_of(qualifiers)};
  }

  /// OpenGL 4.6, 7.4.1. Outside GLSL ES, an input without a location may also meet an output that has one.
  const Variable* output_for(const Variable& input) const {
    if (const auto located = located_.find(place_of(input)); located != located_.end()) return located->second;
    const auto& outputs = input.block ? blocks_ : variables_;
    const auto named = outputs.find(name_of(input));
    if (named == outputs.end()) return nullptr;
    const bool is_unlocated =
        input.qualifiers.location < 0 && (!linker_.language.es || named->second->qualifiers.location < 0);
    return input.block || is_unlocated ? named->second : nullptr;
  }

  void match(const Variable& input) {
    const Variable* output = output_for(input);
    if (!output) {
      if (input.read) fail(input, "is not an output of");
    } else if (output->qualifiers.stream != 0 && input.read) {
      fail(input, "is not in stream 0 of");
    } else if (!input.block) {
      match_variables(*output, input);
    } else if (matched_blocks_.insert(input.block).second) {
      match_blocks(*output, input);
    }
  }

  bool are_interpolated_alike(const Qualifiers& from, const Qualifiers& to) const {
    const Language& language = linker_.language;
    const bool sampling_matters = !language.at_least(430, 100);
    return (language.at_least(440, 0) || interpolation_of(from) == interpolation_of(to)) &&
           (!sampling_matters || (from.sampling == Sampling::sample) == (to.sampling == Sampling::sample));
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
    const Type* given = vertex_type(producer_.stage, output);
    const Type* type = vertex_type(consumer_.stage, input);
    if (from.patch != to.patch) {
      fail(input, "differs in 'patch' from");
    } else if (!have_same_members(given, type, same_shape)) {
      fail(input, fmt::format("has type '{}', but '{}' in", type->name, given->name));
    } else if (!are_interpolated_alike(from, to)) {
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
    const auto are_alike = [&](const Field& output_member, const Field& input_member) {
      const Qualifiers& from = output_member.qualifiers;
      const Qualifiers& to = input_member.qualifiers;
      return are_interpolated_alike(from, to) &&
             (from.sampling == to.sampling || linker_.language.at_least(430, 310)) && from.patch == to.patch &&
             from.location == to.location && component_of(from) == component_of(to);
    };
    const auto has_same_shape = [](const Field& a, const Field& b) { return same_shape(a.type, b.type); };
    if (const std::string difference = block_difference(output.block, input.block, are_alike); !difference.empty()) {
      fail(input, fmt::format("differs in {} from", difference));
    } else if (!std::ranges::equal(output.block->fields, input.block->fields, has_same_shape) ||
               arrays(output, vertex_type(producer_.stage, output)) !=
                   arrays(input, vertex_type(consumer_.stage, input))) {
      fail(input, "has arrays of other sizes in");
    } else if (linker_.language.es && !linker_.support.from_binary && input.qualifiers.location >= 0 &&
               input.block->fields[0].qualifiers.location < 0 &&
               input.qualifiers.location != output.qualifiers.location) {
      fail(input, "has another location in");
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
  std::map<Place, const Variable*> located_;
  std::unordered_set<const Type*> matched_blocks_;
};

void add_members(Shader& shader, const Variable& instance, std::vector<Variable*>& globals) {
  const Type* block = instance.block;
  const bool is_array = vertex_type(shader.stage, instance)->is_array();
  // The members of an array of blocks take the same locations between them as its elements would, in another order.
  int64_t next =
      instance.qualifiers.location >= 0 ? instance.qualifiers.location : block->fields[0].qualifiers.location;
  for (int32_t index = 0; const Field& field : block->fields) {
    const std::string name = fmt::format("{}{}.{}", block->name, is_array ? "[]" : "", field.name);
    const bool has_own_name = field.builtin != Builtin::none || block->name.empty();
    Variable& member = *globals.emplace_back(shader.arena.make<Variable>(Variable{
        .name = has_own_name ? field.name : shader.arena.copy(std::string_view(name)),
        .type = with_arrays_of(instance.type, field.type),
        .mode = instance.mode,
        .builtin = field.builtin,
        .qualifiers = field.qualifiers,
        .location = instance.location,
        .block = block,
        .block_member = index++,
    }));
    member.qualifiers.patch |= instance.qualifiers.patch;
    int32_t& location = member.qualifiers.location;
    if (next >= 0 && (is_array || location < 0)) location = static_cast<int32_t>(std::min<int64_t>(next, INT32_MAX));
    if (location >= 0) next = int64_t{location} + register_count(vertex_type(shader.stage, member));
  }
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

std::string matching_name(const Variable& varying) {
  if (!varying.block) return std::string(varying.name);
  return fmt::format("{}.{}", varying.block->name,
                     varying.block->fields[static_cast<size_t>(varying.block_member)].name);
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
    add_members(shader, *variable, globals);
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
