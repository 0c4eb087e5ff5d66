#include "glsl/semantic/access.h"

#include <algorithm>
#include <bit>

#include "glsl/bounds.h"
#include "glsl/builtins/memory.h"
#include "glsl/fold.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/interface.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/spelling.h"
#include "glsl/semantic/types.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

/// The indices that have been used on an array that is a variable, or a member of a block instance.
struct Extent {
  int32_t* max_index = nullptr;
  Builtin builtin = Builtin::none;
};

Extent extent_of(const Expr* array) {
  Variable* root = root_variable(array);
  if (array->as<VariableRef>()) return {&root->max_index, root->builtin};
  const Member* member = array->as<Member>();
  if (!member || !member->base()->type->is_block()) return {};
  return {&root->member_max_index[member->field], member->base()->type->fields[member->field].builtin};
}

/// The last member of a storage block, if it has no size.
bool is_open_ended(const Expr* array) {
  const Variable* root = array->type->is_unsized() ? root_variable(array) : nullptr;
  return root && root->mode == Mode::buffer;
}

bool check_constant_index(Analyzer& an, Location location, const Expr* base, int64_t position) {
  const Type* type = base->type;
  const Extent extent = type->is_array() ? extent_of(base) : Extent{};
  int64_t count = type->element_count();
  if (type->is_unsized()) count = an.builtins.max_length(extent.builtin);
  if (count == 0)
    count = is_open_ended(base) ? INT32_MAX : max_type_components / std::max(type->element->components, 1U);
  if (position < 0 || position >= count) {
    an.error(location, "index {} is outside `{}`, which has {}{} elements", position, type->name,
             type->is_unsized() ? "at most " : "", count);
    return false;
  }
  if (extent.max_index) *extent.max_index = std::max(*extent.max_index, static_cast<int32_t>(position));
  return true;
}

/// What kind of array needs a constant index; empty if this one does not.
std::string_view why_constant_index(const Analyzer& an, const Expr* array) {
  const Type* inner = array->type->without_arrays();
  const Variable* root = root_variable(array);
  const Environment& env = an.env;
  if (!root) return "";
  const bool is_output = root->mode == Mode::shader_out;
  if (array->type->is_unsized()) {
    const bool is_patch =
        is_output && array->as<VariableRef>() && has_vertices(an.env.stage, root->mode, root->qualifiers);
    return is_open_ended(array) || is_patch ? "" : "an array without a size";
  }
  if (inner->is_sampler()) return env.language.at_least(130, 300) && !env.has("shader5") ? "an array of samplers" : "";
  if (inner->is_image()) return env.language.es ? "an array of images" : "";
  if (inner->is_block() && root->mode == Mode::uniform) return env.has("shader5") ? "" : "an array of uniform blocks";
  if (inner->is_block() && root->mode == Mode::buffer) return env.language.es ? "an array of storage blocks" : "";
  const bool is_color = is_output && env.stage == Stage::fragment && root->builtin != Builtin::sample_mask;
  return is_color && env.language.at_least(0, 300) ? "an array of fragment outputs" : "";
}

bool check_dynamic_index(Analyzer& an, Location location, const Expr* base) {
  const std::string_view what = base->type->is_array() ? why_constant_index(an, base) : "";
  if (!what.empty()) an.error(location, "the index of {} must be a constant expression", what);
  return what.empty();
}

Expr* swizzle(Analyzer& an, const ast::Expr& node, Expr* base) {
  const std::string_view letters = node.text;
  uint8_t components[4];
  for (const std::string_view set : {"xyzw", "rgba", "stpq"}) {
    if (letters.size() > 4 || letters.find_first_not_of(set.substr(0, base->type->rows)) != std::string_view::npos)
      continue;
    std::ranges::transform(letters, components, [&](char letter) { return set.find(letter); });
    return an.emit.swizzle(base, std::span(components, letters.size()));
  }
  return an.error(node.location, "`{}` is not a swizzle of `{}`", letters, base->type->name);
}

bool repeats_component(const Expr* place) {
  if (place->as<Index>()) place = place->operands[0];
  const Swizzle* part = place->as<Swizzle>();
  unsigned seen = 0;
  for (unsigned i = 0; part && i < part->type->rows; ++i) seen |= 1U << part->components[i];
  return part && std::popcount(seen) != part->type->rows;
}

/// Empty if it can be written.
std::string_view why_read_only(const Variable* variable, const Expr* place) {
  if (!variable || variable->is_const) return "a constant";
  if (variable->mode == Mode::uniform) return "a uniform";
  if (variable->mode == Mode::buffer && memory_qualifiers(place) & memory::readonly) return "`readonly`";
  return variable->mode == Mode::shader_in || variable->mode == Mode::system_value ? "an input" : "";
}

/// GLSL 4.60, 4.3.6: an invocation of a control shader writes only its own vertex.
bool is_foreign_vertex(const Analyzer& an, const Variable& variable, const Expr* place) {
  if (variable.mode != Mode::shader_out || !has_vertices(an.env.stage, variable.mode, variable.qualifiers))
    return false;
  while (!place->operands.empty() && !place->operands[0]->as<VariableRef>()) place = place->operands[0];
  const auto* vertex = place->as<Index>() ? place->operands[1]->as<VariableRef>() : nullptr;
  return !vertex || vertex->variable->builtin != Builtin::invocation_id;
}

}  // namespace

