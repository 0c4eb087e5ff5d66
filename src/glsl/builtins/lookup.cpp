#include "glsl/builtins/lookup.h"

#include <algorithm>
#include <array>
#include <vector>

#include "glsl/builtins/availability.h"
#include "glsl/builtins/types.h"

namespace lp::glsl::lookup {
namespace {

bool has_levels(SamplerShape shape) {
  return shape.dim != SamplerDim::rectangle && shape.dim != SamplerDim::buffer && shape.dim != SamplerDim::multisample;
}

unsigned coordinate_count(SamplerShape shape) { return shape.dimensions() + shape.arrayed; }
/// The reference is never the second component.
unsigned reference_position(SamplerShape shape) { return std::max(coordinate_count(shape), 2U); }

/// Whether a level, or a sample, follows the coordinate.
bool takes_level(SamplerShape shape, Flags flags) {
  return flags & fetch ? has_levels(shape) || shape.dim == SamplerDim::multisample : (flags & lod) != 0;
}

void list_for_coordinate(const Type* sampler, unsigned components, Flags flags, SignatureSink add) {
  const SamplerShape shape = sampler->sampler;
  const BaseType base = flags & fetch ? BaseType::int32 : BaseType::float32;
  std::vector<Parameter> parameters{{sampler}, {basic_type(base, components)}};
  if (takes_level(shape, flags)) parameters.push_back({basic_type(base)});
  if (flags & gradient) parameters.insert(parameters.end(), 2, {float_type(shape.dimensions())});
  if (flags & offset) parameters.push_back({int_type(shape.dimensions())});
  add(parameters, false);
  parameters.push_back({float_type()});
  if (flags & bias) add(parameters, true);
}

void list_for_sampler(const Type* sampler, Flags flags, SignatureSink add) {
  const SamplerShape shape = sampler->sampler;
  if (flags & size) {
    const Parameter parameters[] = {{sampler}, {int_type()}};
    return add(std::span(parameters, has_levels(shape) ? 2 : 1), false);
  }
  const unsigned components = shape.shadow ? reference_position(shape) + 1 : coordinate_count(shape);
  list_for_coordinate(sampler, components + (flags & project ? 1 : 0), flags, add);
  if (flags & project) list_for_coordinate(sampler, 4, flags, add);
}

Expr* checked_offset(const BuiltinCall& call, Expr* value) {
  const Limits& limits = call.environment.support.limits;
  const auto outside = [&](Scalar texels) {
    return texels.i < limits.min_program_texel_offset || texels.i > limits.max_program_texel_offset;
  };
  if (!value->as<Constant>()) {
    call.environment.error(call.location, "a texel offset must be a constant expression");
  } else if (std::ranges::any_of(value->to<Constant>().values, outside)) {
    call.environment.error(call.location, "a texel offset must be from {} to {}", limits.min_program_texel_offset,
                           limits.max_program_texel_offset);
  }
  return value;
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

Term expand(const BuiltinCall& call, Flags flags) {
  Emitter& emit = call.emit;
  const std::span<Expr*> arguments = call.arguments;
  const SamplerShape shape = arguments[0]->type->sampler;
  std::array<Expr*, Texture::operand_count> operands{arguments[0]};
  if (flags & size) {
    if (has_levels(shape)) operands[Texture::level] = arguments[1];
    const unsigned components = coordinate_count(shape) - (shape.dim == SamplerDim::cube);
    return {&emit, emit.texture(TextureOp::size, int_type(components), operands)};
  }

  const Term point = shape.shadow || flags & project ? call[1] : call.once(1);
  operands[Texture::coordinate] = emit.slice(point.expr, 0, coordinate_count(shape));
  if (shape.shadow) operands[Texture::reference] = point[reference_position(shape)].expr;
  if (flags & project) operands[Texture::projector] = point[point.type()->rows - 1].expr;

  TextureOp op = flags & fetch ? TextureOp::fetch : flags & lod ? TextureOp::lod : TextureOp::sample;
  size_t next = 2;
  if (takes_level(shape, flags)) operands[Texture::level] = arguments[next++];
  if (flags & gradient) {
    op = TextureOp::gradient;
    operands[Texture::ddx] = arguments[next++];
    operands[Texture::ddy] = arguments[next++];
  }
  if (flags & offset) operands[Texture::offset] = checked_offset(call, arguments[next++]);
  if (next < arguments.size()) {
    op = TextureOp::bias;
    operands[Texture::level] = arguments[next];
  }
  const Term result{&emit, emit.texture(op, basic_type(shape.result, 4), operands)};
  return shape.shadow && !(flags & wide) ? result[0] : result;
}

}  // namespace lp::glsl::lookup
