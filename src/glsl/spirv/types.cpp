// The instructions that declare types.

#include <algorithm>

#include "glsl/bounds.h"
#include "glsl/shapes.h"
#include "glsl/spirv/reader.h"
#include "glsl/spirv/variables.h"

namespace lp::glsl::spirv {
namespace {

using spv::Decoration;

const Type* scalar_type(const Instruction& in) {
  require(in[1] == 32 || in[1] == 64, "numbers must have 32 or 64 bits");
  const bool wide = in[1] == 64;
  if (in.code == Code::OpTypeFloat) return basic_type(wide ? BaseType::float64 : BaseType::float32);
  if (in[2] != 0) return basic_type(wide ? BaseType::int64 : BaseType::int32);
  return basic_type(wide ? BaseType::uint64 : BaseType::uint32);
}

const Type* vector_or_matrix(Reader& reader, const Instruction& in) {
  const Type* part = reader.type(in[1]);
  const bool is_matrix = in.code == Code::OpTypeMatrix;
  require(in[2] >= 2 && in[2] <= 4 && (is_matrix ? part->is_vector() && part->is_floating() : part->is_scalar()),
          "there is no such vector or matrix");
  return is_matrix ? basic_type(part->base, part->rows, in[2]) : basic_type(part->base, in[2]);
}

DataType image(Reader& reader, const Instruction& in) {
  constexpr SamplerDim dims[] = {SamplerDim::d1,   SamplerDim::d2,        SamplerDim::d3,
                                 SamplerDim::cube, SamplerDim::rectangle, SamplerDim::buffer};
  const Type* texel = reader.type(in[1]);
  const bool is_sampled = in[6] != 2;
  require(texel->is_scalar() && texel->is_numeric() && !texel->is_64bit() && in[2] < std::size(dims) &&
              in[7] <= static_cast<uint32_t>(ImageFormat::r8ui),
          "there is no such image");
  SamplerShape shape{dims[in[2]], in[4] != 0, is_sampled && in[3] == 1, texel->base};
  const bool has_layers = has_levels(shape) && shape.dim != SamplerDim::d3;
  require((in[5] == 0 || (shape.dim == SamplerDim::d2 && !shape.shadow)) && (!shape.arrayed || has_layers) &&
              (!shape.shadow || can_compare(shape)),
          "there is no such image");
  if (in[5] != 0) shape.dim = SamplerDim::multisample;
  if (is_sampled) return {sampler_type(shape), in[0]};
  return {image_type(shape), in[0], static_cast<ImageFormat>(in[7])};
}

DataType array(Reader& reader, const Instruction& in) {
  DataType result = reader.get<DataType>(in[1]);
  const bool is_sized = in.code == Code::OpTypeArray;
  const uint32_t length = is_sized ? reader.literal(in[2]) : 0;
  require((length > 0 || !is_sized) && !result.type->is_void() && !result.type->is_unsized() &&
              length <= max_type_components,
          "there is no such array");
  const int32_t stride = std::max(reader.module.number({in[0]}, Decoration::ArrayStride), 0);
  require(stride % 4 == 0, "a stride is not a multiple of 4");
  result.type = array_type(result.type, length, stride);
  return result;
}

const Type* structure(Reader& reader, const Instruction& in) {
  const std::span<const uint32_t> members = in.from(1);
  require(!members.empty() && members.size() <= max_fields, "a structure has no members, or too many");
  std::vector<Field> fields;
  for (const Id member : members) {
    const Target target{in[0], static_cast<uint32_t>(fields.size())};
    const Type* type = reader.type(member);
    const bool is_open = type->is_unsized() && fields.size() + 1 == members.size() && is_storable(type->element);
    require(is_storable(type) || is_open || (type->has_opaque && !type->is_unsized()),
            "a member has an impossible type");
    fields.push_back({"", type, buffer_member_qualifiers(reader.module, target)});
  }
  return struct_type("", fields);
}

std::optional<DataType> data_type(Reader& reader, const Instruction& in) {
  switch (in.code) {
    case Code::OpTypeVoid: return DataType{void_type(), in[0]};
    case Code::OpTypeBool: return DataType{bool_type(), in[0]};
    case Code::OpTypeInt:
    case Code::OpTypeFloat: return DataType{scalar_type(in), in[0]};
    case Code::OpTypeVector:
    case Code::OpTypeMatrix: return DataType{vector_or_matrix(reader, in), in[0]};
    case Code::OpTypeImage: return image(reader, in);
    // OpenGL has no samplers apart from their images.
    case Code::OpTypeSampledImage: return reader.get<DataType>(in[1]);
    case Code::OpTypeArray:
    case Code::OpTypeRuntimeArray: return array(reader, in);
    case Code::OpTypeStruct: return DataType{structure(reader, in), in[0]};
    default: return std::nullopt;
  }
}

}  // namespace

bool read_type(Reader& reader, const Instruction& in) {
  if (in.code == Code::OpTypeFunction) return true;  // A function repeats all that this says.
  if (in.code == Code::OpTypePointer) {
    reader.define(in[0], PointerType{static_cast<spv::StorageClass>(in[1]), reader.get<DataType>(in[2])});
    return true;
  }
  const std::optional<DataType> type = data_type(reader, in);
  if (!type) return false;
  require(type->type->depth <= max_type_depth && type->type->components <= max_type_components, "a type is too large");
  reader.define(in[0], *type);
  return true;
}

}  // namespace lp::glsl::spirv