Expr* evaluate_name(Analyzer& an, const ast::Expr& node) {
  Variable* variable = find_variable(an, node.text);
  if (!variable) {
    if (an.scopes.find(node.text)) return an.error(node.location, "`{}` is not a variable", node.text);
    return report_unknown(an, node.location, node.text);
  }
  if (variable->type->is_error()) return an.mistake();
  if (an.env.warned_extensions.any() && is_builtin_name(node.text)) {
    an.env.note_use(node.location, node.text, an.builtins.availability(node.text));
  }
  if (variable->builtin == Builtin::last_frag_data && !variable->redeclared) check_coherent_fetch(an, node.location);
  if (an.per_vertex_outputs && variable->builtin != Builtin::none && !variable->block &&
      an.builtins.per_vertex_block()->field_index(variable->name) >= 0) {
    return an.error(node.location, "the redeclaration of gl_PerVertex leaves out `{}`", node.text);
  }
  if (variable->location.line == 0) variable->location = node.location;  // A built-in one is where it is first used.
  variable->read = true;
  if (variable->is_const && variable->initializer)
    return an.emit.constant(variable->type, variable->initializer->values);
  return an.emit.ref(variable);
}

Expr* evaluate_index(Analyzer& an, const ast::Expr& node) {
  if (names_type(an, node)) return an.error(node.location, "expected a value, not a type");
  Expr* base = evaluate_place(an, *node.a);
  if (!node.b) return an.error(node.location, "the index is missing");
  const Emitter::Mark mark = an.emit.mark();
  Expr* index = evaluate_operand(an, *node.b);
  if (failed(base) || failed(index)) return an.mistake();
  if (!base->type->element) return an.error(node.location, "`{}` cannot be indexed", base->type->name);
  if (!is_word(index->type)) {
    return an.error(node.b->location, "an index must be an integer, not `{}`", index->type->name);
  }
  const Constant* known = index->as<Constant>();
  const bool valid = known
                         ? check_constant_index(an, node.b->location, base,
                                                static_cast<int64_t>(scalar_value(known->type->base, known->values[0])))
                         : check_dynamic_index(an, node.b->location, base);
  return valid ? an.emit.index(an.emit.place_at(mark, base), index) : an.mistake();
}

Expr* evaluate_member(Analyzer& an, const ast::Expr& node) {
  Expr* base = evaluate_place(an, *node.a);
  if (failed(base)) return base;
  if (base->type->is_scalar() && !an.env.require(node.location, "a swizzle of a scalar", "pack420"))
    return an.mistake();
  if (base->type->is_column()) return swizzle(an, node, base);
  const int field = base->type->field_index(node.text);
  if (field < 0) {
    Speller speller(node.text);
    for (const Field& other : base->type->fields) speller.consider(other.name);
    return an.error(node.location, "`{}` has no member `{}`{}", base->type->name, node.text, speller.suggestion());
  }
  if (base->type->fields[field].builtin == Builtin::point_size)
    an.env.require(node.location, "`gl_PointSize`", "point_size");
  return an.emit.member(base, field);
}

Expr* evaluate_length(Analyzer& an, const ast::Expr& call) {
  const ast::Expr& method = *call.a;
  Expr* array = evaluate_place(an, *method.a);
  const Type* type = array->type;
  if (type->is_error()) return an.mistake();
  if (method.text != "length" || !type->element)
    return an.error(method.location, "`{}` has no method `{}`", type->name, method.text);
  if (call.b) return an.error(call.b->location, "`length` takes no arguments");
  const Variable* root = root_variable(array);
  if (type->is_unsized() && root && !has_vertices(an.env.stage, root->mode, root->qualifiers) &&
      an.env.has("storage_blocks"))
    return an.emit.operation(Op::array_length, int_type(), {array});
  if (type->is_unsized()) return an.error(method.location, "the array has no size yet");
  const bool available = type->is_array()
                             ? an.env.require(method.location, "the length of an array", "120 es300")
                             : an.env.require(method.location, "the length of a vector or matrix", "pack420 es310");
  return available ? an.emit.splat(int_type(), type->element_count()) : an.mistake();
}

bool check_readable(Analyzer& an, Location location, const Expr* value) {
  const Variable* variable = root_variable(value);
  if (!variable) return true;
  if (variable->mode == Mode::buffer && memory_qualifiers(value) & memory::writeonly) {
    an.error(location, "this part of a storage block is `writeonly`, and cannot be read");
  } else if (value->type->components > max_type_components) {
    an.error(location, "`{}` has more than {} components, and cannot be read as a whole", value->type->name,
             max_type_components);
  } else if (!variable->subroutine_type.empty()) {
    an.error(location, "a subroutine uniform can only be called");
  } else {
    return true;
  }
  return false;
}

bool check_writable(Analyzer& an, const ast::Expr& node, const Expr* place) {
  if (failed(place)) return false;
  const ast::Expr* stem = &node;
  while (stem->kind == ast::Expr::Kind::index || stem->kind == ast::Expr::Kind::member) stem = stem->a;
  Variable* variable = root_variable(place);
  if (stem->kind != ast::Expr::Kind::name) {
    an.error(node.location, "only a variable, or a part of one, can be written");
  } else if (const std::string_view reason = why_read_only(variable, place); !reason.empty()) {
    an.error(stem->location, "`{}` is {}, and cannot be written", stem->text, reason);
  } else if (is_foreign_vertex(an, *variable, place)) {
    an.error(stem->location, "`{}` can be written only at the index `gl_InvocationID`", stem->text);
  } else if (repeats_component(place)) {
    an.error(node.location, "a swizzle that repeats a component cannot be written");
  } else {
    return variable->written = true;
  }
  return false;
}

}  // namespace lp::glsl
