#include "glsl/print.h"

#include <fmt/core.h>

#include <unordered_map>

namespace lp::glsl {
namespace {

constexpr std::string_view mode_names[] = {"",     "",        "uniform ", "buffer ", "shared ", "in ",
                                           "out ", "system ", "",         "out ",    "inout "};
constexpr std::string_view texture_names[] = {"sample", "sample_bias", "sample_lod", "sample_gradient", "fetch",
                                              "size",   "gather",      "query_lod",  "levels",          "samples"};
constexpr std::string_view intrinsic_labels[] = {"", "", "sample: ", "", "other: "};
constexpr std::string_view texture_labels[] = {
    "", "", "reference: ", "projector: ", "offset: ", "level: ", "ddx: ", "ddy: "};
constexpr std::string_view jump_names[] = {"break", "continue", "return", "discard", "emit_vertex", "end_primitive"};

std::string print_scalar(BaseType base, Scalar value) {
  switch (base) {
    case BaseType::float32: return fmt::format("{:#}", value.f);
    case BaseType::float64: return fmt::format("{:#}lf", value.d);
    case BaseType::int32: return fmt::format("{}", value.i);
    case BaseType::uint32: return fmt::format("{}u", value.u);
    case BaseType::int64: return fmt::format("{}l", value.i64);
    case BaseType::uint64: return fmt::format("{}ul", value.u64);
    default: return value.u ? "true" : "false";
  }
}

class Printer {
 public:
  std::string text;

  void print(const Shader& shader) {
    text += fmt::format("// {} shader, {}\n", stage_name(shader.stage), shader.language.name());
    print_declarations(shader.globals);
    print(shader.global_initializers);
    for (const Function* function : shader.functions) print(*function);
  }

  void print(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::constant: return print_constant(expr.type, expr.to<Constant>().values.data());
      case ExprKind::variable: return print_name(*expr.to<VariableRef>().variable);
      case ExprKind::index:
        print(*expr.operands[0]);
        text += '[';
        print(*expr.operands[1]);
        text += ']';
        return;
      case ExprKind::member:
        print(*expr.operands[0]);
        print_field(*expr.operands[0]->type, expr.to<Member>().field);
        return;
      case ExprKind::swizzle:
        print(*expr.operands[0]);
        text += '.';
        for (const uint8_t component : std::span(expr.to<Swizzle>().components, expr.type->rows))
          text += "xyzw"[component];
        return;
      case ExprKind::construct: return print_call(expr.type->name, expr.operands);
      case ExprKind::operation: {
        const Op op = expr.to<Operation>().op;
        if (expr.to<Operation>().precise) text += "precise ";
        return print_call(op == Op::convert ? expr.type->name : info(op).name, expr.operands);
      }
      case ExprKind::texture:
        return print_call(texture_names[static_cast<unsigned>(expr.to<Texture>().op)], expr.operands, texture_labels);
    }
  }

 private:
  void start_line() { text.append(2 * depth_, ' '); }

  /// Temporaries are numbered, and so are later variables of one name.
  void print_name(const Variable& variable) {
    const auto [entry, added] = numbers_.try_emplace(&variable);
    if (added) entry->second = uses_[variable.name]++;
    text += variable.name;
    if (variable.name.empty() || entry->second != 0) text += fmt::format("%{}", entry->second);
  }

  void print_field(const Type& record, uint32_t field) {
    const std::string_view name = record.fields[field].name;
    text += name.empty() ? fmt::format(".{}", field) : fmt::format(".{}", name);
  }

  void print_constant(const Type* type, const Scalar* values) {
    if (type->is_scalar()) {
      text += print_scalar(type->base, *values);
      return;
    }
    text += fmt::format("{}(", type->name);
    for (size_t index = 0; index < type->part_count(); ++index) {
      const Type* part = type->part(index);
      if (index != 0) text += ", ";
      print_constant(part, values);
      values += part->components;
    }
    text += ')';
  }

  void print_call(std::string_view name, std::span<Expr* const> operands,
                  std::span<const std::string_view> labels = {}) {
    text += fmt::format("{}(", name);
    for (size_t index = 0; index < operands.size(); ++index) {
      if (!operands[index]) continue;
      if (!text.ends_with('(')) text += ", ";
      if (!labels.empty()) text += labels[index];
      print(*operands[index]);
    }
    text += ')';
  }

