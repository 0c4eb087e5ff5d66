#include "glsl/builtins/memory.h"

#include <array>
#include <vector>

#include "glsl/builtins/availability.h"
#include "glsl/builtins/types.h"
#include "glsl/shapes.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

using Operands = std::array<Expr*, Intrinsic::operand_count>;

void list_for_image(const Type* image, std::string_view words, SignatureSink add) {
  const SamplerShape shape = image->sampler;
  std::vector<Parameter> parameters{{image}};
  while (!words.empty()) {
    const std::string_view word = take_until(words, ' ');
    if (word == "MS") {
      if (!is_multisampled(shape)) return;
    } else if (word == "P") {
      parameters.push_back({int_type(image_coordinate_count(shape))});
      if (is_multisampled(shape)) parameters.push_back({int_type()});
    } else {
      parameters.push_back({basic_type(shape.result, word == "V" ? 4 : 1)});
    }
  }
  add(parameters, false);
}

/// The comparand, if there is one, comes before the value.
void take_data(Operands& operands, std::span<Expr*> data) {
  if (!data.empty()) operands[Intrinsic::value] = data.back();
  if (data.size() == 2) operands[Intrinsic::other] = data.front();
}

void check_access(const BuiltinCall& call, IntrinsicOp op) {
  const uint8_t qualifiers = memory_qualifiers(call.arguments[0]);
  if (op != IntrinsicOp::load && qualifiers & memory::readonly) {
    call.environment.error(call.location, "this function writes, but its argument is `readonly`");
  } else if (op != IntrinsicOp::store && qualifiers & memory::writeonly) {
    call.environment.error(call.location, "this function reads, but its argument is `writeonly`");
  }
}

/// GLSL 4.60 and GLSL ES 3.20, 8.12.
void check_atomic_format(const BuiltinCall& call) {
  const Variable* image = root_variable(call.arguments[0]);
  const ImageFormat format = image ? image->qualifiers.format : ImageFormat::none;
  if (format != ImageFormat::none && !is_one_word(format) && !call.environment.support.from_binary)
    call.environment.error(call.location, "an atomic function needs an image with one 32-bit component");
}

Term query_image(const BuiltinCall& call, TextureOp op, unsigned components) {
  const std::array<Expr*, Texture::operand_count> operands{call.arguments[0]};
  return {&call.emit, call.emit.texture(op, int_type(components), operands)};
}

bool is_interpolant(const BuiltinCall& call) {
  const Expr* place = call.arguments[0];
  for (; place->is_selection(); place = place->operands[0]) {
    if (place->operands[0]->type->is_struct() && call.environment.language.es) return false;
  }
  const VariableRef* root = place->as<VariableRef>();
  return root && root->variable->mode == Mode::shader_in;
}

/// Components are chosen after the whole vector has been interpolated.
Expr* interpolated(Emitter& emit, Op op, Expr* place, Expr* where) {
  if (const Swizzle* part = place->as<Swizzle>())
    return emit.swizzle(interpolated(emit, op, part->base(), where), std::span(part->components, part->type->rows));
  if (const Index* part = place->as<Index>(); part && part->base()->type->is_vector())
    return emit.index(interpolated(emit, op, part->base(), where), part->index());
  return where ? emit.operation(op, place->type, {place, where}) : emit.operation(op, place->type, {place});
}

}  // namespace

uint8_t memory_qualifiers(const Expr* place) {
  for (; place->is_selection(); place = place->operands[0]) {
    if (const Member* member = place->as<Member>(); member && member->base()->type->is_block())
      return member->base()->type->fields[member->field].qualifiers.memory;
  }
  const VariableRef* root = place->as<VariableRef>();
  return root ? root->variable->qualifiers.memory : 0;
}

void list_image_signatures(std::string_view signature, SignatureSink add) {
  const std::string_view bases = take_until(signature, ' ');
  for (const TypeKeyword& keyword : type_keywords()) {
    const Type* type = keyword.type;
    if (type->is_image() && bases.find(basic_type(type->sampler.result)->name[0]) != std::string_view::npos)
      list_for_image(type, signature, add);
  }
}

Term access_image(const BuiltinCall& call, IntrinsicOp op) {
  const SamplerShape shape = call.arguments[0]->type->sampler;
  const bool is_atomic = op != IntrinsicOp::load && op != IntrinsicOp::store;
  check_access(call, op);
  if (is_atomic) check_atomic_format(call);
  Operands operands{call.arguments[0], call.arguments[1], is_multisampled(shape) ? call.arguments[2] : nullptr};
  take_data(operands, call.arguments.subspan(is_multisampled(shape) ? 3 : 2));
  const Type* result = op == IntrinsicOp::store ? nullptr : basic_type(shape.result, is_atomic ? 1 : 4);
  return {&call.emit, call.emit.emit_intrinsic(op, result, operands)};
}

Term image_size(const BuiltinCall& call) {
  return query_image(call, TextureOp::size, size_component_count(call.arguments[0]->type->sampler));
}

Term image_samples(const BuiltinCall& call) { return query_image(call, TextureOp::samples, 1); }

Term atomic(const BuiltinCall& call, IntrinsicOp op) {
  Expr* target = call.arguments[0];
  if (!target->type->is_counter()) {
    Variable* variable = root_variable(target);
    if (variable && (variable->mode == Mode::buffer || variable->mode == Mode::shared)) {
      variable->written = true;
      check_access(call, op);
      target = call.emit.without_indexed_swizzle(target);
    } else {
      call.environment.error(call.location, "an atomic function needs a buffer variable or a shared one");
    }
  }
  Operands operands{target};
  take_data(operands, call.arguments.subspan(1));
  return {&call.emit, call.emit.emit_intrinsic(op, target->type->is_counter() ? uint_type() : target->type, operands)};
}

Term add_to_counter(const BuiltinCall& call, Term amount) {
  const Operands operands{call.arguments[0], nullptr, nullptr, amount.expr};
  return {&call.emit, call.emit.emit_intrinsic(IntrinsicOp::atomic_add, uint_type(), operands)};
}

Term intrinsic(const BuiltinCall& call, IntrinsicOp op, const Type* result) {
  return {&call.emit, call.emit.emit_intrinsic(op, result, Operands{})};
}

Term ballot(Term condition) {
  const Operands operands{nullptr, nullptr, nullptr, condition.expr};
  return {condition.emit, condition.emit->emit_intrinsic(IntrinsicOp::ballot, uint_type(), operands)};
}

Term read_invocation(Term value, Term invocation) {
  const Operands operands{nullptr, nullptr, nullptr, value.expr, invocation.expr};
  const IntrinsicOp op = invocation.expr ? IntrinsicOp::read_invocation : IntrinsicOp::read_first_invocation;
  return {value.emit, value.emit->emit_intrinsic(op, value.type(), operands)};
}

Term interpolate(const BuiltinCall& call, Op op) {
  if (!is_interpolant(call)) {
    call.environment.error(call.location, "only an input of the shader, or an element of one, can be interpolated");
    return call.once(0);
  }
  return {&call.emit,
          interpolated(call.emit, op, call.arguments[0], call.arguments.size() > 1 ? call.arguments[1] : nullptr)};
}

}  // namespace lp::glsl
