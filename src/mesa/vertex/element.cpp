// Reads single vertices on the CPU. Draws leave this to the driver.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "gallium/format/numeric.h"
#include "mesa/vertex/commands.h"

namespace lp::gl {
namespace {

using pipe::VertexConversion;
using pipe::VertexType;

constexpr uint32_t float_one = std::bit_cast<uint32_t>(1.0F);

template <typename T>
T load(const std::byte* data, unsigned index) {
  T value;
  std::memcpy(&value, data + index * sizeof value, sizeof value);
  return value;
}

uint32_t integer_component(int64_t value, unsigned bits, bool is_signed, VertexConversion conversion) {
  if (conversion == VertexConversion::integer) return static_cast<uint32_t>(value);
  return std::bit_cast<uint32_t>(convert_component(value, bits, is_signed, conversion));
}

template <typename T>
uint32_t array_component(const std::byte* data, unsigned index, VertexConversion conversion) {
  return integer_component(load<T>(data, index), 8 * sizeof(T), std::is_signed_v<T>, conversion);
}

uint32_t packed_component(uint32_t word, unsigned index, bool is_signed, VertexConversion conversion) {
  const unsigned bits = index == 3 ? 2 : 10;
  const uint32_t on_top = word << (32 - bits - 10 * index);
  const int64_t value = is_signed ? int64_t{static_cast<int32_t>(on_top)} : int64_t{on_top};
  return integer_component(value >> (32 - bits), bits, is_signed, conversion);
}

float small_float_component(uint32_t word, unsigned index) {
  const unsigned bits = index == 2 ? 10 : 11;
  return format::ufloat_to_float((word >> 11 * index) & format::max_unsigned(bits), bits);
}

uint32_t component(const pipe::VertexFormat& format, const std::byte* data, unsigned index) {
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  switch (format.type) {
    case VertexType::i8: return array_component<int8_t>(data, index, format.conversion);
    case VertexType::u8: return array_component<uint8_t>(data, index, format.conversion);
    case VertexType::i16: return array_component<int16_t>(data, index, format.conversion);
    case VertexType::u16: return array_component<uint16_t>(data, index, format.conversion);
    case VertexType::i32: return array_component<int32_t>(data, index, format.conversion);
    case VertexType::u32: return array_component<uint32_t>(data, index, format.conversion);
    case VertexType::f16: return bits(format::half_to_float(load<uint16_t>(data, index)));
    case VertexType::f32: return load<uint32_t>(data, index);
    case VertexType::f64: return bits(static_cast<float>(load<double>(data, index)));
    case VertexType::fixed: return bits(static_cast<float>(load<int32_t>(data, index)) / 65536);
    case VertexType::i10_10_10_2: return packed_component(load<uint32_t>(data, 0), index, true, format.conversion);
    case VertexType::u10_10_10_2: return packed_component(load<uint32_t>(data, 0), index, false, format.conversion);
    case VertexType::uf11_11_10: return bits(small_float_component(load<uint32_t>(data, 0), index));
  }
  return 0;
}

/// Without data, the default value.
pipe::Bits4 decode(const pipe::VertexFormat& format, const std::byte* data) {
  pipe::Bits4 value{0, 0, 0, format.conversion == VertexConversion::integer ? 1 : float_one};
  if (!data) return value;
  if (format.conversion == VertexConversion::raw) {
    std::memcpy(value.data(), data, std::min<size_t>(format.bytes(), sizeof value));
    return value;
  }
  for (unsigned i = 0; i < format.count; ++i) value[i] = component(format, data, i);
  if (format.bgra) std::swap(value[0], value[2]);
  return value;
}

const std::byte* element_address(Context& ctx, const AttributeArray& array, const VertexBinding& binding,
                                 uint32_t index) {
  if (!binding.has_data()) return nullptr;
  const size_t distance = size_t{binding.divisor == 0 ? index : 0} * binding.stride + array.relative_offset;
  if (!binding.buffer) return std::bit_cast<const std::byte*>(binding.offset) + distance;
  const size_t size = binding.buffer->size();
  if (binding.offset > size || distance + array.format.bytes() > size - binding.offset) return nullptr;
  return ctx.pipe->map(*binding.buffer->storage, pipe::Access::read) + binding.offset + distance;
}

}  // namespace

float convert_component(int64_t value, unsigned bits, bool is_signed, VertexConversion conversion) {
  const auto real = static_cast<double>(value);
  const auto range = static_cast<double>((int64_t{1} << bits) - 1);
  if (conversion == VertexConversion::scaled) return static_cast<float>(real);
  if (!is_signed) return static_cast<float>(real / range);
  if (conversion == VertexConversion::normalized_legacy) return static_cast<float>((2 * real + 1) / range);
  return static_cast<float>(std::max(2 * real / (range - 1), -1.0));
}

pipe::Bits4 read_array_element(Context& ctx, unsigned slot, uint32_t index) {
  const VertexArray& object = *ctx.vertex.array;
  return decode(object.arrays[slot].format, element_address(ctx, object.arrays[slot], object.binding_of(slot), index));
}

bool unpack_attribute(Context& ctx, GLenum type, bool normalized, unsigned size, GLuint packed, pipe::Vec4& value) {
  pipe::VertexFormat format{.count = static_cast<uint8_t>(size)};
  if (normalized) format.conversion = normalization(ctx);
  if (type == GL_INT_2_10_10_10_REV) {
    format.type = VertexType::i10_10_10_2;
  } else if (type == GL_UNSIGNED_INT_2_10_10_10_REV) {
    format.type = VertexType::u10_10_10_2;
  } else if (type == GL_UNSIGNED_INT_10F_11F_11F_REV && size < 4 &&
             ctx.has(Extension::ARB_vertex_type_10f_11f_11f_rev)) {
    format.type = VertexType::uf11_11_10;
  } else {
    return ctx.fail_enum("packed type", type);
  }
  value = std::bit_cast<pipe::Vec4>(decode(format, reinterpret_cast<const std::byte*>(&packed)));
  return true;
}

}  // namespace lp::gl
