#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "glsl/store/schema.h"
#include "glsl/store/serialize.h"
#include "util/bytes.h"

namespace lp::glsl {
namespace {

template <typename T>
bool is_default(const T& value, const T& standard) {
  if constexpr (Record<T>) {
    return std::apply([&](auto... member) { return (is_default(value.*member, standard.*member) && ...); }, schema<T>);
  } else if constexpr (
      requires { value.empty(); } && !requires { std::tuple_size<T>::value; }) {
    return value.empty();
  } else {
    return value == standard;
  }
}

class Writer {
 public:
  std::string run(const Program& program) {
    put(program);
    for (const auto& stage : program.stages) {
      put(stage != nullptr);
      if (!stage) continue;
      put(*stage);
      put_shader(stage->shader);
    }
    return out_.take();
  }

 private:
  template <typename T>
  void put(const T& value) {
    if constexpr (Record<T>) {
      put_record(value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      out_.text(value);
    } else if constexpr (requires { value.size(); }) {
      out_.number(value.size());
      for (const auto& element : value) put(element);
    } else if constexpr (requires { value.bits(); }) {
      out_.number(value.bits());
    } else if constexpr (std::is_signed_v<T>) {
      out_.signed_number(value);
    } else {
      out_.number(static_cast<uint64_t>(value));
    }
  }

  template <typename T>
  void put_record(const T& value) {
    static const T& standard = *new T{};  // Programs link in their exit handlers.
    uint64_t present = 0;
    uint64_t bit = 1;
    const auto note = [&](auto member) { present |= is_default(value.*member, standard.*member) ? 0 : bit; };
    std::apply([&](auto... member) { ((note(member), bit <<= 1), ...); }, schema<T>);
    out_.number(present);
    std::apply([&](auto... member) { ((present & 1 ? put(value.*member) : void(), present >>= 1), ...); }, schema<T>);
  }

  void put(const ExtensionSet& extensions) {
    std::vector<Extension> members;
    for (const ExtensionInfo& extension : extension_table) {
      if (extensions.has(extension.id)) members.push_back(extension.id);
    }
    put(members);
  }

  /// Without the zeros at its end.
  void put(const UniformSlot& slot) {
    size_t count = slot.size();
    while (count > 0 && slot[count - 1] == 0) --count;
    put(std::span(slot).first(count));
  }

  /// Its number among the types so far, from 1; or 0 and its definition.
  void put(const Type* type) {
    if (const auto found = types_.find(type); found != types_.end()) return put(found->second);
    put(0U);
    put(type->base);
    switch (type->base) {
      case BaseType::float32:
      case BaseType::float64:
      case BaseType::int32:
      case BaseType::uint32:
      case BaseType::int64:
      case BaseType::uint64:
      case BaseType::boolean: put_all(type->rows, type->columns); break;
      case BaseType::sampler:
      case BaseType::image: put(type->sampler); break;
      case BaseType::structure:
      case BaseType::block: put_all(type->name, type->fields); break;
      case BaseType::array: put_all(type->element, type->length, type->stride); break;
      case BaseType::counter:
      case BaseType::none:
      case BaseType::error: break;
    }
    types_.emplace(type, types_.size() + 1);
  }

  template <typename... T>
  void put_all(const T&... values) {
    (put(values), ...);
  }

  /// A declaration.
  void put(Variable* variable) { put(*variable); }

  /// Variables are numbered from 1: the globals, then the parameters and locals of the function at hand.
  void number(std::span<Variable* const> variables, size_t& count) {
    for (const Variable* variable : variables) variables_[variable] = ++count;
  }

  void put_reference(const Variable* variable) { put(variable ? variables_.at(variable) : 0); }

  void put_shader(const Shader& shader) {
    put_all(shader, shader.globals, shader.functions.size());
    for (size_t i = 0; const Function* function : shader.functions) {
      put(*function);
      functions_[function] = i++;
    }
    size_t globals = 0;
    number(shader.globals, globals);
    put(shader.global_initializers);
    for (const Function* function : shader.functions) {
      size_t count = globals;
      number(function->parameters, count);
      number(function->locals, count);
      put_all(function->locals, function->body);
    }
  }

  void put(const Constant* constant) {
    put(constant->type);
    if (constant->values.size() > max_inline_scalars) {
      const auto [entry, is_new] = tables_.try_emplace({constant->values.data(), constant->type}, tables_.size() + 1);
      put(is_new ? 0 : entry->second);
      if (!is_new) return;
    }
    for (const Scalar value : constant->values) put(stored_bits(constant->type, value.bits));
  }

  /// Its kind plus 1, or 0 for none. What the reader can work out is left out: heights, and the types of references.
  void put(Expr* expr) {
    put(expr ? static_cast<unsigned>(expr->kind) + 1 : 0);
    if (!expr) return;
    switch (expr->kind) {
      case ExprKind::constant: return put(&std::as_const(*expr).to<Constant>());
      case ExprKind::variable: return put_reference(expr->to<VariableRef>().variable);
      case ExprKind::index: break;
      case ExprKind::member: put(expr->to<Member>().field); break;
      case ExprKind::swizzle: {
        const auto& [x, y, z, w] = expr->to<Swizzle>().components;
        put_all(expr->type, static_cast<uint8_t>(x | y << 2 | z << 4 | w << 6));
        break;
      }
      case ExprKind::construct: put_all(expr->type, expr->operands.size()); break;
      case ExprKind::operation: put_all(expr->type, expr->to<Operation>().op, expr->to<Operation>().precise); break;
      case ExprKind::texture: put_all(expr->type, expr->to<Texture>().op); break;
    }
    for (Expr* operand : expr->operands) put(operand);
  }

  /// Each statement starts with its kind plus 1, and 0 ends the block.
  void put(const Block& block) {
    for (const Statement& statement : block) {
      const auto [line, string, column] = statement.location;
      put_all(static_cast<unsigned>(statement.kind) + 1, static_cast<int32_t>(line - std::exchange(line_, line)),
              string, column);
      put_contents(statement);
    }
    put(0U);
  }

  void put_contents(const Statement& statement) {
    switch (statement.kind) {
      case StatementKind::assign: {
        const auto& assign = statement.to<Assign>();
        return put_all(assign.target, assign.value, assign.write_mask);
      }
      case StatementKind::call: {
        const auto& call = statement.to<Call>();
        put_all(functions_.at(call.callee), call.arguments);
        return put_reference(call.result);
      }
      case StatementKind::branch: {
        const auto& branch = statement.to<If>();
        return put_all(branch.condition, branch.then_block, branch.else_block);
      }
      case StatementKind::loop: return put_all(statement.to<Loop>().body, statement.to<Loop>().step);
      case StatementKind::jump: return put_all(statement.to<Jump>().jump, statement.to<Jump>().value);
      case StatementKind::intrinsic: {
        const auto& intrinsic = statement.to<Intrinsic>();
        put(intrinsic.op);
        for (Expr* operand : intrinsic.operands) put(operand);
        return put_reference(intrinsic.result);
      }
    }
  }

  ByteWriter out_;
  std::unordered_map<const Type*, size_t> types_;
  std::unordered_map<const Variable*, size_t> variables_;
  std::unordered_map<const Function*, size_t> functions_;
  std::map<std::pair<const Scalar*, const Type*>, size_t> tables_;
  uint32_t line_ = 0;
};

}  // namespace

std::string serialize(const Program& program) { return Writer().run(program); }

}  // namespace lp::glsl
