#include "glsl/type.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <limits>
#include <mutex>
#include <string>
#include <unordered_map>

#include "util/arena.h"

namespace lp::glsl {
namespace {

constexpr unsigned basic_base_count = static_cast<unsigned>(BaseType::boolean) + 1;
constexpr std::string_view scalar_names[basic_base_count] = {"float",   "double",   "int", "uint",
                                                             "int64_t", "uint64_t", "bool"};
constexpr std::string_view prefixes[basic_base_count] = {"", "d", "i", "u", "i64", "u64", "b"};

constexpr uint16_t bit(BaseType base) { return static_cast<uint16_t>(1U << static_cast<unsigned>(base)); }

uint32_t saturate(uint64_t count) {
  return static_cast<uint32_t>(std::min<uint64_t>(count, std::numeric_limits<uint32_t>::max()));
}

std::string basic_name(unsigned base, unsigned rows, unsigned columns) {
  if (columns == 1) return rows == 1 ? std::string(scalar_names[base]) : fmt::format("{}vec{}", prefixes[base], rows);
  if (columns == rows) return fmt::format("{}mat{}", prefixes[base], rows);
  return fmt::format("{}mat{}x{}", prefixes[base], columns, rows);
}

class Registry {
 public:
  Registry() {
    for (unsigned base = 0; base < basic_base_count; ++base) {
      for (uint8_t columns = 1; columns <= 4; ++columns) {
        for (uint8_t rows = 1; rows <= 4; ++rows) define_basic(base, rows, columns);
      }
    }
  }

  const Type* basic(BaseType base, unsigned rows, unsigned columns) const {
    return &basic_[static_cast<unsigned>(base)][columns - 1][rows - 1];
  }

  /// The one type equal to `type`, whose names and fields need not outlive the call.
  const Type* intern(const Type& type) {
    const size_t key = hash(type);
    const std::lock_guard lock(mutex_);
    for (auto [at, end] = types_.equal_range(key); at != end; ++at) {
      const Type& known = *at->second;
      if (known.base == type.base && known.name == type.name && known.element == type.element &&
          known.stride == type.stride && std::ranges::equal(known.fields, type.fields)) {
        return &known;
      }
    }
    Type* copy = arena_.make<Type>(type);
    const std::span<Field> fields = arena_.copy(type.fields);
    for (Field& field : fields) field.name = arena_.copy(field.name);
    copy->fields = fields;
    copy->name = arena_.copy(type.name);
    types_.emplace(key, copy);
    return copy;
  }

 private:
  static size_t hash(const Type& type) {
    const std::hash<std::string_view> of_text;
    size_t key = of_text(type.name) + reinterpret_cast<uintptr_t>(type.element);
    for (const Field& field : type.fields)
      key = key * 31 + of_text(field.name) + reinterpret_cast<uintptr_t>(field.type);
    return key;
  }

  void define_basic(unsigned index, uint8_t rows, uint8_t columns) {
    Type& type = basic_[index][columns - 1][rows - 1];
    type.base = static_cast<BaseType>(index);
    type.rows = rows;
    type.columns = columns;
    type.bases = bit(type.base);
    type.components = rows * columns;
    type.slots = columns;
    if (type.components > 1) type.element = basic(type.base, columns > 1 ? rows : 1, 1);
    type.name = arena_.copy(basic_name(index, rows, columns));
  }

