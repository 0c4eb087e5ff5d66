// The instructions that sample textures, and that read, write and query images.

#include <array>

#include "glsl/builtins/lookup.h"
#include "glsl/shapes.h"
#include "glsl/spirv/reader.h"
#include "glsl/validate.h"

namespace lp::glsl::spirv {
namespace {

using Option = spv::ImageOperandsShift;
using Operands = std::array<Expr*, Texture::operand_count>;

/// The operands that follow a mask. 0 stands for one that is absent.
struct Options {
  Id bias = 0;
  Id lod = 0;
  Id ddx = 0;
  Id ddy = 0;
  Id offset = 0;
  Id offsets = 0;
  Id sample = 0;

  Options(const Instruction& in, size_t next) {
    if (next >= in.size()) return;
    for (const unsigned bit : SetBits(in[next++])) {
      switch (static_cast<Option>(bit)) {
        case Option::Bias: bias = in[next++]; break;
        case Option::Lod: lod = in[next++]; break;
        case Option::Grad:
          ddx = in[next++];
          ddy = in[next++];
          break;
        case Option::ConstOffset:
        case Option::Offset: offset = in[next++]; break;
        case Option::ConstOffsets: offsets = in[next++]; break;
        case Option::Sample: sample = in[next++]; break;
        case Option::SignExtend:
        case Option::ZeroExtend: break;
        default: throw Malformed{"OpenGL has no such image operand"};
      }
    }
  }
};

Expr* resource(Reader& reader, Id id) {
  Expr* value = reader.value(id);
  require(value->type->is_sampler() || value->type->is_image(), "an operand must be an image");
  return value;
}

Expr* texture(Reader& reader, TextureOp op, const Type* type, Operands& operands) {
  require(valid(Texture{{.kind = ExprKind::texture, .type = type, .operands = operands}, op}),
          "the operands do not fit the image");
  return reader.emit.texture(op, type, operands);
}

TextureOp choose_level(Reader& reader, const Options& options, Operands& operands) {
  if (options.ddx) {
    operands[Texture::ddx] = reader.value(options.ddx);
    operands[Texture::ddy] = reader.value(options.ddy);
    return TextureOp::gradient;
  }
  if (!options.bias && !options.lod) return TextureOp::sample;
  operands[Texture::level] = reader.value(options.lod ? options.lod : options.bias);
  return options.lod ? TextureOp::lod : TextureOp::bias;
}

Expr* look_up(Reader& reader, const Instruction& in) {
  Operands operands{resource(reader, in[2])};
  const SamplerShape shape = operands[0]->type->sampler;
  const Type* type = basic_type(shape.result, 4);
  const Code code = in.code;
  const bool gathers = code == Code::OpImageGather || code == Code::OpImageDrefGather;
  const bool projects = code >= Code::OpImageSampleProjImplicitLod && code <= Code::OpImageSampleProjDrefExplicitLod;
  const bool compares = is_comparison(code);
  const Options options(in, compares || gathers ? 5 : 4);
  operands[Texture::coordinate] = reader.leading(in[3], coordinate_count(shape));
  if (projects) operands[Texture::projector] = reader.part(reader.value(in[3]), coordinate_count(shape));
  if (compares) operands[Texture::reference] = reader.value(in[4]);
  if (options.offset) operands[Texture::offset] = reader.leading(options.offset, shape.dimensions());
  require(code == Code::OpImageFetch || (shape.dim != SamplerDim::buffer && !is_multisampled(shape)),
          "this image cannot be sampled");

  if (code == Code::OpImageFetch) {
    require(shape.dim != SamplerDim::cube, "texels cannot be fetched from a cube");
    const Id level = is_multisampled(shape) ? options.sample : options.lod;
    if (has_levels(shape) || is_multisampled(shape))
      operands[Texture::level] = level ? reader.leading(level, 1) : reader.zero(int_type());
    return texture(reader, TextureOp::fetch, type, operands);
  }
  if (gathers) {
    if (!compares) operands[Texture::level] = reader.leading(in[4], 1);
    Expr* plain = texture(reader, TextureOp::gather, type, operands);
    if (!options.offsets) return plain;
    operands[Texture::offset] = reader.fit(reader.value(options.offsets), array_type(int_type(2), 4));
    return lookup::gather_with_offsets(reader.emit, operands).expr;
  }
  Expr* result = texture(reader, choose_level(reader, options, operands), type, operands);
  return compares ? reader.emit.slice(result, 0, 1) : result;
}

Expr* query(Reader& reader, const Instruction& in) {
  Operands operands{resource(reader, in[2])};
  const SamplerShape shape = operands[0]->type->sampler;
  switch (in.code) {
    case Code::OpImageQueryLod:
      operands[Texture::coordinate] = reader.leading(in[3], shape.dimensions());
      return texture(reader, TextureOp::query_lod, float_type(2), operands);
    case Code::OpImageQueryLevels: return texture(reader, TextureOp::levels, int_type(), operands);
    case Code::OpImageQuerySamples: return texture(reader, TextureOp::samples, int_type(), operands);
    default:
      if (operands[0]->type->is_sampler() && has_levels(shape))
        operands[Texture::level] = in.size() > 3 ? reader.leading(in[3], 1) : reader.zero(int_type());
      return texture(reader, TextureOp::size, int_type(size_component_count(shape)), operands);
  }
}

/// The operands of a read or write whose image is at `first` and whose options are at `mask`.
std::array<Expr*, Intrinsic::operand_count> texel_operands(Reader& reader, const Instruction& in, size_t first,
                                                           size_t mask) {
  Expr* image = resource(reader, in[first]);
  const SamplerShape shape = image->type->sampler;
  return {image, reader.leading(in[first + 1], image_coordinate_count(shape)),
          is_multisampled(shape) ? reader.leading(Options(in, mask).sample, 1) : nullptr};
}

Expr* read_texel(Reader& reader, const Instruction& in) {
  const auto operands = texel_operands(reader, in, 2, 4);
  const Type* type = reader.type(in[0]);
  require(type->is_column(), "the result has the wrong type");
  const Type* texel = basic_type(operands[0]->type->sampler.result, 4);
  return reader.emit.slice(reader.emit.emit_intrinsic(IntrinsicOp::load, texel, operands), 0, type->rows);
}

void write_texel(Reader& reader, const Instruction& in) {
  auto operands = texel_operands(reader, in, 0, 3);
  const Term given = reader.term(in[2]);
  require(given.type()->is_column(), "a texel has the wrong type");
  const Term texel = gather(4, [&](unsigned i) { return i < given.type()->rows ? given[i] : given.number(0); });
  operands[Intrinsic::value] = reader.fit(texel.expr, basic_type(operands[0]->type->sampler.result, 4));
  reader.emit.emit_intrinsic(IntrinsicOp::store, nullptr, operands);
}

}  // namespace

bool read_image_access(Reader& reader, const Instruction& in) {
  if (is_lookup(in.code)) {
    reader.set_result(in, look_up(reader, in));
  } else if (in.code >= Code::OpImageQuerySizeLod && in.code <= Code::OpImageQuerySamples) {
    reader.set_result(in, query(reader, in));
  } else if (in.code == Code::OpImageRead) {
    reader.set_result(in, read_texel(reader, in));
  } else if (in.code == Code::OpImageWrite) {
    write_texel(reader, in);
  } else {
    return false;
  }
  return true;
}

}  // namespace lp::glsl::spirv
