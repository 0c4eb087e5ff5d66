#include "glsl/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_set>

#include "glsl/shapes.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

bool is_index(const Type* type) { return type == int_type() || type == uint_type(); }

/// A node keeps an unsized type when its array is sized later.
bool refers_to(const Type* node, const Type* declared) {
  return node == declared || (node->is_unsized() && declared->is_array());
}

bool valid_product(const Type* result, const Type* a, const Type* b) {
  if (a->base != b->base || a->is_scalar() || b->is_scalar()) return false;
  if (a->is_vector()) return b->is_matrix() && a->rows == b->rows && result == basic_type(a->base, b->columns);
  return a->columns == b->rows && result == basic_type(a->base, a->rows, b->columns);
}

/// A variable under any number of Index and Member nodes.
bool is_place(const Expr* expr) {
  while (expr->as<Index>() || expr->as<Member>()) expr = expr->operands[0];
  return expr->as<VariableRef>() != nullptr;
}

bool valid_retype(Op op, const Type* result, const Type* a) {
  if (!a->is_column() && !(op == Op::convert && result->is_floating())) return false;
  switch (op) {
    case Op::convert: return result != a && result == a->with_base(result->base);
    case Op::bitcast:
      return result != a && result == a->with_base(result->base) && result->is_numeric() &&
             result->is_64bit() == a->is_64bit();
    case Op::pack_half: return result == uint_type(a->rows);
    case Op::unpack_half: return result == float_type(a->rows);
    default: return result == int_type(a->rows);
  }
}

bool valid_interpolation(const Operation& node) {
  const Type* where = node.op == Op::interpolate_at_sample ? int_type() : float_type(2);
  return is_place(node.operands[0]) && node.operands[0]->type == node.type &&
         node.type == float_type(std::max<unsigned>(node.type->rows, 1)) &&
         (node.operands.size() == 1 || node.operands[1]->type == where);
}

const Type* type_of(const Expr* expr) { return expr ? expr->type : nullptr; }

bool valid_query(const Texture& node, const Type* resource) {
  const SamplerShape shape = resource->sampler;
  const Type* level = type_of(node.operands[Texture::level]);
  switch (node.op) {
    case TextureOp::size: return node.type == int_type(size_component_count(shape)) && (!level || level == int_type());
    case TextureOp::query_lod:
      return resource->is_sampler() && node.type == float_type(2) &&
             type_of(node.operands[Texture::coordinate]) == float_type(shape.dimensions());
    default: return node.type == int_type() && (resource->is_sampler() || node.op == TextureOp::samples);
  }
}

bool is_sound(const Assign& assign) {
  const Type* type = assign.target->type;
  return is_place(assign.target) && type == assign.value->type &&
         (!type->is_column() || (assign.write_mask != 0 && assign.write_mask >> type->rows == 0));
}

/// The types of the operands of an intrinsic, and then that of its result.
using Signature = std::array<const Type*, Intrinsic::operand_count + 1>;

std::optional<Signature> access_signature(const Intrinsic& node) {
  const Expr* target = node.operands[Intrinsic::target];
  if (!target || !is_place(target->as<Swizzle>() ? target->operands[0] : target)) return std::nullopt;
  const Type* type = target->type;
  const Type* data = type->is_counter() ? uint_type() : type;
  Signature signature{type};
  if (type->is_image()) {
    if (coordinate_count(type->sampler) > 4) return std::nullopt;
    data = basic_type(type->sampler.result, node.is_atomic() ? 1 : 4);
    signature[Intrinsic::coordinate] = int_type(image_coordinate_count(type->sampler));
    if (is_multisampled(type->sampler)) signature[Intrinsic::sample] = int_type();
  } else if (type->is_counter()) {
    if (node.op == IntrinsicOp::store) return std::nullopt;
  } else {
    const Mode mode = root_variable(target)->mode;
    if (!node.is_atomic() || (mode != Mode::buffer && mode != Mode::shared) ||
        !(is_index(type) || type == float_type()))
      return std::nullopt;
  }
  if (data->is_floating() && node.op >= IntrinsicOp::atomic_and && node.op <= IntrinsicOp::atomic_xor)
    return std::nullopt;
  if (node.op != IntrinsicOp::load) signature[Intrinsic::value] = data;
  if (node.op == IntrinsicOp::atomic_compare_exchange) signature[Intrinsic::other] = data;
  if (node.op != IntrinsicOp::store) signature.back() = data;
  return signature;
}

