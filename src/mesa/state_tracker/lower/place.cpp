#include "mesa/state_tracker/lower/place.h"

#include <algorithm>
#include <utility>

#include "glsl/link/program.h"

namespace lp::gl::lower {

using glsl::Type;
using tgsi::ComponentMask;
using tgsi::Op;
using tgsi::Src;
using Kind = Place::Kind;

namespace {

constexpr size_t max_instructions = 1 << 18;
constexpr size_t max_temporaries = 1 << 19;
constexpr size_t max_arrays = 1 << 14;
constexpr uint32_t word_bytes = 4;

bool is_one_vector(const Type* type) { return type->columns == 1; }

void for_each_shape(const Type* type, FunctionRef<void(const SlotShape&)> visit) {
  if (is_one_vector(type)) {
    const unsigned words = type->rows * scalar_words(type);
    for (unsigned first = 0; first < words; first += 4) visit({type, first, std::min(words - first, 4U)});
  } else if (type->fields.empty()) {
    for (uint32_t i = 0; i < type->element_count(); ++i) for_each_shape(type->element, visit);
  } else {
    for (const glsl::Field& field : type->fields) for_each_shape(field.type, visit);
  }
}

/// The words of an operand that belong to some components of its vector.
ComponentMask words_of(const SlotShape& shape, ComponentMask components) {
  unsigned words = 0;
  for (unsigned i = 0; i < shape.words; ++i)
    words |= (components >> (shape.first_word + i) / scalar_words(shape.type) & 1) << i;
  return ComponentMask(words);
}

/// `scalars` are those of the whole vector.
tgsi::Immediate immediate_of(const SlotShape& shape, const glsl::Scalar* scalars) {
  tgsi::Immediate bits{};
  const unsigned width = scalar_words(shape.type);
  for (unsigned i = 0; i < shape.words; ++i) {
    const auto word = uint32_t(scalars[(shape.first_word + i) / width].bits >> 32 * (i % width));
    bits[i] = shape.type->is_boolean() ? 0U - word : word;
  }
  return bits;
}

/// The room that a value takes in a place that is not in memory.
uint32_t extent(const Place& place, const Type* type) {
  if (place.kind == Kind::registers) return glsl::register_count(type);
  if (place.kind == Kind::constant) return type->components;
  switch (place.wiring.spacing) {
    case Wiring::Spacing::packed: return glsl::word_count(type);
    case Wiring::Spacing::registers: return 4 * glsl::register_count(type);
    default: return 4 * type->slots;
  }
}

/// How far apart the elements, columns or components of a place are.
uint32_t element_stride(const Place& place) {
  const Type* type = place.type;
  if (!place.is_in_memory()) return extent(place, type->element);
  if (!place.layout) return word_bytes * type->element->flat_length();
  const bool scalar_apart = type->is_matrix() ? place.layout->row_major : type->is_vector() && !place.is_strided();
  return scalar_apart ? word_bytes * scalar_words(type) : place.layout->stride;
}

bool is_block_array(const Place& place) { return place.type->without_arrays()->is_block(); }

}  // namespace

std::vector<SlotShape> slot_shapes(const Type* type) {
  std::vector<SlotShape> shapes;
  for_each_shape(type, [&](const SlotShape& shape) { shapes.push_back(shape); });
  return shapes;
}

Src shifted(const Src& source, unsigned from, unsigned to) {
  const unsigned by = from - to;
  return source.swizzled(by % 4, (by + 1) % 4, (by + 2) % 4, (by + 3) % 4);
}

Place Place::in_registers(const Type* type, const Src& first) {
  return {.type = type, .first = first, .register_count = glsl::register_count(type)};
}

void Places::check_size() const {
  const tgsi::Shader& shader = b_.shader();
  if (shader.instructions.size() > max_instructions) throw TooLarge{"more than 262144 instructions"};
  if (shader.arrays.size() > max_arrays) throw TooLarge{"more than 16384 arrays with variable indices"};
}

Place Places::temporary(const Type* type) {
  const uint32_t count = glsl::register_count(type);
  if (size_t{b_.shader().temp_count} + count > max_temporaries) throw TooLarge{"more than 524288 registers"};
  return Place::in_registers(type, b_.temp(count).src());
}

// Parts

Place Places::member(Place place, uint32_t field) {
  if (place.is_in_memory()) {
    place.layout = &place.layout->parts[field];
    place.offset.fixed += place.layout->offset;
  } else {
    for (const glsl::Field& before : place.type->fields.first(field)) {
      (place.kind == Kind::varying ? place.where : place.offset).fixed += extent(place, before.type);
      place.sampler.fixed += glsl::sampler_count(before.type);
      place.image.fixed += glsl::image_count(before.type);
    }
  }
  place.type = place.type->fields[field].type;
  return place;
}

Place Places::element(Place place, uint32_t index) {
  const Type* element = place.type->element;
  if (!place.type->is_unsized()) index = std::min(index, place.type->element_count() - 1);
  if (std::exchange(place.wiring.spans_vertices, false)) {
    place.wiring.vertex.fixed = index;
  } else if (is_block_array(place)) {
    place.where.fixed += index * element->flat_length();
  } else {
    (place.kind == Kind::varying ? place.where : place.offset).fixed += index * element_stride(place);
    if (place.layout && place.type->is_array()) place.layout = place.layout->parts.data();
  }
  place.sampler.fixed += index * glsl::sampler_count(element);
  place.image.fixed += index * glsl::image_count(element);
  place.type = element;
  return place;
}

Place Places::element(Place place, const Src& index) {
  if (place.kind == Kind::constant) place = as_immediates(place);
  const Type* type = place.type;
  if (place.wiring.spans_vertices) {
    advance(place.wiring.vertex, index, 1);
  } else if (is_block_array(place)) {
    widen(place.where, index, type->element->flat_length(), type->length);
  } else if (place.kind == Kind::varying) {
    widen(place.where, index, element_stride(place), type->element_count());
  } else {
    advance(place.offset, index, element_stride(place));
  }
  widen(place.sampler, index, glsl::sampler_count(type->element), type->length);
  widen(place.image, index, glsl::image_count(type->element), type->length);
  return element(std::move(place), 0);
}

void Places::advance(Offset& offset, const Src& index, uint32_t stride) {
  const Src distance = (stride == 1 ? b_.op(Op::mov, index) : b_.op(Op::imul, index, b_.imm_int(stride))).x();
  offset.moving = offset.moving ? b_.op(Op::iadd, offset.moving, distance).x() : distance;
}

void Places::widen(Choice& choice, const Src& index, uint32_t stride, uint32_t count) {
  if (stride == 0) return;
  advance(choice, index, stride);
  const size_t known = choice.distances.size();
  for (uint32_t i = 1; i < count; ++i) {
    choice.distances.push_back(i * stride);
    for (size_t j = 0; j < known; ++j) choice.distances.push_back(choice.distances[j] + i * stride);
  }
}

Src Places::sum(const Offset& offset, uint32_t more) {
  const Src fixed = b_.imm_int(offset.fixed + more);
  return offset.moving ? b_.op(Op::iadd, offset.moving, fixed).x() : fixed;
}

Src Places::choose(const Choice& choice, FunctionRef<Src(uint32_t)> act) {
  if (choice.distances.empty()) return act(choice.fixed);
  const tgsi::Dst result = b_.temp();
  b_.mov(result, b_.imm(0));
  const auto consider = [&](uint32_t distance) {
    b_.emit(Op::begin_if, b_.op(Op::useq, choice.moving, b_.imm_int(distance)).x());
    if (const Src value = act(choice.fixed + distance)) b_.mov(result, value);
    b_.emit(Op::end_if);
  };
  consider(0);
  std::ranges::for_each(choice.distances, consider);
  return result.src();
}

// Values

Place Places::as_immediates(const Place& constant) {
  const glsl::Scalar* scalars = constant.scalars + constant.offset.fixed;
  Src& first = tables_[{scalars, constant.type}];
  if (!first) {
    std::vector<tgsi::Immediate> table;
    for_each_shape(constant.type, [&](const SlotShape& shape) {
      table.push_back(immediate_of(shape, scalars));
      if (shape.first_word + shape.words == glsl::word_count(shape.type)) scalars += shape.type->rows;
    });
    first = b_.immediates(table);
  }
  return Place::in_registers(constant.type, first);
}

Src Places::operand(const Place& place, uint32_t slot) {
  Src source = place.first;
  source.reg.index += place.offset.fixed + slot;
  if (source.reg.file == tgsi::File::constant) b_.constant(source.reg.index);
  if (place.offset.moving) {
    source.reg = b_.indirect(source.reg, b_.array(place.first.reg, place.register_count), place.offset.moving);
  }
  return source;
}

void Places::for_each_slot(const Place& place, FunctionRef<void(const Place&, const SlotShape&)> visit) {
  const Type* type = place.type;
  if (is_one_vector(type)) {
    for_each_shape(type, [&](const SlotShape& shape) { visit(place, shape); });
    check_size();
  } else if (type->fields.empty()) {
    for (uint32_t i = 0; i < type->element_count(); ++i) for_each_slot(element(place, i), visit);
  } else {
    for (uint32_t i = 0; i < type->fields.size(); ++i) for_each_slot(member(place, i), visit);
  }
}

Src Places::load_slot(const Place& place, const SlotShape& shape) {
  if (place.type->is_opaque()) return b_.imm_int(0);
  switch (place.kind) {
    case Kind::registers: return operand(place, shape.first_word / 4);
    case Kind::constant: return b_.immediate(immediate_of(shape, place.scalars + place.offset.fixed));
    case Kind::varying: return load_varying(place, shape);
    default: return load_from_memory(place, shape);
  }
}

Slots Places::load(const Place& place) {
  Slots slots;
  for_each_slot(place, [&](const Place& part, const SlotShape& shape) { slots.push_back(load_slot(part, shape)); });
  return slots;
}

void Places::store_in_registers(const Place& place, std::span<const Src> value, ComponentMask mask) {
  stored_.resize(b_.shader().temp_count);
  uint32_t slot = 0;
  for_each_shape(place.type, [&](const SlotShape& shape) {
    const tgsi::Register reg = operand(place, slot).reg;
    if (const ComponentMask words = words_of(shape, mask)) b_.mov({reg, words}, value[slot]);
    stored_[reg.index] = true;
    ++slot;
    check_size();
  });
  if (place.offset.moving) std::fill_n(stored_.begin() + place.first.reg.index, place.register_count, true);
}

void Places::store(const Place& place, std::span<const Src> value, ComponentMask mask) {
  if (place.kind == Kind::registers) return store_in_registers(place, value, mask);
  size_t slot = 0;
  for_each_slot(place, [&](const Place& part, const SlotShape& shape) {
    const Src& source = value[slot++];
    if (!source) return;
    if (place.kind == Kind::varying) return store_varying(part, shape, source, words_of(shape, mask));
    store_in_memory(part, shape, source, words_of(shape, mask));
  });
}

}  // namespace lp::gl::lower
