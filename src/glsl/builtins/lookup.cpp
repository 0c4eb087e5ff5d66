#include "glsl/builtins/lookup.h"

#include <algorithm>
#include <array>
#include <vector>

#include "glsl/builtins/availability.h"
#include "glsl/builtins/types.h"
#include "glsl/shapes.h"

namespace lp::glsl::lookup {
namespace {

/// The reference is never the second component.
unsigned reference_position(SamplerShape shape) { return std::max(coordinate_count(shape), 2U); }

/// Whether a level, or a sample, follows the coordinate.
bool takes_level(SamplerShape shape, Flags flags) {
  return flags & fetch ? has_levels(shape) || shape.dim == SamplerDim::multisample : (flags & lod) != 0;
}

/// Whether the reference is a parameter of its own, and not a component of the coordinate.
bool has_separate_reference(SamplerShape shape, Flags flags) {
  return shape.shadow && (flags & gathers || coordinate_count(shape) == 4);
}

void list_for_coordinate(const Type* sampler, unsigned components, Flags flags, SignatureSink add) {
  const SamplerShape shape = sampler->sampler;
  const BaseType base = flags & fetch ? BaseType::int32 : BaseType::float32;
  std::vector<Parameter> parameters{{sampler}, {basic_type(base, components)}};
  if (has_separate_reference(shape, flags)) parameters.push_back({float_type()});
  if (takes_level(shape, flags)) parameters.push_back({basic_type(base)});
  if (flags & gradient) parameters.insert(parameters.end(), 2, {float_type(shape.dimensions())});
  if (flags & offset) parameters.push_back({int_type(shape.dimensions())});
  if (flags & offsets) parameters.push_back({array_type(int_type(2), 4)});
  add(parameters, false);
  parameters.push_back({flags & bias ? float_type() : int_type()});
  if (flags & bias || (flags & component && !shape.shadow)) add(parameters, flags & bias);
}

void list_for_sampler(const Type* sampler, Flags flags, SignatureSink add) {
  const SamplerShape shape = sampler->sampler;
  if (flags & (size | query_lod | levels | samples)) {
    const Parameter parameters[] = {{sampler}, {flags & size ? int_type() : float_type(shape.dimensions())}};
    const bool has_two = flags & size ? has_levels(shape) || flags & lod : (flags & query_lod) != 0;
    return add(std::span(parameters, has_two ? 2 : 1), false);
  }
  const bool holds_reference = shape.shadow && !has_separate_reference(shape, flags);
  const unsigned components = holds_reference ? reference_position(shape) + 1 : coordinate_count(shape);
  list_for_coordinate(sampler, components + (flags & project ? 1 : 0), flags, add);
  if (flags & project) list_for_coordinate(sampler, 4, flags, add);
}

Expr* checked_offset(const BuiltinCall& call, Expr* value, Flags flags) {
  Environment& environment = call.environment;
  const Limits& limits = environment.support.limits;
  const auto outside = [&](Scalar texels) {
    return texels.i < limits.min_program_texel_offset || texels.i > limits.max_program_texel_offset;
  };
  if (!value->as<Constant>()) {
    if (!(flags & gathers) || flags & offsets || !environment.has("shader5"))
      environment.error(call.location, "a texel offset must be a constant expression");
  } else if (!(flags & gathers) && std::ranges::any_of(value->to<Constant>().values, outside)) {
    environment.error(call.location, "a texel offset must be from {} to {}", limits.min_program_texel_offset,
                      limits.max_program_texel_offset);
  }
  return value;
}

using Operands = std::array<Expr*, Texture::operand_count>;

Term query(const BuiltinCall& call, Flags flags) {
  const SamplerShape shape = call.arguments[0]->type->sampler;
  Operands operands{call.arguments[0]};
  if (flags & size) {
    if (has_levels(shape)) operands[Texture::level] = call.arguments[1];
    return {&call.emit, call.emit.texture(TextureOp::size, int_type(size_component_count(shape)), operands)};
  }
  if (flags & query_lod) {
    operands[Texture::coordinate] = call.arguments[1];
    return {&call.emit, call.emit.texture(TextureOp::query_lod, float_type(2), operands)};
  }
  return {&call.emit, call.emit.texture(flags & levels ? TextureOp::levels : TextureOp::samples, int_type(), operands)};
}

Term gather_texels(const BuiltinCall& call, Flags flags) {
  Emitter& emit = call.emit;
  const SamplerShape shape = call.arguments[0]->type->sampler;
  Operands operands{call.arguments[0], call.arguments[1]};
  size_t next = 2;
  if (shape.shadow) operands[Texture::reference] = call.arguments[next++];
  if (flags & (offset | offsets)) operands[Texture::offset] = checked_offset(call, call.arguments[next++], flags);
  if (!shape.shadow) {
    Expr* which = next < call.arguments.size() ? call.arguments[next] : emit.splat(int_type(), 0);
    if (!which->as<Constant>() || which->to<Constant>().values[0].u > 3)
      call.environment.error(call.location, "the component of a gather must be a constant from 0 to 3");
    operands[Texture::level] = which;
  }
  return gather_with_offsets(emit, operands);
}

}  // namespace

void list_signatures(std::string_view samplers, Flags flags, SignatureSink add) {
  while (!samplers.empty()) {
    const std::string_view word = take_until(samplers, ' ');
    const bool generic = word[0] == 'g';
    const Type* sampler = find_type_keyword(std::string("sampler").append(word.substr(generic)))->type;
    list_for_sampler(sampler, flags, add);
    if (!generic) continue;
    SamplerShape shape = sampler->sampler;
    for (const BaseType result : {BaseType::int32, BaseType::uint32}) {
      shape.result = result;
      list_for_sampler(sampler_type(shape), flags, add);
    }
  }
}

Term gather_with_offsets(Emitter& emit, std::span<Expr*, Texture::operand_count> operands) {
  const Type* type = basic_type(operands[Texture::sampler]->type->sampler.result, 4);
  Expr* list = operands[Texture::offset];
  if (!list || !list->type->is_array()) return {&emit, emit.texture(TextureOp::gather, type, operands)};
  for (const Texture::Operand shared : {Texture::coordinate, Texture::reference}) {
    if (operands[shared]) operands[shared] = emit.share(operands[shared]);
  }
  // The last component of a gather is the texel at the offset itself.
  return gather(4, [&](unsigned i) {
    operands[Texture::offset] = emit.element(list, i);
    return Term{&emit, emit.texture(TextureOp::gather, type, operands)}[3];
  });
}

Term expand(const BuiltinCall& call, Flags flags) {
  if (flags & (size | query_lod | levels | samples)) return query(call, flags);
  if (flags & gathers) return gather_texels(call, flags);
  Emitter& emit = call.emit;
  const std::span<Expr*> arguments = call.arguments;
  const SamplerShape shape = arguments[0]->type->sampler;
  Operands operands{arguments[0]};
  size_t next = 2;

  const Term point = shape.shadow || flags & project ? call[1] : call.once(1);
  operands[Texture::coordinate] = emit.slice(point.expr, 0, coordinate_count(shape));
  if (shape.shadow) {
    operands[Texture::reference] =
        has_separate_reference(shape, flags) ? arguments[next++] : point[reference_position(shape)].expr;
  }
  if (flags & project) operands[Texture::projector] = point[point.type()->rows - 1].expr;

  TextureOp op = flags & fetch ? TextureOp::fetch : flags & lod ? TextureOp::lod : TextureOp::sample;
  if (takes_level(shape, flags)) operands[Texture::level] = arguments[next++];
  if (flags & gradient) {
    op = TextureOp::gradient;
    operands[Texture::ddx] = arguments[next++];
    operands[Texture::ddy] = arguments[next++];
  }
  if (flags & offset) operands[Texture::offset] = checked_offset(call, arguments[next++], flags);
  if (next < arguments.size()) {
    op = TextureOp::bias;
    operands[Texture::level] = arguments[next];
  }
  const Term result{&emit, emit.texture(op, basic_type(shape.result, 4), operands)};
  return shape.shadow && !(flags & wide) ? result[0] : result;
}

}  // namespace lp::glsl::lookup