std::optional<Signature> signature_of(const Intrinsic& node) {
  const Type* value = type_of(node.operands[Intrinsic::value]);
  switch (node.op) {
    case IntrinsicOp::barrier:
    case IntrinsicOp::memory_barrier: return Signature{};
    case IntrinsicOp::clock: return Signature{nullptr, nullptr, nullptr, nullptr, nullptr, uint_type(2)};
    case IntrinsicOp::ballot: return Signature{nullptr, nullptr, nullptr, bool_type(), nullptr, uint_type()};
    case IntrinsicOp::read_invocation:
    case IntrinsicOp::read_first_invocation: {
      if (!value || !value->is_column() || value->is_64bit()) return std::nullopt;
      const Type* invocation = node.op == IntrinsicOp::read_invocation ? uint_type() : nullptr;
      return Signature{nullptr, nullptr, nullptr, value, invocation, value};
    }
    default: return access_signature(node);
  }
}

bool is_sound(const Intrinsic& node) {
  if (node.operands.size() != Intrinsic::operand_count) return false;
  Signature actual{};
  std::ranges::transform(node.operands, actual.begin(), type_of);
  if (node.result) actual.back() = node.result->type;
  return signature_of(node) == actual;
}

class Validator {
 public:
  std::string run(const Shader& shader) {
    variables_.insert(shader.globals.begin(), shader.globals.end());
    functions_.insert(shader.functions.begin(), shader.functions.end());
    for (const Variable* global : shader.globals) {
      if (global->initializer && !(global->initializer->type == global->type && valid(*global->initializer))) {
        return fmt::format("the initializer of `{}` does not fit it", global->name);
      }
    }
    check(shader.global_initializers, Place::plain);
    for (const Function* function : shader.functions) check(*function);
    return problem_;
  }

 private:
  enum class Place { plain, loop_body, loop_step };

  void fail(const Statement& statement, std::string_view what) {
    if (problem_.empty()) problem_ = fmt::format("line {}: malformed {}", statement.location.line, what);
  }

  void check(const Function& function) {
    return_type_ = function.return_type;
    for (const auto& owned : {function.parameters, function.locals}) variables_.insert(owned.begin(), owned.end());
    check(function.body, Place::plain);
    for (const auto& owned : {function.parameters, function.locals}) {
      for (const Variable* variable : owned) variables_.erase(variable);
    }
  }

  void check(const Block& block, Place place) {
    for (Statement& statement : block) {
      for_each_root(statement, [&](Expr*& root) {
        for_each_expr(root, [&](Expr*& expr) {
          if (!valid(*expr)) fail(statement, fmt::format("expression of type {}", expr->type->name));
        });
      });
      if (!statement.next && &statement != block.last) fail(statement, "end of a block");
      if (!valid(statement, place)) fail(statement, "statement");
    }
  }

  bool valid(const Statement& statement, Place place) {
    switch (statement.kind) {
      case StatementKind::assign: return is_sound(statement.to<Assign>());
      case StatementKind::call: return valid(statement.to<Call>());
      case StatementKind::branch:
        check(statement.to<If>().then_block, place);
        check(statement.to<If>().else_block, place);
        return statement.to<If>().condition->type == bool_type();
      case StatementKind::loop:
        check(statement.to<Loop>().body, Place::loop_body);
        check(statement.to<Loop>().step, Place::loop_step);
        return true;
      case StatementKind::jump: return can_jump(statement.to<Jump>(), place);
      case StatementKind::intrinsic: {
        const auto& intrinsic = statement.to<Intrinsic>();
        return (!intrinsic.result || variables_.contains(intrinsic.result)) && is_sound(intrinsic);
      }
    }
    return false;
  }

  bool can_jump(const Jump& jump, Place place) const {
    switch (jump.jump) {
      case JumpKind::break_loop: return place != Place::plain;
      case JumpKind::continue_loop: return place == Place::loop_body;
      case JumpKind::return_from: return (jump.value ? jump.value->type : void_type()) == return_type_;
      case JumpKind::discard: return !jump.value;
      default: return !jump.value || (jump.value->as<Constant>() && is_index(jump.value->type));
    }
  }

  bool valid(const Call& call) const {
    const auto fits = [](const Expr* argument, const Variable* parameter) {
      return argument->type == parameter->type &&
             (parameter->mode == Mode::parameter_in || argument->as<VariableRef>());
    };
    return functions_.contains(call.callee) && std::ranges::equal(call.arguments, call.callee->parameters, fits) &&
           (call.result ? variables_.contains(call.result) && call.result->type == call.callee->return_type
                        : call.callee->return_type->is_void());
  }

