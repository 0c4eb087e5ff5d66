#include "glsl/builtins/variables.h"

#include <algorithm>

#include "glsl/builtins/availability.h"
#include "glsl/builtins/term.h"
#include "glsl/builtins/types.h"

namespace lp::glsl {
namespace {

struct Row {
  enum class Kind : uint8_t { variable, structure, constant, subgroup_mask };
  Kind kind;
  std::string_view name;
  std::string_view availability;
  std::string_view type;  ///< The fields of a structure.
  Mode mode = Mode::uniform;
  Builtin builtin = Builtin::state;
  Precision precision = Precision::none;
  int32_t (*value)(const Limits&) = nullptr;
  Term (*mask)(Term own) = nullptr;
};

constexpr Row rows[] = {
#define LP_GLSL_VARIABLE(name, type, mode, builtin, precision, availability) \
  {Row::Kind::variable, #name, availability, type, Mode::mode, Builtin::builtin, Precision::precision},
#define LP_GLSL_STATE(name, type, availability) {Row::Kind::variable, #name, availability, type},
#define LP_GLSL_MATRIX_STATE(name, type)         \
  LP_GLSL_STATE(name, type, "compat")            \
  LP_GLSL_STATE(name##Inverse, type, "compat")   \
  LP_GLSL_STATE(name##Transpose, type, "compat") \
  LP_GLSL_STATE(name##InverseTranspose, type, "compat")
#define LP_GLSL_STRUCTURE(name, fields, availability) {Row::Kind::structure, #name, availability, fields},
#define LP_GLSL_CONSTANT(spelling, of_type, formula, where) \
  {.kind = Row::Kind::constant,                             \
   .name = #spelling,                                       \
   .availability = where,                                   \
   .type = of_type,                                         \
   .value = []([[maybe_unused]] const Limits& limits) { return formula; }},
#define LP_GLSL_SUBGROUP_MASK(spelling, formula)                                                                    \
  {.kind = Row::Kind::subgroup_mask, .name = #spelling, .availability = "ARB_shader_ballot", .mask = [](Term own) { \
     return formula;                                                                                                \
   }},
#define LP_GLSL_LIMIT(field, name, value, availability) LP_GLSL_CONSTANT(name, "int", limits.field, availability)
#include "glsl/builtins/variables.def"
#include "glsl/limits.def"
#undef LP_GLSL_VARIABLE
#undef LP_GLSL_STATE
#undef LP_GLSL_MATRIX_STATE
#undef LP_GLSL_STRUCTURE
#undef LP_GLSL_CONSTANT
#undef LP_GLSL_SUBGROUP_MASK
#undef LP_GLSL_LIMIT
};

const Row* find_row(const Environment& environment, std::string_view name) {
  const Row* found =
      std::ranges::find_if(rows, [&](const Row& row) { return row.name == name && environment.has(row.availability); });
  return found == std::end(rows) ? nullptr : found;
}

constexpr std::string_view group_size_name = "gl_WorkGroupSize";

}  // namespace

Variable* BuiltinVariables::find(std::string_view name) {
  if (const auto known = std::ranges::find(made_, name, &Variable::name); known != made_.end()) return *known;
  Builder build(shader_.arena);
  if (const auto& [x, y, z] = shader_.layout.local_size; name == group_size_name && x > 0) {
    Expr* const sizes[] = {build.splat(uint_type(), x), build.splat(uint_type(), y), build.splat(uint_type(), z)};
    return make_constant(group_size_name, build.construct(uint_type(3), sizes));
  }
  const Row* row = find_row(environment_, name);
  if (!row || row->kind == Row::Kind::structure) return nullptr;
  if (row->kind == Row::Kind::constant)
    return make_constant(row->name, build.splat(parse_type(row->type), row->value(environment_.support.limits)));
  if (row->kind == Row::Kind::subgroup_mask) return make_subgroup_mask(row->name, row->mask);

  Variable* variable =
      add({.name = row->name, .type = parse_type(row->type), .mode = row->mode, .builtin = row->builtin});
  Qualifiers& qualifiers = variable->qualifiers;
  if (environment_.language.es) qualifiers.precision = row->precision;
  if (variable->type->is_integer() && row->mode != Mode::system_value) qualifiers.interpolation = Interpolation::flat;
  qualifiers.patch = row->builtin == Builtin::tess_level_outer || row->builtin == Builtin::tess_level_inner;
  if (row->builtin == Builtin::per_vertex) {
    attach_block(*variable, variable->type->element, shader_.arena);
    variable->type = array_type(variable->block, vertices(row->mode));
  }
  return variable;
}

unsigned BuiltinVariables::vertices(Mode mode) const {
  if (mode == Mode::shader_out) return std::max(shader_.layout.patch_vertices, 0);
  if (environment_.stage == Stage::geometry) return vertex_count(shader_.layout.input_primitive);
  return environment_.support.limits.max_patch_vertices;
}

Variable* BuiltinVariables::add(const Variable& variable) {
  shader_.globals.push_back(shader_.arena.make<Variable>(variable));
  return made_.emplace_back(shader_.globals.back());
}

Variable* BuiltinVariables::make_constant(std::string_view name, const Expr* value) {
  return made_.emplace_back(shader_.arena.make<Variable>(Variable{.name = name,
                                                                  .type = value->type,
                                                                  .mode = Mode::global,
                                                                  .is_const = true,
                                                                  .initializer = value->as<Constant>()}));
}

Variable* BuiltinVariables::make_subgroup_mask(std::string_view name, Term (*formula)(Term own)) {
  Variable* invocation = find("gl_SubGroupInvocationARB");
  invocation->read = true;
  Variable* mask = add({.name = name, .type = basic_type(BaseType::uint64), .mode = Mode::global, .is_const = true});
  Emitter emit(shader_);
  const Term value = convert(formula(1 << Term{&emit, emit.ref(invocation)}), BaseType::uint64);
  shader_.global_initializers.append(emit.assign(emit.ref(mask), value.expr));
  return mask;
}

const Type* BuiltinVariables::find_structure(std::string_view name) const {
  const Row* row = find_row(environment_, name);
  if (!row || row->kind != Row::Kind::structure) return nullptr;
  const Qualifiers qualifiers{.precision = environment_.language.es ? Precision::high : Precision::none};
  std::vector<Field> fields;
  for (std::string_view groups = row->type; !groups.empty();) {
    std::string_view names = take_until(groups, ';');
    const Type* type = parse_type(take_until(names, ' '));
    while (!names.empty()) fields.push_back({take_until(names, ' '), type, qualifiers});
  }
  return struct_type(name, fields);
}

std::string_view BuiltinVariables::availability(std::string_view name) const {
  if (const Row* row = find_row(environment_, name)) return row->availability;
  // Of several rows, the one for this stage explains most.
  std::string_view found;
  for (const Row& row : rows) {
    if (row.name == name && (found.empty() || includes_stage(row.availability, environment_.stage)))
      found = row.availability;
  }
  return found;
}

void BuiltinVariables::for_each_name(FunctionRef<void(std::string_view)> visit) const {
  for (const Row& row : rows) {
    if (environment_.has(row.availability)) visit(row.name);
  }
}

const Type* BuiltinVariables::per_vertex_block() const {
  std::vector<Field> fields;
  for (const Row& row : rows) {
    if (row.mode == Mode::shader_out && is_in_per_vertex(row.builtin) &&
        is_available(row.availability, Stage::vertex, environment_.language, environment_.extensions, true)) {
      fields.push_back({.name = row.name, .type = parse_type(row.type), .builtin = row.builtin});
    }
  }
  return block_type("gl_PerVertex", fields);
}

int32_t BuiltinVariables::max_length(Builtin builtin) const {
  const Limits& limits = environment_.support.limits;
  return builtin == Builtin::tex_coord       ? limits.max_texture_coords
         : builtin == Builtin::clip_distance ? limits.max_clip_distances
         : builtin == Builtin::cull_distance ? limits.max_cull_distances
                                             : 0;
}

const Type* BuiltinVariables::parse_type(std::string_view text) const {
  const std::string_view name = take_until(text, '[');
  const Type* type = name == "gl_PerVertex"    ? per_vertex_block()
                     : name.starts_with("gl_") ? find_structure(name)
                                               : find_type_keyword(name)->type;
  if (text.empty()) return type;
  const std::string_view length = take_until(text, ']');
  if (length.starts_with("gl_"))
    return array_type(type, find_row(environment_, length)->value(environment_.support.limits));
  return array_type(type, length.empty() ? 0 : length[0] - '0');
}

}  // namespace lp::glsl
