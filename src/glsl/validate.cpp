#include "glsl/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "glsl/visit.h"

namespace lp::glsl {
namespace {

bool is_column(const Type* type) { return type->is_scalar() || type->is_vector(); }
bool is_index(const Type* type) { return type->is_scalar() && type->is_integer(); }

/// A node keeps an unsized type when its array is sized later.
bool refers_to(const Type* node, const Type* declared) {
  return node == declared || (node->is_unsized() && declared->is_array());
}

bool valid_product(const Type* result, const Type* a, const Type* b) {
  if (a->base != b->base || a->is_scalar() || b->is_scalar()) return false;
  if (a->is_vector()) return b->is_matrix() && a->rows == b->rows && result == basic_type(a->base, b->columns);
  return a->columns == b->rows && result == basic_type(a->base, a->rows, b->columns);
}

bool valid(const Operation& node) {
  const OpInfo& op = info(node.op);
  if (node.operands.size() != op.operands) return false;
  const Type* type = node.type;
  const Type* a = node.operands.front()->type;
  const Type* last = node.operands.back()->type;
  if (op.shape == OpShape::whole_compare) return a == last && !a->has_opaque && type == bool_type();
  if (!type->is_basic() || !a->is_basic() || !op.takes(last->base)) return false;
  switch (op.shape) {
    case OpShape::componentwise:
      return std::ranges::all_of(node.operands, [&](const Expr* operand) {
        return operand->type == type || operand->type == basic_type(type->base);
      });
    case OpShape::retype: return type != a && type == a->with_base(type->base);
    case OpShape::shift: return a == type && a->is_integer() && (last->is_scalar() || last->rows == a->rows);
    case OpShape::compare: return a == last && is_column(a) && type == bool_type(a->rows);
    case OpShape::reduce: return a == last && a->is_vector() && type == a->element;
    case OpShape::select:
      return (a == bool_type() || a == bool_type(type->rows)) && is_column(type) && node.operands[1]->type == type &&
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
    if (type->is_vector() ? !is_column(part->type) || part->type->base != type->base : part->type != type->element) {
      return false;
    }
    components += part->type->components;
  }
  return components == type->components;
}

bool valid(const Texture& node) {
  if (node.operands.size() != Texture::operand_count) return false;
  const auto type_of = [&](Texture::Operand which) {
    return node.operands[which] ? node.operands[which]->type : nullptr;
  };
  const auto absent_or = [&](Texture::Operand which, const Type* type) {
    return !type_of(which) || type_of(which) == type;
  };
  if (!type_of(Texture::sampler) || !type_of(Texture::sampler)->is_sampler()) return false;
  const SamplerShape shape = type_of(Texture::sampler)->sampler;
  if (node.op == TextureOp::size) return node.type->base == BaseType::int32 && absent_or(Texture::level, int_type());
  const BaseType base = node.op == TextureOp::fetch ? BaseType::int32 : BaseType::float32;
  const Type* gradient = node.op == TextureOp::gradient ? float_type(shape.dimensions()) : nullptr;
  const bool needs_level = node.op == TextureOp::bias || node.op == TextureOp::lod;
  return type_of(Texture::coordinate) == basic_type(base, shape.dimensions() + shape.arrayed) &&
         type_of(Texture::reference) == (shape.shadow ? float_type() : nullptr) &&
         absent_or(Texture::projector, float_type()) && absent_or(Texture::offset, int_type(shape.dimensions())) &&
         absent_or(Texture::level, basic_type(base)) && (!needs_level || type_of(Texture::level)) &&
         type_of(Texture::ddx) == gradient && type_of(Texture::ddy) == gradient &&
         node.type == basic_type(shape.result, 4);
}

bool valid(const Assign& assign) {
  const Expr* root = assign.target;
  while (root->as<Index>() || root->as<Member>()) root = root->operands[0];
  const Type* type = assign.target->type;
  return root->as<VariableRef>() && type == assign.value->type &&
         (!is_column(type) || (assign.write_mask != 0 && assign.write_mask >> type->rows == 0));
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
      case StatementKind::assign: return glsl::valid(statement.to<Assign>());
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
    }
    return false;
  }

  bool can_jump(const Jump& jump, Place place) const {
    switch (jump.jump) {
      case JumpKind::break_loop: return place != Place::plain;
      case JumpKind::continue_loop: return place == Place::loop_body;
      case JumpKind::return_from: return (jump.value ? jump.value->type : void_type()) == return_type_;
      default: return !jump.value;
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
        return is_column(base) && is_column(expr.type) && expr.type->base == base->base &&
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

std::string validate(const Shader& shader) { return Validator().run(shader); }

}  // namespace lp::glsl