  bool valid(const Expr& expr) const {
    if (expr.height > max_expression_height || expr.type->contains(BaseType::error)) return false;
    const Type* base = expr.operands.empty() || !expr.operands[0] ? void_type() : expr.operands[0]->type;
    switch (expr.kind) {
      case ExprKind::constant: return expr.to<Constant>().values.size() == expr.type->components;
      case ExprKind::variable: {
        const Variable* variable = expr.to<VariableRef>().variable;
        return variables_.contains(variable) && refers_to(expr.type, variable->type);
      }
      case ExprKind::index:
        return expr.operands.size() == 2 && expr.type == base->element && is_index(expr.operands[1]->type);
      case ExprKind::member: {
        const uint32_t field = expr.to<Member>().field;
        return field < base->fields.size() && expr.type == base->fields[field].type;
      }
      case ExprKind::swizzle:
        return base->is_column() && expr.type->is_column() && expr.type->base == base->base &&
               std::ranges::max(std::span(expr.to<Swizzle>().components, expr.type->rows)) < base->rows;
      case ExprKind::construct: return glsl::valid(expr.to<Construct>());
      case ExprKind::operation: return glsl::valid(expr.to<Operation>());
      case ExprKind::texture: return glsl::valid(expr.to<Texture>());
    }
    return false;
  }

  std::unordered_set<const Variable*> variables_;
  std::unordered_set<const Function*> functions_;
  const Type* return_type_ = nullptr;
  std::string problem_;
};

}  // namespace

bool valid(const Operation& node) {
  const OpInfo& op = info(node.op);
  if (node.operands.size() != op.operands) return false;
  const Type* type = node.type;
  const Type* a = node.operands.front()->type;
  const Type* last = node.operands.back()->type;
  if (op.shape == OpShape::whole_compare) return a == last && !a->has_opaque && type == bool_type();
  if (op.shape == OpShape::interpolate) return valid_interpolation(node);
  if (op.shape == OpShape::length) return a->is_array() && type == int_type() && is_place(node.operands[0]);
  if (!type->is_basic() || !a->is_basic() || !op.takes(last->base)) return false;
  switch (op.shape) {
    case OpShape::componentwise:
      if (node.op == Op::cross) return a == type && last == type && type->is_vector() && type->rows == 3;
      return std::ranges::all_of(node.operands, [&](const Expr* operand) {
        return operand->type == type || operand->type == basic_type(type->base);
      });
    case OpShape::retype: return valid_retype(node.op, type, a);
    case OpShape::regroup:
      return node.op == Op::pack_64 ? a == uint_type(2) && type->is_scalar() && type->is_64bit()
                                    : a->is_scalar() && type == uint_type(2);
    case OpShape::shift:
      return a == type && a->is_integer() && !last->is_64bit() && (last->is_scalar() || last->rows == a->rows);
    case OpShape::compare: return a == last && a->is_column() && type == bool_type(a->rows);
    case OpShape::reduce: return a == last && a->is_vector() && type == a->element;
    case OpShape::select:
      return (a == bool_type() || a == bool_type(type->rows)) && type->is_column() && node.operands[1]->type == type &&
             last == type;
    default: return valid_product(type, a, last);
  }
}

bool valid(const Construct& node) {
  const Type* type = node.type;
  if (type->is_struct()) return std::ranges::equal(node.operands, type->fields, {}, &Expr::type, &Field::type);
  if (!type->element) return false;
  uint64_t components = 0;
  for (const Expr* part : node.operands) {
    if (type->is_vector() ? !part->type->is_column() || part->type->base != type->base : part->type != type->element) {
      return false;
    }
    components += part->type->components;
  }
  return components == type->components;
}

bool valid(const Texture& node) {
  if (node.operands.size() != Texture::operand_count) return false;
  const auto operand = [&](Texture::Operand which) { return type_of(node.operands[which]); };
  const auto absent_or = [&](Texture::Operand which, const Type* type) {
    return !operand(which) || operand(which) == type;
  };
  const Type* resource = operand(Texture::sampler);
  if (!resource || !(resource->is_sampler() || resource->is_image()) || coordinate_count(resource->sampler) > 4)
    return false;
  if (node.op == TextureOp::size || node.op > TextureOp::gather) return valid_query(node, resource);
  const SamplerShape shape = resource->sampler;
  const BaseType base = node.op == TextureOp::fetch ? BaseType::int32 : BaseType::float32;
  const Type* gradient = node.op == TextureOp::gradient ? float_type(shape.dimensions()) : nullptr;
  const Expr* level = node.operands[Texture::level];
  const bool level_fits =
      node.op != TextureOp::gather ? absent_or(Texture::level, basic_type(base)) &&
                                         (level || (node.op != TextureOp::bias && node.op != TextureOp::lod))
      : shape.shadow
          ? !level
          : level && level->as<Constant>() && level->type == int_type() && level->to<Constant>().values[0].u < 4;
  return resource->is_sampler() && operand(Texture::coordinate) == basic_type(base, coordinate_count(shape)) &&
         operand(Texture::reference) == (shape.shadow ? float_type() : nullptr) &&
         absent_or(Texture::projector, float_type()) && absent_or(Texture::offset, int_type(shape.dimensions())) &&
         level_fits && operand(Texture::ddx) == gradient && operand(Texture::ddy) == gradient &&
         node.type == basic_type(shape.result, 4);
}

std::string validate(const Shader& shader) { return Validator().run(shader); }

}  // namespace lp::glsl
