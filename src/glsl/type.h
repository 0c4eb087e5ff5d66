#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "glsl/qualifiers.h"

namespace lp::glsl {

enum class BaseType : uint8_t {
  float32,
  float64,
  int32,
  uint32,
  int64,
  uint64,
  boolean,
  sampler,
  image,
  counter,  ///< `atomic_uint`.
  structure,
  block,  ///< An interface block.
  array,
  none,   ///< `void`.
  error,  ///< The type of a mistake that has been reported. It never reaches a compiled shader.
};

constexpr bool is_64bit(BaseType base) {
  return base == BaseType::float64 || base == BaseType::int64 || base == BaseType::uint64;
}

enum class SamplerDim : uint8_t { d1, d2, d3, cube, rectangle, buffer, multisample, external };

/// What a sampler or image type reads.
struct SamplerShape {
  SamplerDim dim = SamplerDim::d2;
  bool arrayed = false;
  bool shadow = false;
  BaseType result = BaseType::float32;

  /// The coordinates that name a point of one layer: as many as a gradient or an offset has.
  unsigned dimensions() const;
  bool operator==(const SamplerShape&) const = default;
};

struct Type;

/// A member of a structure or block. Members of blocks have inherited what the block says. Members of structures have
/// no qualifier but precision; from SPIR-V they may also have `offset`, `matrix_stride` and `row_major`.
struct Field {
  std::string_view name;
  const Type* type = nullptr;
  Qualifiers qualifiers;
  Builtin builtin = Builtin::none;  ///< In gl_PerVertex.

  bool operator==(const Field&) const = default;
};

/// Types are interned for the life of the process: equal types have one address, in every shader and thread.
struct Type {
  BaseType base = BaseType::error;
  uint8_t rows = 0;     ///< The components of a scalar, vector or matrix column. 1 for an opaque type.
  uint8_t columns = 0;  ///< 1, except in a matrix. 0 in an aggregate.
  bool has_opaque = false;
  bool has_array = false;
  uint16_t bases = 0;       ///< A bit for each BaseType within.
  uint16_t depth = 0;       ///< How many aggregates nest here.
  uint32_t length = 0;      ///< Of an array. 0: not sized yet, or the open-ended last member of a storage block.
  uint32_t stride = 0;      ///< In bytes, between the elements of an array from SPIR-V. 0: as the packing says.
  uint32_t components = 0;  ///< All scalars within, saturating. An opaque value counts as one.
  uint32_t slots = 0;       ///< All scalars, vectors, columns and opaque values within, saturating. A dvec4 is one.
  SamplerShape sampler;     ///< Also of an image.
  const Type* element = nullptr;  ///< What indexing gives: element, column or component.
  std::span<const Field> fields;
  std::string_view name;  ///< As GLSL writes it. The block name of a block.

  /// A scalar, vector or matrix.
  bool is_basic() const { return base <= BaseType::boolean; }
  bool is_scalar() const { return is_basic() && components == 1; }
  bool is_vector() const { return is_basic() && columns == 1 && rows > 1; }
  /// A scalar or vector.
  bool is_column() const { return is_basic() && columns == 1; }
  bool is_matrix() const { return columns > 1; }
  bool is_numeric() const { return base < BaseType::boolean; }
  bool is_floating() const { return base == BaseType::float32 || base == BaseType::float64; }
  bool is_integer() const { return base >= BaseType::int32 && base <= BaseType::uint64; }
  bool is_unsigned() const { return base == BaseType::uint32 || base == BaseType::uint64; }
  /// A scalar, vector or matrix whose components have 64 bits.
  bool is_64bit() const { return glsl::is_64bit(base); }
  bool is_boolean() const { return base == BaseType::boolean; }
  bool is_sampler() const { return base == BaseType::sampler; }
  bool is_image() const { return base == BaseType::image; }
  bool is_counter() const { return base == BaseType::counter; }
  bool is_opaque() const { return base >= BaseType::sampler && base <= BaseType::counter; }
  bool is_struct() const { return base == BaseType::structure; }
  bool is_block() const { return base == BaseType::block; }
  bool is_array() const { return base == BaseType::array; }
  bool is_unsized() const { return is_array() && length == 0; }
  bool is_void() const { return base == BaseType::none; }
  bool is_error() const { return base == BaseType::error; }

  /// How many values of `element` it holds.
  uint32_t element_count() const { return is_array() ? length : is_matrix() ? columns : rows; }
  /// How many elements, columns, components or fields it has.
  size_t part_count() const { return element ? element_count() : fields.size(); }
  const Type* part(size_t position) const { return element ? element : fields[position].type; }
  /// This type with every level of array taken off.
  const Type* without_arrays() const;
  /// How many values of `without_arrays()` it holds, saturating.
  uint32_t flat_length() const;
  /// The same shape of scalar, vector or matrix over another base.
  const Type* with_base(BaseType other) const;
  /// -1 if there is none of that name.
  int field_index(std::string_view field_name) const;
  /// Whether a value of `wanted` is anywhere within.
  bool contains(BaseType wanted) const { return (bases >> static_cast<unsigned>(wanted) & 1) != 0; }
  bool contains_64bit() const {
    return contains(BaseType::float64) || contains(BaseType::int64) || contains(BaseType::uint64);
  }
};

const Type* void_type();
const Type* error_type();
/// A scalar, vector or matrix.
const Type* basic_type(BaseType base, unsigned rows = 1, unsigned columns = 1);
inline const Type* float_type(unsigned rows = 1) { return basic_type(BaseType::float32, rows); }
inline const Type* int_type(unsigned rows = 1) { return basic_type(BaseType::int32, rows); }
inline const Type* uint_type(unsigned rows = 1) { return basic_type(BaseType::uint32, rows); }
inline const Type* bool_type(unsigned rows = 1) { return basic_type(BaseType::boolean, rows); }
const Type* sampler_type(SamplerShape shape);
const Type* image_type(SamplerShape shape);
const Type* counter_type();
/// Of an array of arrays, only the outermost size may be missing from a compiled shader.
const Type* array_type(const Type* element, uint32_t length, uint32_t stride = 0);
/// `inner` under the same levels of array as `outer` has.
const Type* with_arrays_of(const Type* outer, const Type* inner);
/// These copy the names and fields.
const Type* struct_type(std::string_view name, std::span<const Field> fields);
const Type* block_type(std::string_view name, std::span<const Field> fields);

/// Equality that overlooks strides and the qualifiers of fields, as matching across stages does.
bool same_shape(const Type* a, const Type* b);

}  // namespace lp::glsl