  void print_declaration(const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    if (qualifiers.location >= 0) text += fmt::format("layout(location = {}) ", qualifiers.location);
    if (qualifiers.binding >= 0) text += fmt::format("layout(binding = {}) ", qualifiers.binding);
    if (qualifiers.invariant) text += "invariant ";
    if (qualifiers.interpolation == Interpolation::flat) text += "flat ";
    if (qualifiers.interpolation == Interpolation::noperspective) text += "noperspective ";
    if (qualifiers.sampling == Sampling::centroid) text += "centroid ";
    if (qualifiers.sampling == Sampling::sample) text += "sample ";
    if (qualifiers.patch) text += "patch ";
    text += fmt::format("{}{} ", mode_names[static_cast<unsigned>(variable.mode)], variable.type->name);
    if (variable.block_member >= 0) text += fmt::format("{}::", variable.block->name);
    print_name(variable);
    if (variable.slot >= 0) text += fmt::format(" @{}.{}", variable.slot, "xyzw"[variable.component]);
    if (variable.initializer) {
      text += " = ";
      print(*variable.initializer);
    }
  }

  void print_declarations(std::span<Variable* const> variables) {
    for (const Variable* variable : variables) {
      start_line();
      print_declaration(*variable);
      text += '\n';
    }
  }

  void print(const Function& function) {
    text += fmt::format("{} {}(", function.return_type->name, function.name);
    for (const Variable* parameter : function.parameters) {
      if (parameter != function.parameters.front()) text += ", ";
      print_declaration(*parameter);
    }
    text += ')';
    if (function.defined) print_braced(function.body, function.locals);
    text += '\n';
  }

  void print_braced(const Block& block, std::span<Variable* const> locals = {}) {
    text += " {\n";
    ++depth_;
    print_declarations(locals);
    print(block);
    --depth_;
    start_line();
    text += '}';
  }

  void print(const Block& block) {
    for (const Statement& statement : block) {
      start_line();
      switch (statement.kind) {
        case StatementKind::assign: print(statement.to<Assign>()); break;
        case StatementKind::call: print(statement.to<Call>()); break;
        case StatementKind::branch: print(statement.to<If>()); break;
        case StatementKind::loop: print(statement.to<Loop>()); break;
        case StatementKind::jump: print(statement.to<Jump>()); break;
        case StatementKind::intrinsic: print(statement.to<Intrinsic>()); break;
      }
      text += '\n';
    }
  }

  void print(const Assign& assign) {
    print(*assign.target);
    const Type* type = assign.target->type;
    if (type->is_vector() && assign.write_mask != (1U << type->rows) - 1) {
      text += '.';
      for (const unsigned component : SetBits(assign.write_mask)) text += "xyzw"[component];
    }
    text += " = ";
    print(*assign.value);
  }

  void print_result(const Variable* result) {
    if (!result) return;
    print_name(*result);
    text += " = ";
  }

  void print(const Intrinsic& intrinsic) {
    print_result(intrinsic.result);
    print_call(name_of(intrinsic.op), intrinsic.operands, intrinsic_labels);
  }

  void print(const Call& call) {
    print_result(call.result);
    text += "call ";
    print_call(call.callee->name, call.arguments);
  }

  void print(const If& branch) {
    text += "if ";
    print(*branch.condition);
    print_braced(branch.then_block);
    if (branch.else_block.empty()) return;
    text += " else";
    print_braced(branch.else_block);
  }

  void print(const Loop& loop) {
    text += "loop";
    print_braced(loop.body);
    if (loop.step.empty()) return;
    text += " step";
    print_braced(loop.step);
  }

  void print(const Jump& jump) {
    text += jump_names[static_cast<unsigned>(jump.jump)];
    if (!jump.value) return;
    text += ' ';
    print(*jump.value);
  }

  size_t depth_ = 0;
  std::unordered_map<const Variable*, unsigned> numbers_;
  std::unordered_map<std::string_view, unsigned> uses_;
};

}  // namespace

std::string print(const Shader& shader) {
  Printer printer;
  printer.print(shader);
  return std::move(printer.text);
}

std::string print(const Expr& expr) {
  Printer printer;
  printer.print(expr);
  return std::move(printer.text);
}

}  // namespace lp::glsl