  Arena arena_;
  Type basic_[basic_base_count][4][4];
  std::mutex mutex_;
  std::unordered_multimap<size_t, const Type*> types_;
};

Registry& registry() {
  // Never destroyed: other threads may still compile while the process exits.
  static Registry& instance = *new Registry;
  return instance;
}

void absorb(Type& whole, const Type& part, uint64_t count) {
  whole.has_opaque |= part.has_opaque;
  whole.has_array |= part.has_array;
  whole.bases |= part.bases;
  whole.depth = std::max<uint16_t>(whole.depth, part.depth + 1);
  whole.components = saturate(whole.components + part.components * count);
  whole.slots = saturate(whole.slots + part.slots * count);
}

const Type* record_type(BaseType base, std::string_view name, std::span<const Field> fields) {
  Type type{.base = base, .bases = bit(base), .fields = fields, .name = name};
  for (const Field& field : fields) absorb(type, *field.type, 1);
  return registry().intern(type);
}

const Type* opaque_type(BaseType base, std::string_view name, SamplerShape shape) {
  return registry().intern({.base = base,
                            .rows = 1,
                            .columns = 1,
                            .has_opaque = true,
                            .bases = bit(base),
                            .components = 1,
                            .slots = 1,
                            .sampler = shape,
                            .name = name});
}

std::string shape_name(std::string_view kind, SamplerShape shape) {
  constexpr std::string_view dims[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "2DMS", "ExternalOES"};
  return fmt::format("{}{}{}{}{}", prefixes[static_cast<unsigned>(shape.result)], kind,
                     dims[static_cast<unsigned>(shape.dim)], shape.arrayed ? "Array" : "",
                     shape.shadow ? "Shadow" : "");
}

}  // namespace

unsigned SamplerShape::dimensions() const {
  if (dim == SamplerDim::d1 || dim == SamplerDim::buffer) return 1;
  return dim == SamplerDim::d3 || dim == SamplerDim::cube ? 3 : 2;
}

const Type* Type::without_arrays() const {
  const Type* type = this;
  while (type->is_array()) type = type->element;
  return type;
}

uint32_t Type::flat_length() const {
  uint32_t count = 1;
  for (const Type* type = this; type->is_array(); type = type->element)
    count = saturate(uint64_t{count} * type->length);
  return count;
}

const Type* Type::with_base(BaseType other) const { return basic_type(other, rows, columns); }

int Type::field_index(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &Field::name);
  return found == fields.end() ? -1 : static_cast<int>(found - fields.begin());
}

const Type* void_type() {
  static constexpr Type type{.base = BaseType::none, .name = "void"};
  return &type;
}

const Type* error_type() {
  static constexpr Type type{.base = BaseType::error, .bases = bit(BaseType::error), .name = "error"};
  return &type;
}

const Type* basic_type(BaseType base, unsigned rows, unsigned columns) {
  assert(base <= BaseType::boolean && rows - 1 < 4 && columns - 1 < 4);
  return registry().basic(base, rows, columns);
}

const Type* sampler_type(SamplerShape shape) {
  return opaque_type(BaseType::sampler, shape_name("sampler", shape), shape);
}

const Type* image_type(SamplerShape shape) { return opaque_type(BaseType::image, shape_name("image", shape), shape); }

const Type* counter_type() { return opaque_type(BaseType::counter, "atomic_uint", {}); }

const Type* array_type(const Type* element, uint32_t length, uint32_t stride) {
  // The outermost size is written first.
  const std::string_view stem = element->without_arrays()->name;
  const std::string name =
      fmt::format("{}[{}]{}", stem, length ? std::to_string(length) : "", element->name.substr(stem.size()));
  Type type{.base = BaseType::array,
            .has_array = true,
            .bases = bit(BaseType::array),
            .length = length,
            .stride = stride,
            .element = element,
            .name = name};
  absorb(type, *element, length);
  return registry().intern(type);
}

const Type* with_arrays_of(const Type* outer, const Type* inner) {
  return outer->is_array() ? array_type(with_arrays_of(outer->element, inner), outer->length, outer->stride) : inner;
}

const Type* struct_type(std::string_view name, std::span<const Field> fields) {
  return record_type(BaseType::structure, name, fields);
}

const Type* block_type(std::string_view name, std::span<const Field> fields) {
  return record_type(BaseType::block, name, fields);
}

bool same_shape(const Type* a, const Type* b) {
  if (a == b) return true;
  if (a->base != b->base || a->name != b->name) return false;
  if (a->is_array()) return same_shape(a->element, b->element);
  return std::ranges::equal(a->fields, b->fields, [](const Field& x, const Field& y) {
    return x.name == y.name && same_shape(x.type, y.type);
  });
}

}  // namespace lp::glsl
