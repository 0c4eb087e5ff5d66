#include "glsl/spirv/reader.h"

#include <algorithm>

#include "glsl/bounds.h"
#include "glsl/validate.h"

namespace lp::glsl::spirv {
namespace {

bool is_open_ended(const Type* type) {
  return type->is_unsized() || (!type->fields.empty() && type->fields.back().type->is_unsized());
}

}  // namespace

bool is_storable(const Type* type) {
  return !type->is_void() && !type->has_opaque && !is_open_ended(type) && !is_open_ended(type->without_arrays());
}

Reader::Reader(const Module& module, Stage stage, Shader& shader)
    : module(module), shader(shader), environment(stage, support), builtins(environment, shader), emit(shader) {
  shader.stage = stage;
  shader.language = environment.language = {.version = 460, .compatibility = false};
  environment.extensions = ExtensionSet::all();
}

void Reader::define(Id id, const Meaning& meaning) {
  const auto [entry, is_new] = meanings_.try_emplace(id, meaning);
  require(is_new || std::holds_alternative<LaterVariable>(entry->second), "an id is defined twice");
  entry->second = meaning;
}

Meaning& Reader::meaning_of(Id id) {
  const auto found = meanings_.find(id);
  require(found != meanings_.end(), "an id is used before it is defined");
  return found->second;
}

uint32_t Reader::literal(Id id) {
  const Constant* known = value(id)->as<Constant>();
  require(known && known->type->is_scalar() && known->type->is_integer(), "an operand must be an integer constant");
  return static_cast<uint32_t>(std::min<uint64_t>(known->values[0].bits, UINT32_MAX));
}

void Reader::set_result(const Instruction& instruction, Expr* value) {
  require(value, "it gives nothing");
  const Type* declared = type(instruction[0]);
  // Whether a sampler compares depths follows from its lookups, and so may differ from what its type says.
  if (!value->type->without_arrays()->is_sampler() || !declared->without_arrays()->is_sampler())
    value = fit(value, declared);
  if (auto* last = value->as<Operation>()) last->precise = module.has({instruction[1]}, spv::Decoration::NoContraction);
  const bool is_stable = value->as<Constant>() || value->type->has_opaque;
  define(instruction[1], Value{is_stable ? value : emit.copy(value)});
}

Expr* Reader::operation(Op op, const Type* type, std::initializer_list<Expr*> operands) {
  Expr* list[3] = {};
  std::ranges::copy(operands, list);
  const Operation node{{.kind = ExprKind::operation, .type = type, .operands = {list, operands.size()}}, op};
  require(valid(node), "the types of the operands do not fit");
  return emit.operation(op, type, operands);
}

Expr* Reader::construct(const Type* type, std::span<Expr*> parts) {
  const Construct node{{.kind = ExprKind::construct, .type = type, .operands = parts}};
  require(is_storable(type) && valid(node), "the parts do not make the type");
  spend(type->components);
  return emit.construct(type, parts);
}

Expr* Reader::part(Expr* whole, uint32_t position) {
  const Type* type = whole->type;
  require(type->is_unsized() ? position <= INT32_MAX : position < type->part_count(), "an index is out of range");
  if (type->element) return emit.element(whole, position);
  if (whole->as<Constant>()) spend(position);
  return emit.member(whole, position);
}

Expr* Reader::part(Expr* whole, Expr* position) {
  const Type* type = whole->type;
  require(position->type->is_scalar() && position->type->is_integer(), "an index must be an integer");
  position = emit.convert(position, BaseType::int32);
  const Constant* known = position->as<Constant>();
  if (!known) {
    require(type->element, "the index of a member must be a constant");
    return emit.index(whole, position);
  }
  // A specialisation can leave an index out of range in code that never runs.
  const uint32_t last = type->is_unsized() || !type->element ? INT32_MAX : type->element_count() - 1;
  return part(whole, std::min(known->values[0].u, last));
}

Expr* Reader::leading(Id id, unsigned count) {
  Expr* whole = value(id);
  require(whole->type->is_column() && count <= whole->type->rows, "an operand has too few components");
  Expr* result = emit.slice(whole, 0, count);
  return result->type->is_integer() ? emit.convert(result, BaseType::int32) : result;
}

Expr* Reader::fit(Expr* value, const Type* type) {
  const Type* given = value->type;
  if (given == type) return value;
  if (given->is_integer() && type->is_integer() && given->rows == type->rows && given->is_64bit() == type->is_64bit())
    return emit.convert(value, type->base);
  require(!given->is_basic() && !type->is_basic() && is_storable(given) && is_storable(type) &&
              given->part_count() == type->part_count(),
          "a value has the wrong type");
  std::vector<Expr*> parts;
  for (uint32_t i = 0; i < type->part_count(); ++i) parts.push_back(fit(part(value, i), type->part(i)));
  return construct(type, parts);
}

Expr* Reader::zero(const Type* type) {
  require(is_storable(type), "the type has no values");
  spend(type->components);
  return emit.constant(type, shader.arena.array<Scalar>(type->components));
}

Expr* Reader::with_sign(Expr* value, bool is_signed) {
  require(value->type->is_integer(), "an operand must be an integer");
  if (value->type->is_64bit()) return emit.convert(value, is_signed ? BaseType::int64 : BaseType::uint64);
  return emit.convert(value, is_signed ? BaseType::int32 : BaseType::uint32);
}

void Reader::spend(size_t steps) {
  steps_ += steps;
  require(steps_ <= max_shader_bytes / sizeof(Scalar) && shader.arena.bytes_used() <= max_shader_bytes,
          "the shader is too large");
}

}  // namespace lp::glsl::spirv
