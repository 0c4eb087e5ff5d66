#include "glsl/builder.h"

#include <algorithm>
#include <array>

#include "glsl/fold.h"

namespace lp::glsl {
namespace {

constexpr uint8_t identity[] = {0, 1, 2, 3};

bool all_constant(std::span<Expr* const> operands) {
  return std::ranges::all_of(operands, [](const Expr* operand) { return operand->as<Constant>() != nullptr; });
}

}  // namespace

template <typename T>
T* Builder::make(const Type* type, std::span<Expr* const> operands) {
  T* node = arena_.make<T>();
  node->kind = T::node_kind;
  node->type = type;
  node->operands = arena_.copy(operands);
  for (const Expr* operand : operands) {
    if (operand) node->height = std::max<uint8_t>(node->height, operand->height + 1);
  }
  return node;
}

Constant* Builder::constant(const Type* type, std::span<const Scalar> values) {
  auto* node = make<Constant>(type);
  node->values = values;
  return node;
}

Constant* Builder::splat(const Type* type, double value) {
  const std::span<Scalar> values = arena_.raw_array<Scalar>(type->components);
  std::ranges::fill(values, make_scalar(type->base, value));
  return constant(type, values);
}

Expr* Builder::ref(Variable* variable) {
  auto* node = make<VariableRef>(variable->type);
  node->variable = variable;
  return node;
}

Expr* Builder::index(Expr* base, Expr* index) {
  const Type* type = base->type->element;
  if (const Constant* known = index->as<Constant>()) {
    const size_t position = std::min(known->values[0].u, base->type->element_count() - 1);
    if (base->type->is_vector()) return slice(base, position, 1);
    if (const Constant* whole = base->as<Constant>()) {
      return constant(type, whole->values.subspan(position * type->components, type->components));
    }
  }
  return make<Index>(type, std::array{base, index});
}

Expr* Builder::element(Expr* base, unsigned position) { return index(base, splat(int_type(), position)); }

Expr* Builder::member(Expr* base, unsigned field) {
  const std::span<const Field> fields = base->type->fields;
  const Type* type = fields[field].type;
  if (const Constant* whole = base->as<Constant>()) {
    size_t start = 0;
    for (const Field& earlier : fields.first(field)) start += earlier.type->components;
    return constant(type, whole->values.subspan(start, type->components));
  }
  auto* node = make<Member>(type, std::array{base});
  node->field = field;
  return node;
}

Expr* Builder::swizzle(Expr* base, std::span<const uint8_t> components) {
  const Type* type = basic_type(base->type->base, components.size());
  if (type == base->type && std::equal(components.begin(), components.end(), identity)) return base;
  if (const Constant* whole = base->as<Constant>()) {
    const std::span<Scalar> values = arena_.raw_array<Scalar>(components.size());
    std::ranges::transform(components, values.begin(), [&](uint8_t component) { return whole->values[component]; });
    return constant(type, values);
  }
  const Swizzle* inner = base->as<Swizzle>();
  auto* node = make<Swizzle>(type, std::array{inner ? inner->base() : base});
  std::ranges::transform(components, node->components,
                         [&](uint8_t component) { return inner ? inner->components[component] : component; });
  return node;
}

Expr* Builder::slice(Expr* base, unsigned first, unsigned count) {
  return swizzle(base, std::span(identity).subspan(first, count));
}

Expr* Builder::broadcast(Expr* value, unsigned rows) {
  constexpr uint8_t first[4] = {};
  return value->type->is_scalar() ? swizzle(value, std::span(first, rows)) : value;
}

Expr* Builder::construct(const Type* type, std::span<Expr* const> parts) {
  if (parts.size() == 1 && parts[0]->type == type) return parts[0];
  if (!all_constant(parts)) return make<Construct>(type, parts);
  const std::span<Scalar> values = arena_.raw_array<Scalar>(type->components);
  auto out = values.begin();
  for (const Expr* part : parts) out = std::ranges::copy(part->to<Constant>().values, out).out;
  return constant(type, values);
}

Expr* Builder::operation(Op op, const Type* type, std::span<Expr* const> operands) {
  if (all_constant(operands)) {
    const std::span<Scalar> values = arena_.raw_array<Scalar>(type->components);
    fold(op, type, operands, values);
    return constant(type, values);
  }
  auto* node = make<Operation>(type, operands);
  node->op = op;
  return node;
}

Expr* Builder::convert(Expr* value, BaseType base) {
  return value->type->base == base ? value : operation(Op::convert, value->type->with_base(base), {value});
}

Expr* Builder::logical_not(Expr* value) { return operation(Op::bit_not, value->type, {value}); }

Expr* Builder::texture(TextureOp op, const Type* type, std::span<Expr* const, Texture::operand_count> operands) {
  auto* node = make<Texture>(type, operands);
  node->op = op;
  return node;
}

Assign* Builder::assign(Expr* target, Expr* value, Location location) {
  auto* node = statement<Assign>(location);
  node->target = target;
  node->value = value;
  node->write_mask = target->type->is_vector() ? (1U << target->type->rows) - 1 : 1;
  return node;
}

Jump* Builder::jump(JumpKind kind, Location location) {
  auto* node = statement<Jump>(location);
  node->jump = kind;
  return node;
}

}  // namespace lp::glsl
